from datetime import date
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.agent.proof.figures import Figures, find_figures


def read(text):
    return [(figure.value, figure.unit) for figure in find_figures(text) if not figure.vague]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2,800 acres", [(2800, "acre")]),
        ("3, 400 or 5", [(3, ""), (400, ""), (5, "")]),
        ("a 1,000-sq.-ft shop of 1,000 sq. ft.", [(1000, "sqft"), (1000, "sqft")]),
        ("twenty-five feet", [(25, "ft")]),
        ("two hundred and fifty acres", [(250, "acre")]),
        ("Two thousand eight hundred acres", [(2800, "acre")]),
        ("a dozen off-street parking spaces", [(12, "space")]),
        ("half a mile, ½ mile, one-half mile, 1/2 mile, .5 mi", [(Fraction(1, 2), "mile")] * 5),
        ("2½ miles or two and a half miles", [(Fraction(5, 2), "mile")] * 2),
        ("two-thirds", [(Fraction(2, 3), "")]),
        ("25% or 25 per cent", [(25, "percent")] * 2),
        ("$1.8 million", [(1_800_000, "dollar")]),
        ("10ft", [(10, "ft")]),
        ("no parking spaces", [(0, "space")]),
        ("no more than 5 spaces", [(5, "space")]),
        ("No, no one needs one of those", []),
        ("one space", [(1, "space")]),
        ("by March 15 in unit 7, 20 to 30 feet", [(15, ""), (7, ""), (20, ""), (30, "ft")]),
        ('it says "up to 45" or “up to 60”', [(45, ""), (60, "")]),
        ("295-403-2-a, 50 C.F.R. § 402.14(b)(1), section 106, RT4 and NW-4", []),
        (
            "July 3, 2025; 3 July 2025; 2025-07-03; 7/3/2025",
            [(date(2025, 7, 3).toordinal(), "date")] * 4,
        ),
        ("１２ spaces, 1\u200b3 spaces", [(12, "space"), (13, "space")]),
    ],
)
def test_figures_are_read_however_they_are_written(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("source", "claim", "held"),
    [
        ("up to 250 acres", "two hundred fifty acres", True),
        ("up to 250 acres", "250 miles", False),
        ("up to 250 acres", "25 acres", False),
        ("1,000 sq. ft.", "1,000 feet", False),
        ("Height, maximum (ft.) | 45", "45 feet", True),
        ("Height, maximum (ft.) | 45", "45 spaces", False),
        ("one per 500 sq. ft.", "1 space", True),
        ("412.4 acres", "about 412 acres", True),
        ("412.4 acres", "412 acres", False),
        ("412.4 acres", "about 400 acres", False),
        ("three (3) years", "3 years", True),
        ("$412.40", "about $412", True),
        ("0.9 miles", "about 1/2 mile", False),
        ("144 square inches", "144 square feet", False),
        ("30 minutes", "30 hours", False),
        ("see 295-403-2", "403", False),
        ("on 2025-07-03", "in 2025", True),
        ("on 2025-07-03", "March 7, 2025", False),
    ],
)
def test_a_source_must_give_the_same_value_in_the_same_unit(source, claim, held):
    [figure] = find_figures(claim)
    assert (figure in Figures(source)) is held


@given(st.integers(0, 10**12))
def test_commas_do_not_change_a_number(number):
    assert read(f"{number:,} acres") == read(f"{number} acres") == [(number, "acre")]


@given(st.lists(st.sampled_from([*"019/.,-$ ½", "one ", "half", " and a ", "may ", "FİVE", "k"])))
def test_any_text_can_be_read(pieces):
    assert all(f.value >= 0 and f.start < f.end for f in find_figures("".join(pieces)))
