"""The limits that the dimension tables set for one plan in one district."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from math import ceil, floor, inf
from typing import Any

from ..datafiles import read_toml
from ..dimensions.cell_values import read
from ..dimensions.cells import Cell, all_columns, cells_of, reading_guide
from ..dimensions.governing import routes_for
from ..dimensions.standards import variants_for
from ..districts import District
from ..figures import written
from ..plan import Plan
from ..uses.table import use_named
from .limits import NO_LIMIT, Bound, Limit, either, rule_of
from .supposing import Supposed

BOUNDS: tuple[Bound, ...] = ("min", "max")
# The fact that chooses between a row's variants, by the first of them.
CHOOSES = {
    "interior": "site.corner",
    "one_story": "building.stories",
    "detached": "building.kind",
    "little_open": "site.lot_area",
}


@dataclass(frozen=True)
class Tables:
    plan: Plan
    district: District
    kind: str | None  # of the building that is looked up
    supposed: Supposed | None = None

    @cached_property
    def columns(self) -> list[str]:
        """Several when the sheet cannot tell which one governs."""
        request = self.plan.request.model_copy(update={"building": self.kind})
        routes = routes_for(request, self.district)
        if self.plan.is_accessory_building and self.district.family != "residential":
            at_a_house = self.is_at_a_house
            routes = [r for r in routes if at_a_house is None or r.main == at_a_house] or routes
        return [route.column for route in routes]

    @property
    def citations(self) -> list[str]:
        """Of each table that may govern."""
        return [next(iter(all_columns()[c].values())).row["citation"] for c in self.columns]

    @property
    def citation(self) -> str:
        return self.citations[0]

    @property
    def is_at_a_house(self) -> bool | None:
        uses = [row.use for row in self.plan.existing_uses]
        return all(use in rule_of("classes")["units"] for use in uses) if uses else None

    @cached_property
    def variants(self) -> set[str]:
        return variants_for(self.plan.request)

    @cached_property
    def choosing(self) -> str:
        """The fact that would tell which of the columns governs."""
        if self.district.subdistricts:
            return "site.district"
        if self.kind in (None, "adu"):
            return "building.kind"
        if self.plan.is_accessory_building:
            return "building.deck_height" if self.kind == "deck" else "existing.uses"
        return "site.near_residential"

    def limits(self, measure: str) -> list[Limit]:
        return [limit for bound in BOUNDS if (limit := self.limit(measure, bound))]

    def limit(self, measure: str, bound: Bound, variant: str = "") -> Limit | None:
        """None if no table has such a row."""
        found = [self._in_column(column, measure, bound, variant) for column in self.columns]
        if not (held := [each for each in found if each]):
            return None
        if len(found) == 1:
            return held[0]
        none = [Limit.of(bound, None, held[0].citation)] * (len(held) < len(found))
        return either([*held, *none], self.choosing)

    def cells(self, measure: str, bound: Bound) -> list[Cell]:
        return [cell for column in self.columns for cell in self._cells_of(column, measure, bound)]

    def waived(self, limit: Limit, key: str, table: str, column: str) -> Limit:
        """The limit, less what a waiver lifts. A waiver that might hold is noted."""
        for waiver in _waivers_of(key, table, column):
            if limit.is_none or limit.strict not in waiver.get("limits", [limit.strict]):
                continue
            holds, missing = _holds(waiver, self.plan)
            if holds:
                return Limit.of(limit.bound, None, waiver["citation"], note=waiver["text"])
            if holds is None:
                lenient = NO_LIMIT[limit.bound] if missing else limit.lenient
                missing = (*limit.missing, *missing)
                limit = replace(limit, lenient=lenient, missing=missing, note=waiver["text"])
        return limit

    def _cells_of(self, column: str, measure: str, bound: Bound) -> list[Cell]:
        cells = cells_of(column, measure, bound)
        return self.supposed.cells(cells) if self.supposed else list(cells)

    def _in_column(self, column: str, measure: str, bound: Bound, variant: str) -> Limit | None:
        narrow, width = rule_of("narrow_lot"), self.plan.proposal.site.lot_width or inf
        if (column, measure, bound) == (narrow["column"], "height", "min") and (
            width <= narrow["up_to"]
        ):
            column = narrow["height_as_in"]
        cells = self._cells_of(column, measure, bound)
        wanted = {variant} if variant else self.variants
        cells = [cell for cell in cells if cell.variant in wanted] or cells
        limits = [limit for cell in cells if (limit := self._of_cell(cell, bound))]
        if not limits:
            return None
        limit = either(limits, *filter(None, [CHOOSES.get(cells[0].variant)]))
        return self.waived(limit, f"{measure}.{bound}", cells[0].row["citation"], column)

    def _of_cell(self, cell: Cell, bound: Bound) -> Limit | None:
        rule, citation, plan = cell.rule, cell.row["citation"], self.plan
        if rule.if_alley is not None and rule.if_no_alley is not None:
            by_alley = {True: [rule.if_alley], False: [rule.if_no_alley]}
            figures = [f for a, [f] in by_alley.items() if plan.proposal.site.alley in (a, None)]
            note = "The larger figure holds only where access is from an alley."
            return either([Limit.of(bound, f, citation, note=note) for f in figures], "site.alley")
        match rule.kind:
            case "no_rule":
                return Limit.of(bound, None, citation)
            case "average":
                return self._by_average(cell, bound)
            case "by_lot_width":
                return self._by_lot_width(cell)
            case "as_principal":
                main = Tables(
                    plan, self.district, "commercial" if self.is_at_a_house is False else "house"
                )
                return main.limit(
                    cell.measure, bound, cell.variant if "_yard" not in cell.variant else ""
                )
            case "figure":
                return self._figure(cell, bound)
            case "share_of_width" | "share_of_lot" | "formula":
                return self._by_the_lot(cell, bound)
        return Limit.of(bound, None, citation) if rule.like_the_house else None

    def _figure(self, cell: Cell, bound: Bound) -> Limit:
        rule, plan, citation = cell.rule, self.plan, cell.row["citation"]
        is_home = rule.if_residential and plan.is_wholly_residential
        limit = Limit.of(bound, rule.if_residential if is_home else rule.value, citation)
        if ratio := rule.unless_floor_area_ratio_under:
            area, floors = plan.proposal.site.area, plan.floor_area
            note = f"There is no limit if the floor area is under {written(ratio)} times the lot's."
            if not (area and floors):
                missing = "building.floor_area" if area else "site.lot_area"
                return replace(limit, lenient=inf, missing=(missing,), note=note)
            return Limit.of(
                bound, None if floors < ratio * area else rule.value, citation, note=note
            )
        if year := rule.unless_built_before:
            built = plan.proposal.existing.year_built
            if built and built != year:
                return limit if built > year else Limit.of(bound, None, citation)
            return replace(limit, lenient=inf, missing=("existing.year_built",))
        return limit

    def _by_the_lot(self, cell: Cell, bound: Bound) -> Limit:
        rule, citation = cell.rule, cell.row["citation"]
        value = read(cell, self.plan.request).value
        if value is not None:
            bonus = "Open space and atriums earn more floor area." if rule.kind == "formula" else ""
            return Limit.of(bound, float(value), citation, note=bonus)
        if rule.kind == "share_of_width":
            return Limit(bound, 0, rule.cap or 0, citation, ("site.lot_width",))
        least, most = rule.between or (0, inf)
        why = "" if rule.between else "a multiple of the lot's area"
        return Limit(bound, most, least, citation, ("site.lot_area",), why)

    def _by_average(self, cell: Cell, bound: Bound) -> Limit:
        citation, cap = cell.row["citation"], cell.rule.cap or inf
        margins = rule_of("averaging").get(citation, {})
        floor_of_max = margins.get("always_allowed", 0)
        others = cells_of(cell.column, cell.measure, "max")
        # A front cannot be made to stand back farther than it may.
        cap = min([cap, *(each.rule.cap or each.rule.value or inf for each in others)])
        neighbors = self.plan.proposal.site.neighbor_setbacks
        if cell.measure != "front_setback" or len(neighbors) < 2:
            missing = ("site.neighbor_setbacks",) * (cell.measure == "front_setback")
            lenient, strict = (0, cap) if bound == "min" else (cap, floor_of_max)
            words = "the neighbors' average" + (f", up to {written(cap)} ft" if cap < inf else "")
            return Limit(bound, lenient, strict, citation, missing, words=words)
        average = sum(neighbors) / 2

        def edge(percent: int) -> float:
            if bound == "min":
                return min(ceil(round(average * (1 - percent / 100), 6)), average, cap)
            farthest = max(floor(round(average * (1 + percent / 100), 6)), average, floor_of_max)
            return min(farthest, cap)

        lenient, strict = edge(margins.get("possible", 0)), edge(margins.get("sure", 0))
        why = f"neighbors average {written(average)} ft" if bound == "max" or not others else ""
        note = "The code is unclear whether the 20% range holds here." * (lenient != strict)
        return Limit(bound, lenient, strict, citation, why=why, note=note)

    def _by_lot_width(self, cell: Cell) -> Limit:
        table, width = reading_guide()["by_lot_width"], self.plan.proposal.site.lot_width
        if cell.measure != "height" or not self.is_a_dwelling:
            return Limit.of("min", None, table["citation"])
        heights = table["heights"]
        sizes = ["narrow" if width <= heights["up_to"] else "wide"] if width else ["narrow", "wide"]
        limits = [Limit.of("min", heights[size], table["citation"]) for size in sizes]
        return either(limits, "site.lot_width")

    @property
    def is_a_dwelling(self) -> bool:
        """Of the kinds that the table of heights and facades is for."""
        return self.kind in ("house", "duplex", "apartments", "townhouse")

    def goes_by_lot_width(self, key: str) -> bool:
        cells = [all_columns()[column].get(key) for column in self.columns]
        return self.is_a_dwelling and all(c and c.rule.kind == "by_lot_width" for c in cells)


@cache
def _waivers_of(key: str, table: str, column: str) -> list[dict[str, Any]]:
    return [
        each
        for each in read_toml("check/rules.toml")["waiver"]
        if key in each["standards"] and each["table"] == table
        if column in each.get("columns", [column])
    ]


def _holds(waiver: dict[str, Any], plan: Plan) -> tuple[bool | None, tuple[str, ...]]:
    """None if it may hold: with the facts that would tell, or none if it must be claimed."""
    uses = [row.use for row in plan.uses.values() if row.use not in waiver.get("except_uses", ())]
    if waiver.get("non_residential") and (plan.has_homes or not plan.kind):
        return False, ()
    if "uses" in waiver and not {*uses} & {*waiver["uses"]}:
        return False, ()
    if "groups" in waiver and not {use_named(use).group for use in uses} & {*waiver["groups"]}:
        return False, ()
    if waiver.get("corner"):
        return plan.corner, ("site.corner",)
    if "question" in waiver:
        return plan.proposal.answers.get(waiver["question"]), ()
    if share := waiver.get("set_back_by"):
        sides, height = plan.building.setbacks.side, plan.building.height or 0
        # Nearer than that, the part above the limit may still be stepped back.
        is_clear = sides and min(sides) >= share * height
        return True if is_clear else None, () if sides else ("building.setbacks.side",)
    return True, ()
