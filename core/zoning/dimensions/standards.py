"""One standard of one table column: the cells that apply to a request, and their notes."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from ..datafiles import read_toml
from ..figures import capitalized, listed
from ..requests import DimensionRequest
from ..worksheet import Worksheet
from .cell_values import CellValue, read
from .cells import Cell, cells_of, reading_guide
from .floor_area import open_space_variant

BOUNDS = {"min": "minimum", "max": "maximum"}
# Where nobody says, these give the value, and the other case is told beside it.
USUAL_VARIANTS = ("detached", "rear_yard", "primary")
AS_PRINCIPAL = "the same as for the principal building"


@dataclass(frozen=True)
class Requirement:
    measure: str
    bound: str
    readings: list[CellValue]

    @property
    def name(self) -> str:
        measure = reading_guide()["measures"][self.measure]
        return f"{BOUNDS[self.bound]} {measure['name']}" if "unit" in measure else measure["name"]

    @property
    def no_rule(self) -> bool:
        return all(reading.no_rule for reading in self.readings)

    @property
    def varies(self) -> bool:
        return len({reading.text for reading in self.readings}) > 1

    @property
    def value(self) -> Fraction | None:
        first = self.readings[0]
        return first.value if not self.varies or first.cell.variant in USUAL_VARIANTS else None

    @property
    def text(self) -> str:
        if not self.varies and len(self.readings) > 1:
            return self.readings[0].text
        is_formula = self.readings[0].cell.variant.endswith("_open")
        return "; ".join(self.cases) if is_formula else listed(self.cases)

    @property
    def cases(self) -> list[str]:
        variants = reading_guide()["variants"]
        return [
            f"{each.text} {variants.get(each.cell.variant, '')}".strip()
            if self.varies or not each.cell.variant.endswith("_open")
            else each.text
            for each in self.readings
        ]

    def record(self, sheet: Worksheet, *, overview: bool = False) -> None:
        """Cites the cells, and adds their arithmetic and notes."""
        for reading in self.readings:
            cell = reading.cell
            cell.cite(sheet)
            if not overview:
                sheet.steps.append(
                    f"Read {cell.row['citation']}, {cell.row.get('label', self.name)}, "
                    f"{cell.column}: {cell.printed.removesuffix('.')}."
                )
            if reading.working:
                sheet.steps.append(f"{capitalized(self.name)}: {reading.working}.")
                sheet.explain(f"{reading.working}.")
            if reading.citation:
                sheet.cite(reading.citation)
            for note in read_toml("dimensions/notes.toml")["note"]:
                if _goes_with(note, cell, sheet) and (note.get("overview") or not overview):
                    sheet.explain(note["text"], note["citation"])


def requirement(
    column: str, measure: str, bound: str, request: DimensionRequest, principal: str = ""
) -> Requirement | None:
    """None if the column has no such row. `principal` is the column of the main building."""
    cells = cells_of(column, measure, bound)
    chosen = [cell for cell in cells if cell.variant in variants_for(request)] or cells
    chosen = sorted(chosen, key=lambda cell: cell.variant not in USUAL_VARIANTS)
    readings = [_with_principal(read(cell, request), request, principal) for cell in chosen]
    if not all(reading.text == "not applicable" for reading in readings):
        readings = [reading for reading in readings if reading.text != "not applicable"]
    return Requirement(measure, bound, readings) if readings else None


def _with_principal(reading: CellValue, request: DimensionRequest, principal: str) -> CellValue:
    if not principal or reading.text != AS_PRINCIPAL:
        return reading
    own = requirement(principal, reading.cell.measure, reading.cell.bound, request)
    if own is None:
        return reading
    return replace(
        reading,
        text=f"{AS_PRINCIPAL} ({own.text})",
        value=own.value,
        citation=own.readings[0].cell.row["citation"],
    )


def variants_for(request: DimensionRequest) -> set[str]:
    variants = {open_space_variant(request), request.street or ""}
    if request.corner_lot is not None:
        variants.add("corner" if request.corner_lot else "interior")
    if request.side:
        variants.add("north_west" if request.side in ("north", "west") else "south_east")
    if request.building:
        variants.add("attached" if request.building == "townhouse" else "detached")
    if request.stories:
        variants.add("one_story" if request.stories == 1 else "taller")
    return variants - {""}


def _goes_with(note: dict[str, Any], cell: Cell, sheet: Worksheet) -> bool:
    return (
        cell.key.startswith(tuple(note["rows"]))
        and note.get("table", cell.row["citation"]) == cell.row["citation"]
        and cell.column in note.get("columns", [cell.column])
        and sheet.district.base in note.get("districts", [sheet.district.base])
        and note.get("holding", "") in cell.printed
    )
