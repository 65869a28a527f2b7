"""However a size is written, and whatever else is said beside it, the sheet is the same."""

from hypothesis import given
from hypothesis import strategies as st

from core.agent.loop import Agent
from core.agent.tools.nepa.notes import ProjectNotes
from core.agent.tools.zoning.notes import ProposalNotes

HALF_AN_ACRE = ["0.5 acre", ".5 acres", "1/2 acre", "½ acre", "half an acre", "21,780 sq ft"]
A_QUARTER_MILE = ["0.25 miles", ".25 mi", "1/4 mile", "a quarter mile", "1,320 feet", "20 chains"]
LOT_QUESTIONS = [
    "How many units fit on a lot of {} in RM4?",
    "My lot is {} and zoned RM4. How many apartments can I build?",
]
PROJECTS = [
    "Salvage {} acres with {} of temp road.",
    "We plan to log {} acres of fire-killed timber and build {} of temporary road. Is it a CE?",
]
LEASE_ASIDES = [
    "The rent is {:,} a month.",
    "We have ${:,} for the build-out.",
    "We expect {} customers a week.",
    "My broker's extension is {}.",
]
FOREST_ASIDES = [
    "Access is by FR {}.",
    "The budget is ${:,}.",
    "The ridge is at {:,} feet elevation.",
    "The cruise came to {:,} MBF.",
]
numbers = st.integers(110, 9_900)


def plan_after(workspace, domain, message):
    agent = Agent(workspace)
    conversation = agent.start(domain)
    agent.ask(conversation, message)
    return (ProposalNotes if domain == "zoning" else ProjectNotes).of(conversation).sheet.plan


def with_an_aside(message, aside, number, comes_first):
    parts = [message, aside.format(number)]
    return " ".join(reversed(parts) if comes_first else parts)


@given(st.sampled_from(LOT_QUESTIONS), st.sampled_from(HALF_AN_ACRE))
def test_half_an_acre(fresh, question, size):
    assert plan_after(fresh, "zoning", question.format(size)).site.area == 21_780


@given(st.sampled_from(PROJECTS), st.integers(5, 3_000), st.sampled_from(A_QUARTER_MILE))
def test_a_quarter_mile(fresh, project, acres, length):
    plan = plan_after(fresh, "nepa", project.format(acres, length))
    assert (plan.acres, plan.temporary_road_miles) == (acres, 0.25)


@given(numbers, st.sampled_from(LEASE_ASIDES), numbers, st.booleans())
def test_an_aside_leaves_a_proposal_alone(fresh, area, aside, number, comes_first):
    question = f"How much parking does a {area:,} sq ft restaurant need in LB2?"
    plan = plan_after(fresh, "zoning", with_an_aside(question, aside, number, comes_first))
    assert plan == plan_after(fresh, "zoning", question)
    assert plan.uses[0].floor_area == area


@given(st.sampled_from(PROJECTS), st.sampled_from(FOREST_ASIDES), numbers, st.booleans())
def test_an_aside_leaves_a_project_alone(fresh, project, aside, number, comes_first):
    project = project.format(180, "0.3 miles")
    plan = plan_after(fresh, "nepa", with_an_aside(project, aside, number, comes_first))
    assert plan == plan_after(fresh, "nepa", project)
    assert plan.acres == 180
