from dataclasses import replace
from datetime import date

import icalendar
import pytest

from core.agent.loop import Agent
from core.agent.tools.nepa import screening_request
from core.briefing import ToolCall
from core.nepa.calendar.report import calendar_answer
from core.nepa.calendar.rules import calendar_rules
from core.nepa.calendar.schedule import schedule_of
from core.nepa.project import Project
from core.reader.reading import Name, read
from core.text.dates import unusable_dates

RULES = [*calendar_rules().period, *calendar_rules().wait, *calendar_rules().no_period]
NOTICE = {"objection_notice": "2026-11-10"}
PLAN = {"proposed_actions": ["land_management_plan"]}
SALVAGE = {"proposed_actions": ["salvage_logging"], "temporary_road_miles": 0}


def dates(pathway, events, **facts):
    schedule = schedule_of(Project(events=events, **facts), pathway)
    return {name: each.day.isoformat() for name, each in schedule.deadlines.items()}


@pytest.mark.parametrize("rule", RULES, ids=lambda each: each.citation)
def test_each_period_is_in_the_official_text(loaded, rule):
    text = " ".join(" ".join(p.text for p in loaded.library.passages(rule.citation)).split())
    assert [words for words in rule.states if words not in text] == []
    if getattr(rule, "unit", "") in ("day", "year"):
        assert f"{rule.length} {rule.unit}" in rule.states[0]
    if rolls_under := getattr(rule, "rolls_under", ""):
        assert any(
            "next Federal working day" in p.text for p in loaded.library.passages(rolls_under)
        )


def test_every_rule_can_be_shown_on_a_first_start(fresh):
    assert {rule.citation for rule in RULES if not fresh.library.reference(rule.citation)} == set()


@pytest.mark.parametrize(
    ("pathway", "events", "facts", "name", "day"),
    [
        ("EA", NOTICE, {}, "objections_close", "2026-12-28"),
        ("EA", NOTICE, {}, "earliest_decision", "2027-01-05"),  # past New Year's Day
        ("EA", NOTICE, {"hfra": True}, "objections_close", "2026-12-10"),
        ("EA", NOTICE, {"hfra": True}, "objection_response_due", "2027-01-11"),
        ("EIS", NOTICE, PLAN, "objections_close", "2027-01-11"),
        ("EA", NOTICE | {"objections_filed": True}, {}, "earliest_decision", None),
        ("EA", NOTICE | {"objections_filed": False}, {}, "objection_response_due", None),
        ("CE", NOTICE, {}, "objections_close", None),
        ("barred", NOTICE, {}, "earliest_decision", None),
        # New Year's Day 2028 is observed in 2027.
        ("EA", {"comment_notice": "2027-12-01"}, {}, "comments_close", "2028-01-03"),
        ("EIS", {"comment_notice": "2027-03-01"}, {}, "comments_close", "2027-04-15"),
        ("EA", {"comment_notice": "2027-03-01"}, {"hfra": True}, "comments_close", None),
        ("EA", {"shpo_received": "2027-06-04"}, {}, "shpo_review_ends", "2027-07-04"),
        ("EA", {"shpo_received": "2027-06-04"}, {}, "earliest_decision", None),
        ("CE", {"shpo_received": "2027-06-07"}, {}, "earliest_decision", "2027-07-08"),
        ("EA", NOTICE | {"shpo_received": "2026-12-20"}, {}, "earliest_decision", "2027-01-20"),
        (
            "EA",
            NOTICE | {"formal_consultation_start": "2026-11-02"},
            {},
            "earliest_decision",
            "2027-03-17",
        ),
        ("EA", {"review_start": "2028-02-29"}, {}, "document_due", "2029-02-28"),
        ("CE", {"review_start": "2028-02-29"}, {}, "document_due", None),
    ],
)
def test_each_date_is_counted_by_its_own_rule(pathway, events, facts, name, day):
    assert dates(pathway, events, **facts).get(name) == day


