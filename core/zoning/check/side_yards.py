"""The two side setbacks, each and together."""

from math import ceil

from ..figures import listed, written
from ..verdicts import NOT_STATED, Status, Verdict
from .limits import Limit, either, rule_of
from .table_limits import Tables

SIDES = ("north_west", "south_east")  # the narrower first
PATH = "building.setbacks.side"
ORIENTATION = "The narrower side must be on the north or west."


def check_side_yards(tables: Tables) -> Verdict | None:
    plan = tables.plan
    narrow, wide = (tables.limit("side_setback", "min", side) for side in SIDES)
    sides = sorted(plan.building.setbacks.side)
    if not (narrow and wide) or (wide.is_none and not sides):
        return None
    total, notes = together(tables, wide), []
    required = _in_words(narrow, wide, total if not plan.corner else None)
    if plan.kind == "townhouse":  # a shared wall needs no yard
        sides, total = [side for side in sides if side] or sides[:0], None
    extra, extra_notes = _for_size(tables)
    if len(sides) == 2:
        pairs = [
            (sides[0], narrow),
            (sides[1], wide),
            *([(sum(sides), total)] if total else []),
        ]
        notes += [ORIENTATION] * (sides[0] < wide.strict)
    else:
        pairs = [(side, either([narrow, wide])) for side in sides]
    statuses = {limit.status_of(side) for side, limit in pairs}
    if any(side < limit.strict + extra for side, limit in pairs[:2]) and extra:
        statuses, notes = statuses | {"unknown"}, extra_notes
    is_partial = len(sides) < 2 and not (plan.corner and sides) and plan.kind != "townhouse"
    if (is_partial and not wide.is_none) or not plan.building.setbacks.side:
        statuses.add("unknown")
    status: Status = (
        "fail" if "fail" in statuses else "unknown" if "unknown" in statuses else "pass"
    )
    given = listed([written(side) for side in plan.building.setbacks.side])
    return Verdict(
        "side_setback",
        "Side setbacks",
        status,
        required,
        f"{given} ft" if given else NOT_STATED,
        wide.citation,
        cure=_cure(pairs) if status == "fail" else "",
        missing=((PATH,) if is_partial else wide.missing) if status == "unknown" else (),
        note=" ".join(notes),
    )


def together(tables: Tables, wide: Limit) -> Limit | None:
    """Some tables give the total a row, and one gives it within the side setback's cell."""
    totals = [cell.rule.combined for cell in tables.cells("side_setback", "min")]
    if any(totals):
        return either([Limit.of("min", each, wide.citation) for each in totals], tables.choosing)
    total = tables.limit("combined_side_setback", "min")
    return None if total is None or total.is_none else total


def _in_words(narrow: Limit, wide: Limit, total: Limit | None) -> str:
    if wide.is_none:
        return "no limit"
    each = f"{wide.in_words(' ft')} a side"
    if narrow.strict != wide.strict:
        each = f"at least {written(narrow.strict)} and {written(wide.strict)} ft"
    return f"{each}, {written(total.strict)} ft in all" if total else each


def _for_size(tables: Tables) -> tuple[float, list[str]]:
    """What the deep or upper part of a large building must add. The sheet has only its nearest."""
    plan, deep, tall = tables.plan, rule_of("deep_building"), rule_of("tall_building")
    setbacks, lot_depth = plan.building.setbacks, plan.proposal.site.lot_depth
    most_depth, most_stories = (tables.limit(m, "max") for m in ("building_depth", "stories"))
    extras = {}
    if lot_depth and most_depth and setbacks.front is not None and setbacks.rear is not None:
        over = max(lot_depth - setbacks.front - setbacks.rear - most_depth.strict, 0)
        extras[f"{deep['text']} ({deep['citation']})"] = deep["feet"] * ceil(
            over / deep["for_each"]
        )
    if most_stories and plan.building.stories:
        over = max(int(plan.building.stories) - most_stories.strict, 0)
        extras[f"{tall['text']} ({tall['citation']})"] = tall["feet"] * over
    return sum(extras.values()), [note for note, feet in extras.items() if feet]


def _cure(pairs: list[tuple[float, Limit]]) -> str:
    gaps = [max(limit.strict - side, 0) for side, limit in pairs]
    feet = max(sum(gaps[:2]), *gaps[2:], 0)
    widened = [limit for (_, limit), gap in zip(pairs[:2], gaps, strict=False) if gap]
    if len(widened) == 1 and feet == sum(gaps[:2]):
        return f"Widen one side by {written(feet)} ft, to {written(widened[0].strict)} ft."
    return f"Widen the sides by {written(feet)} ft in all."
