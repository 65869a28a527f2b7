"""What the built-in planner asks of a domain."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from ...briefing import Finding, ToolCall
from ...reader.changes import Changes
from ...reader.reading import Name, Reading, Sentence
from ...text.tokens import Span
from ..notes import Notes
from ..planner import Plan
from ..tool import Context

LAW = "law"
LONGEST_QUERY = 4000
Kept = TypeVar("Kept", bound=Notes[Any])
# Like a plan, but it returns a finding only if the turn must end there.
Detour = Generator[list[ToolCall], list[Finding], Finding | None]


@dataclass(frozen=True)
class Ask:
    """One question of a message."""

    label: str
    chance: float
    sentence: Sentence
    text: str  # the words to search the law with


class Advisor(ABC, Generic[Kept]):
    """One message's dealings with one domain's sites, sheet and tools."""

    INTRODUCTION: ClassVar[str]
    ALIKE: ClassVar[tuple[str, ...]] = ()  # questions that one table answers
    notes: Kept

    def __init__(self, context: Context, reading: Reading, places: Sequence[Span]) -> None:
        self.context, self.reading = context, reading
        self.places = list(zip(places, reading.places, strict=True))
        self.used: list[Name] = []  # the places and names that the answer took up
        self.notices: list[str] = []
        self.chance = 1.0  # that the site is the one meant
        self.has_moved = False

    @staticmethod
    def pasted(context: Context) -> ToolCall | None:
        """The call for a message that is a document and not a question."""
        return None

    @abstractmethod
    def find_site(self, asks: Sequence[Ask]) -> Detour:
        """Selects the site that the message names."""

    @abstractmethod
    def edit(self, changes: Changes[Any], asks: Sequence[Ask]) -> Finding | None:
        """Gathers the message's edits. A finding is a question that must be settled first."""

    @abstractmethod
    def call_for(self, ask: Ask) -> ToolCall | None:
        """The tool that answers from the sheet or the map, or None for a question of law."""

    @abstractmethod
    def answer(self, ask: Ask) -> Plan: ...

    @abstractmethod
    def follow_up(self, is_reply: bool) -> list[ToolCall]:
        """The calls for a message that asks nothing of its own, if it has any.

        `is_reply` says that it changed the sheet or the site, or answered a question.
        """

    @abstractmethod
    def restart(self, *, on_the_site: bool) -> None:
        """Clears the plan. What was said of the site may be kept for the next one."""

    @abstractmethod
    def after_undo(self) -> None:
        """Selects the site that the sheet has gone back to."""

    def distinct(self, asks: list[Ask]) -> list[Ask]:
        """The questions as this domain takes them, less any that another's answer covers."""
        return asks

    def postpone(self, asks: Sequence[Ask]) -> None:
        """Keeps questions that cannot be answered yet, so that the person need not repeat them."""
        if calls := [each for ask in asks if (each := self.call_for(ask))]:
            self.notes.questions, self.notes.look_up = calls, ""

    def finish(self, finding: Finding) -> Finding:
        return finding

    @property
    def last_question(self) -> str:
        turns = self.context.conversation.turns
        return self.notes.look_up or (turns[-1].question if turns else "")

    def search(self, query: str, about: str = "", prefer: Sequence[str] = ()) -> Plan:
        """Looks the law up, and remembers the question for one that follows from it."""
        [finding] = yield [
            call(
                "query_rag",
                query=query[-LONGEST_QUERY:],
                about=about[-LONGEST_QUERY:],
                prefer=prefer,
            )
        ]
        notes = type(self.notes).of(self.context.conversation)
        notes.look_up = about or query
        notes.keep(self.context.conversation)
        return finding


def call(tool: str, /, **arguments: Any) -> ToolCall:
    return ToolCall(name=tool, arguments={key: value for key, value in arguments.items() if value})


def run(one: ToolCall) -> Plan:
    [finding] = yield [one]
    return finding
