import pytest

from core.errors import InputError
from core.law.readers import read_document

RULES = [f"{x} 500 0.5 60 re f" for x in (72, 250, 400)] + [
    f"72 {y} 328 0.5 re f" for y in (500, 520, 540, 560)
]
FIRST = [
    (450, 750, "Zoning 295-401"),
    (280, 40, "-723- 7/15/2025"),
    (250, 720, "SUBCHAPTER 4"),
    (250, 708, "KITE RULES"),
    (72, 680, "295-401. Kites. 1. LIMITS. a. Height. Kites shall stay below the line in s."),
    (72, 668, "295-403. Flyers shall keep off any right-of-"),
    (72, 656, "way, as stated in sub."),
    (72, 644, "2. Flyers may ask for relief."),
    (108, 632, "L. Strings. L-1. A string shall be"),
    (80, 546, "Table 295-401-1 KITES"),
    (80, 526, "Box kite"),
    (260, 526, "30 ft."),
    (260, 506, "40 ft."),
    (72, 480, "* Measured from grade."),
    *RULES,
]
SECOND = [
    (72, 750, "295-401-2.5 Zoning"),
    (72, 40, "5/10/2022 -724-"),
    (72, 720, "made of cotton."),
    (108, 708, "L-2 Wire is prohibited."),
    (108, 696, "2.5. NIGHT FLYING means flying after dusk."),
    (250, 600, "[Pages 725 to 730 are blank.]"),
]


@pytest.fixture
def document(write):
    return read_document(write("any name.pdf", [FIRST, SECOND]))


def test_prose_is_split_by_its_numbering_and_resumes_after_a_table(document):
    assert [(p.citation, p.text) for p in document.passages if not p.table] == [
        ("295-401", "295-401. Kites."),
        ("295-401-1", "1. LIMITS."),
        (
            "295-401-1-a",
            "a. Height. Kites shall stay below the line in s. 295-403. Flyers shall keep off any "
            "right-of-way, as stated in sub. 2. Flyers may ask for relief.",
        ),
        ("295-401-1-L", "L. Strings."),
        ("295-401-1-L-1", "L-1. A string shall be made of cotton."),
        ("295-401-1-L-2", "L-2 Wire is prohibited."),
        ("295-401-2.5", "2.5. NIGHT FLYING means flying after dusk."),
    ]


def test_a_table_keeps_its_columns_and_notes(document):
    (table,) = (p for p in document.passages if p.table)
    assert (table.citation, table.page) == ("295-401-1", 1)
    assert (
        table.text == "Table 295-401-1 KITES\nBox kite | 30 ft.\n| 40 ft.\n* Measured from grade."
    )


def test_each_page_has_its_own_date(document):
    assert (document.key, document.edition) == ("Chapter 295 subchapter 4", "2025-07-15")
    last = document.passages[-1]
    assert (last.page, last.edition) == (2, "2022-05-10")
    assert last.headings == ["Kite Rules", "Kites", "NIGHT FLYING"]


def test_loose_pages_are_not_taken_for_a_subchapter(write):
    with pytest.raises(InputError, match="only part of a subchapter"):
        read_document(write("page.pdf", [SECOND]))
