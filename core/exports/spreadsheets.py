"""Rows of text as a CSV file or an Excel workbook, in which no cell can run as a formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from io import BytesIO, StringIO
from itertools import chain, islice, zip_longest

from xlsxwriter import Workbook

from .text import printable

CSV_TYPE = "text/csv"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FORMULA = re.compile(r"\s*[=+@-]")
# A longitude, or a dash that stands for "none", opens as a formula does but cannot be one.
HARMLESS = re.compile(r"\s*[+-]\$?[\d,.]*%?\s*")
ROWS_MEASURED, WIDEST_COLUMN = 200, 60


def to_csv(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> bytes:
    sheet = StringIO()
    csv.writer(sheet).writerows(map(_inert, row) for row in chain([columns], rows))
    return sheet.getvalue().encode("utf-8-sig")  # Excel needs the mark.


def to_xlsx(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> bytes:
    """Every cell is stored as text, so a tax key keeps its leading zeros."""
    file, rows = BytesIO(), iter(rows)
    first_rows = [columns, *islice(rows, ROWS_MEASURED)]
    with Workbook(file, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        body = book.add_format({"num_format": "@"})
        heading = book.add_format({"num_format": "@", "bold": True})
        for at, cells in enumerate(zip_longest(*first_rows, fillvalue="")):
            sheet.set_column(at, at, min(max(map(len, cells)) + 3, WIDEST_COLUMN), body)
        for number, row in enumerate(chain(first_rows, rows)):
            style = body if number else heading
            for at, cell in enumerate(map(_storable, row)):
                if cell:
                    sheet.write_string(number, at, cell, style)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, number, max(len(columns) - 1, 0))
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    return file.getvalue()


def _inert(cell: str) -> str:
    cell = _storable(cell)
    return f"'{cell}" if FORMULA.match(cell) and not HARMLESS.fullmatch(cell) else cell


def _storable(cell: str) -> str:
    """Without control characters or half of a surrogate pair, which neither format can hold."""
    return printable(cell).encode(errors="replace").decode()
