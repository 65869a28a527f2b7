from datetime import date

import pytest
import shapely

from core.geo.measure import SQUARE_METRES_PER_ACRE, to_degrees, to_metres
from core.nepa.project import ROADS, Project
from core.nepa.screening.pathway import screen
from core.nepa.screening.report import report
from core.nepa.site import boundary_site, site_of
from core.nepa.tables import categories, vocabulary

NO_ROADS = {"temporary_road_miles": 0, "permanent_road_miles": 0}
SALVAGE = "salvage_logging"


@pytest.fixture
def atlas(fresh):
    return fresh.atlas("nepa")


@pytest.fixture
def screened(fresh, atlas):
    def run(actions, site=None, **facts):
        site = site_of([atlas.feature(site)]) if isinstance(site, str) else site
        project = Project(proposed_actions=actions.split(), **facts)
        return report(screen(project, site, atlas, today=date(2026, 12, 1)), fresh.library)

    return run


def square(atlas, feature_id, acres):
    centre = to_metres(atlas.feature(feature_id).geometry.centroid)
    box = centre.buffer((acres * SQUARE_METRES_PER_ACRE) ** 0.5 / 2, cap_style="square")
    return boundary_site(shapely.geometry.mapping(to_degrees(box)), "the square")


def short(result):
    return [each.removeprefix("USDA-").removesuffix("-USFS") for each in result["categories"]]


LIMITS = [
    pytest.param(category, limit, fact, id=f"{category.id}-{fact}")
    for category in categories()
    if category.status == "in_force"
    for limit in category.limits
    for fact in limit.facts
]


@pytest.mark.parametrize(("category", "limit", "fact"), LIMITS)
def test_each_limit_under_at_and_over_its_edge(screened, category, limit, fact):
    def verdict(value):
        facts = {name: 0 if name in ROADS else 1 for each in category.limits for name in each.facts}
        facts |= {fact: value, "confirmed": list(vocabulary().eligibilities)}
        candidates = screened(category.covers[0], **facts).result["candidates"]
        return next(each for each in candidates if each["id"] == category.id)

    assert verdict(max(limit.edge - 0.01, 0))["status"] == "fits"
    assert verdict(limit.edge)["status"] == ("fails" if limit.under else "fits")
    over = verdict(limit.edge + 0.01)
    assert over["status"] == "fails"
    assert "0.01" in over["why"] or "allows no" in over["why"]


CASES = [
    (SALVAGE, {"acres": 250, "temporary_road_miles": 0.5}, "CE", ["36d"]),
    (SALVAGE, {"acres": 420}, "EA", []),
    (SALVAGE, {"acres": 100_000}, "EA", []),
    (SALVAGE, {"temporary_road_miles": 0.6}, "EA", []),
    (SALVAGE, {"acres": 10, "significant_effects": True}, "EIS", []),
    (SALVAGE, {"in_wilderness": True}, "barred", []),
    (SALVAGE, {"acres": 200, **NO_ROADS, "permanent_road_miles": 1}, "CE", ["36d", "46d"]),
    (SALVAGE, {"acres": 200, **NO_ROADS, "permanent_road_miles": 3}, "EA", []),
    (f"{SALVAGE} road_construction", {"acres": 9, **NO_ROADS, "temporary_road_miles": 1}, "EA", []),
    (f"{SALVAGE} road_maintenance", {"acres": 200, **NO_ROADS}, "CE", ["36d", "22c"]),
    (f"{SALVAGE} road_maintenance", {"acres": 300}, "EA", []),
    (f"{SALVAGE} sanitation_harvest", {"acres": 400, **NO_ROADS}, "EA", []),
    (f"{SALVAGE} live_harvest", {"acres": 300, **NO_ROADS}, "EA", []),
    (f"{SALVAGE} post_fire_rehabilitation", {"acres": 900, **NO_ROADS}, "EA", []),
    (
        f"{SALVAGE} reforestation",
        {"acres": 900, "harvest_acres": 200, **NO_ROADS},
        "CE",
        ["36d", "29d"],
    ),
    (
        f"{SALVAGE} restoration_thinning",
        {"acres": 200, "confirmed": ["collaborative_process"], **NO_ROADS},
        "EA",
        [],
    ),
    ("live_harvest", {"acres": 60, "even_aged": True, **NO_ROADS}, "EA", []),
    ("hazard_tree_removal road_maintenance", {"acres": 900}, "EA", []),
    ("hazard_tree_removal", {"acres": 40, **NO_ROADS}, "CE", ["36d"]),
    ("wildlife_habitat_improvement", {"acres": 40, **NO_ROADS}, "EA", []),
    ("restoration_thinning", {"acres": 2000, **NO_ROADS}, "EA", []),
    (
        "restoration_thinning",
        {"acres": 2000, "confirmed": ["collaborative_process"], **NO_ROADS},
        "CE",
        ["47d"],
    ),
    ("post_fire_rehabilitation", {"acres": 4200}, "CE", ["34d"]),
    ("post_fire_rehabilitation", {"acres": 100, "herbicide": True}, "EA", []),
    ("post_fire_rehabilitation", {"acres": 100, "permanent_road_miles": 0.1}, "EA", []),
    ("reforestation", {"acres": 9000, "months_since_fire": 60}, "CE", ["29d"]),
    ("reforestation", {"acres": 900, "months_since_fire": 6}, "CE", ["29d", "34d"]),
    ("trail_repair", {}, "CE", ["22c"]),
    ("trail_repair", {"temporary_road_miles": 1}, "EA", []),
    ("trail_repair", {"in_wilderness": True}, "CE", ["22c"]),
    ("road_construction", {"in_wilderness": True}, "barred", []),
    ("ski_area_permit_reissue", {}, "CE", ["28c"]),
    ("closure_order", {"acres": 0}, "CE", ["19c"]),
]


