"""Applying the use, parking and dimension rules to what the sheet holds."""

from collections.abc import Callable
from math import ceil
from typing import Any, Literal

from ....briefing import Action, Finding
from ....sheet import Change
from ....zoning.comparing import agree
from ....zoning.dimensions.lookup import look_up_dimension
from ....zoning.dimensions.outbuildings import OUTBUILDINGS, SIZED
from ....zoning.districts import District
from ....zoning.parking.cars import calculate_parking, is_exempt
from ....zoning.parking.credits import credits_in_reach
from ....zoning.proposal import Use
from ....zoning.requests import DimensionRequest, ParkingRequest
from ....zoning.site import ZonedParcel
from ....zoning.uses.fit import check_use_on
from ....zoning.uses.names import building_for
from ....zoning.uses.where import where_is_allowed
from .cards import calling, editing, say, which_use
from .checking import with_verdicts
from .conditions import apply_the_facts
from .feasibility import land_answer
from .inquiry import LOT_SIZE, Inquiry, compared

WHICH_USE = "Which use do you have in mind?"
# The facts of a use that can change which use it is, or whether it is allowed.
DECIDE_THE_USE = (
    "use",
    "could_be",
    "units",
    "drive_through",
    "at_home",
    "people",
    "practitioners",
    "barrels",
)
BUILDING_FACTS = ("footprint", "deck_height", "open_space", "roof_open_space", "atrium_volume")


def use_answer(inquiry: Inquiry) -> Finding:
    def answer(place: int, row: Use) -> Finding:
        def rule(use: str, district: District, site: ZonedParcel | None) -> Finding:
            area = inquiry.proposal.site.area or (site.lot.get("lot_area") if site else None)
            chosen = row.model_copy(update={"use": use})
            finding = check_use_on(site, chosen, district, area, inquiry.context.library)
            inquiry.rests_on(*LOT_SIZE if "max_dwelling_units" in finding.result else ())
            finding.suggested_actions = _after_use(finding)
            apply_the_facts(inquiry, finding, {place: chosen}, district, site)
            return finding

        return _for_each_meaning(
            inquiry, place, lambda use: inquiry.in_each_district(lambda d, s: rule(use, d, s))
        )

    return with_verdicts(inquiry, _for_each_use(inquiry, answer))


def where_answer(inquiry: Inquiry) -> Finding:
    atlas, library = inquiry.context.atlas, inquiry.context.library
    return _for_each_use(
        inquiry,
        lambda place, row: _for_each_meaning(
            inquiry, place, lambda use: where_is_allowed(use, atlas, library, row.units)
        ),
    )


def parking_answer(inquiry: Inquiry, focus: Literal["car", "bicycle"]) -> Finding:
    rows = inquiry.uses
    inquiry.rests_on(*(f"uses.{place}" for place in rows) if rows else ["uses"], "credits")
    unsettled = next((place for place, row in rows.items() if row.could_be), None)

    def rule(meant: str, district: District, site: ZonedParcel | None) -> Finding:
        uses = [row.occupancy(meant if n == unsettled else row.use) for n, row in rows.items()]
        request = ParkingRequest(uses=uses, focus=focus)
        if site and not is_exempt(district):
            request.transit_eligible, request.transit_reason = site.transit()
        claimed = inquiry.proposal.credits
        request.credits, too_far = credits_in_reach(claimed, district, request.transit_eligible)
        finding = calculate_parking(request, district, inquiry.context.library)
        finding.notices += too_far
        finding.suggested_actions = _after_parking(finding, request)
        return finding

    def answer(meant: str) -> Finding:
        return inquiry.in_each_district(lambda district, site: rule(meant, district, site))

    finding = answer("") if unsettled is None else _for_each_meaning(inquiry, unsettled, answer)
    if not rows and finding.result.get("missing") in (["address"], ["district"]):
        finding.result["missing"].append("use")
    return with_verdicts(inquiry, finding, ["parking" if focus == "car" else "bicycle_parking"])


def dimension_answer(inquiry: Inquiry, asked: dict[str, Any]) -> Finding:
    """`asked` has the measure, and any bound, side and street."""
    if asked.get("measure") == "lot_area" and any(r.units for r in inquiry.uses.values()):
        return land_answer(inquiry)
    given = _dimension_facts(inquiry) | asked
    is_supportive = any(row.use == "permanent-supportive-housing" for row in inquiry.uses.values())
    if is_supportive and given.get("measure") == "lot_area_per_unit":
        given["measure"] = "lot_area_per_supportive_unit"
    is_accessory = str(given.get("building")).startswith(("adu", *OUTBUILDINGS))

    def answer(**supposed: bool) -> Finding:
        def rule(district: District, site: ZonedParcel | None) -> Finding:
            request = DimensionRequest(**(site.lot if site else {}) | given | supposed)
            finding = look_up_dimension(request, district, inquiry.context.library)
            finding.suggested_actions = _after_dimension(finding, request)
            return finding

        return inquiry.in_each_district(rule, "residential" if is_accessory else None)

    finding = answer()
    if finding.result.get("missing") == ["corner_lot"] and "corner_lot" in inquiry.notes.asked:
        lots = {"Interior lot": False, "Corner lot": True}
        return compared([(lot, answer(corner_lot=is_corner)) for lot, is_corner in lots.items()])
    is_judged = finding.result.get("building") in SIZED
    return with_verdicts(inquiry, finding, [] if is_judged else _standards_asked(inquiry, asked))


