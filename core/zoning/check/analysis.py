"""Every rule that bears on a proposal, applied. It reads no text, and so is quick."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...results import Standing, UseOutcome
from ..datafiles import read_toml
from ..dimensions.cells import Cell, all_columns
from ..districts import District
from ..plan import Plan
from ..proposal import Proposal
from ..signs.fences import check_fences
from ..signs.signs import check_signs, frontage_of
from ..uses.outcome import UseVerdict, judge_uses
from ..verdicts import Status, Unchecked, Verdict
from .accessory import check_accessory
from .building import check_building
from .limits import excused, rule_of
from .lot import check_lot
from .parking import check_bicycles, check_cars
from .supposing import Supposed
from .table_limits import Tables

ORDER: tuple[Status, ...] = ("fail", "unknown", "pass", "not_applicable")
MEASURES = {
    "density": ("lot_area_per_unit",),
    "side_setback": ("side_setback", "combined_side_setback"),
}


@dataclass(frozen=True)
class Analysis:
    plan: Plan
    district: District
    uses: list[UseVerdict]  # the strictest first
    verdicts: list[Verdict]  # failures first
    unchecked: list[Unchecked]

    @property
    def use_outcome(self) -> UseOutcome | None:
        return self.uses[0].outcome if self.uses else None

    def having(self, status: Status) -> list[Verdict]:
        return [each for each in self.verdicts if each.status == status]

    def cells_behind(self, verdict: Verdict) -> list[Cell]:
        """The cells of the dimension table that the verdict cites, if it cites one."""
        columns = Tables(self.plan, self.district, self.plan.kind).columns
        measures = MEASURES.get(verdict.standard, (verdict.standard,))
        cells = [cell for column in columns for cell in all_columns()[column].values()]
        cited = [
            c for c in cells if c.measure in measures and c.row["citation"] == verdict.citation
        ]
        return [cell for cell in cited if cell.rule.kind != "no_rule"] or cited

    @property
    def standing(self) -> Standing:
        """On the facts given: a standard with no figure proposed does not count against it."""
        if self.use_outcome == "prohibited":
            return "not_allowed"
        if self.use_outcome == "special" or self.having("fail"):
            return "needs_approval"
        is_open = any(each.has_a_figure for each in self.having("unknown"))
        return "unknown" if self.use_outcome == "depends" or is_open else "by_right"


def analyse(
    proposal: Proposal,
    district: District,
    *,
    transit: bool | None = None,
    overlay: District | None = None,
    supposed: Supposed | None = None,
    kept: dict[object, list[Verdict]] | None = None,
) -> Analysis:
    """`overlay` is one whose use table replaces the district's. `supposed` is not the law.

    For one plan tried on many lots, `kept` holds the verdicts that a lot's area cannot change.
    """
    plan = Plan(proposal)
    tables = Tables(plan, district, plan.kind, supposed)
    uses = judge_uses(plan, overlay or district)
    uses = supposed.uses(uses) if supposed else uses
    special = [each.use for each in uses if each.outcome == "special"]
    kept = {} if kept is None else kept
    key = (district, plan.corner, *special, frontage_of(proposal.site) if proposal.signs else None)
    if key not in kept:
        cars = check_cars(plan, district, transit)
        kept[key] = [
            *filter(None, [supposed.cars(cars) if supposed else cars]),
            *check_bicycles(plan, district, special),
            *check_signs(proposal, district),
            *check_fences(proposal, district),
        ]
    verdicts = [*_of_the_building(tables), *kept[key]]
    verdicts.sort(key=lambda each: (ORDER.index(each.status), not each.has_a_figure))
    return Analysis(plan, district, uses, verdicts, list(_unchecked(tables)))


def _of_the_building(tables: Tables) -> Iterator[Verdict]:
    plan, conversion = tables.plan, rule_of("industrial_conversion")
    if plan.is_accessory_building:
        yield from check_accessory(plan, tables.district)
    elif plan.work == "change_of_use":
        # Its design standards are for new construction only, whatever the building was.
        is_exempt = tables.district.family == conversion["family"]
        yield from (excused(each, conversion) if is_exempt else each for each in check_lot(tables))
        standing = conversion if is_exempt else rule_of("standing_building")
        yield from (excused(each, standing) for each in check_building(tables) if each.has_a_figure)
    elif plan.work != "accessory" and (plan.kind or plan.is_drawn):
        yield from check_lot(tables)
        yield from check_building(tables)


def _unchecked(tables: Tables) -> Iterator[Unchecked]:
    plan = tables.plan
    facts: dict[str, set[str]] = {
        "districts": {tables.district.base},
        "tables": set(tables.citations),
        "work": {plan.work or "new"},
        "families": {tables.district.family},
    }
    for rule in read_toml("check/unchecked.toml")["rule"]:
        holds = all(held & {*rule.get(key, held)} for key, held in facts.items())
        holds &= plan.kind not in rule.get("except_kinds", ())
        if holds and ("with" not in rule or getattr(plan.proposal, rule["with"])):
            yield Unchecked(rule["title"], rule["citation"])
