import csv
import io
import json
from random import Random

import numpy as np
import pytest
from shapely import box

from core.agent.loop import Agent
from core.agent.tools.zoning import finding_request
from core.geo.measure import from_feet
from core.zoning.check.supposing import Supposed
from core.zoning.find import judging
from core.zoning.find.listing import lots_file, parcel_rows
from core.zoning.find.outcomes import STANDINGS
from core.zoning.find.search import Filters, WhatIf, find
from core.zoning.proposal import Proposal
from tests.zoning.test_measuring import MAIN
from tests.zoning.town import ORIGIN, add_layer, checked, key, made_up_city, town

FOURPLEX = {"uses": [{"use": "multi-family-dwelling", "units": 4}]}
PLANS = [
    FOURPLEX,
    {"uses": [{"use": "tavern", "floor_area": 3000}], "parking_spaces": 2},
    {
        "uses": [{"use": "single-family-dwelling"}],
        "building": {"height": 22, "stories": 1, "footprint": 1500, "facade_length": 26},
    },
    {
        "uses": [{"use": "two-family-dwelling"}],
        "building": {"setbacks": {"front": 25, "side": [3, 6], "side_street": 4, "rear": 40}},
    },
    {
        "uses": [{"use": "general-office", "floor_area": 30000}],
        "building": {"height": 70, "footprint": 2500, "open_space": 2400},
        "signs": [{"kind": "freestanding", "type": "A", "area": 140, "height": 12}],
    },
]


def standing_by_the_contract(answer):
    """Read from a single check's result alone."""
    result = answer.result
    if answer.outcome == "failed":
        return "not_allowed"  # the building is larger than the lot
    if "use_outcome" not in result:
        return "unknown"
    if result["use_outcome"] == "prohibited":
        return "not_allowed"
    if result["use_outcome"] == "special" or any(c["status"] == "fail" for c in result["checks"]):
        return "needs_approval"
    needs_its_area = any("site.lot_area" in each["missing"] for each in result["checks"])
    return "unknown" if needs_its_area or result["use_outcome"] == "depends" else "by_right"


def assert_equal_lot_by_lot(workspace, plan, lots):
    found = find(Proposal.model_validate(plan), workspace.atlas("zoning"))
    seen = set()
    for lot in lots:
        tax_key, outcome = found.lots.frame["id"][lot], found.outcomes[found.outcome[lot]]
        answer = checked(workspace, {"feature": tax_key}, **plan)
        assert outcome.standing == standing_by_the_contract(answer), tax_key
        if outcome.standing == "needs_approval":
            failed = {c["standard"] for c in answer.result["checks"] if c["status"] == "fail"}
            assert {standard for standard, _ in outcome.bars} - {"special_use"} == failed, tax_key
        seen.add(outcome.standing)
    return seen


@pytest.fixture(scope="module")
def city(tmp_path_factory):
    return town(tmp_path_factory.mktemp("city"), *made_up_city(2000, Random(16)))


@pytest.mark.parametrize("seed", range(len(PLANS)))
def test_a_search_equals_the_single_check_lot_by_lot(city, seed):
    seen = assert_equal_lot_by_lot(city, PLANS[seed], Random(seed).sample(range(2000), 70))
    assert seen == set(STANDINGS)


@pytest.mark.parametrize("plan", PLANS)
def test_sharing_a_check_between_like_lots_changes_no_outcome(city, plan, monkeypatch):
    found = find(Proposal.model_validate(plan), city.atlas("zoning"))
    zones = found.lots.zones
    facts = found.sizes.iloc[zones["lot"]].assign(district=zones["district"].array, overlay="")
    monkeypatch.setattr(judging, "FEW", len(facts))
    one_by_one = judging.judge_lots(facts, Proposal.model_validate(plan))
    assert [found.outcomes[at] for at in found.outcome[zones["lot"]]] == list(one_by_one)


def test_it_equals_the_single_check_on_the_real_lots(loaded):
    lots = find(Proposal.model_validate(FOURPLEX), loaded.atlas("zoning")).lots
    zoned = Random(1).sample(lots.zones["lot"].tolist(), 120)
    assert assert_equal_lot_by_lot(loaded, FOURPLEX, zoned) == set(STANDINGS)


ROOMY, SMALL, HOUSES, UNZONED, UNSIZED, SPLIT, LAKEFRONT = range(7)