@pytest.mark.parametrize(
    "events", [NOTICE | {"comment_notice": "2027-01-05"}, {"objection_notice": "9999-12-31"}]
)
def test_an_impossible_date_is_named_and_the_screening_stands(fresh, events):
    agent = Agent(fresh)
    project = Project(**SALVAGE, acres=900, events=events | {"shpo_received": "2027-06-04"})
    message, call = screening_request(project)
    briefing = agent.ask(agent.start("nepa"), message, call=call)
    assert briefing.result["pathway"] == "EA"
    assert [each["name"] for each in briefing.result["dates"]] == ["shpo_review_ends"]
    assert any("events.objection_notice" in notice for notice in briefing.content.notices)
    assert calendar_answer(project, "EA", fresh.library).result["missing"] == [
        "events.objection_notice"
    ]


def test_a_date_needs_no_work_and_its_assumptions_are_shown(fresh):
    agent = Agent(fresh)
    call = ToolCall(name="project_calendar", arguments=NOTICE)
    content = agent.ask(agent.start("nepa"), "When?", call=call).content
    assert content.summary.startswith("The objection period closes on Monday, December 28, 2026")
    assert {f.field for f in content.understood if f.source == "assumed"} == {
        "events.document",
        "hfra",
    }
    assert "December 10, 2026" in content.detail


def test_a_question_about_an_eis_leaves_the_projects_pathway_alone(fresh):
    agent = Agent(fresh)
    conversation = agent.start("nepa")

    def ask(tool, **arguments):
        return agent.ask(conversation, "Go on.", call=ToolCall(name=tool, arguments=arguments))

    ask("screen_project", **SALVAGE, acres=200)
    assert (
        "no comment or objection"
        in ask("project_calendar", comment_notice="2027-03-01").content.summary
    )
    assert ask("project_calendar", document="EIS").result["dates"][0]["date"] == "2027-04-15"
    assert ask("screen_project").result["pathway"] == "CE"


def test_the_calendar_file_holds_each_date_and_keeps_the_name_as_text(fresh):
    project = Project(name="Elk; Creek\r\nBEGIN:VEVENT", events=NOTICE)
    [file] = calendar_answer(project, "EA", fresh.library).attachments
    events = icalendar.Calendar.from_ical(file.body).walk("VEVENT")
    assert [each.decoded("dtstart") for each in events] == [
        date(2026, 12, 28),
        date(2027, 1, 5),
        date(2027, 2, 11),
    ]
    assert events[0]["summary"] == "Elk; Creek  BEGIN:VEVENT: Objections close"


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("ran July 9", ["July 9"]),
        ("February 30, 2027", ["February 30, 2027"]),
        ("7/19/27, 45 may do", []),
    ],
)
def test_what_only_looks_like_a_date_is_found(text, first):
    assert unusable_dates(text)[:1] == first


def test_a_question_that_gives_a_date_is_answered_with_one(fresh):
    agent = Agent(fresh)
    conversation = agent.start("nepa")
    briefing = agent.ask(
        conversation, "The objection notice ran November 10, 2026; when does it close?"
    )
    assert "December 28, 2026" in briefing.content.summary.split(";")[0]


def test_a_date_question_edits_only_the_dates(fresh, monkeypatch):
    def labelled(text, *arguments):
        """As a faultless reader would read it."""
        reading = read(text, *arguments)
        [sentence], dated = reading.sentences, reading.figures
        chances = dict.fromkeys(sentence.chances, 0.0) | {"deadline": 1.0}
        names = [
            Name(0, 3, "EIS", label, "stated", 1, {"stated": 1}) for label in ("eis", "fuel_break")
        ]
        return replace(
            reading,
            sentences=[replace(sentence, chances=chances)],
            figures=[replace(each, chances={"comment_notice": 1.0}) for each in dated],
            names=names,
        )

    agent = Agent(fresh)
    conversation = agent.start("nepa")
    message, call = screening_request(Project(**SALVAGE, acres=200))
    agent.ask(conversation, message, call=call)
    monkeypatch.setattr("core.agent.builtin.planner.read", labelled)
    briefing = agent.ask(conversation, "EIS notice of March 1, 2027, so when is the close?")
    assert briefing.content.summary.startswith("Comments close on Thursday, April 15, 2027")
    assert agent.ask(conversation, "EIS notice of July 9, so when?").outcome == "needs_input"
    again = agent.ask(conversation, "Screen it.", call=ToolCall(name="screen_project")).result
    assert (again["pathway"], again["proposed_actions"]) == ("CE", ["salvage_logging"])
