"""One visitor's conversation on one page, and the answers being worked on."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

import streamlit as st

from core.agent.conversation import Conversation
from core.agent.events import Event
from core.agent.hand_offs import add_hand_off
from core.agent.loop import check_question
from core.briefing import Action, Domain, ToolCall
from core.errors import InputError, ServiceError, SiteCiteError
from core.geo.atlas import Atlas
from core.geo.feature import Feature
from core.store.history import Place

from . import services, visitor


@dataclass
class Errand:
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


class Desk:
    def __init__(self, conversation: Conversation, place: Place) -> None:
        self.place, self._owner = place, visitor.owner()
        self.errands: list[Errand] = []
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

    def take_up(self, conversation: Conversation, turn: int | None = None) -> None:
        self.settle()
        self.conversation, self.errands = conversation, []
        self.reopened = turn  # an earlier turn to show in place of the last
        self.message = ""  # above the chat box, until the next question or selection
        self.clicked: str | None = None  # a site picked on the map is already in view
        self.alerted = {r.content.summary for t in conversation.turns for r in t.briefing.related}

    def start_over(self) -> None:
        """A new conversation about the same site. The old one stays in the history."""
        self.settle()
        kept = self.conversation.model_dump(include={"domain", "feature_id", "layers"})
        if self.conversation.sample:  # The sample's sites are not on the real map.
            del kept["feature_id"]
        self.take_up(Conversation(**kept))
        self.save()

    def send(self, question: str, call: ToolCall | None = None) -> None:
        try:
            check_question(question)
        except InputError as error:
            self.message = str(error)
            return
        position = self.errands[-1].position + 1 if self.errands else len(self.conversation.turns)
        errand, self.reopened, self.message = Errand(question, position), None, ""
        errand.done = self._worker.submit(self._answer, errand, call)
        self.errands.append(errand)

    def select(self, feature_id: str | None) -> None:
        self.settle()
        self.conversation.feature_id, self.message = feature_id, ""
        self.save()

    def reopen(self, turn: int) -> None:
        """Show an earlier answer in full, in place of the last."""
        self.settle()
        self.reopened = turn

    def show_layers(self, names: list[str]) -> None:
        self.conversation.layers = names
        self.save()

    def hand_off(self, action: Action) -> None:
        self.settle()
        add_hand_off(self.conversation, action, self.feature)
        self.message = f"Added to the hand-off list: {action.label}."
        self.save()

    def save(self) -> None:
        self._worker.submit(services.history().save, self.conversation, self._owner, self.place)

    def settle(self) -> None:
        """Wait for the answers under way, which must not have the site changed beneath them."""
        wait([errand.done for errand in self.errands])

    def _answer(self, errand: Errand, call: ToolCall | None) -> None:
        events = services.agent().run(
            self.conversation, errand.question, call=call, progress=errand.advance
        )
        for event in services.history().recording(
            events, self.conversation, self._owner, self.place
        ):
            errand.events.append(event)


def open_desk(place: Place) -> Desk:
    """The page's desk, with the visitor's latest conversation there."""
    desks: dict[Place, Desk] = st.session_state.setdefault("desks", {})
    if place not in desks:
        domain: Domain = "zoning" if place == "zoning" else "nepa"
        desk = Desk(Conversation(domain=domain), place)
        try:
            desk.take_up(services.history().latest(visitor.owner(), place) or desk.conversation)
        except SiteCiteError as error:
            desk.message = str(error)
        desks[place] = desk
    return desks[place]


def drop_conversation(conversation_id: str) -> None:
    """Delete it from the history, and from any page that has it open."""
    for desk in st.session_state.get("desks", {}).values():
        if desk.conversation.id == conversation_id:
            desk.start_over()
    services.history().delete(conversation_id, visitor.owner())
