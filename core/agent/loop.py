"""The loop: ask a planner for the next step, take it, and repeat until there is an answer."""

import logging
import time
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed

from ..briefing import Briefing, Domain, Finding, ToolCall
from ..errors import InputError, ServiceError, SiteCiteError, TooLargeError
from .compose import compose
from .conversation import Conversation, Turn
from .events import Event
from .planner import Plan, Thought
from .registry import BUILT_IN, TOOLS
from .tool import Context
from .workspace import Workspace

MAX_QUESTION = 4_000
MAX_STEPS = 8
THOUGHT_INTERVAL = 0.5  # seconds
UNEXPECTED = "Something went wrong inside SiteCite, so this was not answered. The log has details."

log = logging.getLogger(__name__)


class Agent:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def start(self, domain: Domain, feature_id: str | None = None) -> Conversation:
        """A new conversation, about the feature if one is named."""
        if not feature_id:
            return Conversation(domain=domain)
        feature = self.workspace.atlas(domain).feature(feature_id.strip())
        if feature is None:
            raise InputError(f"No feature on the {domain} map has the id '{feature_id[:80]}'.")
        return Conversation(domain=domain, feature_id=feature.id)

    def ask(
        self, conversation: Conversation, question: str, *, call: ToolCall | None = None
    ) -> Briefing:
        for _ in self.run(conversation, question, call=call):
            pass
        return conversation.turns[-1].briefing

    def run(
        self, conversation: Conversation, question: str, *, call: ToolCall | None = None
    ) -> Iterator[Event]:
        """Answer one message, and add the turn to the conversation.

        A button or a form knows what it wants, and passes `call` in place of a planner. Bad input
        raises here, before the first event and before the conversation changes.
        """
        check_question(question)
        atlas = self.workspace.atlas(conversation.domain, sample=conversation.sample)
        context = Context(question.strip(), conversation, self.workspace.library, atlas)
        return self._answer(context, call)

    def _answer(self, context: Context, call: ToolCall | None) -> Iterator[Event]:
        conversation = context.conversation
        plan = _just(call) if call else BUILT_IN[conversation.domain](context)
        try:
            finding = yield from follow(plan, context)
        except Exception as error:
            finding = _failure(error)
        briefing = compose(finding, context, "built-in")
        conversation.turns.append(
            Turn(question=context.question, briefing=briefing, feature_id=conversation.feature_id)
        )
        yield Event(type="AGENT_RESPONSE", briefing=briefing)
        yield Event(type="DONE")


def check_question(question: str) -> None:
    if not question.strip():
        raise InputError("The question is empty.")
    if len(question) > MAX_QUESTION:
        raise TooLargeError(
            f"That question is {len(question):,} characters long; the limit is {MAX_QUESTION:,}. "
            "Shorten it, or use Draft Review for a document."
        )


def follow(plan: Plan, context: Context) -> Generator[Event, None, Finding]:
    """Run a plan to its answer, which is given the steps really taken."""
    steps: list[str] = []
    rounds, last_thought = 0, -THOUGHT_INTERVAL
    try:
        step = next(plan)
        while True:
            findings: list[Finding] = []
            if isinstance(step, Thought):
                if time.monotonic() - last_thought >= THOUGHT_INTERVAL:
                    last_thought = time.monotonic()
                    yield Event(type="THINKING", text=step.text)
            elif (rounds := rounds + 1) > MAX_STEPS:
                raise ServiceError(f"The planner took {MAX_STEPS} steps without answering.")
            else:
                findings = yield from _call_tools(step, context)
                for call, finding in zip(step, findings, strict=True):
                    steps += [f"Called {call.name}.", *finding.steps]
            step = plan.send(findings)
    except StopIteration as stop:
        answer: Finding = stop.value
    own_steps = [step for step in answer.steps if step not in steps]
    return answer.model_copy(update={"steps": steps + own_steps})


def _just(call: ToolCall) -> Plan:
    [finding] = yield [call]
    return finding


def _call_tools(calls: list[ToolCall], context: Context) -> Generator[Event, None, list[Finding]]:
    for call in calls:
        yield Event(type="TOOL_CALL", tool=call.name, arguments=call.arguments)
    with ThreadPoolExecutor(max_workers=4) as pool:
        running = {pool.submit(_call_tool, call, context): call for call in calls}
        for finished in as_completed(running):
            yield Event(type="TOOL_RESULT", tool=running[finished].name)
    return [future.result() for future in running]


def _call_tool(call: ToolCall, context: Context) -> Finding:
    tool = TOOLS[context.conversation.domain].get(call.name)
    try:
        if tool is None:
            raise InputError(f"There is no tool called {call.name}.")
        return tool(context, call.arguments)
    except Exception as error:
        return _failure(error)


def _failure(error: Exception) -> Finding:
    expected = isinstance(error, SiteCiteError)
    if not expected:
        log.error("A question could not be answered", exc_info=error)
    summary = str(error) if expected else UNEXPECTED
    return Finding(summary=summary, outcome="failed", type="alert", severity="warning")
