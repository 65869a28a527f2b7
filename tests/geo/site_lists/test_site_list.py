import zipfile
from datetime import date
from io import BytesIO

import pytest
from openpyxl import Workbook

from core.errors import InputError, TooLargeError
from core.geo.site_lists.columns import SiteColumns, WhichColumnError
from core.geo.site_lists.site_list import read_site_list

WATER, SIXTH = "500 N Water St", "2826 N 6th St"
HEADINGS = ["Ref", "Address", "Notes"]
ROWS = [["007", f"{WATER}, Milwaukee", "Peña’s café"], ["008", SIXTH, ""]]


def read(text, name="sites.csv", **options):
    return read_site_list(text.encode(), name, **options)


def saved(book):
    file = BytesIO()
    book.save(file)
    return file.getvalue()


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("mark", "line_end"), [(";", "\r\n"), ("\t", "\n"), ("|", "\r")])
def test_delimiters_and_encodings(encoding, mark, line_end):
    text = line_end.join(mark.join(row) for row in [HEADINGS, *ROWS])
    sites = read_site_list(text.encode(encoding), "Sites.TXT")
    assert (sites.headings, sites.rows, sites.matched_on) == (HEADINGS, ROWS, ["Address"])


def test_titles_go_and_blank_rows_and_odd_headings_stay():
    sites = read(
        f"Sites near 200 E Wells St\nAddresses\n\nNote,,Note,Address\n"
        f"a,1,b,{WATER}\n\nc,2,d,{SIXTH},extra\n,,,\n"
    )
    assert sites.headings == ["Note", "", "Note", "Address", ""]
    assert sites.rows == [["a", "1", "b", WATER, ""], [""] * 5, ["c", "2", "d", SIXTH, "extra"]]
    assert sites.notes == ["Left out 2 rows above the table."]
    assert sites.column_names[:3] == ["Note (column 1)", "Column 2", "Note (column 3)"]


@pytest.mark.parametrize("heading", ["", "Address\n", "Where\n"])
def test_one_column_keeps_its_own_commas(heading):
    lines = [f"{WATER}, Milwaukee, WI 53202", f"{SIXTH}, Apt 2", "7500 W State St, Wauwatosa"]
    sites = read(heading + "\n".join(lines))
    assert (sites.headings, sites.rows) == ([heading.strip()], [[line] for line in lines])


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("TAXKEY,Phone\n10001000,4145550100", SiteColumns(0)),
        ("3920658000\n10001000", SiteColumns(0)),
        (f"Parcel,Where,Cell\n1,{WATER},4145550100", SiteColumns(address=(1,))),
        (f"Site,Location\nBakery,{WATER}", SiteColumns(address=(1,))),
        (f"Parcel #,Street Address\n392-0658-000,{WATER}", SiteColumns(0, (1,))),
        (f"3920658000,{WATER},Milwaukee,WI,53202", SiteColumns(0, (1,), None, 2, 3, 4)),
        (
            f"Address 1,Address 2,City,ZIP\n{WATER},,Milwaukee,53202",
            SiteColumns(None, (0,), 1, 2, None, 3),
        ),
        (f"Address,City,ST\n{WATER},Milwaukee,FL", SiteColumns(address=(0,), city=1, state=2)),
        (f"Address,State\n{WATER},Sold", SiteColumns(address=(0,))),
        (f"Address,Owner address,City\n{WATER},1 Elm St,Chicago", SiteColumns(address=(0,))),
        (f"Address,Owner_City,Mailing zip\n{WATER},Chicago,60601", SiteColumns(address=(0,))),
        (f"Address,Owner lives in\n{WATER},Chicago", SiteColumns(address=(0,))),
        ("No.,House No,Dir,Street,Type\n1,500,N,Water,St", SiteColumns(address=(1, 2, 3, 4))),
        ("Street,Number,Type\nN 27th St,500,Shop", SiteColumns(address=(1, 0))),
        ("Address,Street\n500,N Water St", SiteColumns(address=(0, 1))),
        (
            "TAXKEY,HOUSE_NR_LO,HOUSE_NR_HI,HOUSE_NR_SFX,SDIR,STREET,STTYPE\n"
            "3920658000,500,502,,N,WATER,ST",
            SiteColumns(0, (1, 3, 4, 5, 6)),
        ),
        (
            "500,N,Water,St,Milwaukee\n2826,N,6th,St,Milwaukee",
            SiteColumns(None, (0, 1, 2, 3), city=4),
        ),
        ("a,b,c\n500,N Water St,Bob\n2826,N 6th St,Ann", SiteColumns(address=(0, 1))),
    ],
)
def test_the_columns_are_found(text, columns):
    sites = read(text)
    assert sites.columns == columns
    assert sites.rows[-1] == text.splitlines()[-1].split(",")


def test_two_address_columns_need_a_choice():
    text = f"Address,City,Address,City\n{WATER},Milwaukee,{SIXTH},Cudahy"
    with pytest.raises(WhichColumnError, match=r"2 columns of sites\.csv hold addresses") as asked:
        read(text)
    assert asked.value.choices == ["Address (column 1)", "Address (column 3)"]
    assert read(text, column="address (column 3)").columns == SiteColumns(address=(2,), city=3)
    with pytest.raises(WhichColumnError, match='has no column "Site"'):
        read(text, column="Site")


def test_a_workbook_is_read_as_it_is_shown():
    book = workbook(
        Cover=[["Prepared for 200 E Wells St"]],
        Sites=[
            ["Spring list"],
            [],
            ["Tax key", "Seen", "Units"],
            [10001000, date(2024, 3, 5), 12.0],
            [3920658000],
        ],
        Hidden=[[WATER]] * 9,
    )
    book["Hidden"].sheet_state = "hidden"
    book["Sites"]["A4"].number_format = "0000000000"
    book["Sites"]["B4"].number_format = "m/d/yyyy"
    sites = read_site_list(saved(book), "sites.xlsx")
    assert sites.rows == [["0010001000", "3/5/2024", "12"], ["3920658000", "", ""]]
    assert sites.notes[-1] == 'Only the sheet "Sites" was read, and not "Cover".'
    cover = read_site_list(saved(book), "sites.xlsx", sheet="Cover")
    assert cover.rows == [["Prepared for 200 E Wells St"]]


def test_fifty_thousand_rows_are_the_most():
    text = "Address\n" + f"{WATER}\n" * 50_000
    assert len(read(text).rows) == 50_000
    with pytest.raises(TooLargeError, match="more than 50,000 rows"):
        read(text + SIXTH)


def test_a_workbook_that_unpacks_too_far_is_not_opened():
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 30_000_000)
    with pytest.raises(TooLargeError, match="would unpack to 30 MB"):
        read_site_list(file.getvalue(), "sites.xlsx")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"%PDF", "save it as CSV or .xlsx"),
        ("a.csv", b"", "is empty"),
        ("a.csv", b" \n,,\n", "is empty"),
        ("a.csv", b"Address,City\n", "no rows under them"),
        ("a.csv", b"Name,Age\nAnn,3\n", 'No column of a.csv .* "Name", "Age"'),
        ("a.csv", b'Address,Note\n500 N Water St,x\n125 N Water St,"y\n1,2\n', "line 3: a cell"),
        ("a.csv", bytes(range(256)) * 4, "not readable as text"),
        ("a.xlsx", b"Address\n500 N Water St", "not an Excel workbook"),
        ("a.xlsx", saved(workbook(Sites=[[WATER]]))[:900], "damaged"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0....", "has a password"),
    ],
    ids=range(10),
)
def test_a_refusal_names_its_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_site_list(content, name)
