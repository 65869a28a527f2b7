from datetime import date
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.dates import find_dates
from core.text.quantities import find_quantities, single_quantities, unit_at
from core.text.tokens import plain

# One value, then the ways people write it.
CORPUS = {
    ("0.5", "acre"): "0.5 acre|.5 ac|1/2 acre|½ acre|half an acre|a half acre|one-half acre"
    "|half-acre|21,780 sq ft|1/2-acre|half of an acre|point five acres",
    ("0.25", "acre"): ".25 acre|a quarter acre|1/4 ac|quarter of an acre|¼ acre",
    ("1", "acre"): "an acre|one acre|1ac|43560sf",
    ("1200", "acre"): "1,200 acres|1 200 acres|twelve hundred acres|1.2k ac|1200ish acres"
    "|one thousand two hundred acres|1,200-acre|1200+ acres",
    ("4500", "sqft"): "4,500 sq. ft.|4500sf|4.5k SF|four and a half thousand square feet"
    "|forty-five hundred square feet|4,500 gross square feet|4500 ft²|4,500-square-foot"
    "|500 square yards|45x100|45' x 100'|45 by 100 feet|45 ft wide by 100 ft deep|45ftx100ft",
    ("8.5", "ft"): "8'6\"|8 ft 6 in|8 feet 6 inches|8.5'|8 1/2 feet|8½ ft|eight and a half feet"
    "|102 inches|8’ 6”|8-1/2 ft",
    ("1.5", "mile"): "a mile and a half|1.5 mi|one and a half miles|120 chains|7,920 feet|1,5 miles"
    "|one point five miles",
    ("0.75", "mile"): "3/4 mile|three quarters of a mile|three-quarter mile|.75mi",
    ("18", "month"): "18 months|a year and a half|1.5 yrs",
    ("2", "times"): "double|doubled|twice|two times|200%",
    ("220", "acre"): "180-220 acres|180 to 220 ac|between 180 and 220 acres|180 – 220 acres",
}


def one(text):
    [quantity] = find_quantities(plain(f"It is {text} in all"))
    return quantity


@pytest.mark.parametrize(
    ("value", "unit", "written"),
    [(*key, written) for key, ways in CORPUS.items() for written in ways.split("|")],
)
def test_each_way_of_writing_a_value(value, unit, written):
    assert one(written).to(unit) == Fraction(value)


@pytest.mark.parametrize(
    ("written", "unit", "value"),
    [("100 hectares", "acre", 247.1), ("200 m2", "sqft", 2152.8), ("2 km", "mile", 1.2)],
)
def test_metric_units_convert(written, unit, value):
    assert round(float(one(written).to(unit)), 1) == value


def test_a_range_and_a_rectangle_keep_their_parts():
    assert one("180-220 acres").least == 180
    assert one("40x120").sides == (40, 120)


@pytest.mark.parametrize(
    "text",
    [
        "off FR 2610 and Forest Road 19",
        "Highway 58, road 4410, unit 7",
        "built in 1925, since 2019, a 1950s ranch",
        "$4,500 a month, $14/sf, 900 dollars, $300-400k",
        "call 414-555-0100 after 5:30 on June 3",
        "RT4 on 27th, section 106",
        "a 70-pound dog at 85 mph with 3 MMBF",
    ],
)
def test_names_years_prices_and_other_units_are_never_sizes(text):
    assert [q for q in find_quantities(text) if q.to("acre") or q.to("mile")] == []


def test_neighboring_figures_stay_apart():
    text = "from 200 to 240 acres and a half mile, temp road 2 miles, two 12-unit, 9 mi x 150 ft"
    found = [(float(each.value), each.unit) for each in find_quantities(text)]
    assert found == [
        *[(200, ""), (240, "acre"), (0.5, "mile"), (2, "mile")],
        *[(2, ""), (12, "unit"), (9, "mile"), (150, "ft")],
    ]


@pytest.mark.parametrize(
    "written", ["November 10, 2026", "Nov. 10th 2026", "10 Nov 2026", "2026-11-10", "11/10/26"]
)
def test_dates(written):
    assert [each.day for each in find_dates(f"ran {written}.")] == [date(2026, 11, 10)]


def test_a_day_that_does_not_exist_is_no_date():
    assert find_dates("February 30, 2026") == []


@given(st.text(alphabet="0123456789 ,./-x'\"$%ftacmihlk", max_size=60))
def test_quantities_lie_in_order_inside_any_text(text):
    edges = [edge for each in find_quantities(text) for edge in (each.start, each.end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)


def test_single_quantities_joins_nothing_and_keeps_names():
    found = single_quantities("unit 7 is 40x120 ft")
    assert [(each.value, each.unit) for each in found] == [(7, ""), (40, ""), (120, "ft")]


def test_the_unit_after_a_word():
    assert unit_at("no parking spaces", 2) == ("space", 17)
    assert unit_at("no parking", 2) is None
