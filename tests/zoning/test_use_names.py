from collections import defaultdict

import pytest

from core.zoning.datafiles import read_toml
from core.zoning.uses.names import find_listed, narrowed, units_in, use_names
from core.zoning.uses.table import all_uses


def test_every_listed_name_is_found_as_its_use():
    names = use_names()
    assert len(names) > 1000
    found = {name: [each.choices for each in find_listed(name)] for _, _, name in names}
    assert [name for _, uses, name in names if found[name] != [tuple(uses.split())]] == []


def test_no_name_is_listed_for_two_uses():
    meanings = defaultdict(set)
    for _, uses, name in use_names():
        meanings[name.lower()].add(uses)
    assert [name for name, uses in meanings.items() if len(uses) > 1] == []


def test_the_list_names_only_real_uses():
    rules = read_toml("names/uses.toml")
    named = {use for _, uses, _ in use_names() for use in uses.split()}
    named |= {use for pairs in rules["becomes"].values() for pair in pairs.items() for use in pair}
    named |= {use for rule in rules["by_count"] for use in rule["steps"]}
    named |= {use for uses in rules["picks"].values() for use in uses}
    named |= {*rules["not_buildings"], *rules["at_home"]}
    assert named == {use.id for use in all_uses()}


def test_a_misspelling_is_mended_but_a_real_word_is_not():
    assert find_listed("a resturant")[0].choices == ("restaurant-without-drive-through-facility",)
    assert find_listed("a cavern") == []


@pytest.mark.parametrize(
    ("name", "modifiers", "counts", "use"),
    [
        ("taco shop", {"drive_through": True}, {}, "restaurant-with-drive-through-facility"),
        ("body shop", {"heavy": True}, {}, "heavy-motor-vehicle-body-shop"),
        ("dental office", {}, {"practitioners": 5}, "health-clinic"),
        ("daycare", {"at_home": True}, {}, "family-day-care-home"),
        ("daycare", {"at_home": True}, {"people": 12}, "day-care-center"),
    ],
)
def test_a_fact_can_make_it_another_use(name, modifiers, counts, use):
    assert narrowed(find_listed(name)[0].choices, modifiers, counts) == (use,)


def test_a_name_can_count_the_units():
    assert [units_in(name) for name in ("triplex", "4-plex", "six plex", "house")] == [
        3,
        4,
        6,
        None,
    ]
