"""The lot's area and width, and how many homes it may hold."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, floor

from ..dimensions.cells import Cell
from ..figures import counted, written
from ..plan import Plan, is_residential, units_of
from ..proposal import Use
from ..uses.table import use_status
from ..verdicts import NOT_STATED, Verdict
from .limits import Limit, Measured, either, excused, judge, rule_of
from .table_limits import Tables

PER_UNIT = {"measure": "lot_area_per_unit", "of": "units"}


def check_lot(tables: Tables) -> Iterator[Verdict]:
    plan, lot = tables.plan, tables.plan.proposal.site
    sizes = [
        Measured("lot_area", "Lot area", lot.area, " sq ft", "site.lot_area"),
        Measured("lot_width", "Lot width", lot.lot_width, " ft", "site.lot_width"),
    ]
    # The residential table sizes lots for housing alone.
    is_sized = plan.has_homes or not any(c.variant for c in tables.cells("lot_area", "min"))
    is_new = plan.work in ("new", None) and is_sized
    verdicts = [judge(each, tables.limits(each.standard)) for each in sizes if is_new]
    small_lot = rule_of("small_lot")
    is_one_house = [row.use for row in plan.uses.values()] == [small_lot["use"]] or (
        not plan.uses and plan.kind == "house"
    )
    is_excused = is_one_house and use_status(small_lot["use"], tables.district) == "permitted"
    for verdict in filter(None, [*verdicts, _density(tables)]):
        is_too_small = verdict.status == "fail" and not verdict.cure.startswith("Take off")
        yield excused(verdict, small_lot, "pass") if is_excused and is_too_small else verdict


def land_needed(tables: Tables) -> Limit | None:
    """The least lot area for the plan's homes. None if no table limits their number."""
    limits = []
    for column in tables.columns:
        needs = [
            (cell, count)
            for row in tables.plan.uses.values()
            for cell in tables.cells(_row_for(row)["measure"], "min")
            if cell.column == column and (count := _count(row))
            if _row_for(row).get("table", cell.row["citation"]) == cell.row["citation"]
        ]
        if needs:
            units: dict[Cell, int] = {}
            for cell, count in needs:
                units[cell] = units.get(cell, 0) + count
            area = sum(_area_for(cell, count) for cell, count in units.items())
            note = next((f"It is {c.rule.exception}." for c in units if c.rule.exception), "")
            limits.append(Limit.of("min", area, needs[0][0].row["citation"], note=note))
    return either(limits, tables.choosing) if limits else None


def _density(tables: Tables) -> Verdict | None:
    plan, area = tables.plan, tables.plan.proposal.site.area
    counts = {place: _count(row) for place, row in plan.uses.items()}
    cells = tables.cells(PER_UNIT["measure"], "min")
    unstated = [place for place, count in counts.items() if count is None]
    if unstated and cells and cells[0].rule.kind != "no_rule":
        path = f"uses.{unstated[0]}.{_row_for(plan.uses[unstated[0]])['of']}"
        required = "a lot area for each home"
        citation = cells[0].row["citation"]
        return Verdict(
            "density", "Density", "unknown", required, NOT_STATED, citation, missing=(path,)
        )
    units, limit = sum(filter(None, counts.values())), land_needed(tables)
    if not (units and limit):
        return None
    verdict = judge(Measured("density", "Density", area, " sq ft", "site.lot_area"), [limit])
    if verdict is None or limit.is_none:
        return verdict and replace(verdict, proposed=counted(units, "unit"))
    verdict = replace(verdict, required=f"{verdict.required} of lot for {counted(units, 'unit')}")
    if area:
        most = most_units(tables, area, units, limit)
        required = f"at most {counted(most, 'unit')} on {written(area)} sq ft"
        required = required if limit.lenient == limit.strict else verdict.required
        verdict = replace(verdict, required=required, proposed=counted(units, "unit"))
        if verdict.status == "fail":
            more = f"{written(ceil(limit.strict - area))} sq ft of land"
            cure = f"Build {most:,}, not {units:,}, or add {more}." if most else f"Add {more}."
            verdict = replace(verdict, cure=cure)
    return _in_a_standing_building(verdict, plan, units) if verdict.status != "pass" else verdict


def most_units(tables: Tables, area: float, units: int, limit: Limit) -> int:
    """How many homes like the plan's the lot has room for."""
    rule = next((c.rule for c in tables.cells(PER_UNIT["measure"], "min")), None)
    if rule and rule.lot_area_for:
        return max(
            sum(area >= each for each in rule.lot_area_for), floor(area / rule.lot_area_each)
        )
    return floor(round(area * units / limit.strict, 6))


def _in_a_standing_building(verdict: Verdict, plan: Plan, units: int) -> Verdict:
    if plan.work in ("new", None):
        return verdict
    rows, conversion = plan.existing_uses, rule_of("conversion")
    homes = [units_of(row) for row in rows]
    before, shops = sum(filter(None, homes)), sum(not is_residential(row.use) for row in rows)
    if units <= before or (None in homes and plan.work != "change_of_use"):
        return excused(verdict, rule_of("standing_building"))
    if shops and (citation := conversion["citations"].get(verdict.citation)):
        if units <= before + shops:
            return excused(verdict, conversion | {"citation": citation}, "pass")
        return replace(verdict, note=conversion["text"])
    return verdict


def _row_for(row: Use) -> dict[str, str]:
    return dict(rule_of("classes")["density_rows"].get(row.use, PER_UNIT))


def _count(row: Use) -> int | None:
    return (row.beds or row.rooms or row.people) if _row_for(row)["of"] == "beds" else units_of(row)


def _area_for(cell: Cell, count: int) -> float:
    rule = cell.rule
    if rule.lot_area_for:
        few = rule.lot_area_for
        return few[count - 1] if count <= len(few) else count * rule.lot_area_each
    return count * (rule.value or 0)
