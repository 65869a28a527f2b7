"""A lot, its setbacks and the proposed building, as the one drawing that every view is made of."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf

import numpy as np
import shapely
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from ...geo.measure import from_feet, repaired, to_feet
from ...results import DrawnBuilding, DrawnLine, Envelope, Geometry, LineKind, SitePlan
from ..check.building import coverage_limits
from ..check.limits import Limit, rule_of
from ..check.table_limits import Tables
from ..districts import District
from ..figures import capitalized, written
from ..measuring.outline import LotLine, MeasuredOutline, lot_rules
from ..plan import Plan
from ..proposal import Proposal, Setbacks
from ..site import ZonedParcel, on_the_lot
from .massing import footprint_of, place_building, stated_for
from .setbacks import Setback, inset, setbacks_of, without_slivers

A_RECTANGLE = (
    "Drawn as a plain rectangle from the width and depth on the sheet. Where the side setbacks "
    "differ, the narrower belongs on the north or west."
)
UNSETTLED = "Not every setback is settled. As drawn, "
A_REAR_STREET = (
    "The rear of this lot is on a street, where the setback is {} ({}). That was not checked: "
    "any verdict on the rear setback is for an ordinary rear line."
)
DRAWN_TO_ITS_SETBACKS = "The building is drawn to its setbacks, which enclose {} sq ft."
TOO_BIG = (
    "The footprint of {} sq ft does not fit: the setbacks leave at most {} sq ft, so some "
    "setback would have to be broken."
)


@dataclass(frozen=True)
class LinedLot:
    """A lot in feet, with its lines anticlockwise."""

    lot: BaseGeometry
    lines: list[LotLine]
    origin: tuple[float, float] | None

    @cached_property
    def within_lines(self) -> BaseGeometry:
        """The lines are straightened, which leaves threads of the lot outside them."""
        straightened = shapely.Polygon([each.line.coords[0] for each in self.lines])
        return without_slivers(repaired(self.lot) & repaired(straightened))


def draw_site(proposal: Proposal, district: District, site: ZonedParcel | None) -> SitePlan | None:
    """None where there is nothing to measure from, or no table for a main building."""
    plan, outline = Plan(on_the_lot(proposal, site)), site.outline if site else None
    ground = _as_mapped(proposal, outline) or _as_typed(plan)
    if not ground or not district.has_tables or plan.is_accessory_building:
        return None
    tables = Tables(plan, district, plan.kind)
    setbacks, height = (
        setbacks_of(ground.lines, tables, has_a_compass=bool(ground.origin)),
        tables.limit("height", "max"),
    )
    buildable = inset(ground.within_lines, setbacks, [each.drawn for each in setbacks])
    coverage = [each for each in coverage_limits(tables) if each.bound == "max"]
    most = min([buildable.area, *(each.strict for each in coverage if each.strict)])
    proviso = "" if all(each.is_sure for each in setbacks) else UNSETTLED
    drawing = SitePlan(
        origin=list(ground.origin) if ground.origin else None,
        lot=_geometry(ground.lot),
        lines=[_drawn_line(each, buildable) for each in setbacks],
        buildable=_geometry(buildable),
        most_footprint=round(most),
        height=_height(height),
        building=None,
        misfit="",
        caption=[
            capitalized(f"{proviso}{_area_sentence(buildable.area, most, coverage)}"),
            _height_sentence(height),
        ],
        warnings=_warnings(setbacks, tables, outline if ground.origin else None),
        notes=[*_notes(setbacks, tables), *(outline.notes if outline and ground.origin else [])],
    )
    drawing["notes"] += [] if ground.origin else [A_RECTANGLE]
    if plan.is_drawn and plan.work in ("new", "addition"):
        _add_building(drawing, plan, ground.within_lines, setbacks, height)
    return drawing


def envelope_of(drawing: SitePlan) -> Envelope:
    return Envelope(
        geometry=on_the_map(drawing["buildable"], drawing),
        footprint_area=round(shape(drawing["buildable"]).area),
        height=drawing["height"],
        most_footprint=drawing["most_footprint"],
        sure=all(each["sure"] for each in drawing["lines"]),
    )


def on_the_map(geometry: Geometry, drawing: SitePlan) -> Geometry:
    """In longitude and latitude. A plain rectangle, which has no place, is put at 0, 0."""
    lon, lat = drawing["origin"] or (0, 0)
    return _geometry(from_feet(shape(geometry), (lon, lat)), decimals=8)


def _as_mapped(proposal: Proposal, outline: MeasuredOutline | None) -> LinedLot | None:
    """Unless the sheet gives other sizes, as for two lots joined."""
    if not (outline and outline.width and outline.depth):
        return None
    lot, slack = proposal.site, lot_rules()["tolerance"]["feet"]
    typed = [(lot.lot_width, outline.width), (lot.lot_depth, outline.depth)]
    if any(given and abs(given - measured) > slack for given, measured in typed):
        return None
    centre = from_feet(outline.shape.centroid, outline.origin)
    origin = round(centre.x, 7), round(centre.y, 7)

    def moved(feet: BaseGeometry) -> BaseGeometry:
        return to_feet(from_feet(feet, outline.origin), origin)

    lines = [
        LotLine(e.kind, moved(e.line), e.outward, e.street, e.may_be_a_street)
        for e in outline.lines
    ]
    return LinedLot(moved(outline.shape), lines, origin)


def _as_typed(plan: Plan) -> LinedLot | None:
    width, depth = plan.proposal.site.lot_width, plan.proposal.site.lot_depth
    if not (width and depth):
        return None
    corners = [(0, 0), (width, 0), (width, depth), (0, depth), (0, 0)]
    kinds: list[LineKind] = ["front", "side_street" if plan.corner else "side", "rear", "side"]
    ways = np.array([(0, -1), (1, 0), (0, 1), (-1, 0)])
    lines = [
        LotLine(kind, shapely.LineString(corners[at : at + 2]), ways[at])
        for at, kind in enumerate(kinds)
    ]
    return LinedLot(shapely.Polygon(corners), lines, None)


def _drawn_line(setback: Setback, buildable: BaseGeometry) -> DrawnLine:
    longest = setback.longest
    edges = [
        shapely.LineString(pair)
        for ring in shapely.get_rings(shapely.get_parts(buildable))
        for pair in zip(ring.coords, ring.coords[1:], strict=False)
    ]
    reach = setback.line.buffer(setback.drawn + 0.6)
    along = shapely.multilinestrings([each for each in edges if reach.covers(each)] or [None])
    return DrawnLine(
        kind=longest.kind,
        street=longest.street,
        lot_line=_geometry(setback.line),
        setback_line=_geometry(shapely.line_merge(along)),
        middle=[round(each, 2) for each in longest.line.centroid.coords[0]],
        outward=[round(float(each), 4) for each in longest.outward],
        setback=setback.drawn,
        farthest=setback.farthest,
        required=setback.required,
        citation=setback.least.citation,
        sure=setback.is_sure,
    )


def _add_building(
    drawing: SitePlan,
    plan: Plan,
    lot: BaseGeometry,
    setbacks: Sequence[Setback],
    limit: Limit | None,
) -> None:
    box = place_building(plan, lot, setbacks, drawing["most_footprint"])
    surely, possibly = _room(plan, lot, setbacks)
    building, story = plan.building, lot_rules()["assumed"]["story"]
    allowed = limit.lenient if limit and building.height else inf
    if plan.work == "addition":
        allowed = max(allowed, plan.proposal.existing.height or 0)
    drawing["building"] = DrawnBuilding(
        inside=_geometry(without_slivers(box & surely)),
        in_doubt=_geometry(without_slivers((box & possibly) - surely)),
        outside=_geometry(without_slivers(box - possibly)),
        height=building.height or (building.stories and building.stories * story),
        allowed_height=allowed if allowed < inf else None,
    )
    footprint, notes = footprint_of(plan), drawing["notes"]
    if footprint and footprint > possibly.area + 1:
        drawing["misfit"] = TOO_BIG.format(f"{footprint:,.0f}", f"{possibly.area:,.0f}")
    elif footprint and abs(box.area / footprint - 1) > 0.05:
        notes.append(DRAWN_TO_ITS_SETBACKS.format(f"{box.area:,.0f}"))
    if None in stated_for(setbacks, building.setbacks):
        notes.append("Where the sheet gives no setback, the building's place is only a guess.")
    if building.stories and not building.height:
        notes.append(f"Its height is not given, so it is drawn at {story} ft a story.")


def _room(
    plan: Plan, lot: BaseGeometry, setbacks: Sequence[Setback]
) -> tuple[BaseGeometry, BaseGeometry]:
    """Where a building surely may stand, and where it possibly may. What stands may stay."""
    standing = plan.proposal.existing.setbacks if plan.work == "addition" else Setbacks()
    most = [inf if feet is None else feet for feet in stated_for(setbacks, standing)]
    surely = [min(each.drawn, feet) for each, feet in zip(setbacks, most, strict=True)]
    possibly = [min(each.least.lenient, feet) for each, feet in zip(setbacks, most, strict=True)]
    return inset(lot, setbacks, surely), inset(lot, setbacks, possibly)


def _height(limit: Limit | None) -> float | None:
    return limit.strict if limit and 0 < limit.strict < inf else None


def _height_sentence(limit: Limit | None) -> str:
    if limit is None or limit.is_none:
        return "The table sets no height limit."
    return f"Height: {limit.in_words(' ft')} ({limit.citation})."


def _area_sentence(area: float, most: float, coverage: Sequence[Limit]) -> str:
    if not area:
        return "the setbacks leave no ground to build on."
    inside = f"{area:,.0f} sq ft lies inside the setbacks"
    if round(most) >= round(area):
        return f"{inside}."
    return f"{inside}, and lot coverage allows {most:,.0f} ({coverage[0].citation})."


def _warnings(
    setbacks: Sequence[Setback], tables: Tables, outline: MeasuredOutline | None
) -> list[str]:
    by_table = lot_rules()["front_by_table"].get(tables.citation)
    is_open = outline and outline.other_fronts and not tables.plan.proposal.site.front
    on_a_street = [
        A_REAR_STREET.format(each.required, each.least.citation)
        for each in setbacks
        if each.kind == "rear_street" and not each.least.is_none
    ]
    return [*([by_table] if by_table and is_open else []), *on_a_street]


def _notes(setbacks: Sequence[Setback], tables: Tables) -> list[str]:
    notes = [
        f"{capitalized(each.kind.replace('_', ' '))} setback: not settled. It is drawn at "
        + (
            f"{written(each.drawn)} ft, the most that it could be."
            if each.least.strict < inf
            else f"{written(each.drawn)} ft, and is likely to be more."
        )
        + " Give the neighbors' setbacks." * ("site.neighbor_setbacks" in each.least.missing)
        for each in setbacks
        if not each.is_sure
    ]
    depth, room = tables.limit("building_depth", "max"), tables.plan.proposal.site.lot_depth or 0
    room -= sum(each.drawn for each in setbacks if not each.kind.startswith("side"))
    stories, floors = tables.limit("stories", "max"), tables.plan.building.stories or 0
    for name, limit, size in (("deep_building", depth, room), ("tall_building", stories, floors)):
        if limit and size > limit.strict:
            rule = rule_of(name)
            unit = " ft deep" if limit is depth else " stories"
            notes.append(
                f"Not drawn, for a building over {written(limit.strict)}{unit}: "
                f"{rule['text'][0].lower()}{rule['text'][1:-1]} ({rule['citation']})."
            )
    return list(dict.fromkeys(notes))


def _geometry(drawn: BaseGeometry, decimals: int = 2) -> Geometry:
    if drawn.is_empty:
        return {"type": "MultiPolygon", "coordinates": []}
    rounded = shapely.transform(shapely.orient_polygons(drawn), lambda xy: xy.round(decimals))
    geometry: Geometry = json.loads(shapely.to_geojson(rounded))
    return geometry
