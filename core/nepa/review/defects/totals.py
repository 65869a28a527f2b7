"""Tables that do not add up."""

from collections.abc import Iterator

from ...phrasing import capital, figure
from ..claims.reading import Claims
from ..layout import MOST_COLUMNS
from ..results import Defect
from ..rules import cue, plain
from ..tables import Amount, Table, TableRow, amount_in, is_blank
from .quoting import defect

FARTHEST = 2  # A total further than this many times from its parts is a total of something else.
MOST_TOTALS = 4  # columns of them
DECIMALS = 4  # More would show the rounding error of a large sum.

Mismatch = tuple[TableRow, str, float, float]  # the row, what is summed, the sum, the total stated


def check_totals(claims: Claims) -> Iterator[Defect]:
    """One defect a table, since one stale cell upsets both its row and its column."""
    draft = claims.draft
    for table in draft.tables:
        if wrong := [*_down(table), *_across(table)]:
            sums = [
                f"{what} adds up to {figure(added, DECIMALS)}, not {figure(stated, DECIMALS)}"
                for _, what, added, stated in wrong[:3]
            ]
            yield defect(
                draft,
                "table_total",
                f"{table.name} does not add up",
                f"{capital('; '.join(sums))}.",
                [draft.by_paragraph[row.paragraph][0] for row, *_ in wrong[:3]],
            )


def has_totals(table: Table) -> bool:
    return any(row.is_total for row in table.rows) or bool(_total_columns(table))


def _down(table: Table) -> Iterator[Mismatch]:
    for column in range(1, max(len(row.cells) for row in table.rows)):
        every: list[Amount] = []
        recent: list[Amount] = []
        subtotals: list[Amount] = []
        for row in table.rows:
            amount = amount_in(row.cell(column))
            if not row.is_total:
                if amount and not cue("part_row").match(plain(row.label)):
                    every.append(amount)
                    recent.append(amount)
                elif not (amount or is_blank(row.cell(column))) and every:
                    break  # Words among the figures: the column cannot be summed.
                continue
            if amount and every:
                # A total may be of the rows since the last one, of those totals, or of all rows.
                parts = _closest([recent, subtotals + recent, every], amount)
                header = table.header.cell(column)
                if not _agrees(amount, parts, table) and _is_sum(amount, parts, table, row, header):
                    what = f"the column “{header}”" if header else "the column"
                    yield row, what, _sum(parts), amount.value
                subtotals.append(amount)
            recent = []


def _across(table: Table) -> Iterator[Mismatch]:
    """Only where other rows show that the columns before "Total" are its parts."""
    for column in _total_columns(table):
        readings = []
        for first in range(1, column - 1):
            rows = [
                (row, amount_in(row.cell(column)), _parts(row, first, column)) for row in table.rows
            ]
            summed = [(row, total, parts) for row, total, parts in rows if total and parts]
            wrong = [
                (row, f"the row “{row.label or row.cell(0)}”", _sum(parts), total.value)
                for row, total, parts in summed
                if not _agrees(total, parts, table)
            ]
            if summed and len(wrong) <= len(summed) / 2:
                readings.append(wrong)
        yield from min(readings, key=len, default=[])


def _total_columns(table: Table) -> list[int]:
    headers = list(enumerate(table.header.cells))[3:MOST_COLUMNS]
    return [at for at, cell in headers if cue("total").search(plain(cell))][:MOST_TOTALS]


def _parts(row: TableRow, first: int, last: int) -> list[Amount]:
    return list(filter(None, map(amount_in, row.cells[first:last])))


def _is_sum(total: Amount, parts: list[Amount], table: Table, row: TableRow, header: str) -> bool:
    """Whether the figure is meant as their sum, and not as an average or a net area."""
    if len(parts) < 2 or len({each.unit[:2] for each in parts} - {""}) > 1:
        return False
    if cue("not_summed").search(plain(header)) or total.value <= max(each.value for each in parts):
        return False
    is_net = row is table.rows[-1] and cue("overlap_note").search(table.around)
    return _sum(parts) / (1 if is_net else FARTHEST) < total.value < _sum(parts) * FARTHEST


def _closest(readings: list[list[Amount]], total: Amount) -> list[Amount]:
    return min(readings, key=lambda parts: abs(_sum(parts) - total.value))


def _agrees(total: Amount, parts: list[Amount], table: Table) -> bool:
    """Rounding may put a sum out by one in its last place, and by more where a note says so."""
    step = max(each.step for each in (total, *parts))
    slack = len(parts) / 2 if cue("rounding_note").search(table.around) else len(parts) > 2
    return abs(_sum(parts) - total.value) <= step * (slack + 0.01)


def _sum(parts: list[Amount]) -> float:
    return sum(each.value for each in parts)
