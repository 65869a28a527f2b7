import csv
from io import BytesIO, StringIO

import pytest
from openpyxl import load_workbook

from core.exports.spreadsheets import to_csv, to_xlsx

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " \t=1+1", "\x01=1+1", "{=1+1}"]
PLAIN = ["0010021000", "-87.908412", "-", "-$1,200.50", 'a "b", c\nd', " café ", "<r>&</r>"]


def csv_rows(content):
    return list(csv.reader(StringIO(content.decode("utf-8-sig"))))


def cells(content):
    return list(load_workbook(BytesIO(content)).active.iter_rows())


@pytest.mark.parametrize("formula", FORMULAS[:-1])
def test_a_formula_in_a_csv_cell_or_heading_is_disarmed(formula):
    written = "'" + formula.replace("\x01", "")
    assert csv_rows(to_csv([formula], [[formula]])) == [[written], [written]]


def test_other_csv_cells_are_unchanged():
    content = to_csv(["Cell"], ([cell] for cell in PLAIN))
    assert content.startswith(b"\xef\xbb\xbf")
    assert csv_rows(content) == [["Cell"], *([cell] for cell in PLAIN)]


def test_every_workbook_cell_is_text():
    texts = [*FORMULAS, *PLAIN, "https://example.org"] * 20
    written = [cell for [cell] in cells(to_xlsx(["=A2"], ([text] for text in texts)))]
    assert [cell.value for cell in written] == ["=A2", *(t.replace("\x01", "") for t in texts)]
    assert {(cell.data_type, cell.number_format) for cell in written} == {("s", "@")}


def test_a_table_may_have_no_rows_or_a_broken_character():
    assert [[cell.value for cell in row] for row in cells(to_xlsx(["a", "b"], []))] == [["a", "b"]]
    assert cells(to_xlsx(["a\ud800"], []))[0][0].value == "a?"
    assert csv_rows(to_csv(["a\ud800"], [])) == [["a?"]]
