"""Each kind of work lands in the category that the law has for it."""

from dataclasses import replace
from datetime import date

import pytest

from core.nepa.project import Project
from core.nepa.screening.pathway import screen
from core.nepa.screening.report import report

NO_ROADS = {"temporary_road_miles": 0}
TOWN = ["wildland_urban_interface"]
HFRA = [*TOWN, "collaborative_process"]
BREAK = {"acres": 2900, "fuel_break_width_feet": 300, "confirmed": TOWN}
GRAZING = ["same_grazing_management", "allotment_assessed"]
OIL = "oil_gas_surface_use_plan"


@pytest.fixture
def screened(fresh):
    def run(actions, *, fire=None, today=date(2026, 12, 1), **facts):
        atlas = fresh.atlas("nepa")
        mapped = fire and replace(atlas.feature("cedar-creek-2022"), properties=fire)
        project = Project(proposed_actions=actions.split(), **facts)
        return report(screen(project, None, atlas, fire=mapped, today=today), fresh.library)

    return run


@pytest.mark.parametrize(
    ("actions", "facts", "relied_on"),
    [
        ("road_reconstruction", {"road_reconstruction_miles": 0}, "USDA-45d-USFS"),  # a bridge
        ("stream_restoration", {}, "USDA-40d-USFS"),  # a culvert for fish passage
        ("road_maintenance", {}, "USDA-22c-USFS"),
        ("special_use", {"acres": 0.5}, "USDA-28d-USFS"),  # a tower, a private well
        ("special_use", {"acres": 20}, None),
        ("recreation_site_construction", {}, "USDA-44d-USFS"),  # a campground's well
        ("administrative_site_construction", {}, "USDA-43d-USFS"),
        ("utility_line_work", {"acres": 5}, "USDA-27d-USFS"),
        ("recreation_special_use", {}, "USDA-29c-USFS"),  # an event
        ("special_use_reissue", {"acres": 500}, "USDA-28c-USFS"),
        ("allotment_improvement", {}, "USDA-33d-USFS"),
        ("weed_treatment recreation_site_repair", {"herbicide": True}, "USDA-23c-USFS"),
        ("weed_treatment", {"confirmed": ["within_recreation_site"]}, "USDA-23c-USFS"),
        ("weed_treatment", {"acres": 900, **NO_ROADS}, None),
        ("fuel_break restoration_thinning live_harvest weed_treatment", BREAK, "16 U.S.C. 6592b"),
        ("fuel_break live_harvest", {**BREAK, "even_aged": True}, None),
        ("restoration_thinning", BREAK, None),
        (
            "live_harvest",
            {"acres": 3000, "confirmed": [*HFRA, "designated_area"]},
            "16 U.S.C. 6591b",
        ),
        ("live_harvest", {"acres": 3000, "confirmed": HFRA}, None),
        ("grazing_permit", {}, None),
        ("grazing_permit", {"confirmed": GRAZING[:1]}, None),
        ("grazing_permit", {"confirmed": GRAZING}, "43 U.S.C. 1752(h)"),
        (OIL, {"drill_sites": 2, "pipeline_miles": 1, **NO_ROADS}, "USDA-39d-USFS"),
        (OIL, {"drill_sites": 6}, None),
        (OIL, {"drill_sites": 6, "confirmed": ["recently_drilled_site"]}, "42 U.S.C. 15942"),
        (OIL, {"acres": 4, "confirmed": ["lease_analyzed"]}, "42 U.S.C. 15942(b)(1)"),
        ("organizational_camp_permit", {"acres": 60}, "16 U.S.C. 6236"),
        ("organizational_camp_permit recreation_site_construction", {"acres": 60}, None),
    ],
)
def test_the_category_relied_on(screened, actions, facts, relied_on):
    result = screened(actions, **facts).result
    expected = ("CE", [relied_on]) if relied_on else ("EA", [])
    assert (result["pathway"], result["relied_on"]) == expected


def test_commercial_thinning_fits_the_wildfire_resilience_statute(screened):
    finding = screened("live_harvest", acres=3000, confirmed=[*HFRA, "designated_by_2018"])
    assert "16 U.S.C. 6591d" in finding.result["categories"]


@pytest.mark.parametrize("action", ["grazing_permit", "organizational_camp_permit"])
def test_a_statute_that_is_not_held_is_marked(screened, action):
    finding = screened(action)
    assert any("Unverified: the statute is not held" in each for each in finding.notices)
    assert finding.references[0].status == "unverified"


def test_a_camp_permit_is_an_exception_and_a_plan_amendment_needs_no_fanec(screened):
    assert screened("organizational_camp_permit").summary.startswith("NEPA does not apply")
    assert "plan approval document" in screened("plan_amendment").facts[-1].value


DATED = {"year": 2023, "discovered": "2023-08-15"}


@pytest.mark.parametrize(
    ("fire", "today", "ends", "pathway"),
    [
        (DATED, "2026-08-15", None, "CE"),
        (DATED, "2026-08-16", None, "EA"),
        (DATED, "2025-01-01", "2026-08-15", "CE"),
        (DATED, "2025-01-01", "2026-08-16", "EA"),
        ({"year": 2023}, "2026-12-31", None, "CE"),
        ({"year": 2023}, "2027-01-01", None, "EA"),
        ({"year": 2023, "discovered": "9999-01-01"}, "2027-01-01", None, "EA"),
        ({"year": 2024, "discovered": "2024-02-29"}, "2027-03-01", None, "EA"),
        ({"year": None, "discovered": "summer"}, "2027-01-01", None, "CE"),
    ],
)
def test_rehabilitation_must_end_within_three_years(screened, fire, today, ends, pathway):
    facts = {"acres": 90, "events": {"work_ends": ends}}
    finding = screened(
        "post_fire_rehabilitation", fire=fire, today=date.fromisoformat(today), **facts
    )
    assert finding.result["pathway"] == pathway


def test_stated_months_do_not_override_the_map(screened):
    finding = screened("post_fire_rehabilitation", fire=DATED, acres=90, months_since_fire=9)
    assert "had to be finished by August 15, 2026" in finding.summary
    assert "the 9 months stated" in finding.notices[0]
    assert screened("reforestation", fire=DATED, acres=90).result["categories"] == ["USDA-29d-USFS"]