@pytest.mark.parametrize(("actions", "facts", "pathway", "fitting"), CASES)
def test_pathway(screened, actions, facts, pathway, fitting):
    result = screened(actions, **facts).result
    assert (result["pathway"], short(result)) == (pathway, fitting)


@pytest.mark.parametrize(
    ("actions", "facts", "missing"),
    [
        (SALVAGE, {}, ["acres", "temporary_road_miles"]),
        (SALVAGE, {"acres": 0, **NO_ROADS}, ["acres"]),
        (f"{SALVAGE} road_reconstruction", {"acres": 9, **NO_ROADS}, ["road_reconstruction_miles"]),
        ("road_construction", {}, ["permanent_road_miles"]),
        (
            "fuel_break",
            {"acres": 9, "confirmed": ["wildland_urban_interface"]},
            ["fuel_break_width_feet"],
        ),
    ],
)
def test_a_deciding_number_is_asked_for(screened, actions, facts, missing):
    finding = screened(actions, **facts)
    assert (finding.outcome, finding.result["missing"]) == ("needs_input", missing)
    assert "pathway" not in finding.result


def test_every_kind_of_work_at_once_is_screened(screened):
    actions = [name for name, work in vocabulary().actions.items() if not work.needs_eis]
    assert screened(" ".join(actions), acres=5).result["pathway"] == "EA"


def test_eligibility_is_offered_and_restrictions_are_assumed(screened):
    offered = screened("fuel_break", acres=2000, fuel_break_width_feet=600)
    assert offered.result["pathway"] == "EA"
    assert "16 U.S.C. 6592b (fuel breaks) is available if" in offered.detail
    assert "qualifies for 16 U.S.C. 6591" in screened("restoration_thinning", acres=3000).summary
    assumed = screened("live_harvest", acres=70, **NO_ROADS).result["assumptions"]
    assert any("even-aged" in each for each in assumed)


def test_a_fire_is_context_and_a_unit_is_a_footprint(screened):
    on_fire = screened(SALVAGE, "cedar-creek-2022", **NO_ROADS)
    assert on_fire.result["missing"] == ["acres"]
    assert {"wilderness", "critical_habitat"} <= {
        each["layer"] for each in on_fire.result["overlaps"] if each["status"] == "overlap"
    }
    assert screened(SALVAGE, "cedar-creek-2022", acres=9, **NO_ROADS).result["pathway"] == "CE"
    assert screened(SALVAGE, "SU-3").result["pathway"] == "barred"
    other_work = screened("hazard_tree_removal", "SU-3", **NO_ROADS)
    assert other_work.result["pathway"] == "CE"
    assert "health and safety emergencies" in other_work.detail


def test_stated_and_measured_acres(screened, atlas):
    in_sector = screened(SALVAGE, "NW-4", acres=200, **NO_ROADS)
    assert in_sector.result["acres"] == 200
    assert not any("measures" in notice for notice in in_sector.notices)
    understated = screened(SALVAGE, square(atlas, "SU-1", 300), acres=200, **NO_ROADS)
    assert (understated.result["pathway"], understated.result["acres"]) == ("EA", 300)
    assert "measures 300 acres, but 200 acres were stated" in understated.notices[0]


def test_roadless_is_warned_of_even_where_an_exclusion_fits(screened):
    finding = screened(SALVAGE, "SU-4", **NO_ROADS)
    assert finding.result["pathway"] == "CE"
    assert "roadless rule may prohibit" in finding.summary
    assert not screened("reforestation", "SU-4").related


def test_alerts_timeline_and_what_was_not_checked(screened):
    finding = screened(SALVAGE, "SU-2")
    assert [(each.type, each.severity, each.target) for each in finding.related] == [
        ("alert", "critical", "modal_interrupt"),
        ("action_required", "warning", "rail_pulse"),
    ]
    assert finding.related[1].summary == "70 acres over the salvage limit"
    assert "does not mean formal consultation" in finding.related[0].detail
    assert {"36 CFR 218.21", "16 U.S.C. 6592c"} <= {each.id for each in finding.references}
    assert finding.references[0].status == "unverified"
    assert {"Tribal consultation", "Faster route"} <= {row[0] for row in finding.tables[-1].rows}
    statuses = {each["layer"]: each["status"] for each in finding.result["overlaps"]}
    assert statuses["forest_plan_allocations"] == "not_checked"
    assert finding.geo_reference["id"] == "SU-2"
    parts = finding.geo_reference["properties"]["parts"]
    assert "critical_habitat" in [part["properties"]["layer"] for part in parts]


