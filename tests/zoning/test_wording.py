import pytest
from core.zoning.wording.intent import intent_of
from core.zoning.wording.phrases import USE_KINDS, use_names, vocabulary
from core.zoning.wording.reading import read
from core.zoning.wording.sizes import credits_claimed, lot_facts, sizes_of
from hypothesis import given
from hypothesis import strategies as st

from core.zoning.datafiles import read_toml
from core.zoning.uses.table import all_uses


def test_every_listed_name_is_read_as_its_use():
    names = use_names()
    assert len(names) > 1000
    misread = [
        name
        for _, uses, name in names
        if [mention.choices for mention in read(name).subjects] != [tuple(uses.split())]
    ]
    assert misread == []


def test_no_name_is_listed_for_two_uses():
    meanings = vocabulary().meanings
    assert [k for k, m in meanings.items() if sum(kind in USE_KINDS for kind, _ in m) > 1] == []


def test_the_wording_names_only_real_uses():
    wording = read_toml("wording/uses.toml")
    named = {use for _, uses, _ in use_names() for use in uses.split()}
    named |= {
        use for pairs in wording["becomes"].values() for pair in pairs.items() for use in pair
    }
    named |= {use for rule in wording["by_count"] for use in rule["steps"]}
    named |= {use for uses in wording["picks"].values() for use in uses}
    named |= {*wording["not_buildings"], *wording["at_home"]}
    assert named == {use.id for use in all_uses()}


@pytest.mark.parametrize(
    ("text", "use"),
    [
        ("a resturant", "restaurant-without-drive-through-facility"),
        ("taco shop with a drive-thru", "restaurant-with-drive-through-facility"),
        ("taco shop, no drive-thru", "restaurant-without-drive-through-facility"),
        ("body shop for semis", "heavy-motor-vehicle-body-shop"),
        ("dental office with five dentists", "health-clinic"),
        ("daycare in my house", "family-day-care-home"),
        ("daycare in my house for twelve kids", "day-care-center"),
        ("turn the old church into a gym", "health-club"),
        ("I want to fix appliances", "household-maintenance-and-repair-service"),
        ("sell used bicycles", "secondhand-store"),
        ("a two unit building", "two-family-dwelling"),
        ("hotel bar", "tavern"),
    ],
)
def test_everyday_wording(text, use):
    assert read(text).subjects[0].choices == (use,)


def test_a_real_word_is_not_corrected_into_a_use():
    assert read("a cavern").subjects == []


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("3,000 sq. ft. cafe", {"floor_area": 3000}),
        ("3k sf", {"floor_area": 3000}),
        ("three thousand square feet", {"floor_area": 3000}),
        ("a 40' x 60' store", {"floor_area": 2400}),
        ("twenty-four units", {"units": 24}),
        ("it seats 250", {"seats": 250}),
        ("a fourplex", {"units": 4}),
        ("2000 sf bar on a 9000 sf lot", {"floor_area": 2000}),
        ("5000 sf, 800 of it storage", {"floor_area": 5000, "storage_area": 800}),
        ("5000 sf plus 800 sf of storage", {"floor_area": 5800, "storage_area": 800}),
        ("4,000 sq ft, not 3,000 sq ft", {"floor_area": 4000}),
    ],
)
def test_sizes(text, sizes):
    reading = read(text)
    assert sizes_of(reading.message, reading.quantities) == sizes


def test_credits_and_lot_facts():
    reading = read(
        "We rent 4 spaces nearby and have 2 curb spaces. Not a corner. The lot is 30x120."
    )
    assert credits_claimed(reading.message, reading.quantities) == {"off_site": 4, "on_street": 2}
    lot = {"corner_lot": False, "lot_area": 3600, "lot_width": 30}
    assert lot_facts(reading.message, reading.quantities) == lot


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("my rt-4 lot", ["RT4"]),
        ("zoned R02", ["RO2"]),
        ("in C9F a restaurant", ["C9F"]),
        ("c9f(a)", ["C9F(A)"]),
        ("im opening a bar", []),
        ("a bar in im", ["IM"]),
        ("a red brick house", []),
        ("an IL1 lot next to RS6", ["IL1"]),
        ("not LB1, LB2", ["LB2"]),
    ],
)
def test_districts(text, codes):
    assert [district.code for district in read(text).districts] == codes


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("How tall can my house be?", "dimension"),
        ("How tall can the fence at my house be?", "text"),
        ("How tall can a cell tower be in RS5?", "text"),
        ("How many spaces does my shop need?", "parking"),
        ("Must the parking at my shop be paved?", "text"),
        ("Can I open a shop in LB2?", "use"),
        ("Can my shop in LB2 have a neon sign?", "text"),
        ("Can I run a salon from my house?", "text"),
        ("Am I in a flood zone?", "overlay"),
        ("What must a floodplain site plan show?", "text"),
        ("Which districts allow a kennel?", "where"),
        ("What can I build here?", "report"),
        ("4,000 sq ft", None),
    ],
)
def test_intent(text, intent):
    assert intent_of(read(text)) == intent


PIECES = [
    "3,000",
    "sf",
    "x",
    "40",
    "k",
    "LB2",
    "im",
    "bar",
    "parking",
    "lot",
    "not",
    "how",
    "?",
    ".",
    ",",
    "unit",
    "of",
    "my",
    "drive",
    "thru",
    "٣",
    "²",
    "é",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12))
def test_any_text_can_be_read(pieces):
    reading = read(" ".join(pieces))
    intent_of(reading)
    assert all(size for size in sizes_of(reading.message, reading.quantities))
    assert all(0 <= q.start < q.end <= len(reading.message.words) for q in reading.quantities)