@pytest.fixture(scope="module")
def block(tmp_path_factory):
    lots = [
        {"shape": box(0, 0, 40, 125), "LAND_USE": 8880, "ADDRESS": "=1+1"},
        {"shape": box(40, 0, 70, 125), "LAND_USE": 8810},
        {"shape": box(70, 0, 130, 125), "ZONING": "RS5"},
        {"shape": box(130, 0, 190, 125), "ZONING": None},
        {"shape": box(190, 0, 250, 125), "TRUE_OUTLINE": False},
        box(250, 0, 310, 125),
        box(310, 0, 370, 125),
        box(0, 0, 40, 125),  # a second unit of the first
    ]
    workspace = town(tmp_path_factory.mktemp("block"), lots, MAIN)
    zones = [("RT4", box(250, 0, 310, 70)), ("RS5", box(250, 70, 310, 125))]
    add_layer(workspace, "zoning_districts", [{"Zoning": c, "shape": s} for c, s in zones])
    add_layer(
        workspace, "overlay_zones", [{"name": "Lakefront", "shape": box(309.5, -9, 400, 200)}]
    )
    add_layer(workspace, "neighborhoods", [{"name": "West End", "shape": box(-9, -9, 130, 200)}])
    return workspace


def fourplex(workspace, **what_if):
    plan = Proposal.model_validate(FOURPLEX)
    return find(plan, workspace.atlas("zoning"), WhatIf(**what_if) if what_if else None)


def taking(found):
    return np.flatnonzero(found.having("by_right")).tolist()


def test_the_briefing_lists_the_lots_and_counts_the_unknown_apart(block):
    agent = Agent(block)
    question, call = finding_request(Proposal.model_validate(FOURPLEX))
    answer = agent.ask(agent.start("zoning"), question, call=call)
    result = answer.result
    assert result["taxkeys"] == [key(ROOMY)]
    assert result["counts"] == {"by_right": 1, "needs_approval": 1, "not_allowed": 2, "unknown": 3}
    assert (result["unknown_zoning"], result["unknown_lot_area"]) == (1, 1)
    assert [(e["standard"], e["lots"]) for e in result["ruled_out_by"]] == [
        ("use", 2),
        ("density", 1),
    ]
    assert "Another 2 cannot be judged. Zoning is unknown for 1 lot." in answer.content.summary
    assert "295-505-2" in [each.id for each in answer.proof_layer.citations]


def test_a_plan_that_no_lot_takes_is_an_answer(block):
    agent = Agent(block)
    question, call = finding_request(Proposal.model_validate({"uses": [{"use": "car-wash"}]}))
    answer = agent.ask(agent.start("zoning"), question, call=call)
    assert (answer.outcome, answer.result["taxkeys"]) == ("answered", [])


def test_overlays_and_split_zoning_are_read_as_for_one_lot(block):
    rows = parcel_rows(fourplex(block), block.atlas("zoning"), [key(SPLIT), key(LAKEFRONT), key(7)])
    assert rows["Zoning"].tolist() == ["RT4 and RS5", "RT4", "RT4"]
    assert rows["Verdict"].tolist() == ["Unknown", "Not allowed", "By right"]
    assert rows["Overlays"].tolist() == ["", "Lakefront (lakefront overlay)", ""]
    assert rows["Tax key"].iloc[2] == key(7)
    assert checked(block, LAKEFRONT, **FOURPLEX).result["use_outcome"] == "prohibited"


@pytest.mark.parametrize(
    ("filters", "lots"),
    [
        ({"neighborhoods": ["West End"]}, [ROOMY, SMALL, HOUSES]),
        ({"districts": ["RS5"]}, [HOUSES, SPLIT]),
        ({"least_area": 4000, "most_area": 6000}, [ROOMY]),
        ({"vacant": True}, [ROOMY]),
        ({"drawn": list(from_feet(box(30, -9, 120, 99), ORIGIN).exterior.coords)}, [SMALL, HOUSES]),
    ],
)
def test_filters(block, filters, lots):
    assert np.flatnonzero(fourplex(block).among(Filters(**filters)).kept).tolist() == lots


def test_a_what_if_changes_one_standard_where_it_is_asked_to(block):
    denser = Supposed(standard="lot_area_per_unit.min", figure=900)
    assert taking(fourplex(block, supposed=denser)) == [ROOMY, SMALL]
    assert taking(fourplex(block, supposed=denser, where={"districts": ["RS5"]})) == [ROOMY]
    assert taking(fourplex(block, supposed={"standard": "lot_width.min", "figure": 45})) == []
    permitted = fourplex(block, supposed={"standard": "use"}, where={"neighborhoods": ["West End"]})
    assert taking(permitted) == [ROOMY, HOUSES]


def test_a_what_if_rezones_an_area(block):
    rezoned = fourplex(block, rezoned_to="RM4", where={"neighborhoods": ["West End"]})
    assert taking(rezoned) == [ROOMY, HOUSES]


