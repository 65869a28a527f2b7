"""The loop: ask a planner for the next step, take it, and repeat until there is an answer."""

import logging
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import replace

from ..briefing import SOURCE_AGENTS, Action, Briefing, Domain, Finding, ToolCall
from ..errors import InputError, ServiceError, SiteCiteError, TooLargeError
from .builtin import planner as builtin_planner
from .compose import compose
from .conversation import Conversation
from .events import Event, briefing_of
from .gemini import planner as gemini_planner
from .gemini.client import Gemini
from .gemini.prose import GeminiProse
from .planner import Plan, Thought
from .rounds import call_tools, copy_state, failure, restore_state
from .tool import Context
from .turn_sites import turn_of
from .workspace import Workspace

MAX_QUESTION = 4_000
MAX_STEPS = 8
REHEARSAL = "Can I open a kite rigging loft?"  # read in each domain, never answered
THOUGHT_INTERVAL = 0.5  # seconds
# Text pasted from a listing or from Word has no-break and zero-width spaces in it.
PASTED_SPACES = str.maketrans("\u00a0\u2009\u202f", "   ", "\u200b\ufeff\u00ad\0")

log = logging.getLogger(__name__)


class Agent:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.gemini = Gemini.from_environment(workspace.settings.model)

    @property
    def model_name(self) -> str | None:
        """The model that text is sent to, or None when nothing goes to Google."""
        return self.gemini.model if self.gemini else None

    def warm(self) -> None:
        """Load the indexes, reader and model client before the first question. Nothing is sent."""
        library = self.workspace.library
        for domain in SOURCE_AGENTS:
            library.warm(domain)
            atlas = self.workspace.atlas(domain, sample=True)
            rehearsal = Context(REHEARSAL, Conversation(domain=domain), library, atlas)
            next(builtin_planner.plan(rehearsal), None)
        if self.gemini:
            with suppress(ServiceError):  # The first question meets it again, and shows it.
                self.gemini.warm()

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
        return briefing_of(self.run(conversation, question, call=call))

    def run(
        self,
        conversation: Conversation,
        question: str,
        *,
        call: ToolCall | None = None,
        intent: str = "",
        progress: Callable[[float, str], None] | None = None,
    ) -> Iterator[Event]:
        """Answer one message, and add the turn to the conversation.

        A button or a form knows what it wants, and passes `call` in place of a planner. A box
        that asks one question passes its `intent`, and the reader takes only facts from the words.
        Bad input raises here, before the first event and before the conversation changes.
        """
        check_question(question)
        atlas = self.workspace.atlas(conversation.domain, sample=conversation.sample)
        library = self.workspace.library
        model = GeminiProse(self.gemini, library) if self.gemini else None
        context = Context(
            question.translate(PASTED_SPACES).strip(), conversation, library, atlas, model
        )
        context.progress, context.intent = progress, intent
        return _spaced(self._answer(context, call))

    def _answer(self, context: Context, call: ToolCall | None) -> Iterator[Event]:
        conversation = context.conversation
        if self.gemini and not (call or context.intent):
            finding, planner = yield from _with_gemini(self.gemini, context)
        else:
            finding, planner = (yield from _without_gemini(context, call)), "built-in"
        briefing = compose(finding, context, planner)
        conversation.turns.append(turn_of(context.question, briefing, conversation))
        yield Event(type="AGENT_RESPONSE", briefing=briefing)
        yield Event(type="DONE")


def _spaced(events: Iterator[Event]) -> Iterator[Event]:
    """Drop a thought that follows another too closely to be read."""
    last_thought = -THOUGHT_INTERVAL
    for event in events:
        if event.type == "THINKING":
            if time.monotonic() - last_thought < THOUGHT_INTERVAL:
                continue
            last_thought = time.monotonic()
        yield event


def _with_gemini(gemini: Gemini, context: Context) -> Generator[Event, None, tuple[Finding, str]]:
    """Gemini's answer or, whatever goes wrong, the built-in planner's from the same start."""
    conversation = context.conversation
    before, context = copy_state(conversation), replace(context, editor="model")
    try:
        return (yield from follow(gemini_planner.plan(gemini, context), context)), "Gemini"
    except SiteCiteError as error:
        cause = str(error)
    except Exception:
        log.exception("The Gemini planner failed")
        cause = "The Gemini planner met an error inside SiteCite. The log has details."
    restore_state(conversation, before)
    finding = yield from _without_gemini(replace(context, model=None), None)
    retry = Action(
        action_id="retry",
        label="Retry",
        target_agent=SOURCE_AGENTS[conversation.domain],
        description="Ask Gemini the same question again.",
        rationale=cause,
        message=context.question,
    )
    update = {
        "notices": [f"{cause} The built-in planner answered instead.", *finding.notices],
        "suggested_actions": [retry, *finding.suggested_actions],
    }
    return finding.model_copy(update=update), "built-in"


def _without_gemini(context: Context, call: ToolCall | None) -> Generator[Event, None, Finding]:
    call = call or _button_typed(context)
    context = replace(context, editor="form" if call else "reader")
    try:
        plan = _just(call) if call else builtin_planner.plan(context)
        return (yield from follow(plan, context))
    except Exception as error:
        return failure(error)


def _button_typed(context: Context) -> ToolCall | None:
    """Typing the words on one of the last card's buttons presses it, if the site is the same."""
    conversation, typed = context.conversation, context.question.rstrip(".").casefold()
    if not conversation.turns or conversation.turns[-1].feature_id != conversation.feature_id:
        return None
    buttons = conversation.turns[-1].briefing.content.suggested_actions
    return next((each.call for each in buttons if each.label.casefold() == typed), None)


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
    rounds = 0
    try:
        step = next(plan)
        while True:
            findings: list[Finding] = []
            if isinstance(step, Thought):
                yield Event(type="THINKING", text=step.text)
            elif (rounds := rounds + 1) > MAX_STEPS:
                raise ServiceError(f"The planner took {MAX_STEPS} steps without answering.")
            else:
                findings = yield from call_tools(step, context)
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
