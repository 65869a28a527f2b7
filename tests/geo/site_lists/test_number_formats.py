from datetime import datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.geo.site_lists.number_formats import shown

ACCOUNTING = '_($* #,##0.00_);_($* (#,##0.00);_($* "-"??_);_(@_)'
TELEPHONE = "[<=9999999]###-####;(###) ###-####"
MOMENT = datetime(2024, 3, 5, 14, 7)


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (10001000, "0000000000", "0010001000"),
        (10001000, r"000\-0000\-000", "001-0001-000"),
        (3920658000.0, "General", "3920658000"),
        (3920658000, "0.00E+00", "3920658000"),
        (123.0, "General", "123"),
        (0.1 + 0.2, "General", "0.3"),
        (-87.908412, "General", "-87.908412"),
        (0, "General", "0"),
        (2.5, "0", "3"),
        (0.5, "0.0#", "0.5"),
        (-1234.5, '"$"#,##0.00', "-$1,234.50"),
        (1234.5, "#,##0.00 [$€-407]", "1,234.50 €"),
        (-12, ACCOUNTING, "$(12.00)"),
        (0, ACCOUNTING, "$-"),
        (0.255, "0.0%", "25.5%"),
        (4145550100, TELEPHONE, "(414) 555-0100"),
        (5550100, TELEPHONE, "555-0100"),
        (532021234, "00000-0000", "53202-1234"),
        (4800, '#,##0" sq ft"', "4,800 sq ft"),
        (True, "General", "TRUE"),
        (MOMENT, "mm-dd-yy", "3/5/2024"),
        (MOMENT, "dd/mm/yyyy", "05/03/2024"),
        (MOMENT, "d-mmm-yy", "5-Mar-24"),
        (MOMENT, r"[$-409]mmmm\ d\,\ yyyy;@", "March 5, 2024"),
        (MOMENT, "yyyy-mm-dd hh:mm:ss", "2024-03-05 14:07:00"),
        (MOMENT, "d/m h:mm", "5/3 14:07"),
        (time(14, 7), "h:mm AM/PM", "2:07 PM"),
        (timedelta(hours=26, minutes=5), "[h]:mm", "26:05"),
    ],
)
def test_a_cell_reads_as_excel_shows_it(value, number_format, text):
    assert shown(value, number_format) == text


@given(
    st.one_of(st.floats(), st.integers(), st.datetimes()),
    st.text('0#?.,;%"\\_*[]$<-/Emdyhs ', max_size=14),
)
def test_any_format_gives_text(value, number_format):
    assert isinstance(shown(value, number_format), str)