def test_a_what_if_never_reaches_an_ordinary_answer(block):
    fourplex(block, supposed={"standard": "lot_area_per_unit.min", "figure": 0})
    assert taking(fourplex(block)) == [ROOMY]
    assert checked(block, SMALL, **FOURPLEX).result["checks"][0]["status"] == "fail"


def test_the_downloads_keep_text_as_text_and_name_a_what_if(block):
    law, changed = fourplex(block), fourplex(block, supposed={"standard": "use"})
    text = lots_file(".csv", law, law.kept, changed).decode("utf-8-sig")
    first, *rest = csv.DictReader(io.StringIO(text))
    assert (first["Tax key"], first["Address"], first["Verdict"]) == (key(0), "'=1+1", "By right")
    assert len(rest) == 6 and "What-if verdict (not the law)" in first
    feature = json.loads(lots_file(".geojson", law, law.kept))["features"][0]
    assert feature["geometry"]["type"] == "Polygon"
    assert feature["properties"]["Lot width (ft)"] == 40


@pytest.mark.parametrize(
    ("words", "use"),
    [
        ("a fourplex", "multi-family-dwelling"),
        ("3,000 sq ft tavern", "tavern"),
        ("a 9 unit building", "multi-family-dwelling"),
    ],
)
def test_words_in_the_plan_box_are_read_as_a_plan(fresh, words, use):
    agent = Agent(fresh)
    *_, answer, _ = agent.run(agent.start("zoning"), words, intent="lots")
    facts = {fact.field: fact.value for fact in answer.briefing.content.understood}
    assert facts["uses.0.use"] == use and answer.briefing.result["counts"]["by_right"] > 0


def test_a_plan_with_words_left_over_is_provisional(fresh):
    agent = Agent(fresh)
    *_, answer, _ = agent.run(agent.start("zoning"), "a fourplex, rent is $1,900", intent="lots")
    assert answer.briefing.content.set_aside and answer.briefing.result["provisional"]


def test_a_building_that_its_stories_rule_out_is_not_by_right(block):
    def standing(**building):
        found = find(
            Proposal.model_validate(FOURPLEX | {"building": building}), block.atlas("zoning")
        )
        outcome = found.outcomes[found.outcome[ROOMY]]
        return outcome.standing, outcome.why

    assert standing(stories=4, floor_area=8000) == ("by_right", "")
    assert standing(stories=10) == ("needs_approval", "Height")
    assert standing(stories=1, floor_area=8000)[0] == "not_allowed"


def test_the_command(sitecite, tmp_path):
    path = tmp_path / "plan.json"
    path.write_text(json.dumps(FOURPLEX))
    status, printed = sitecite("find", path, "--json", "--out", tmp_path / "lots.csv")
    with (tmp_path / "lots.csv").open(encoding="utf-8-sig") as file:
        by_right = [row["Tax key"] for row in csv.DictReader(file) if row["Verdict"] == "By right"]
    assert status == 0 and json.loads(printed)["result"]["taxkeys"] == sorted(by_right) != []
    path.write_text(json.dumps(FOURPLEX | {"site": {"district": "RT4"}}))
    assert "leave out site" in sitecite("find", path)[0]
    path.write_text("{}")
    assert "at least one use" in sitecite("find", path)[0]


def test_the_command_gives_a_list_of_sites_back(sitecite, tmp_path):
    plan, sites, out = (tmp_path / name for name in ("plan.json", "sites.csv", "out.csv"))
    plan.write_text(json.dumps(FOURPLEX))
    sites.write_text("Address\n508 E Fiction Av\n1 Nowhere Ln\n")
    status, printed = sitecite("find", plan, "--sites", sites, "--out", out)
    assert (status, printed) == (0, "2 rows: 1 by right, 1 not matched.\n")
    with out.open(encoding="utf-8-sig") as file:
        assert [row["Zoning"] for row in csv.DictReader(file)] == ["RT4", ""]
    sites.write_text("Address\n1 Nowhere Ln\n")
    assert sitecite("find", plan, "--sites", sites, "--out", out)[1] == "1 row: 1 not matched.\n"
    assert "needs --out" in sitecite("find", plan, "--sites", sites)[0]
    assert ".csv or .xlsx" in sitecite("find", plan, "--sites", sites, "--out", "a.geojson")[0]


def test_a_map_with_no_zoning_at_all_is_all_unknown(tmp_path):
    found = fourplex(town(tmp_path, [{"shape": box(0, 0, 40, 125), "ZONING": None}]))
    assert (found.counts["unknown"], found.no_zoning) == (1, 1)
    assert not found.among(Filters(districts=["RT4"])).kept.any()
    assert b"Zoning not known" in lots_file(".csv", found, found.kept)
    assert json.loads(lots_file(".geojson", found, ~found.kept))["features"] == []