def test_with_no_site_nothing_is_clear(screened):
    assert {each["status"] for each in screened("trail_repair").result["overlaps"]} == {
        "not_checked"
    }


def test_cedar_creek_on_the_real_layers(loaded):
    atlas = loaded.atlas("nepa")
    site = site_of([atlas.feature("cedar-creek-2022")])
    finding = report(
        screen(Project(proposed_actions=[SALVAGE], acres=420), site, atlas), loaded.library
    )
    overlaps = finding.result["overlaps"]
    waldo = next(each for each in overlaps if each["name"] == "Waldo Lake Wilderness")
    assert waldo["acres"] == pytest.approx(24_803, rel=0.01)
    assert [e["status"] for e in overlaps if e["layer"] == "critical_habitat"] == ["not_checked"]
    assert finding.result["pathway"] == "EA"
    assert len(finding.model_dump_json()) < 400_000


def why(finding, category):
    return next(each["why"] for each in finding.result["candidates"] if category in each["id"])


def steps(finding):
    [timeline] = [table for table in finding.tables if table.title == "Timeline"]
    return {citation: text for _, text, citation in timeline.rows}


def test_a_plan_revision_needs_an_eis_and_follows_the_planning_rule(screened):
    revision = screened("land_management_plan")
    assert revision.result["pathway"] == "EIS"
    assert "36 CFR 219.7(c)(1)" in revision.summary
    amendment = screened("plan_amendment")
    assert short(amendment.result) == ["38d"]
    for finding in (revision, amendment):
        assert "36 CFR 219.16(a)(2)" in steps(finding)
        assert not any("218" in citation for citation in steps(finding))


def test_the_colorado_rule_is_named_unless_the_site_is_elsewhere(screened):
    assert "294.45(a)" in screened(SALVAGE, acres=900, in_roadless_area=True).detail
    assert "294.45(a)" not in screened(SALVAGE, "SU-4").detail


@pytest.mark.parametrize(
    ("action", "facts", "words"),
    [
        ("post_fire_rehabilitation", {}, "unlikely to recover"),
        ("post_fire_rehabilitation", {"months_since_fire": 30}, "finished within 3 years"),
        ("special_use_reissue", {}, "facilities do not change"),
        ("special_use_reissue", {}, "scope or magnitude"),
        ("sagebrush_habitat_restoration", {}, "benefits both"),
        ("sagebrush_habitat_restoration", {}, "whichever is first"),
        ("silvicultural_assessment", {}, "No adjacent area"),
    ],
)
def test_each_condition_is_listed(screened, action, facts, words):
    finding = screened(action, acres=90, confirmed=list(vocabulary().eligibilities), **facts)
    assert words in " ".join(finding.result["assumptions"])


@pytest.mark.parametrize(
    ("action", "designation", "pathway"),
    [
        ("fuel_break", "designated_by_2021", "CE"),
        ("fuel_break", "designated_area", "EA"),
        ("sagebrush_habitat_restoration", "designated_by_december_2018", "CE"),
        ("sagebrush_habitat_restoration", "designated_by_2021", "EA"),
    ],
)
def test_each_statute_has_its_own_designation_date(screened, action, designation, pathway):
    confirmed = ["collaborative_process", designation]
    finding = screened(action, acres=2900, fuel_break_width_feet=99, confirmed=confirmed)
    assert finding.result["pathway"] == pathway


def test_what_the_text_does_not_say_is_marked(screened):
    assert "an inference" in why(screened("fuel_break", in_roadless_area=True), "6592b")
    assert "only orders" in why(screened("sagebrush_habitat_restoration"), "6591e")
    assert "former NEPA handbook" in screened(SALVAGE, acres=900).detail


def test_the_timeline_has_its_exceptions_and_extensions(screened):
    salvage = steps(screened(SALVAGE, acres=900))
    assert all("HFRA" in salvage[f"36 CFR 218.{each}"] for each in ("21", "25(a)(1)", "26"))
    assert "120 days" in salvage["50 CFR 402.13(c)(2)"]
    assert "extended" in salvage["50 CFR 402.14(e)"]
    assert "right-of-way" in salvage["42 U.S.C. 4336a(g)(1)(B)"]
    assert "36 CFR 800.1(c)" in salvage
    assert "36 CFR 218.32" not in salvage
    assert "36 CFR 218.32" in steps(screened("restoration_thinning", acres=9000))


def test_every_route_on_offer_is_named(screened):
    assert "6592b" in screened("fuel_break", acres=500).summary
