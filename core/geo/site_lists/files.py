"""A CSV file or an Excel workbook as rows of text."""

import csv
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BytesIO, StringIO
from itertools import islice
from pathlib import PurePath
from typing import Any

from ...errors import InputError, TooLargeError
from .cells import is_only_an_address
from .headings import role_of
from .number_formats import shown

Rows = Iterator[list[str]]

MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_SHEETS = 50
TEXT_SUFFIXES, WORKBOOK_SUFFIXES = (".csv", ".tsv", ".txt"), (".xlsx", ".xlsm")
SUFFIXES = (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES)
DELIMITERS = "\t;|,"
WHOLE_LINES = "\x1f"  # a delimiter that no line holds
LINES_SAMPLED = 200
OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"
DAMAGED = (
    zipfile.BadZipFile,
    zlib.error,
    SyntaxError,  # broken XML
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


@contextmanager
def open_sheets(content: bytes, name: str) -> Iterator[dict[str, Callable[[], Rows]]]:
    """How to read each visible sheet from its top. A text file is one sheet, with no name."""
    suffix = PurePath(name).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{name} is not a kind of list SiteCite reads: save it as CSV or .xlsx.")
    if len(content) > MAX_BYTES:
        raise TooLargeError(f"{name} is larger than {MAX_BYTES // 10**6} MB.")
    if not content:
        raise InputError(f"{name} is empty.")
    if content.startswith(OLD_OR_LOCKED):
        raise InputError(
            f"{name} has a password, or is in Excel's old format. Save a plain copy as .xlsx."
        )
    if suffix in TEXT_SUFFIXES and not content.startswith(b"PK\x03\x04"):
        text = _text(content, name)
        yield {"": partial(_text_rows, text, _delimiter(text), name)}
        return
    # openpyxl warns of each feature that it would lose on saving.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        sheets = [it for it in _workbook(content, name).worksheets if it.sheet_state == "visible"]
        yield {it.title: partial(_sheet_rows, it, name) for it in sheets[:MAX_SHEETS]}


def _text(content: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    decoded = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if decoded is None:
        raise InputError(f"{name} is not readable as text. Save it as CSV in UTF-8.")
    return str(decoded).rstrip("\x1a\0")


def _text_rows(text: str, delimiter: str, name: str) -> Rows:
    is_spaced = f'{delimiter} "' in text[:10_000]
    # Unless strict, one stray quotation mark would silently swallow the rows after it.
    reader = csv.reader(
        StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=is_spaced, strict=True
    )
    line = 1
    try:
        for row in reader:
            yield row
            line = reader.line_num + 1
    except csv.Error as error:
        cause = "opens with a quotation mark and does not end with one"
        if "field limit" in str(error):
            cause = f"is longer than {csv.field_size_limit():,} characters, or {cause}"
        raise InputError(
            f"{name}, line {line:,}: a cell {cause}. Mend that line, or save the list as .xlsx."
        ) from None


def _delimiter(text: str) -> str:
    """The mark that parts the most lines. An address has commas of its own."""
    lines = [it for it in text[:100_000].splitlines() if it.strip()][:LINES_SAMPLED]
    parted = {mark: [row for row in _parted(lines, mark) if len(row) > 1] for mark in DELIMITERS}
    headed = [
        mark
        for mark, rows in parted.items()
        if any(role_of(cell) for row in islice(rows, 20) for cell in row if len(cell) < 40)
        and (mark != "," or not all(is_only_an_address(",".join(row)) for row in rows))
    ]
    best = max(headed or DELIMITERS, key=lambda mark: len(parted[mark]))
    if headed:
        return best
    rows = parted[best]
    has_own_commas = best == "," and 2 * sum(
        is_only_an_address(",".join(row)) and row[1].startswith(" ") for row in rows
    ) >= len(rows)
    return WHOLE_LINES if has_own_commas or 2 * len(rows) < len(lines) else best


def _parted(lines: Iterable[str], delimiter: str) -> Rows:
    with suppress(csv.Error):
        yield from csv.reader(lines, delimiter=delimiter)


def _workbook(content: bytes, name: str) -> Any:
    from openpyxl import load_workbook

    with _refusing_damage(name):
        with zipfile.ZipFile(BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > min(MAX_UNPACKED_BYTES, max(100 * len(content), 20_000_000)):
            raise TooLargeError(
                f"{name} would unpack to {unpacked // 10**6:,} MB, which is too much for a list. "
                "Save only the sheet of sites, or save it as CSV."
            )
        return load_workbook(BytesIO(content), read_only=True, data_only=True, keep_links=False)


def _sheet_rows(sheet: Any, name: str) -> Rows:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some programs misstate them, which would cut rows off.
    with _refusing_damage(name):
        for row in sheet.iter_rows():
            yield [
                unescape(value)
                if isinstance(value := cell.value, str)
                else shown(value, cell.number_format)
                for cell in row
            ]


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except DAMAGED:
        raise InputError(f"{name} is damaged, or is not an Excel workbook.") from None
