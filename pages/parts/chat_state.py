"""One visitor's conversation on one page, and the answers being worked on."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Literal

import streamlit as st

from core.agent.conversation import Conversation, Turn
from core.agent.events import Event
from core.agent.hand_offs import add_hand_off
from core.agent.loop import check_question
from core.agent.notes import EDIT_SHEET
from core.agent.tools.nepa.notes import Outline
from core.agent.turn_sites import boundary_in_use, go_back_to
from core.briefing import Action, Briefing, Domain, ToolCall
from core.errors import InputError, ServiceError, SiteCiteError
from core.geo.atlas import Atlas
from core.geo.feature import Feature
from core.nepa.site import Site
from core.sheet import Change
from core.store.history import Place
from core.store.projects.linking import check_not_overtaken

from . import services, visitor
from .tabs import Claim, is_open_elsewhere

LotView = Literal["Map", "3D", "Diagram"]


@dataclass
class PendingAnswer:
    """A message on its way to an answer."""

    question: str
    position: int  # of its turn in the conversation
    events: list[Event] = field(default_factory=list)
    done: Future[None] = field(default_factory=Future)
    progress: tuple[float, str] = (0, "Starting")  # the share done, and the stage

    def advance(self, share: float, stage: str) -> None:
        self.progress = (share, stage)

    def finishes_within(self, seconds: float) -> bool:
        return bool(wait([self.done], timeout=seconds).done)

    def follow(self) -> Iterator[Event]:
        shown = 0
        while not self.finishes_within(0.03) or shown < len(self.events):
            fresh = self.events[shown:]
            shown += len(fresh)
            yield from fresh


class ChatState:
    def __init__(self, conversation: Conversation, place: Place) -> None:
        self.place, self._owner = place, visitor.owner()
        self.pending: list[PendingAnswer] = []
        self.is_about_every_lot = False  # its sheet has no site, as on the Explore page
        self.view: LotView = "Map"  # of the envelope, while there is one
        self.link: dict[str, str] | None = None  # what was last put in the address
        # Any click stops the page's script. Answers run apart from it, in order, so none is lost.
        self._worker = ThreadPoolExecutor(max_workers=1)
        self.take_up(conversation)

    @property
    def atlas(self) -> Atlas:
        return services.workspace().atlas(self.conversation.domain, sample=self.conversation.sample)

    @property
    def feature(self) -> Feature | None:
        feature_id = self.conversation.feature_id
        try:
            return self.atlas.feature(feature_id) if feature_id else None
        except ServiceError as error:  # The chat must still be drawn.
            self.message = str(error)
            return None

    @property
    def boundary(self) -> Site | None:
        """What was drawn, uploaded or trimmed, while it stands in for the selection."""
        outline = boundary_in_use(self.conversation)
        return Outline(**outline).site if outline else None

    @property
    def shown_turn(self) -> int:
        return len(self.conversation.turns) - 1 if self.reopened is None else self.reopened

    @property
    def shaded(self) -> Turn | None:
        """The answer that shades the map. It stays while parcels are checked against it."""
        turns = self.conversation.turns
        turn = turns[self._checks.get(self.shown_turn, self.shown_turn)] if turns else None
        return turn if turn and turn.briefing.result.get("shading") else None

    @property
    def answer_about_the_site(self) -> Briefing | None:
        conversation = self.conversation
        turn = conversation.turns[self.shown_turn] if conversation.turns else None
        if turn is None or turn.feature_id != conversation.feature_id:
            return None
        has_left_its_boundary = turn.boundary and not boundary_in_use(conversation)
        return None if has_left_its_boundary and self.reopened is None else turn.briefing

    def take_up(self, conversation: Conversation, turn: int | None = None) -> None:
        self.settle()
        self.conversation, self.pending = conversation, []
        self.reopened = turn  # an earlier turn to show in place of the last
        self.message = ""  # above the chat box, until the next question or selection
        self.clicked: str | None = None  # a site picked on the map is already in view
        self.also_here: list[Feature] = []  # all that lies under the last click
        self.unsent = ""  # a refused question, to go back in the chat box
        self._checks: dict[int, int] = {}  # by a parcel's turn, the turn whose shading it checks
        self._claim = Claim(conversation.id)
        self.alerted = {r.content.summary for t in conversation.turns for r in t.briefing.related}

    def resume(self, conversation_id: str | None = None) -> None:
        """Take up that conversation, or else the latest here, unless another tab has it open."""
        history, owner = services.history(), self._owner
        try:
            stored = (
                history.load(conversation_id, owner)
                if conversation_id
                else history.latest(owner, self.place)
            )
        except SiteCiteError as error:
            self.message = str(error)
            return
        if (
            stored
            and stored.domain == self.conversation.domain
            and not is_open_elsewhere(stored.id)
        ):
            self.take_up(stored)

    def start_over(self) -> None:
        """A new conversation about the same site. The old one stays in the history."""
        self.settle()
        kept = self.conversation.model_dump(include={"domain", "feature_id", "layers"})
        if self.conversation.sample:  # The sample's sites are not on the real map.
            del kept["feature_id"]
        self.take_up(Conversation(**kept))
        self.save()

    def send(self, question: str, call: ToolCall | None = None, *, intent: str = "") -> None:
        try:
            check_question(question)
        except InputError as error:
            self.message, self.unsent = str(error), question
            return
        position = self.pending[-1].position + 1 if self.pending else len(self.conversation.turns)
        awaited, self.reopened, self.message = PendingAnswer(question, position), None, ""
        awaited.done = self._worker.submit(self._answer, awaited, call, intent)
        self.pending.append(awaited)

    def check_not_overtaken(self, changes: list[Change]) -> None:
        """Raises ConflictError if the saved project's same facts were changed elsewhere."""
        fields = [change.field for change in changes]
        check_not_overtaken(fields, self.conversation, services.projects(), self._owner)

    def select(self, feature_id: str | None) -> None:
        self.settle()
        is_another = feature_id not in (None, self.conversation.feature_id)
        self.conversation.feature_id, self.message, self.also_here = feature_id, "", []
        self.save()
        if is_another and self.conversation.turns:
            self._answer_for_the_site()

    def go_to_site_of(self, card: Briefing) -> None:
        """A card's buttons act on its own site, whatever has been selected since."""
        self.settle()
        selected = self.conversation.feature_id
        go_back_to(self._turn_of(card), self.conversation)
        if self.conversation.feature_id != selected:
            self.clicked, self.also_here = None, []

    def reopen(self, turn: int) -> None:
        """Show an earlier answer in full, in place of the last."""
        self.settle()
        self.reopened = turn

    def show_layers(self, names: list[str]) -> None:
        self.conversation.layers = names
        self.save()

    def hand_off(self, action: Action, card: Briefing) -> None:
        self.settle()
        add_hand_off(self.conversation, action, self._turn_of(card))
        self.message = f"Added to the hand-off list: {action.label}."
        self.save()

    def save(self) -> None:
        self._worker.submit(services.history().save, self.conversation, self._owner, self.place)

    def settle(self) -> None:
        """Wait for the answers under way, which must not have the site changed beneath them."""
        wait([awaited.done for awaited in self.pending])

    def finish(self) -> None:
        """For a page with no transcript, which shows only the last answer."""
        self.settle()
        while self.pending:
            self.pending.pop(0).done.result()

    def _turn_of(self, card: Briefing) -> Turn:
        return next(t for t in self.conversation.turns if t.briefing.event_id == card.event_id)

    def _answer_for_the_site(self) -> None:
        """If the last answer asked for a site, or shaded every parcel, this one is the reply."""
        turns, site = self.conversation.turns, self.feature
        if site is None:
            return
        last = turns[-1].briefing
        if shaded := self.shaded:
            self._checks[len(turns)] = self._checks.get(self.shown_turn, self.shown_turn)
            tool = "check_use" if "use" in shaded.briefing.result else "check_proposal"
            self.send(site.name, ToolCall(name=tool))
        elif {"address", "location"} & set(last.result.get("missing", [])):
            # Gemini may ask before any tool has noted the question.
            self.send(site.name, ToolCall(name=EDIT_SHEET) if last.planner == "built-in" else None)

    def _answer(self, awaited: PendingAnswer, call: ToolCall | None, intent: str) -> None:
        events = services.agent().run(
            self.conversation, awaited.question, call=call, intent=intent, progress=awaited.advance
        )
        for event in services.history().recording(
            events, self.conversation, self._owner, self.place
        ):
            awaited.events.append(event)


def open_chat(place: Place, *, resume: bool = True) -> ChatState:
    """The page's chat. A tab's first is the visitor's latest conversation there, if `resume`."""
    chats: dict[Place, ChatState] = st.session_state.setdefault("chats", {})
    if place not in chats:
        domain: Domain = "zoning" if place in ("zoning", "explore") else "nepa"
        chat = ChatState(Conversation(domain=domain), place)
        if resume:
            chat.resume()
        chats[place] = chat
    return chats[place]


def drop_conversation(conversation_id: str) -> None:
    """Delete it from the history, and from any page that has it open."""
    for chat in st.session_state.get("chats", {}).values():
        if chat.conversation.id == conversation_id:
            chat.start_over()
    services.history().delete(conversation_id, visitor.owner())