def _standards_asked(inquiry: Inquiry, asked: dict[str, Any]) -> list[str]:
    """The lot's own size is judged only when the person gave it, and not the map."""
    measure, lot = asked.get("measure", "all"), inquiry.proposal.site
    if measure in ("lot_area", "lot_width") and not (lot.area or lot.lot_width):
        return []
    yards = [f"{yard}_setback" for yard in ("front", "side", "side_street", "rear")]
    same = {"setbacks": yards, "combined_side_setback": yards[1:2], "dwelling_units": ["density"]}
    return same.get(measure, [measure])


def _for_each_use(inquiry: Inquiry, answer: Callable[[int, Use], Finding]) -> Finding:
    if not inquiry.uses:
        return Finding.asking(WHICH_USE, "use")
    inquiry.rests_on(*(f"uses.{n}.{name}" for n in inquiry.uses for name in DECIDE_THE_USE))
    return compared([("", answer(place, row)) for place, row in inquiry.uses.items()])


def _for_each_meaning(inquiry: Inquiry, place: int, answer: Callable[[str], Finding]) -> Finding:
    """An ambiguous name is a question only where the choice would change the answer."""
    choices = inquiry.proposal.uses[place].choices
    findings = [answer(use) for use in choices]
    if len(choices) == 1 or findings[0].result.get("missing", [""])[0] in ("address", "district"):
        return findings[0]
    words = inquiry.notes.sheet.origin_of(f"uses.{place}.use").words
    several = f"The ordinance treats {f'“{words}”' if words else 'that'} as more than one use."
    if not agree(findings) and "use" not in inquiry.notes.asked:
        return which_use(f"{several} Which is yours?", choices, place)
    finding = compared([("", each) for each in findings])
    finding.notices.insert(0, several)
    return finding


def _dimension_facts(inquiry: Inquiry) -> dict[str, Any]:
    lot, building = inquiry.proposal.site, inquiry.proposal.building
    kinds = ((place, building_for(row.use)) for place, row in inquiry.uses.items())
    place, by_use = next(((place, kind) for place, kind in kinds if kind), (None, None))
    inquiry.rests_on("building.kind" if building.kind else f"uses.{place}.use", *LOT_SIZE)
    inquiry.rests_on(*(f"site.{n}" for n in ("corner", "front", "neighbor_setbacks")))
    inquiry.rests_on("site.near_residential")
    inquiry.rests_on(*(f"building.{name}" for name in ("stories", *BUILDING_FACTS)))
    facts = {
        "building": building.kind or by_use,
        "lot_area": lot.area,
        "corner_lot": lot.corner,
        "stories": ceil(building.stories) if building.stories else None,
        **lot.model_dump(include={"lot_width", "neighbor_setbacks", "near_residential"}),
        **building.model_dump(include=set(BUILDING_FACTS)),
    }
    return {name: value for name, value in facts.items() if value is not None}


def _after_use(finding: Finding) -> list[Action]:
    where, status = (
        calling("Where is it allowed?", "where_allowed"),
        finding.result.get("use_status"),
    )
    if status == "prohibited" or "most_units" in finding.result:
        return [where]
    applying = [say("How do I apply for a special use permit?")] if status == "special" else []
    parking = calling("How much parking does it need?", "calculate_parking")
    return [*applying, parking, where] if status else []


def _after_parking(finding: Finding, request: ParkingRequest) -> list[Action]:
    if finding.outcome != "answered" or not request.uses:
        return []
    least = finding.result.get("min_spaces") or 0
    cuts = any(each.get("min_spaces", least) < least for each in finding.result.get("credits", []))
    other = "bicycle" if request.focus == "car" else "car"
    transit = editing("Apply the transit reduction", Change(field="credits.transit", value=True))
    return [
        *([transit] if cuts else []),
        calling(f"What about {other} parking?", "calculate_parking", focus=other),
        calling("Is this use allowed?", "check_use"),
    ]


def _after_dimension(finding: Finding, request: DimensionRequest) -> list[Action]:
    if "corner_lot" in finding.result.get("missing", []):
        lots = {"It is a corner lot": True, "It is an interior lot": False}
        return [editing(lot, Change(field="site.corner", value=v)) for lot, v in lots.items()]
    others = {"height": "And the height limit?", "setbacks": "And the setbacks?"}
    return [
        calling(label, "look_up_dimensions", measure=measure)
        for measure, label in others.items()
        if finding.outcome == "answered" and measure.removesuffix("s") not in request.measure
    ]
