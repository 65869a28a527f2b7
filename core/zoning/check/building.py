"""The size and the place of a main building."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, floor, inf

from ..dimensions.cells import reading_guide
from ..figures import written
from ..verdicts import Verdict
from .limits import Limit, Measured, excused, judge, rule_of
from .side_yards import check_side_yards
from .table_limits import Tables

YARDS = {"front": "Front setback", "side_street": "Side street setback", "rear": "Rear setback"}


def check_building(tables: Tables) -> Iterator[Verdict]:
    """An addition is held only to the limits that growing can break."""
    plan, building, existing = tables.plan, tables.plan.building, tables.plan.proposal.existing
    floors = Measured("floor_area", "Floor area", plan.floor_area, " sq ft", "building.floor_area")
    height = Measured("height", "Height", building.height, " ft", "building.height")
    sizes = [
        (coverage(building.footprint), coverage_limits(tables), existing.footprint),
        (floors, _floor_area_limits(tables), existing.floor_area),
        (height, tables.limits("height"), existing.height),
    ]
    departs = False
    for measured, limits, before in sizes:
        if plan.work == "addition":
            limits = [each for each in limits if each.bound == "max"]
        departs |= before is not None and any(e.status_of(before) == "fail" for e in limits)
        if verdict := _by_its_stories(measured, limits, tables) or judge(measured, limits):
            is_no_worse = before is not None and (measured.figure or before) <= before
            verdict = _with_percent(verdict, tables) if measured.path.endswith("print") else verdict
            yield _unless_standing(verdict, tables, is_no_worse)
    if plan.work != "addition":
        yield from _by_lot_width(tables)
    for yard, title in YARDS.items():
        if yard == "side_street" and not plan.corner:
            continue
        name, figure = f"{yard}_setback", getattr(building.setbacks, yard)
        before = getattr(existing.setbacks, yard)
        limits = [e for e in tables.limits(name) if plan.work != "addition" or e.bound == "min"]
        departs |= before is not None and any(e.status_of(before) == "fail" for e in limits)
        measured = Measured(name, title, figure, " ft", f"building.setbacks.{yard}")
        if verdict := judge(measured, limits):
            is_no_worse = before is not None and (before if figure is None else figure) >= before
            yield _unless_standing(verdict, tables, is_no_worse)
    if verdict := check_side_yards(tables):
        sides, earlier = sorted(building.setbacks.side), sorted(existing.setbacks.side)
        is_no_worse = bool(earlier) and all(a >= b for a, b in zip(sides, earlier, strict=False))
        departs |= is_no_worse and verdict.status == "fail"
        yield _unless_standing(verdict, tables, is_no_worse)
    if departs and plan.work == "addition" and not plan.is_wholly_residential:
        yield from _enlargement(tables, floors)


def _by_its_stories(measured: Measured, limits: list[Limit], tables: Tables) -> Verdict | None:
    """A failure, where no height is given but the stories alone must break the limit."""
    stories, rule = tables.plan.building.stories, rule_of("lowest_story")
    if measured.standard != "height" or measured.figure or not stories or tables.plan.work != "new":
        return None
    least = replace(measured, figure=floor(stories) * rule["feet"])
    verdict = judge(least, [each for each in limits if each.bound == "max"])
    if not verdict or verdict.status != "fail":
        return None
    proposed = f"{written(stories)} stories, so over {verdict.proposed}"
    return replace(verdict, proposed=proposed, cure="Take off some stories.", note=rule["text"])


def coverage(footprint: float | None) -> Measured:
    return Measured("lot_coverage", "Lot coverage", footprint, " sq ft", "building.footprint")


def coverage_limits(tables: Tables) -> list[Limit]:
    """In square feet of footprint."""
    return [in_square_feet(each, tables) for each in tables.limits("lot_coverage")]


def in_square_feet(percent: Limit, tables: Tables) -> Limit:
    area = tables.plan.proposal.site.area
    if percent.is_none:
        return percent
    shares = sorted(each for each in {percent.lenient, percent.strict} if 0 < each < inf)
    why = f"{' or '.join(map(written, shares))}% of the lot"
    if area is None:
        return Limit.unknown(percent.bound, percent.citation, "site.lot_area", why)

    def footprint(share: float) -> float:
        rounded = ceil if percent.bound == "min" else floor
        return share if share == inf else rounded(round(area * share / 100, 6))

    return replace(
        percent, lenient=footprint(percent.lenient), strict=footprint(percent.strict), why=why
    )


def _with_percent(verdict: Verdict, tables: Tables) -> Verdict:
    area, footprint = tables.plan.proposal.site.area, tables.plan.building.footprint
    if not (area and footprint):
        return verdict
    share, large = 100 * footprint / area, rule_of("large_lot")
    verdict = replace(verdict, proposed=f"{verdict.proposed} ({share:.1f}%)")
    most = tables.limit("lot_coverage", "max")
    is_exposed = tables.plan.has_homes and {*tables.columns} & {*large["columns"]}
    is_near = most and share > most.strict * large["percent"] / 100
    if verdict.status == "pass" and is_exposed and is_near:
        citation = large["citations"]["corner" if tables.plan.corner else "interior"]
        return replace(verdict, note=f"{large['text']} ({citation})")
    return verdict


def _floor_area_limits(tables: Tables) -> list[Limit]:
    """The residential table's least floor area is for homes."""
    return [e for e in tables.limits("floor_area") if e.bound == "max" or tables.plan.has_homes]


def _unless_standing(verdict: Verdict, tables: Tables, is_no_worse: bool) -> Verdict:
    standing = rule_of("standing_building")
    if tables.plan.work != "addition" or verdict.status == "pass":
        return verdict
    if is_no_worse:
        return excused(verdict, standing)
    is_a_yard = verdict.standard.endswith("setback") and verdict.status == "fail"
    return replace(verdict, note=standing["text"]) if is_a_yard else verdict


def _by_lot_width(tables: Tables) -> Iterator[Verdict]:
    """Where a dwelling's least size goes by the lot's width: its stories and its front."""
    plan, table = tables.plan, rule_of("facade")
    width, building, citation = plan.proposal.site.lot_width, plan.building, table["citation"]
    if not (width and tables.goes_by_lot_width("lot_coverage.min.interior")):
        return
    if width > reading_guide()["by_lot_width"]["heights"]["up_to"]:
        least = Limit.of("min", table["stories_if_wide"], citation)
        least = tables.waived(least, "stories.min", table["table"], tables.columns[0])
        stories = building.stories and ceil(building.stories)
        measured = Measured("stories", "Stories", stories, "", "building.stories")
        yield from filter(None, [judge(measured, [least])])
    fronts = [feet for start, feet in table["from_width"].items() if width >= int(start)]
    front = ceil(round(width * table["share_if_wider"], 6)) if width > table["wide"] else None
    if fronts:
        path = "building.facade_length"
        measured = Measured(
            "facade_width", "Width of the front", building.facade_length, " ft", path
        )
        yield from filter(None, [judge(measured, [Limit.of("min", front or fronts[-1], citation)])])


def _enlargement(tables: Tables, floors: Measured) -> Iterator[Verdict]:
    rule, before = rule_of("enlargement"), tables.plan.proposal.existing.floor_area
    why = f"{rule['percent']}% more than now"
    limit = Limit.unknown("max", rule["citation"], "existing.floor_area", why)
    if before:
        most = before * (100 + rule["percent"]) / 100
        limit = Limit.of("max", most, rule["citation"], why=why, note=rule["text"])
    measured = replace(floors, standard="enlargement", title="Growth of a nonconforming building")
    yield from filter(None, [judge(measured, [limit])])
