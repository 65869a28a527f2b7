"""The zoning tools. Each works on the selected site unless it is given a district."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field
from shapely import Point

from ....briefing import Finding
from ....geo.feature import Feature
from ....zoning import overlays, report
from ....zoning.dimensions import lookup as dimensions
from ....zoning.districts import District
from ....zoning.parking import cars as parking
from ....zoning.requests import Count, Credits, DimensionRequest, Occupancy, ParkingRequest, Size
from ....zoning.site import ZonedParcel, site_of
from ....zoning.uses.fit import check_use_on, warn_of_small_lot, warn_of_unit_cap
from ....zoning.uses.table import use_named
from ....zoning.uses.where import where_is_allowed
from ...tool import Context, tool
from .cards import for_district, one_use, say

USE = "The use in everyday words, such as bar, duplex or coffee shop with a drive-through."
NEEDS_A_SITE = "Which property? Type its address or click it on the map."
REPORT = "What can I build here?"


class Place(BaseModel):
    model_config = ConfigDict(extra="forbid")
    district: str | None = Field(
        default=None,
        max_length=40,
        description="A district code such as LB2, only if the user named one. "
        "Leave out for the selected site.",
    )


class Address(BaseModel):
    address: str = Field(min_length=1, max_length=300, description="A street address or tax key.")


class Spot(Place):
    longitude: float | None = Field(default=None, ge=-180, le=180)
    latitude: float | None = Field(default=None, ge=-90, le=90)


class NamedUse(BaseModel):
    use: str = Field(min_length=1, max_length=200, description=USE)
    units: Count | None = Field(default=None, description="Dwelling units proposed, if stated.")


class Lot(Place):
    lot_area: Size | None = Field(default=None, description="Sq ft, only if the user gave it.")


class UseHere(NamedUse, Lot):
    pass


class Parking(Occupancy, Credits, Place):
    use: str = Field(default="", max_length=200, description=USE)
    other_uses: list[Occupancy] = Field(
        default=[], max_length=20, description="The rest of a mixed use, each with its own size."
    )
    focus: Literal["car", "bicycle"] = Field(default="car", description="Which was asked about.")


class Dimensions(DimensionRequest, Place):
    pass


class Layers(BaseModel):
    layer: str | None = Field(
        default=None,
        max_length=60,
        description="One of tax_incremental_districts, historic_districts, floodplains, "
        "overlay_zones, business_improvement_districts, opportunity_zones. Leave out for all.",
    )


@tool
def geocode_address(context: Context, arguments: Address) -> Finding:
    """Find a Milwaukee address or tax key, and select its parcel for the other tools.

    Call it, by itself, before any tool that needs the site. If there is no such address it
    offers neighbors: let the user choose, and never pick one for them.
    """
    match = context.atlas.geocode(arguments.address)
    if match.status == "found" and match.parcel:
        site = _select(context, match.parcel)
        found = Finding(
            summary=f"Found {site.address}.",
            notices=[match.message] if match.message else [],
            steps=[f"Matched “{arguments.address}” to tax key {site.parcel.id}."],
            result={"taxkey": site.parcel.id, "address": site.parcel.name},
            geo_reference=site.drawing([]),
        )
        found.result |= {"district": site.districts[0][0].code} if site.districts else {}
        return found
    # What follows is about the address that was typed, so the old site must not answer for it.
    context.conversation.feature_id = None
    summary = match.message or f"No parcel was found at {arguments.address}."
    if match.status == "outside":
        return Finding(summary=summary, outcome="not_found")
    names = dict.fromkeys(each.name for each in match.candidates if each.name)
    return Finding.asking(
        summary,
        "address",
        result={"candidates": list(names)},
        suggested_actions=[say(name) for name in names],
    )


@tool
def query_zoning_at_point(context: Context, arguments: Spot) -> Finding:
    """Say which zoning district the selected site is in, what it is for, and which overlays apply.

    With a longitude and latitude, it first selects the parcel there. With a district, it
    describes that district, or says that there is none.
    """
    if arguments.longitude is not None and arguments.latitude is not None:
        point = Point(arguments.longitude, arguments.latitude)
        if not (parcels := context.atlas.at(point.x, point.y)):
            outside = context.atlas.inside_city(point.x, point.y) is False
            summary = "That point is outside the City of Milwaukee." if outside else ""
            return Finding(summary=summary or "No parcel is mapped there.", outcome="not_found")
        _select(context, parcels[0])

    def rule(district: District, site: ZonedParcel | None) -> Finding:
        finding = report.describe(district, site, context.library)
        here = REPORT if site else f"What can I build in {district}?"
        if district.has_tables:
            finding.suggested_actions = [say(here), say("What is the height limit?")]
        return finding

    return for_district(context, arguments.district, rule)


@tool
def check_use(context: Context, arguments: UseHere) -> Finding:
    """Say whether a use is permitted, limited, special or prohibited, from the use tables.

    Gives a limited use's conditions and a special use's route to approval. Not for fences,
    signs, garages or home businesses: search the law for those.
    """
    if isinstance(use := one_use(arguments.use, context.library), Finding):
        return use

    def rule(district: District, site: ZonedParcel | None) -> Finding:
        finding = check_use_on(site, use, district, context.library)
        lot_area = arguments.lot_area or (site.lot.get("lot_area") if site else None)
        warn_of_unit_cap(finding, district, arguments.units)
        warn_of_small_lot(finding, district, lot_area, arguments.units, context.library)
        where = say("Where is it allowed?", f"Where can I put a {use_named(use).label}?")
        if finding.result.get("use_status") == "prohibited" or "most_units" in finding.result:
            finding.suggested_actions = [where]
        elif finding.outcome == "answered":
            finding.suggested_actions = [say("How much parking does it need?"), where]
        if finding.result.get("use_status") == "special":
            finding.suggested_actions.insert(0, say("How do I apply for a special use permit?"))
        return finding

    return for_district(context, arguments.district, rule)


@tool
def calculate_parking(context: Context, arguments: Parking) -> Finding:
    """Work out the least and most car spaces, and the bicycle spaces, for a use of a given size.

    Pass only what the user said: it asks for whatever else it needs. Pass a credit only if the
    user claims it; the others are offered. Not for the size, paving or location of spaces.
    """
    given = arguments.model_dump(include=set(Occupancy.model_fields))
    uses = [Occupancy(**given), *arguments.other_uses] if arguments.use else arguments.other_uses
    for occupancy in uses:
        if isinstance(use := one_use(occupancy.use, context.library), Finding):
            return use
        occupancy.use = use
    credits = Credits(**arguments.model_dump(include=set(Credits.model_fields)))

    def rule(district: District, site: ZonedParcel | None) -> Finding:
        request = ParkingRequest(uses=uses, credits=credits, focus=arguments.focus)
        if site and not parking.is_exempt(district):
            request.transit_eligible, request.transit_reason = site.transit()
        finding = parking.calculate_parking(request, district, context.library)
        if finding.outcome == "answered":
            finding.suggested_actions = [say(each) for each in _after_parking(finding, request)]
        return finding

    return for_district(context, arguments.district, rule)


def _after_parking(finding: Finding, request: ParkingRequest) -> list[str]:
    least = finding.result.get("min_spaces") or 0
    cuts = any(each.get("min_spaces", least) < least for each in finding.result.get("credits", []))
    other = "bicycle" if request.focus == "car" else "car"
    offered = ["Apply the transit reduction"] if cuts else []
    if request.uses:
        offered += [f"What about {other} parking?", "Is this use allowed?"]
    return offered


@tool
def look_up_dimensions(context: Context, arguments: Dimensions) -> Finding:
    """Read the height, setback, lot size, coverage, density or floor area standards.

    Covers main buildings, accessory dwellings, garages, sheds and decks. Pass only what the user
    said; the site's own lot area is filled in. Not for fences, signs, pools or driveways.
    """
    given = arguments.model_dump(exclude={"district"}, exclude_none=True)

    def rule(district: District, site: ZonedParcel | None) -> Finding:
        request = DimensionRequest(**(site.lot if site else {}) | given)
        finding = dimensions.look_up_dimension(request, district, context.library)
        if finding.outcome == "answered":
            others = {"height": "And the height limit?", "setback": "And the setbacks?"}
            offered = [label for key, label in others.items() if key not in request.measure]
            finding.suggested_actions = [say(label) for label in offered]
        elif "corner_lot" in finding.result.get("missing", []):
            finding.suggested_actions = [say("It is a corner lot"), say("It is an interior lot")]
        return finding

    return for_district(context, arguments.district, rule)


@tool
def check_overlays(context: Context, arguments: Layers) -> Finding:
    """Say whether the selected site is in a TIF district, historic district, floodplain or other
    overlay, and what that means. A layer that is not_checked is unknown, never clear.
    """
    site = site_of(context.feature, context.atlas)
    if site is None:
        meaning = overlays.overlay_for(arguments.layer).explained if arguments.layer else ""
        return Finding.asking(NEEDS_A_SITE, "address", detail=meaning)
    finding = overlays.screen(site, arguments.layer, context.library)
    if site.districts and site.districts[0][0].has_tables:
        finding.suggested_actions = [say(REPORT)]
    return finding


@tool
def site_report(context: Context, arguments: Lot) -> Finding:
    """Answer "What can I build here?": the uses allowed, the most dwelling units, height,
    setbacks, parking and overlays, with a document to download.
    """
    finding = for_district(
        context,
        arguments.district,
        lambda district, site: report.survey(district, site, context.library, arguments.lot_area),
    )
    if finding.outcome == "answered":
        finding.attachments = [report.document(finding, sample=context.atlas.is_sample)]
    return finding


@tool
def where_allowed(context: Context, arguments: NamedUse) -> Finding:
    """List the districts where a use is permitted, limited or special, and shade the map."""
    if isinstance(use := one_use(arguments.use, context.library), Finding):
        return use
    return where_is_allowed(use, context.atlas, context.library, arguments.units)


def _select(context: Context, parcel: Feature) -> ZonedParcel:
    context.conversation.feature_id = parcel.id
    return ZonedParcel(parcel, context.atlas)


TOOLS = (
    geocode_address,
    query_zoning_at_point,
    check_use,
    calculate_parking,
    look_up_dimensions,
    check_overlays,
    site_report,
    where_allowed,
)
