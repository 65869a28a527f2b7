"""What one cell of a dimension table means for a request."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor

from ..figures import ROUNDING, exact, written
from ..requests import DimensionRequest
from .cells import Cell, reading_guide
from .floor_area import formula_terms, formula_text, open_space_variant, permitted_floor_area
from .governing import HOMES

SUFFIXES = {"ft": " ft", "sqft": " sq ft", "percent": "%", "stories": ""}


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


def read(cell: Cell, request: DimensionRequest) -> CellValue:
    rule = cell.rule
    match rule.kind:
        case "by_lot_width":
            return _by_lot_width(cell, request)
        case "no_rule":
            is_setback = cell.bound == "min" and cell.measure.endswith("setback")
            return CellValue(cell, "none", Fraction(0) if is_setback else None, no_rule=True)
        case "not_applicable":
            return CellValue(cell, "not applicable", no_rule=True)
        case "figure":
            return _figure(cell, request)
        case "share_of_width":
            return _share_of_width(cell, rule.percent, rule.cap or 0, request)
        case "share_of_lot":
            return _share_of_lot(cell, request)
        case "average":
            cap = f", up to {rule.cap} ft" if rule.cap else ""
            text = rule.text or f"the average of the neighboring buildings{cap}"
            return _averaged(cell, text, rule.cap, request)
        case "formula":
            return _by_formula(cell, formula_terms(rule), request)
    return CellValue(cell, rule.text)


def _figure(cell: Cell, request: DimensionRequest) -> CellValue:
    rule, value = cell.rule, cell.rule.value
    if rule.if_residential and request.building in (None, *HOMES):
        value = rule.if_residential if request.building else None
    if rule.text and request.measure == "combined_side_setback":
        value = rule.combined
    figure = sized(rule.value or 0, cell.measure)
    text = rule.text or (f"{figure} ({rule.exception})" if rule.exception else figure)
    return CellValue(cell, text, None if value is None else exact(value))


def _share_of_lot(cell: Cell, request: DimensionRequest) -> CellValue:
    rule = cell.rule
    if not (request.lot_area and rule.between):
        return CellValue(cell, rule.text)
    share, (least, most) = exact(request.lot_area) * rule.percent / 100, rule.between
    area = min(max(floor(share), least), most)
    working = (
        f"{rule.percent}% of {written(request.lot_area)} sq ft = {written(share)}, "
        f"kept between {least:,} and {most:,}: {area:,} sq ft"
    )
    text = f"{area:,} sq ft on this lot ({rule.text})"
    return CellValue(cell, text, Fraction(area), working=working)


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
