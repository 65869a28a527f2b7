from typing import get_args

import pytest

from core.zoning.dimensions.lookup import look_up_dimension
from core.zoning.districts import District, all_districts
from core.zoning.requests import Building, DimensionRequest, Measure


@pytest.fixture
def look_up(fresh):
    def ask(district, measure, **facts):
        request = DimensionRequest(measure=measure, **facts)
        return look_up_dimension(request, District.parse(district), fresh.library)

    return ask


@pytest.mark.parametrize(
    ("district", "measure", "facts", "value"),
    [
        ("RT5", "height", {}, 48),
        ("RM7", "height", {}, 85),
        ("RB2", "height", {"building": "duplex"}, 60),
        ("RB2", "height", {"bound": "min"}, 24),
        ("IM", "height", {"building": "apartments", "near_residential": False}, 75),
        ("IM", "height", {"building": "apartments", "near_residential": True}, 60),
        ("IL1", "height", {"building": "commercial"}, 45),
        ("TL", "height", {"building": "commercial"}, 60),
        ("C9F(C)", "height", {}, 50),
        ("C9B(A)", "height", {"bound": "min", "building": "apartments"}, 20),
        ("RT4", "height", {"bound": "min", "lot_width": 46}, 25),
        ("RS3", "rear_setback", {}, 25),
        ("RS4", "rear_setback", {"corner_lot": True}, 15),
        ("RT3", "side_setback", {"side": "west"}, 1.5),
        ("PK", "side_setback", {}, 25),
        ("C9A", "combined_side_setback", {}, 8),
        ("RS1", "side_street_setback", {"lot_width": 130}, 20),
        ("RO1", "side_street_setback", {"lot_width": 45}, 5),
        ("RT2", "lot_width", {"building": "townhouse"}, 25),
        ("NS1", "lot_area_per_roomer", {}, 1200),
        ("RS5", "floor_area", {"stories": 2}, 1200),
        ("C9G", "floor_area", {"lot_area": 10000, "open_space": 4000}, 70000),
        ("C9G", "floor_area", {"lot_area": 10000, "open_space": 9000}, 14000),
        ("RS6", "floor_area", {"building": "adu_detached", "lot_area": 9000}, 1440),
        ("RS6", "height", {"building": "adu_attached"}, 45),
        ("RS5", "height", {"building": "shed"}, 14),
        ("RS5", "rear_setback", {"building": "deck", "deck_height": 5}, 1.5),
    ],
)
def test_one_figure(look_up, district, measure, facts, value):
    assert look_up(district, measure, **facts).result["value"] == value


@pytest.mark.parametrize(
    ("district", "measure", "facts", "says"),
    [
        ("RS5", "front_setback", {}, "average of the neighboring buildings"),
        ("RS5", "front_setback", {"neighbor_setbacks": [20, 30]}, "20 to 30 ft"),
        ("RS3", "side_street_setback", {}, "10% of the lot's width"),
        ("RS2", "side_setback", {}, "6 ft on the south or east side"),
        ("RM3", "lot_area_per_unit", {}, "2,400 sq ft each for 3 or more"),
        ("RT3", "height", {"bound": "min"}, "set by lot width"),
        ("C9F", "height", {}, "C9F(C): 50 ft"),
        ("C9B(B)", "floor_area", {"lot_area": 1000, "open_space": 900}, "misprinted"),
        ("RS5", "lot_area", {"building": "townhouse"}, "not applicable for attached housing"),
        ("IH", "height", {}, "one foot for every 2 feet"),
        ("LB2", "lot_coverage", {}, "no maximum lot coverage"),
    ],
)
def test_what_is_not_one_figure_is_explained(look_up, district, measure, facts, says):
    finding = look_up(district, measure, **facts)
    assert (finding.outcome, finding.result["value"]) == ("answered", None)
    assert says in f"{finding.summary} {finding.detail}"


def test_a_corner_is_asked_about_only_where_it_matters(look_up):
    assert look_up("RT3", "lot_coverage").result["missing"] == ["corner_lot"]
    assert look_up("RS2", "lot_coverage").result["value"] == 30


def test_a_borrowed_standard_cites_both_tables(look_up):
    finding = look_up("LB1", "height", building="house")
    assert [each.id for each in finding.references[:2]] == ["295-505-2", "295-605-2"]
    assert "RM2" in finding.summary


def test_an_industrial_setback_names_the_buffer(look_up):
    assert "50 ft" in look_up("IL1", "rear_setback").summary


def test_every_measure_has_a_cited_answer_everywhere(look_up):
    families = ["RS6", "RO2", "NS1", "C9A", "IM", "PK", "TL", "LF"]
    cases = [(d.code, None) for d in all_districts()]
    cases += [(code, building) for code in families for building in get_args(Building)]
    for code, building in cases:
        for measure in get_args(Measure):
            finding = look_up(code, measure, building=building)
            assert finding.references and "None" not in finding.summary, (code, building, measure)


@pytest.mark.parametrize(
    ("district", "lot_area", "units"),
    [
        ("RS3", 40000, 1),
        ("RS5", 4000, 1),
        ("RT2", 20000, 2),
        ("RT4", 3700, 3),
        ("RT4", 9000, 4),
        ("RT5", 9000, 11),
        ("RM3", 3599, 1),
        ("RM3", 7199, 2),
        ("RM3", 7200, 3),
        ("LB2", 7999, 9),
        ("LB2", 700, 1),
        ("IM", 3000, 10),
        ("IH", 9000, 0),
        ("C9G", 9000, None),
        ("DPD", 9000, None),
    ],
)
def test_most_dwelling_units(look_up, district, lot_area, units):
    assert look_up(district, "dwelling_units", lot_area=lot_area).result.get("value") == units
