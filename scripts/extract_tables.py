"""Extracts the rule tables under data/zoning from the ordinance's PDFs.

    python -m scripts.extract_tables FOLDER_OF_PDFS

Cells are kept as printed, and those of the dimension tables are also compiled into typed rules.
After an amendment, mend the page numbers in extract_tables.toml, run
this, read the diff, and run tests/zoning: they name any cell that the rules no longer cover.
"""

import argparse
import csv
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import pdfplumber

from core.zoning.datafiles import FOLDER
from core.zoning.uses.table import all_uses

from . import compile_cells

LAYOUT = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
BLACK = (0, (0,), (0, 0, 0))
Row = dict[str, str]


@dataclass(frozen=True)
class Line:
    """One ruled row of a page."""

    cells: list[tuple[float, float, str]]  # left, right, text
    page: int
    edition: str

    @property
    def texts(self) -> list[str]:
        return [text for _, _, text in self.cells if text]

    def text_at(self, x: float) -> str:
        return next((text for left, right, text in self.cells if left <= x < right), "")


def extract(folder: Path) -> dict[str, list[Row]]:
    """Every table's rows, by the name of its file under data/zoning."""
    tables: dict[str, list[Row]] = {}
    for table in LAYOUT["table"]:
        lines = read_lines(folder / table["pdf"], table["pages"])
        reader = measure_rows if "rows" in table else use_rows
        for row, line in reader(lines, table):
            source = {"citation": table["citation"], "page": str(line.page)}
            tables.setdefault(table["file"], []).append(row | source | {"edition": line.edition})
    return tables


def read_lines(path: Path, pages: list[int]) -> Iterator[Line]:
    with pdfplumber.open(path, pages=pages) as pdf:
        for whole_page in pdf.pages:
            page = whole_page.filter(is_content)
            footer = page.crop((0, page.height * 0.8, page.width, page.height)).extract_text()
            month, day, year = map(int, re.findall(r"(\d+)/(\d+)/(\d{4})", footer)[-1])
            edition = date(year, month, day).isoformat()
            for table in page.find_tables():
                for row, texts in zip(table.rows, table.extract(), strict=True):
                    cells = [
                        (box[0], box[2], " ".join((text or "").split()))
                        for box, text in zip(row.cells, texts, strict=True)
                        if box
                    ]
                    yield Line(cells, page.page_number, edition)


def is_content(item: dict[str, Any]) -> bool:
    # Shading is drawn as a box behind each line of text, and would be read as extra cells.
    return item["object_type"] != "rect" or item["non_stroking_color"] in BLACK


def use_rows(lines: Iterator[Line], table: dict[str, Any]) -> Iterator[tuple[Row, Line]]:
    """Tables with a row for each use. Their headers are rotated, so the layout names them."""
    ids = {squeeze(use.name): use.id for use in all_uses()}
    ids |= {squeeze(label): use for label, use in LAYOUT["spellings"].items()}
    subheading = ""
    for line in lines:
        label, *values = line.texts or [""]
        if label.startswith("Multi-family dwelling:"):  # a table within the table, in one cell
            label, values = "Multi-family dwelling", [" ".join(line.texts).partition(": ")[2]]
        if squeeze(label) in map(squeeze, LAYOUT["subheadings"]):
            subheading = label.replace("Facilities", "facility")
            continue
        if not values or re.match(r"Uses?$|Y ?=", label, re.IGNORECASE):
            continue
        use = ids.get(squeeze(subheading + label)) or ids.get(squeeze(label))
        if use is None or len(values) != len(table["columns"]):
            raise SystemExit(f"{table['pdf']} page {line.page}: cannot place {line.texts}")
        yield {"use": use} | mended(table, use, zip(table["columns"], values, strict=True)), line


def measure_rows(lines: Iterator[Line], table: dict[str, Any]) -> Iterator[tuple[Row, Line]]:
    """Tables with a row for each measure. A merged cell counts for each column it spans."""
    columns, measures = table["columns"], iter(table["rows"])
    centres: list[float] = []
    for line in lines:
        headers = [cell for cell in line.cells if cell[2]]
        if headers and squeeze(headers[0][2]).startswith(squeeze(table["first_header"])):
            centres = [(left + right) / 2 for left, right, _ in headers]
            continue
        labels = [text for _, right, text in line.cells if text and centres and right < centres[0]]
        values = [line.text_at(x) for x in centres]
        if labels and all(values):
            measure = next(measures)
            cells = mended(table, measure, zip(columns, values, strict=True))
            yield {"measure": measure, "label": labels[-1]} | cells, line
            if table.get("stops_early") and measure == table["rows"][-1]:
                return
    if unread := list(measures):
        raise SystemExit(f"{table['pdf']} pages {table['pages']}: no row for {unread}")


def mended(table: dict[str, Any], row: str, cells: Iterator[tuple[str, str]]) -> Row:
    """Cells, less the text that a PDF holds but does not show."""
    found = dict(cells)
    for hidden in table.get("hidden", []):
        if row in hidden["rows"] and found[hidden["column"]] == hidden["holds"]:
            found[hidden["column"]] = hidden["shows"]
    return found


def squeeze(text: str) -> str:
    return re.sub(r"[^a-z1-9]", "", text.lower().replace("0", "o"))


def main() -> None:
    parser = argparse.ArgumentParser(description="Extracts the zoning rule tables.")
    parser.add_argument("folder", type=Path, help="the folder of Chapter 295's PDFs")
    for name, rows in extract(parser.parse_args().folder).items():
        (FOLDER / name).parent.mkdir(exist_ok=True)
        with (FOLDER / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)
        print(f"{name}: {len(rows)} rows")
    compile_cells.main()


if __name__ == "__main__":
    main()
