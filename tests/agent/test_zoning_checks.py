"""A whole plan in the chat: its check, its approvals, its memo and the questions around it."""

import io
from datetime import date

import docx
import pytest

from core.agent.loop import Agent
from core.agent.tools.zoning import checking_request
from core.briefing import ToolCall
from core.errors import InputError
from core.exports.word import markdown_to_docx
from core.settings import PROJECT_ROOT
from core.zoning.proposal import proposal_from
from tests.bench.proposals import as_json, faults
from tests.bench.scoring import read_lines

PLAN = (
    "24 apartments over 3,000 sq ft of retail, 52 ft tall, on a 100x120 LB2 corner. Does it comply?"
)


@pytest.fixture
def agent(fresh):
    return Agent(fresh)


@pytest.fixture
def talk(agent):
    conversation = agent.start("zoning")

    def say(*messages):
        for each in messages:
            call = each if isinstance(each, ToolCall) else None
            briefing = agent.ask(conversation, "A button." if call else each, call=call)
        return briefing

    return say


def statuses(briefing):
    return {each["standard"]: each["status"] for each in briefing.result["checks"]}


def handed_over(**proposal):
    return checking_request(proposal_from(proposal, "The proposal"))[1]


def test_the_development_proposals_are_judged_as_labelled(agent):
    cases = read_lines(PROJECT_ROOT / "tests" / "cases" / "proposals" / "development.jsonl")
    assert [case["id"] for case in cases if faults(case, as_json(agent, case))] == []


def test_a_plan_leads_with_what_fails_and_follows_a_change(talk):
    first = talk(PLAN)
    assert first.content.summary.startswith("In LB2 the plan fails on density")
    assert (first.content.tables[0].marks[0], statuses(first)["height"]) == ("fail", "pass")
    mended = talk("make it 15 units")
    assert statuses(mended)["density"] == "pass"
    assert "not a full pass" in mended.content.summary


@pytest.mark.parametrize(("district", "verb"), [("LB2", "passes"), ("LB1", "fails")])
def test_one_figure_gets_its_verdict_first(talk, district, verb):
    summary = talk(f"Is 52 ft OK in {district}?").content.summary
    assert summary.startswith(f"In {district} the plan {verb} on height")


def test_one_limit_is_not_taken_for_a_pass(talk):
    answer = talk(PLAN, "What is the height limit?")
    assert answer.result["value"] == 60
    assert "fails on density" in answer.content.summary


def test_another_question_with_its_own_site_leaves_the_plan_behind(talk):
    answer = talk(PLAN, "Can I build a duplex in RT4?")
    assert "fail" not in statuses(answer).values()


def test_a_limited_use_asks_for_one_deciding_fact_at_a_time(talk):
    assert talk("Can I open a tavern in NS1?").content.summary.endswith("October 1, 2002?")
    assert talk("yes", "yes").result["use_outcome"] == "depends"
    assert talk("14 months").result["use_outcome"] == "special"
    assert talk("sorry, it has only been empty 4 months").result["use_outcome"] == "by_right"


def test_a_neighbor_can_bar_a_day_care(talk):
    assert talk("Can I open a day care for 45 children in LB2?").result["use_outcome"] == "special"
    assert talk("there is a tavern 250 ft away").result["use_outcome"] == "prohibited"


def test_approvals_name_who_grants_them_and_what_must_be_found(talk):
    answer = talk(PLAN, "What approvals do I need?")
    variance = answer.result["approvals"][0]
    assert (variance["granted_by"], variance["reasons"]) == ("Board of Zoning Appeals", ["Density"])
    assert "295-311-3-d-5" in [each["citation"] for each in variance["findings"]]
    assert "dimensional variance" in answer.content.summary


def test_a_fence_is_judged_in_its_yard(talk):
    assert (
        statuses(talk("Can I put up a 6 ft wood fence in the front yard in RS6?"))["fence"]
        == "fail"
    )
    assert statuses(talk("what about the back yard"))["fence"] == "pass"


def test_two_signs_keep_their_own_kinds(talk):
    answer = talk(
        "My shop in LB1 wants a 30 sq ft type B awning sign and a 20 sq ft type A wall sign. OK?"
    )
    signs = [each for each in answer.result["checks"] if each["standard"] == "sign"]
    assert [(each["title"].split()[0], each["status"]) for each in signs][-1] == ("Wall", "pass")
    assert (signs[0]["title"].split()[0], signs[0]["status"]) == ("Awning", "fail")


def test_the_land_that_units_need(talk):
    assert talk("How much land do 24 units need in LB2?").result["lot_area_needed"] == 19_200


@pytest.mark.parametrize(("lot", "lots"), [("60x120", 2), ("47x120", 1), ("100x80", 3)])
def test_a_split_is_held_to_width_and_area(talk, lot, lots):
    assert talk(f"Can a {lot} lot in RT4 be split?").result["most_lots"] == lots


def test_the_districts_that_take_a_plan(talk):
    plan = {"lot_area": 12_000, "district": "LB2"}
    call = handed_over(
        site=plan, building={"height": 52}, uses=[{"use": "apartments", "units": 24}]
    )
    outcomes = talk(call, "Which districts allow this plan?").result["outcomes"]
    assert [outcomes[code] for code in ("RM6", "LB2", "RS5")] == [
        "by_right",
        "needs_approval",
        "not_allowed",
    ]


def test_two_districts_stand_side_by_side(talk):
    answer = talk(PLAN, "Compare LB2 and LB3")
    assert answer.content.tables[0].columns == ["Standard", "LB2", "LB3"]
    density = [
        next(c["status"] for c in case["checks"] if c["standard"] == "density")
        for case in answer.result["cases"]
    ]
    assert density == ["fail", "pass"]


def test_two_sites_stand_side_by_side(talk):
    answer = talk(
        "Does a 50 ft tall office building comply at 500 N Water St or 220 E Demo St? Compare them."
    )
    assert [name.split()[0] for name in answer.content.tables[0].columns[1:]] == ["500", "220"]


def test_the_memo_is_dated_and_whole(talk):
    [memo] = talk(PLAN, "Write a memo").content.attachments
    document = docx.Document(io.BytesIO(markdown_to_docx(memo.body)))
    text = [each.text for each in document.paragraphs]
    assert str(date.today().year) in text[1]
    assert {
        "The plan",
        "Zoning analysis",
        "Approvals",
        "Not checked",
        "The sections relied on",
    } <= {*text}
    assert document.tables[1].rows[1].cells[0].text == "Fail"


@pytest.mark.parametrize(
    ("part", "field"),
    [
        ({"uses": [{"use": "spaceport"}]}, "uses.0.use"),
        ({"building": {"height": -4}}, "building.height"),
        ({"building": {"footprint": 4000}}, "building.footprint"),
        ({"building": {"hieght": 40}}, "building.hieght"),
        ({"site": {"lot_area": 3000}}, "site needs a district"),
    ],
)
def test_a_bad_proposal_names_its_field(part, field):
    with pytest.raises(InputError, match=field):
        handed_over(**{"site": {"district": "RT4", "lot_area": 3000}} | part)


def test_an_impossible_footprint_is_named_and_the_sheet_is_kept(talk):
    def footprint(value):
        changes = [{"field": "building.footprint", "value": value}]
        return ToolCall(name="edit_sheet", arguments={"changes": changes})

    assert talk(PLAN, footprint(13_000)).content.summary.startswith("building.footprint")
    assert statuses(talk(footprint(9_000)))["density"] == "fail"
