"""What a zoning conversation keeps from one message to the next, and what it lets go."""

import pytest

from core.agent.loop import Agent
from core.briefing import LOW_CONFIDENCE
from core.exports.text import briefing_text

HOUSE, SHOP, OTHER_SHOP = "608 E Example Av", "404 E Sample St", "220 E Demo St"
MIX = "parking for 2000 sf retail plus 12 apartments in LB2"


@pytest.fixture
def talk(fresh):
    agent = Agent(fresh)
    conversation = agent.start("zoning")
    return lambda *messages: [agent.ask(conversation, message) for message in messages][-1]


def cited(briefing):
    return [citation.id for citation in briefing.proof_layer.citations]


@pytest.mark.parametrize(
    "messages",
    [
        ["How tall can my fence be?", "What are the setbacks for my lot?"],
        ["How tall can my fence be?", "What is the height limit?"],
        ["How tall can I build here?"],
        ["How tall can a garage be?", "What about the setbacks for my lot?"],
    ],
)
def test_an_accessory_does_not_stand_in_for_the_lot(talk, messages):
    assert cited(talk(HOUSE, "Can I build a granny flat?", *messages))[0] == "295-505-2"


def test_it_is_the_thing_last_asked_about(talk):
    assert (
        cited(talk(HOUSE, "Can I build a granny flat?", "How tall can it be?"))[0] == "295-505-2.5"
    )
    assert talk("How big can a shed be?", "How tall can it be?").result["value"] == 14
    assert cited(talk("Can I put up a fence?", "How tall can it be?"))[0].startswith("295-505-4-f")


@pytest.mark.parametrize(
    ("change", "least"),
    [
        ("make it 20 apartments", 16),
        ("make it 5,000 sf", 13),
        ("add a 1,000 sf office", 12),
        ("what about a 1,000 sf office too?", 12),
        ("drop the retail", 8),
        ("drop the apartments and make the retail 3,000 sf", 3),
    ],
)
def test_one_part_of_a_mixed_use_changes(talk, change, least):
    assert talk(MIX, change).result["min_spaces"] == least


def test_a_credit_claimed_after_bicycles_goes_to_the_cars(talk):
    briefing = talk(MIX, "make it 20 apartments", "and bikes?", "we're near a bus stop, apply that")
    assert "at least 12 car parking spaces" in briefing.content.summary


def test_the_project_outlasts_look_ups(talk):
    talk(SHOP, "Can I open a restaurant here?", "Parking for 3000 sf?", "How big can my sign be?")
    patio = talk("Can I put tables out on a patio in back?").content.summary
    assert "no separate use" in patio
    assert "3,000" not in patio
    assert cited(talk("Can we serve beer?"))[0] == "295-201-655"
    assert (
        talk("what about a drive-thru?").result["use"] == "restaurant-with-drive-through-facility"
    )
    moved = talk(f"Would {OTHER_SHOP} be better?").result
    assert (moved["district"], moved["use"]) == ("LB3", "restaurant-with-drive-through-facility")


def test_a_new_size_after_the_patio_is_counted(talk):
    talk(SHOP, "Parking for a 3000 sf restaurant?", "What about outdoor seating?")
    assert "at least 4" in talk("make it 4000 sf").content.summary


def test_on_it_is_the_lot_and_not_the_fence(talk):
    assert cited(talk(HOUSE, "Can I build a fence?"))[0] == "295-505-4-f"
    assert talk("How many units can I have on it?").result["value"] == 1


def test_a_banks_window_moves_with_it(talk):
    moved = talk(SHOP, "Can I open a bank?", "Can I add a drive-thru?", f"and at {OTHER_SHOP}?")
    assert moved.result["use"] == "non-restaurant-drive-through-facility"


def test_too_many_units_leads_the_answer(talk):
    over = talk("Could I do a 4-story, 12 unit apartment building in RT4?")
    assert over.content.summary.startswith("Multi-family dwelling is prohibited in RT4")
    assert (over.result["use_status"], over.result["meets_conditions"]) == ("limited", False)
    assert "meets_conditions" not in talk("make it 4 units").result


@pytest.mark.parametrize(("units", "open_to"), [(20, []), (6, ["RT5"]), (4, ["RT4", "RT5"])])
def test_where_counts_the_units(talk, units, open_to):
    shading = talk(f"Where can I build a {units} unit apartment building?").result["shading"]
    assert [c for c in shading if c.startswith("RT") and shading[c] != "prohibited"] == open_to


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ("Can my garage be 24 by 30 feet?", "within the size limits"),
        ("Can I build a 960 sq ft garage?", "too large for this lot"),
        ("Is a 30x40 garage ok?", "too large for a house"),
        ("Can I build a 20 by 22 garage on a 2,400 sq ft lot?", "exception for small lots"),
    ],
)
def test_a_garage_is_sized_against_the_lot(talk, question, verdict):
    assert verdict in talk(HOUSE, question).content.summary


def test_a_large_shed_follows_the_garage_rules(talk):
    assert talk(HOUSE, "Can my shed be 12 by 20?", "How tall can it be?").result["value"] == 24


@pytest.mark.parametrize(
    ("question", "citation"),
    [
        ("What if I buy the lot next door too?", "295-109-3"),
        ("do I need a permit for a shed", "295-505-3"),
        ("Can I put up a little free library?", "295-505-3-q"),
        ("What about converting the space over the garage into a rental?", "295-503-2-f"),
        ("Can I turn my attic into an apartment?", "295-503-2-f"),
    ],
)
def test_a_homeowners_question_reaches_its_provision(talk, question, citation):
    assert citation in cited(talk(HOUSE, question))[:2]


def test_a_detail_the_text_lacks_gets_the_uses_conditions(talk):
    briefing = talk("What hours can a car wash run in LB2?")
    assert "295-603-2-n" in cited(briefing)
    assert briefing.proof_layer.confidence < LOW_CONFIDENCE


def test_downtown_floor_area_is_said_in_words(talk):
    asked = talk("What is the maximum floor area in C9F(A)?")
    assert asked.result["missing"] == ["lot_area"]
    assert "5.5 times the lot's area" in asked.content.summary
    assert "× W" not in briefing_text(asked)
    assert talk("12,000").result["value"] == 66_000


def test_a_long_headline_leaves_exceptions_to_the_table(talk):
    briefing = talk(HOUSE, "What are the setbacks for a garage?")
    assert "Exceptions apply" in briefing.content.summary
    assert "alley" not in briefing.content.summary
    assert "no alley" in briefing_text(briefing)


def test_a_distant_credit_in_a_patio_question_is_no_failure(talk):
    patio = "what about a patio with 3 off-site spaces 900 ft away?"
    assert talk("parking for a 5000 sq ft restaurant in LB2", patio).outcome == "answered"
