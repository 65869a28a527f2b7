"""The cells of the dimension tables, as printed."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from ..datafiles import FOLDER, read_rows, read_toml
from ..worksheet import Worksheet
from .rules import Rule, compiled_rules

NOT_COLUMNS = ("measure", "label", "citation", "page", "edition")


@dataclass(frozen=True, eq=False)
class Cell:
    column: str  # a district, or a kind of accessory building
    key: str  # measure.bound.variant, as in rear_setback.min.corner
    printed: str
    row: dict[str, str]  # only a citation, for a standard given in a sentence

    @cached_property
    def measure(self) -> str:
        return self.key.split(".")[0]

    @cached_property
    def bound(self) -> str:
        return self.key.split(".")[1]

    @cached_property
    def variant(self) -> str:
        return "".join(self.key.split(".")[2:])

    @property
    def rule(self) -> Rule:
        rule = compiled_rules()[self.printed]
        return all_columns()[rule.column][self.key].rule if rule.kind == "borrowed" else rule

    def cite(self, sheet: Worksheet) -> None:
        if "page" in self.row:
            column = reading_guide()["columns"].get(self.column, self.column)
            sheet.cite_row(self.row, f"{self.row['label']}, {column}: {self.printed}")
        else:
            sheet.cite(self.row["citation"])


def reading_guide() -> dict[str, Any]:
    return read_toml("dimensions/reading.toml")


@cache
def all_columns() -> dict[str, dict[str, Cell]]:
    columns: dict[str, dict[str, Cell]] = defaultdict(dict)
    for path in sorted((FOLDER / "dimensions").glob("*.csv")):
        for row in read_rows(f"dimensions/{path.name}"):
            for column in row.keys() - NOT_COLUMNS:
                columns[column][row["measure"]] = Cell(column, row["measure"], row[column], row)
    for standard in read_toml("dimensions/in-the-text.toml")["standard"]:
        for column in standard["columns"]:
            for key, text in standard["cells"].items():
                columns[column][key] = Cell(column, key, text, {"citation": standard["citation"]})
    return dict(columns)


@cache
def cells_of(column: str, measure: str, bound: str) -> tuple[Cell, ...]:
    cells = all_columns()[column].values()
    return tuple(cell for cell in cells if cell.measure == measure and cell.bound == bound)
