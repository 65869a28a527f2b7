"""What one cell of a dimension table means for a request."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor
from typing import Any

from ..figures import ROUNDING, exact, written
from ..requests import DimensionRequest
from .cells import Cell, all_columns, reading_guide
from .floor_area import formula_terms, formula_text, open_space_variant, permitted_floor_area
from .governing import HOMES

NO_RULE = ("none", "no requirement", "no restriction", "no buffer required")
NOT_APPLICABLE = ("na", "not applicable")
SUFFIXES = {"ft": " ft", "sqft": " sq ft", "percent": "%", "stories": ""}
# The general figure, then any exception. RB1's supportive housing cell lacks its semicolon.
FIGURE = re.compile(r"([\d,]+(?:\.\d+)?) ?(?:%|ft|feet|sq\. ft)?(?:; (.+)| (\d.+))?")
SHARE_OF_WIDTH = re.compile(r"(\d+)% of lot width but \w+ more than (\d+) ft")
AVERAGE = re.compile(r"(?:average|avg\.)(?:,? but \w+ more than (\d+) ?ft)?")
BORROWED = re.compile(r"same as (R\w\d)")


@dataclass(frozen=True)
class CellValue:
    cell: Cell
    text: str
    value: Fraction | None = None
    no_rule: bool = False
    working: str = ""
    citation: str = ""  # of a further provision that the reading rests on


def sized(number: Fraction | float, measure: str) -> str:
    return written(number) + SUFFIXES[reading_guide()["measures"][measure]["unit"]]


def guide_entry(cell: Cell) -> dict[str, Any]:
    entries = reading_guide()["cell"]
    return next((each for each in entries if cell.printed.startswith(each["starts"])), {})


def read(cell: Cell, request: DimensionRequest) -> CellValue:
    text = cell.printed.rstrip("*").removesuffix(".")
    if entry := guide_entry(cell):
        return _guided(cell, entry, request)
    if not text:
        return _by_lot_width(cell, request)
    if text.lower() in NO_RULE:
        is_setback = cell.bound == "min" and cell.measure.endswith("setback")
        return CellValue(cell, "none", Fraction(0) if is_setback else None, no_rule=True)
    if text.lower() in NOT_APPLICABLE:
        return CellValue(cell, "not applicable", no_rule=True)
    if match := BORROWED.match(text):
        return replace(read(all_columns()[match[1]][cell.key], request), cell=cell)
    if match := FIGURE.fullmatch(text):
        value, exception = exact(match[1]), match[2] or match[3]
        figure = sized(value, cell.measure)
        return CellValue(cell, f"{figure} ({exception})" if exception else figure, value)
    if match := SHARE_OF_WIDTH.fullmatch(text):
        return _share_of_width(cell, int(match[1]), int(match[2]), request)
    if match := AVERAGE.fullmatch(text):
        cap = int(match[1]) if match[1] else None
        wording = "the average of the neighboring buildings"
        return _averaged(cell, wording + (f", up to {cap} ft" if cap else ""), cap, request)
    if terms := formula_terms(text):
        return _by_formula(cell, terms, request)
    text = text.replace("Same as principal", "the same as for the principal")
    return CellValue(cell, text[0].lower() + text[1:])


def _guided(cell: Cell, entry: dict[str, Any], request: DimensionRequest) -> CellValue:
    text = entry["text"]
    if "cap" in entry:
        return _averaged(cell, text, entry["cap"], request)
    if "if_residential" in entry and request.building:
        value = entry["if_residential" if request.building in HOMES else "if_not"]
        return CellValue(cell, text, Fraction(value))
    if "percent_of_lot" in entry and request.lot_area:
        share = exact(request.lot_area) * entry["percent_of_lot"] / 100
        least, most = entry["between"]
        area = floor(min(max(share, least), most))
        working = (
            f"{entry['percent_of_lot']}% of {written(request.lot_area)} sq ft = {written(share)}, "
            f"kept between {least:,} and {most:,}: {area:,} sq ft"
        )
        return CellValue(
            cell, f"{area:,} sq ft on this lot ({text})", Fraction(area), working=working
        )
    value = entry.get("combined" if request.measure == "combined_side_setback" else "value")
    return CellValue(cell, text, None if value is None else exact(value))


def _by_lot_width(cell: Cell, request: DimensionRequest) -> CellValue:
    table = reading_guide()["by_lot_width"]
    reading = CellValue(cell, table[cell.measure], citation=table["citation"])
    if cell.measure != "height" or not request.lot_width:
        return reading
    heights = table["heights"]
    feet = heights["narrow" if request.lot_width <= heights["up_to"] else "wide"]
    text = f"{feet} ft for a dwelling on a lot {written(request.lot_width)} ft wide"
    return replace(reading, text=text, value=Fraction(feet))


def _share_of_width(cell: Cell, percent: int, cap: int, request: DimensionRequest) -> CellValue:
    rule = f"{percent}% of the lot's width, up to {cap} ft"
    if not request.lot_width:
        return CellValue(cell, rule)
    share = exact(request.lot_width) * percent / 100
    feet = min(ceil(share), cap)
    working = f"{percent}% of {written(request.lot_width)} ft = {written(share)}"
    if feet != share:
        working += f", held to {cap}" if share > cap else f", rounded up to {feet}"
    return CellValue(
        cell, f"{feet} ft ({rule})", Fraction(feet), working=working, citation=ROUNDING
    )


def _averaged(cell: Cell, text: str, cap: int | None, request: DimensionRequest) -> CellValue:
    """Never one figure: which buildings count is for the city to settle (295-505-2-b-6)."""
    if cell.measure != "front_setback" or len(request.neighbor_setbacks) < 2:
        return CellValue(cell, text)
    one, other = map(exact, request.neighbor_setbacks)
    average = (one + other) / 2
    working = f"The average is ({written(one)} + {written(other)}) ÷ 2 = {written(average)} ft"
    if cell.row["citation"] == "295-505-2":
        margin = average * reading_guide()["averaging"]["percent_either_way"] / 100
        working += f", a range of {written(average - margin)} to {written(average + margin)} ft"
    if cap:
        working += f", subject to the table's {cap} ft"
    return CellValue(cell, f"{text} (here they average {written(average)} ft)", working=working)


def _by_formula(cell: Cell, terms: dict[str, Fraction], request: DimensionRequest) -> CellValue:
    if cell.variant != open_space_variant(request):
        return CellValue(cell, formula_text(terms))
    area, working = permitted_floor_area(terms, request)
    assumed = " before any bonus for open space" if request.open_space is None else ""
    return CellValue(cell, f"{area:,} sq ft{assumed}", Fraction(area), working=working)
