"""Bicycle parking, which every district requires."""

from dataclasses import dataclass
from typing import Any, Literal

from ..datafiles import read_toml
from ..figures import capitalized, listed
from ..requests import Occupancy
from ..uses.table import use_named, use_status
from ..worksheet import Worksheet
from .ratios import Column, Need, work_out

TERMS: dict[Column, str] = {"long_term": "long-term", "short_term": "short-term"}
RESULT_KEYS: dict[Column, Literal["bike_long", "bike_short"]] = {
    "long_term": "bike_long",
    "short_term": "bike_short",
}
SPECIAL_USES = "295-404-1-e"


@dataclass
class Bicycles:
    needs: dict[Column, list[Need]]
    left_to_board: list[str]  # names of special uses

    @property
    def all_needs(self) -> list[Need]:
        return [need for needs in self.needs.values() for need in needs]

    def by_table(self, column: Column) -> int | None:
        figures = [need.least for need in self.needs[column]]
        return None if None in figures else sum(figure or 0 for figure in figures)

    def in_words(self, column: Column) -> str:
        if (spaces := self.by_table(column)) is not None:
            return f"{spaces:,} {TERMS[column]}"
        open_needs = [need for need in self.needs[column] if need.least is None]
        if len(self.needs[column]) == 1 and open_needs[0].missing:
            return f"{TERMS[column]} at {open_needs[0].rule.ratio}"
        return f"{TERMS[column]} not worked out"


def count_bicycles(occupancies: list[Occupancy], sheet: Worksheet) -> Bicycles:
    district = sheet.district
    bicycles = Bicycles(
        {column: [work_out(column, each, district) for each in occupancies] for column in TERMS},
        [use_named(o.use).label for o in occupancies if use_status(o.use, district) == "special"],
    )
    for column, needs in bicycles.needs.items():
        for need in needs:
            _adjust(column, need, sheet)
            if need.working:
                name = use_named(need.occupancy.use).label
                sheet.steps.append(f"Bicycles, {TERMS[column]}, {name}: {'; '.join(need.working)}.")
        spaces = None if bicycles.left_to_board else bicycles.by_table(column)
        sheet.result[RESULT_KEYS[column]] = spaces

    by_table = ", ".join(bicycles.in_words(column) for column in TERMS)
    if bicycles.left_to_board:
        sheet.fact("Bicycle spaces", f"Set by the board (the table alone gives {by_table})")
        sheet.explain(
            f"Because {listed(bicycles.left_to_board)} needs special use approval here, the Board "
            "of Zoning Appeals decides its bicycle spaces, whatever the table says.",
            SPECIAL_USES,
        )
    else:
        sheet.fact("Bicycle spaces", capitalized(by_table))
    return bicycles


def hold_to_ceiling(column: Column, need: Need) -> bool:
    """No one retail occupancy needs more than a set number. True if that lowered the need."""
    retail = read_toml("parking/adjustments.toml")["bicycle_ceiling"]
    ceiling = retail[column]["spaces"]
    if is_held := (need.least or 0) > ceiling and need.uses[0] in retail["uses"]:
        need.least = ceiling
        need.working.append(f"held to {ceiling}, the most asked of one retail occupancy")
    return bool(is_held)


def _adjust(column: Column, need: Need, sheet: Worksheet) -> None:
    adjustments: dict[str, Any] = read_toml("parking/adjustments.toml")
    retail = adjustments["bicycle_ceiling"]
    ceiling, citation = retail[column]["spaces"], retail[column]["citation"]
    if need.least and need.least > ceiling and need.uses[-1] in retail["uses"]:
        if hold_to_ceiling(column, need):
            sheet.cite(citation)
        else:
            sheet.explain(
                f"No one retail occupancy needs more than {ceiling} {TERMS[column]} bicycle "
                "spaces. The ordinance does not say whether that covers uses that only borrow the "
                "retail ratio, so it is not applied.",
                citation,
            )
    for halving in adjustments["bicycle_halving"]:
        is_large = need.rule.of == "floor_area" and need.least
        is_large = is_large and (need.occupancy.floor_area or 0) > halving["above"]
        if is_large and need.uses[-1] in halving["uses"]:
            sheet.explain(
                f"The bicycle ratio may be halved for the floor area above {halving['above']:,} "
                "sq ft. That optional reduction is not counted here.",
                halving["citation"],
            )
