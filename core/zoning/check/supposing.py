"""One standard changed, to try a policy. It is not the law, and only Explore passes one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, Field

from ..dimensions.cells import Cell
from ..dimensions.rules import Rule
from ..uses.outcome import UseVerdict
from ..verdicts import Verdict

Changeable = Literal[
    "lot_area_per_unit.min",
    "lot_area.min",
    "lot_width.min",
    "lot_coverage.max",
    "height.max",
    "height.min",
    "front_setback.min",
    "rear_setback.min",
    "use",
    "parking",
]


class Titled(NamedTuple):
    title: str
    unit: str = ""  # of its new figure, if it takes one


CHANGEABLE: dict[Changeable, Titled] = {
    "lot_area_per_unit.min": Titled("Lot area for each home", "sq ft"),
    "lot_area.min": Titled("Least lot area", "sq ft"),
    "lot_width.min": Titled("Least lot width", "ft"),
    "lot_coverage.max": Titled("Most lot coverage", "%"),
    "height.max": Titled("Height limit", "ft"),
    "height.min": Titled("Least height", "ft"),
    "front_setback.min": Titled("Least front setback", "ft"),
    "rear_setback.min": Titled("Least rear setback", "ft"),
    "use": Titled("Permit the plan's uses outright"),
    "parking": Titled("Require no car spaces"),
}


@dataclass(frozen=True, eq=False)
class _SupposedCell(Cell):
    figure: float

    @property
    def rule(self) -> Rule:
        return Rule(kind="figure", value=self.figure) if self.figure else Rule(kind="no_rule")


class Supposed(BaseModel, frozen=True, extra="forbid"):
    standard: Changeable
    figure: Annotated[float, Field(ge=0, le=1_000_000)] = 0  # 0 lifts the standard

    def cells(self, cells: Sequence[Cell]) -> list[Cell]:
        return [
            _SupposedCell(each.column, each.key, each.printed, each.row, self.figure)
            if f"{each.measure}.{each.bound}" == self.standard
            else each
            for each in cells
        ]

    def uses(self, uses: list[UseVerdict]) -> list[UseVerdict]:
        if self.standard != "use":
            return uses
        return [UseVerdict(each.use, "permitted", each.citation, "by_right") for each in uses]

    def cars(self, verdict: Verdict | None) -> Verdict | None:
        is_too_few = verdict and verdict.relief == "parking_reduction"
        is_lifted = self.standard == "parking" and is_too_few
        return replace(verdict, status="pass", cure="") if verdict and is_lifted else verdict
