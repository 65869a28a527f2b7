"""Changing a project in words: each figure becomes a fact, or is asked about."""

import pytest

from core.agent.loop import Agent
from core.agent.tools.nepa.notes import ProjectNotes

TEMP, PERM, REBUILT = "temporary_road_miles", "permanent_road_miles", "road_reconstruction_miles"
SALVAGE = "Salvage 200 acres with 1.5 miles of temp road"
MIXED = "Salvage 200 acres and replant 400 acres with herbicide, 0.4 miles of temp road"


def after(workspace, *messages, feature="SU-1"):
    agent = Agent(workspace)
    conversation = agent.start("nepa", feature)
    answers = [agent.ask(conversation, message) for message in messages]
    return answers[-1], ProjectNotes.of(conversation).project


def assert_changes(workspace, opening, message, expected):
    _, before = after(workspace, opening)
    answer, project = after(workspace, opening, message)
    assert "candidates" in answer.result, answer.content.summary
    for fact in ("acres", "harvest_acres", TEMP, PERM, REBUILT):
        wanted = expected.get(fact, getattr(before, fact)) or 0
        assert (getattr(project, fact) or 0) == pytest.approx(wanted, abs=0.001), fact
    assert project.herbicide == expected.get("herbicide", before.herbicide)
    assert main_work(project) == expected.get("work", main_work(before))
    assert not project.other_work


def main_work(project):
    return {action for action in project.actions if "road" not in action}


ROAD_CHANGES = {
    0.9: """What if we drop the road to 0.9 miles? | What if we reduce the road to 0.9 miles?
        | drop the temp road down to 0.9 mi | cut the road to .9 miles | shorten the road to 0.9
        | reduce the road from 1.5 miles to 0.9 miles | go from 1.5 to 0.9 miles
        | 0.9 miles instead of 1.5 | instead of 1.5 miles of road, use 0.9 | not 1.5, 0.9 miles
        | reduce the road by 0.6 miles | drop 0.6 miles of road | take 0.6 miles off the road
        | 0.6 miles less road | make the road 0.6 miles shorter | cut 0.6 miles from the road
        | no more than 0.9 miles of road | What if we only build 0.9 miles of road?
        | Can we cap the road at 0.9 miles? | make it 0.9 | nine tenths of a mile of road
        | What if the road is point nine miles? | drop the road to, say, 0.9 miles
        | reduce the road by 40% | We don't need more than 0.9 miles of road | 0,9 miles of road
        | What if we skip the north spur so the road is 0.9 miles?""",
    0.5: """What if we drop the road to half a mile? | limit the road to 1/2 mile
        | What if the road is 2,640 feet? | 2640' of temp road | shorten it by a mile
        | keep the road under half a mile | a half-mile road instead | remove one mile of road
        | What if the road is not to exceed ½ mile? | no roads except 0.5 miles of temp road""",
    0.75: """three quarters of a mile of road | cut the road in half | halve the road
        | What if we use 3/4 of a mile?""",
    2: """raise the road to 2 miles | add half a mile of road | extend the road by 0.5 miles
        | another half mile of temp road | bump it up to two miles | 0.5 more miles of road
        | What if the road goes up to 2 miles? | add 2,640 ft to the road""",
    2.5: "add a mile | 2 and a half miles of road | two miles and a half | 2-1/2 miles of road",
    3: "double the road | What if we need twice as much road?",
    0: """What if we drop the road? | What if we use helicopters and no roads? | remove the road
        | get rid of the temp road | drop the 1.5 miles of temp road | the road is not needed
        | reduce the road to zero | What if we leave out the road?""",
}
ACRE_CHANGES = {
    150: """drop it to 150 acres | What if we drop the salvage to 150 acres? | drop 50 acres
        | reduce it by 50 acres | 50 fewer acres | from 200 acres down to 150 | remove 50 acres
        | 150 acres rather than 200 | no more than 150 acres | shrink the unit by 25 percent
        | What if we salvage timber from 150 acres? | salvage 150 acres of the 180 acre unit""",
    260: """add 60 acres | increase it to 260 acres | expand by sixty acres | also salvage 60 acres
        | What if it is 60 acres bigger? | what about 260? | salvage 240-260 acres""",
    100: "cut the acreage in half",
}


def each(table):
    return [(text.strip(), value) for value, texts in table.items() for text in texts.split("|")]


@pytest.mark.parametrize(("message", "miles"), each(ROAD_CHANGES))
def test_the_road_is_changed(fresh, message, miles):
    assert_changes(fresh, SALVAGE, message, {TEMP: miles})


@pytest.mark.parametrize(("message", "acres"), each(ACRE_CHANGES))
def test_the_area_is_changed(fresh, message, acres):
    assert_changes(fresh, SALVAGE, message, {"acres": acres})


ONLY_SALVAGE = {"acres": 200, "harvest_acres": 0, "work": {"salvage_logging"}}
BOTH = {"salvage_logging", "reforestation"}


