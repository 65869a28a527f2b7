import pytest

from core.text.sentences import printed_sentences, sentences
from core.text.spelling import mend, singular
from core.text.tokens import compounds, tokens, words


def test_marks_stay_inside_a_word_only_where_they_belong():
    found = words("Don’t cite 7 CFR 1b.4,the owner's 3,000 U.S.C. bar.Can")
    assert " ".join(found) == "dont cite 7 cfr 1b.4 the owner 3000 u.s.c bar can"


def test_a_token_knows_its_place():
    text = "  a drive-thru"
    assert [text[each.start : each.end] for each in tokens(text)] == ["a", "drive", "thru"]
    assert [each.text for each in compounds(text)] == ["a", "drive-thru"]


@pytest.mark.parametrize(
    "parts",
    [
        ["It is 40 ft. wide at 12 N. Water St.", "Is that enough?"],
        ["no temp rd, 0.5 mi. of trail.", "ce ok??", "thanks"],
        ["See s. 295-403 and 42 U.S.C. 4336.", "“It applies.”", "Then stop."],
    ],
)
def test_sentences(parts):
    for gap in (" ", "\n"):
        text = gap.join(parts)
        assert [text[each.start : each.end] for each in sentences(text)] == parts


@pytest.mark.parametrize(
    "parts",
    [
        ["1. We chose Alternative B.", "Jane Q. Public of the U.S. Forest Service agreed."],
        ["Pinus spp. grow by the St. Joe (Lee et al. 2005).", "See 90 Fed. Reg. 10610."],
        ["See s. 295-403-2-a.", "“Is it 40 ft. wide?”", "[Ask.]", "12 N. Water St. is."],
        ["It is the largest in the U.S.", "The rest are small"],
    ],
)
def test_printed_sentences(parts):
    text = " ".join(parts)
    assert [text[each.start : each.end] for each in printed_sentences(text)] == parts


@pytest.mark.parametrize(
    ("typed", "meant"), [("resturant", "restaurant"), ("tavren", "tavern"), ("cavern", "cavern")]
)
def test_only_a_word_that_is_not_english_is_mended(typed, meant):
    assert mend(typed, {"restaurant", "tavern"}) == meant


def test_singular():
    assert list(map(singular, ["bakeries", "churches", "glass", "bars"])) == [
        *["bakery", "church", "glass", "bar"]
    ]
