"""A person's list of sites, read from their file with every cell as text."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from ...errors import InputError, TooLargeError
from ..geocoding.addresses import MAX_LENGTH, find_address
from .cells import names_a_site, tidied
from .columns import ColumnFinder, SiteColumns, column_names
from .files import Rows, open_sheets
from .headings import role_of

MAX_ROWS = 50_000
MAX_COLUMNS = 500
MAX_CELLS = 5_000_000
TOP_ROWS = 50  # in which the headings are looked for


@dataclass(frozen=True)
class SiteList:
    headings: list[str]  # as written; all empty if the file has none
    rows: list[list[str]]  # each as long as the headings
    columns: SiteColumns
    notes: list[str]  # on what was left out
    sheet: str = ""
    sheets: tuple[str, ...] = ()  # every sheet of a workbook that holds sites

    @property
    def column_names(self) -> list[str]:
        return column_names(self.headings)

    @property
    def matched_on(self) -> list[str]:
        """The names of the columns that give each row's site."""
        places = (self.columns.tax_key, *self.columns.address)
        return [self.column_names[at] for at in places if at is not None]


def read_site_list(
    content: bytes, name: str, *, column: str | None = None, sheet: str | None = None
) -> SiteList:
    """Raises WhichColumnError if `column` has to be given, and InputError for an unusable file."""
    with open_sheets(content, name) as sheets:
        tops = {title: list(islice(_filled(rows()), TOP_ROWS)) for title, rows in sheets.items()}
        if not any(tops.values()):
            raise InputError(f"{name} is empty.")
        if sheet is not None and sheet not in sheets:
            raise InputError(f'{name} has no sheet "{sheet}".')
        counts = {title: sum(map(_has_site, top)) for title, top in tops.items() if top}
        sheet = sheet or max(counts, key=lambda title: counts[title])
        table = _table(sheets[sheet](), name)
    top = list(islice((at for at, row in enumerate(table) if row), TOP_ROWS))
    heading_row, first_row = _start([table[at] for at in top], column)
    start = top[first_row] if heading_row is None else top[heading_row] + 1
    rows = table[start:]
    if not rows:
        raise InputError(f"{name} has headings, but no rows under them.")
    if sum(map(bool, rows)) > MAX_ROWS:
        raise _too_many_rows(name)
    headings = [] if heading_row is None else table[start - 1]
    width = max(map(len, [headings, *rows]))
    if width * len(rows) > MAX_CELLS:
        raise _too_many_cells(name)
    for row in (headings, *rows):
        row.extend([""] * (width - len(row)))
    finder = ColumnFinder(headings, rows, name)
    columns = finder.named(column) if column else finder.found()
    with_sites = tuple(title for title, count in counts.items() if count or title == sheet)
    notes = _notes(first_row if heading_row is None else heading_row, sheet, with_sites)
    return SiteList(headings, rows, columns, notes, sheet, with_sites)


def _filled(rows: Rows) -> Iterable[list[str]]:
    return (row[:MAX_COLUMNS] for row in islice(rows, 10 * TOP_ROWS) if "".join(row).strip())


def _table(rows: Rows, name: str) -> list[list[str]]:
    """Rows without their last empty cells, to the last row that has any. It stops at a limit."""
    table: list[list[str]] = []
    filled = cells = blanks = 0
    for row in rows:
        cells += len(row) or 1
        if cells > MAX_CELLS:
            raise _too_many_cells(name)
        if not "".join(row).strip():
            blanks += 1
            continue
        while not row[-1]:
            row.pop()
        filled += 1
        # A file may have a blank line after every row.
        if filled > MAX_ROWS + TOP_ROWS or len(table) + blanks > 3 * MAX_ROWS:
            raise _too_many_rows(name)
        if len(row) > MAX_COLUMNS:
            raise TooLargeError(f"{name} has more than {MAX_COLUMNS} columns.")
        table += [*([] for _ in range(blanks)), row]
        blanks = 0
    return table


def _start(top: list[list[str]], column: str | None) -> tuple[int | None, int]:
    """The place of the row of headings; or None, and the place of the list's first row."""
    has_site = [_has_site(row) for row in top]
    widths = [sum(bool(cell.strip()) for cell in row) for row in top]
    # A title may hold an address, but three of them are the list.
    third_site = [*(at for at, it in enumerate(has_site) if it), *[len(top)] * 3][2]
    headed = [at for at in range(third_site) if not has_site[at] and _is_headed(top[at], column)]
    if headed:
        return max(headed, key=lambda at: widths[at]), 0
    if not any(has_site):
        return widths.index(max(widths)), 0
    usual_width = sorted(w for w, it in zip(widths, has_site, strict=True) if it)[
        sum(has_site) // 2
    ]
    first_site = has_site.index(True)
    wide = [at for at in range(first_site) if 2 * widths[at] > usual_width]
    return (max(wide, key=lambda at: widths[at]), 0) if wide else (None, first_site)


def _is_headed(row: list[str], column: str | None) -> bool:
    return any(
        role_of(cell) in ("tax_key", "address", "street")
        or (column and cell.strip().casefold() == column.strip().casefold())
        for cell in row
    )


def _has_site(row: list[str]) -> bool:
    cells = [tidied(cell[:MAX_LENGTH]) for cell in row]
    return any(map(names_a_site, cells)) or bool(
        find_address(" ".join(filter(None, cells))[:MAX_LENGTH])
    )


def _notes(rows_above: int, sheet: str, sheets: tuple[str, ...]) -> list[str]:
    notes = []
    if rows_above:
        rows = "1 row" if rows_above == 1 else f"{rows_above} rows"
        notes.append(f"Left out {rows} above the table.")
    if others := [f'"{title}"' for title in sheets if title != sheet]:
        notes.append(f'Only the sheet "{sheet}" was read, and not {", ".join(others)}.')
    return notes


def _too_many_rows(name: str) -> TooLargeError:
    return TooLargeError(f"{name} has more than {MAX_ROWS:,} rows. Split it into shorter lists.")


def _too_many_cells(name: str) -> TooLargeError:
    return TooLargeError(f"{name} has more than {MAX_CELLS:,} cells. Delete unneeded columns.")
