"""What a card shows of how it read a message, and putting that right."""

import pytest

from core.agent.compose import CONFIRM, PROVISIONAL
from core.agent.loop import Agent
from core.briefing import LOW_CONFIDENCE, ToolCall
from core.exports.text import briefing_text

SALVAGE = "Salvage 420 acres with 0.3 miles of temp road"
CAFE = "How much parking for a 3,000 sq ft restaurant in LB2?"


class Chat:
    def __init__(self, workspace, domain):
        self.agent = Agent(workspace)
        self.conversation = self.agent.start(domain)

    def say(self, *messages):
        return [self.agent.ask(self.conversation, message) for message in messages][-1]

    def edit(self, **revision):
        call = ToolCall(name="edit_sheet", arguments=revision)
        return self.agent.ask(self.conversation, "From the form.", call=call)


@pytest.fixture
def zoning(fresh):
    return Chat(fresh, "zoning")


@pytest.fixture
def nepa(fresh):
    return Chat(fresh, "nepa")


def facts(briefing):
    return {fact.field: fact for fact in briefing.content.understood}


def test_each_fact_says_where_it_came_from(zoning):
    read = facts(zoning.say("Parking for a 3,000 sq ft restaurant at 500 N Water St?"))
    assert (read["uses.0.floor_area"].value, read["uses.0.floor_area"].source) == (3000, "message")
    assert read["site.district"].source == "map"


def test_a_correction_recomputes_and_can_be_undone(zoning):
    zoning.say(CAFE)
    corrected = zoning.edit(changes=[{"field": "uses.0.floor_area", "value": 5000}])
    assert corrected.result["min_spaces"] == 5
    assert facts(corrected)["uses.0.floor_area"].source == "form"
    assert zoning.edit(undo=True).result["min_spaces"] == 3


def test_a_bad_correction_names_the_field_and_keeps_the_sheet(zoning):
    zoning.say(CAFE)
    refused = zoning.edit(changes=[{"field": "uses.0.floor_area", "value": -1}])
    assert refused.outcome != "answered"
    assert "floor_area" in refused.content.summary
    assert zoning.say("How much parking?").result["min_spaces"] == 3


def test_a_verdict_needs_no_sentence(zoning, nepa):
    tavern = [
        {"field": "site.district", "value": "LB2"},
        {"op": "add", "field": "uses", "value": {"use": "tavern"}},
    ]
    answer = zoning.edit(changes=tavern, ask=[{"name": "check_use"}])
    assert (answer.result["use_status"], answer.proof_layer.factors.understanding) == (
        "permitted",
        1,
    )
    work = {"proposed_actions": ["salvage_logging"], "acres": 200, "temporary_road_miles": 0}
    changes = [{"field": field, "value": value} for field, value in work.items()]
    assert nepa.edit(changes=changes).result["pathway"] == "CE"


@pytest.mark.parametrize(
    ("said", "field"),
    [
        ("It is not in wilderness.", "in_wilderness"),
        ("The specialists expect significant effects.", "significant_effects"),
    ],
)
def test_wilderness_and_significance_always_wait_for_one_press(nepa, said, field):
    first = nepa.say(f"{SALVAGE}. {said}")
    assert (first.outcome, facts(first)[field].sure) == ("answered", False)
    assert first.content.summary.endswith(PROVISIONAL)
    assert first.proof_layer.confidence < LOW_CONFIDENCE

    [press] = [each for each in first.content.suggested_actions if each.action_id == CONFIRM]
    confirmed = nepa.edit(**press.call.arguments)
    assert confirmed.result["pathway"] == first.result["pathway"]
    assert all(fact.sure for fact in confirmed.content.understood)
    assert confirmed.proof_layer.factors.understanding == 1
    assert PROVISIONAL not in confirmed.content.summary


def test_acres_taken_out_are_subtracted(nepa):
    result = nepa.say(SALVAGE, "Take out 100 acres").result
    assert (result["acres"], result["pathway"]) == (320, "EA")


def test_the_sheet_outlasts_a_detour(nepa):
    answer = nepa.say(SALVAGE, "Who may object to a 900 acre project?", "Take out 200 acres")
    assert (answer.result["acres"], answer.result["pathway"]) == (220, "CE")


def test_an_earlier_site_stays_in_reach(zoning):
    first = zoning.say("Parking for a 3,000 sq ft restaurant at 500 N Water St?")
    assert zoning.say("What about 220 E Demo St?").result["taxkey"] != first.result["taxkey"]
    assert zoning.say("Go back to the first address").result == first.result


def test_a_figure_that_is_not_used_is_shown_with_its_words(zoning):
    answer = zoning.say(CAFE, "The rent is 4,500 a month")
    assert facts(answer)["uses.0.floor_area"].value == 3000
    assert answer.content.set_aside == ["“rent is 4,500 a month”"]
    assert "rent is 4,500 a month" in briefing_text(answer)


def test_a_former_use_is_set_aside(zoning):
    answer = zoning.say("It used to be a bank. Can I open a bakery there? It's zoned LB2.")
    assert "bank" not in answer.result["use"]
    assert answer.content.set_aside == ["“bank” (in the past)"]


def test_two_questions_get_two_answers_in_order(zoning):
    answer = zoning.say("Is a 2,000 sq ft tavern allowed in LB2? How tall can the building be?")
    summary = answer.content.summary
    assert summary.index("permitted use") < summary.index("60 ft")


def test_a_question_put_in_the_negative_gets_no_bare_yes(zoning):
    assert zoning.say("Is a tavern prohibited in LB2?").content.summary.startswith("Tavern is a")


def test_another_language_is_said_to_be_unread(zoning):
    answer = zoning.say("¿Cuántos espacios de estacionamiento necesito para un restaurante?")
    assert answer.outcome == "needs_input"
    assert "English" in answer.content.summary


def test_a_bare_address_is_in_no_language(zoning):
    assert zoning.say("301 E Sample St").result["address"] == "301 E SAMPLE ST"


def test_a_suburb_refuses_only_when_it_is_the_site(zoning):
    assert zoning.say("Can I open a bakery in Wauwatosa?").outcome == "not_found"
    passing = zoning.say("I live in Wauwatosa and want to open a tavern in LB2. Is it allowed?")
    assert passing.result["use_status"] == "permitted"