@pytest.mark.parametrize(
    ("opening", "message", "expected"),
    [
        (SALVAGE, "drop to 150 acres and drop the road to 0.4 miles", {"acres": 150, TEMP: 0.4}),
        (SALVAGE, "drop the road and add 20 acres", {"acres": 220, TEMP: 0}),
        (SALVAGE, "add 20 acres and 0.2 miles", {"acres": 220, TEMP: 1.7}),
        (SALVAGE, "leave out 30 acres", {"acres": 170}),
        (SALVAGE, "What if we decommission the road afterwards?", {}),
        (SALVAGE, "Is it ok if the road is 0.6 miles?", {TEMP: 0.6}),
        (SALVAGE, "two temp roads of 0.3 miles each", {TEMP: 0.6}),
        (SALVAGE, "40 chains of temp road", {TEMP: 0.5}),
        (SALVAGE, "What if 40 acres are dropped?", {"acres": 160}),
        (SALVAGE, "What if we leave 30 acres uncut?", {"acres": 170}),
        (SALVAGE, "salvage three 90-acre blocks", {"acres": 270}),
        (
            SALVAGE,
            "The fire burned 9,000 acres. We salvage 90 acres in units 4 and 5",
            {"acres": 90},
        ),
        (SALVAGE, "no road, 150 acres", {"acres": 150, TEMP: 0}),
        (SALVAGE, "make the road permanent", {TEMP: 0, PERM: 1.5}),
        (SALVAGE, "0.3 miles of permanent road instead of the temp road", {TEMP: 0, PERM: 0.3}),
        (SALVAGE, "also reconstruct 2 miles of road", {REBUILT: 2}),
        (SALVAGE, "What if we add herbicide?", {"herbicide": True}),
        (SALVAGE, "What if we thin instead?", {"work": {"restoration_thinning"}}),
        (SALVAGE, "and replant 90 acres", {"acres": 290, "harvest_acres": 200, "work": BOTH}),
        (MIXED, "What if we drop the herbicide?", {"herbicide": False}),
        (MIXED, "remove the herbicide", {"herbicide": False}),
        (MIXED, "What if we avoid herbicide?", {"herbicide": False}),
        (MIXED, "no herbicide and 0.2 miles of road", {"herbicide": False, TEMP: 0.2}),
        (MIXED, "reduce the salvage by 50 acres", {"acres": 550, "harvest_acres": 150}),
        (MIXED, "What if we leave out the replanting?", ONLY_SALVAGE),
        (MIXED, "drop the 400 acres of replanting", ONLY_SALVAGE),
    ],
)
def test_several_facts_and_kinds_of_work_are_changed(fresh, opening, message, expected):
    assert_changes(fresh, opening, message, expected)


@pytest.mark.parametrize(
    ("opening", "message"),
    [
        (SALVAGE, "reduce the road by 2 miles"),
        (SALVAGE, "drop the road to a few hundred feet"),
        (SALVAGE, "0.4 or 0.6 miles of road"),
        (SALVAGE, "a little over half a mile of road"),
        (SALVAGE, "make it 12"),
        (MIXED, "raise the salvage to 260 acres"),
        (SALVAGE, "What if we drop the road by a lot?"),
        (SALVAGE, "What if we can't drop the road?"),
        (MIXED, "drop the replanting to 300 acres"),
        (SALVAGE, "salvage more than 250 acres, no roads"),
        (SALVAGE, "drop one of the spurs"),
        (MIXED, "no herbicide on 100 acres"),
        (f"{SALVAGE} and 1 mile of permanent road", "What if we drop the road to 0.2 miles?"),
        ("salvage 200 acres, no roads", "What if we add 0.3 miles?"),
    ],
)
def test_a_figure_that_could_mean_two_things_gets_no_sure_verdict(fresh, opening, message):
    answer, _ = after(fresh, opening, message)
    assert answer.outcome == "needs_input" or answer.result["provisional"]


def test_more_than_a_limit_is_over_it(fresh):
    answer, _ = after(fresh, "salvage more than 250 acres, no roads")
    assert (answer.result["pathway"], answer.result["provisional"]) == ("EA", True)


def test_a_shorter_road_can_still_be_too_long(fresh):
    opening = "Salvage this unit with 1.5 miles of temp road"
    answer, _ = after(fresh, opening, "What if we drop the road to 0.9 miles?")
    assert answer.result["pathway"] == "EA"
    assert "0.9 miles" in answer.content.summary


@pytest.mark.parametrize(
    "aside", ["300 feet from the creek", "over 2 years", "on 12 miles of road"]
)
def test_a_figure_that_no_limit_turns_on_is_named(fresh, aside):
    answer, _ = after(fresh, f"salvage 180 acres, no roads, {aside}")
    assert answer.result["pathway"] == "CE"
    assert " ".join(aside.split()[aside[0].isalpha() :][:2]) in answer.content.set_aside[0]


def test_a_what_if_that_changes_no_fact_says_so(fresh):
    answer, _ = after(fresh, SALVAGE, "What if we use helicopters?")
    assert answer.result["pathway"] == "EA"
    assert any("the answer stands" in notice for notice in answer.content.notices)
    assert "candidates" not in after(fresh, SALVAGE, "What if someone objects?")[0].result
