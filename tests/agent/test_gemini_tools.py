"""Gemini over the real tools, on the sample."""

import pytest

from core.briefing import ToolCall
from tests.servers.gemini import call, calls, parking_script, say

RESTAURANT = {"use": "restaurant", "floor_area": 6000}


@pytest.fixture
def parcels(fresh):
    frame = fresh.atlas("zoning").frame("parcels")
    shops = frame[frame.zoning.str.startswith("LB") & ~frame.name.duplicated(keep=False)]
    return list(shops.itertuples())


def test_the_ready_script_explains_what_the_tool_computed(serve, parcels):
    agent, server = serve(parking_script(RESTAURANT))
    question, site = "Parking for a 6,000 sq ft restaurant?", parcels[0].id
    direct = ToolCall(name="calculate_parking", arguments=RESTAURANT)
    computed = agent.ask(agent.start("zoning", site), question, call=direct)
    briefing = agent.ask(agent.start("zoning", site), question)
    assert (briefing.planner, briefing.outcome) == ("Gemini", "answered")
    assert briefing.content.detail.startswith("For this use, the parking minimum is")
    assert briefing.content.model_dump(exclude={"detail"}) == computed.content.model_dump(
        exclude={"detail"}
    )
    assert (briefing.result, briefing.ui_binding) == (computed.result, computed.ui_binding)
    assert briefing.proof_layer.citations == computed.proof_layer.citations
    assert site in server.requests[0].contents[-1]["parts"][0]["text"]


def test_a_round_that_names_a_new_address_answers_for_it(serve, parcels):
    old, new = parcels[0], parcels[-1]
    both = calls(("calculate_parking", RESTAURANT), ("geocode_address", {"address": new.name}))
    agent, _ = serve([both, say("That is all.")])
    conversation = agent.start("zoning", old.id)
    briefing = agent.ask(conversation, f"Parking for a 6,000 sq ft restaurant at {new.name}?")
    assert briefing.result["taxkey"] == conversation.feature_id == new.id != old.id
    assert "min_spaces" in briefing.result


@pytest.mark.parametrize(
    ("wanted", "question", "refused"),
    [
        (call("check_use", use="duplex", district="RT4"), "A duplex downtown?", True),
        (call("check_use", use="duplex", district="RT4"), "A duplex in rt-4?", False),
        (call("geocode_address", address="14 Oak St"), "What is 12 Oak St zoned?", True),
    ],
)
def test_a_place_the_user_did_not_give_is_refused(serve, wanted, question, refused):
    agent, server = serve([wanted, call("ask_user", question="Where?", missing=["address"])])
    briefing = agent.ask(agent.start("zoning"), question)
    assert ("error" in server.requests[1].responses[0]) is refused
    assert briefing.outcome == ("needs_input" if refused else "answered")


def test_a_comparison_keeps_each_result_apart(serve):
    both = calls(*(("check_use", {"use": "tavern", "district": code}) for code in ("RS1", "LB2")))
    agent, _ = serve([both, say("A tavern is permitted in RS1. A tavern is permitted in LB2.")])
    briefing = agent.ask(agent.start("zoning"), "A tavern in RS1 or LB2?")
    assert "use_status" not in briefing.result
    assert [case["use_status"] for case in briefing.result["cases"]] == ["prohibited", "permitted"]
    assert briefing.content.detail.startswith("A tavern is permitted in LB2.")


def test_prose_cannot_talk_a_project_into_an_exclusion(serve):
    facts = {"acres": 4000, "temporary_road_miles": 9, "permanent_road_miles": 9}

    def overrule(request):
        return say(f"It qualifies for a categorical exclusion [{request.output['evidence_id']}].")

    screening = call("screen_project", proposed_actions=["salvage_logging"], **facts)
    agent, _ = serve([screening, overrule])
    question = "Salvage 4,000 acres with nine miles each of temporary and permanent road?"
    briefing = agent.ask(agent.start("nepa"), question)
    assert (briefing.planner, briefing.result["pathway"]) == ("Gemini", "EA")
    assert "It qualifies" not in briefing.model_dump_json()
    assert "goes against the computed result" in briefing.content.notices[-1]


def test_a_plan_is_checked_by_code_whatever_the_model_says(serve):
    proposal = {
        "site": {"district": "LB1"},
        "uses": [{"use": "tavern"}],
        "building": {"height": 52},
    }
    agent, _ = serve([call("check_proposal", proposal=proposal), say("The plan complies.")])
    briefing = agent.ask(agent.start("zoning"), "Does a 52 ft tavern comply in LB1?")
    assert (briefing.planner, briefing.result["checks"][0]["status"]) == ("Gemini", "fail")
    assert "complies" not in briefing.content.summary + briefing.content.detail
