from threading import Barrier

import pytest
from pydantic import BaseModel

from core.agent import loop
from core.agent.builtin import planner as builtin_planner
from core.agent.loop import Agent
from core.agent.planner import Thought
from core.agent.registry import TOOLS
from core.agent.rounds import UNEXPECTED
from core.agent.tool import Tool
from core.briefing import Finding, ToolCall
from core.errors import InputError, TooLargeError


class Arguments(BaseModel):
    to: str = ""


def select(context, arguments):
    context.conversation.feature_id = arguments.to
    return Finding(summary="selected")


def read(context, arguments):
    return Finding(summary=str(context.conversation.feature_id), steps=["Read the site."])


def answer_for(context, arguments):
    select(context, arguments)
    return Finding(summary=arguments.to, result={"use_status": "permitted"})


def remember(context, arguments):
    context.conversation.memory[arguments.to] = True
    return Finding(summary="".join(context.conversation.memory))


@pytest.fixture
def offer(monkeypatch):
    def offer(*functions):
        for function in functions:
            tool = Tool(function.__name__, "", Arguments, function)
            monkeypatch.setitem(TOOLS["zoning"], tool.name, tool)

    offer(select, read, answer_for, remember)
    return offer


@pytest.fixture
def run(fresh, monkeypatch, offer):
    def run(plan):
        monkeypatch.setattr(builtin_planner, "plan", plan)
        agent = Agent(fresh)
        conversation = agent.start("zoning")
        conversation.feature_id = "old"
        return list(agent.run(conversation, "Well?")), conversation

    return run


def one_round(*calls):
    def plan(context):
        named = [call.partition(" ") for call in calls]
        findings = yield [ToolCall(name=name, arguments={"to": to}) for name, _, to in named]
        return Finding(summary=" ".join(finding.summary for finding in findings))

    return plan


def summary(conversation):
    return conversation.turns[-1].briefing.content.summary


def test_events_come_in_order_and_thoughts_are_spaced(run, monkeypatch):
    monkeypatch.setattr(loop, "THOUGHT_INTERVAL", 1e6)

    def plan(context):
        yield Thought("First.")
        yield Thought("Too soon.")
        return (yield from one_round("read")(context))

    events, conversation = run(plan)
    kinds = ["THINKING", "TOOL_CALL", "TOOL_RESULT", "AGENT_RESPONSE", "DONE"]
    assert [event.type for event in events] == kinds
    assert events[2].model_dump(exclude_none=True) == {"type": "TOOL_RESULT", "tool": "read"}
    assert events[3].briefing.proof_layer.reasoning_chain == ["Called read.", "Read the site."]
    assert conversation.turns[-1].briefing.planner == "built-in"


def test_independent_calls_run_at_once(run, offer):
    both = Barrier(2, timeout=20)

    def meet(context, arguments):
        both.wait()
        return Finding(summary=arguments.to)

    offer(meet)
    assert summary(run(one_round("meet a", "meet b"))[1]) == "a b"


@pytest.mark.parametrize(
    ("calls", "expected", "site"),
    [
        (["select a", "read"], "selected a", "a"),
        (["read", "select a"], "a selected", "a"),
        (["select a", "read", "select b", "read"], "selected a selected b", "b"),
        (["select old", "read", "select b", "read"], "selected old selected b", "b"),
        (["read", "answer_for b"], "old b", "b"),
    ],
)
def test_a_call_never_races_the_one_that_selects_its_site(run, calls, expected, site):
    _, conversation = run(one_round(*calls))
    assert (summary(conversation), conversation.feature_id) == (expected, site)


def test_a_call_sees_what_an_earlier_one_in_its_round_remembered(run):
    _, conversation = run(one_round("remember a", "remember b"))
    assert (summary(conversation), conversation.memory) == ("a ab", {"a": True, "b": True})


def test_a_broken_or_unknown_tool_fails_alone_with_no_traceback(run, offer):
    def broken(context, arguments):
        raise KeyError("inner detail")

    offer(broken)
    _, conversation = run(one_round("broken", "absent", "read"))
    assert summary(conversation) == f"{UNEXPECTED} There is no tool called absent. old"


def test_a_plan_that_never_ends_is_stopped(run):
    def plan(context):
        while True:
            yield [ToolCall(name="read")]

    events, conversation = run(plan)
    assert conversation.turns[-1].briefing.outcome == "failed"
    assert sum(event.type == "TOOL_CALL" for event in events) == loop.MAX_STEPS


@pytest.mark.parametrize(("question", "error"), [(" ", InputError), ("x" * 4001, TooLargeError)])
def test_a_bad_question_changes_nothing(fresh, question, error):
    agent = Agent(fresh)
    conversation = agent.start("zoning")
    with pytest.raises(error):
        agent.run(conversation, question)
    assert conversation.turns == []


def test_turns_are_chained_and_a_doubtful_answer_warns(fresh, offer):
    agent = Agent(fresh)
    conversation = agent.start("zoning")
    first, second = (agent.ask(conversation, "Go", call=ToolCall(name="read")) for _ in range(2))
    assert (second.parent_event_id, second.correlation_id) == (first.event_id, conversation.id)
    assert [alert.type for alert in first.related] == ["alert"]
