"""The bundled tables against the ordinance's PDFs."""

import re
from collections import Counter

import pypdfium2
import pytest

from core.zoning.datafiles import FOLDER, read_rows
from core.zoning.districts import all_districts
from core.zoning.uses.table import all_uses, districts_under, use_status
from scripts.extract_tables import LAYOUT, extract

TABLES = {table["file"]: table for table in LAYOUT["table"]}
USE_TABLES = [name for name in TABLES if name.startswith("use-tables/")]


@pytest.fixture(scope="module")
def pdfs(shared):
    return shared / "milwaukee" / "code"


@pytest.fixture(scope="module")
def extracted(pdfs):
    return extract(pdfs)


@pytest.mark.parametrize("name", TABLES)
def test_every_cell_is_as_printed(extracted, name):
    assert list(read_rows(name)) == extracted[name]


def test_no_bundled_table_escapes_the_comparison():
    assert {path.relative_to(FOLDER).as_posix() for path in FOLDER.glob("*/*.csv")} == set(TABLES)


@pytest.mark.parametrize("name", USE_TABLES)
def test_a_second_pdf_reader_sees_the_same_letters(pdfs, name):
    table = TABLES[name]
    letters = re.compile(rf"(?:^| )((?:[YLSN] +){{{len(table['columns']) - 1}}}[YLSN]) *$")
    with pypdfium2.PdfDocument(pdfs / table["pdf"]) as pdf:
        pages = [pdf[page - 1].get_textpage().get_text_range() for page in table["pages"]]
    lines = [line for page in pages for line in page.splitlines()]
    seen = Counter(tuple(m[1].split()) for line in lines if (m := letters.search(line)))
    bundled = Counter(tuple(row[column] for column in table["columns"]) for row in read_rows(name))
    # A row with hidden text runs over several lines for this reader.
    assert (bundled - seen).total() <= len(table.get("hidden", []))


def test_every_use_has_a_status_in_every_district():
    gaps = {
        use.id
        for district in all_districts()
        for use in all_uses()
        if district.has_tables and use_status(use, district) is None
    }
    assert gaps == {"medical-research-laboratory"}  # listed only downtown


def test_each_district_falls_under_one_column():
    columns = [column for name in USE_TABLES for column in TABLES[name]["columns"]]
    codes = [code for column in columns for code in districts_under(column)]
    assert sorted(codes) == sorted({d.base for d in all_districts() if d.has_tables} | {"LF"})
