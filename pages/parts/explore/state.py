"""One visitor's plan, filters and what-if on the Explore page, and the page's address."""

from dataclasses import dataclass, field
from uuid import uuid4

import streamlit as st
from pydantic import ValidationError

from core.agent.conversation import Conversation
from core.agent.tools.zoning import FIND, FIND_THE_LOTS
from core.agent.tools.zoning.checking import CHECK
from core.agent.tools.zoning.notes import ProposalNotes
from core.briefing import Briefing, ToolCall
from core.reader.changes import GUESS
from core.sheet import Origin, Sheet, facts_of
from core.zoning.find.search import Filters, WhatIf
from core.zoning.proposal import OF_ONE_SITE, Lot, Proposal

from .. import services
from ..chat_state import ChatState, open_chat
from .exploration import Exploration

PAGE = "pages/explore.py"
TABS = LOTS, WHAT_IF, MANY_SITES = "Lots", "What if", "Many sites"
CHECK_IT = "Check this plan on this lot."
UNSURE = Origin(chance=GUESS)
BAD_LINK = "The search in this link could not be read."


@dataclass
class Explorer:
    chat: ChatState  # holds the plan; a lot and a what-if never reach it
    filters: Filters = field(default_factory=Filters)
    what_if: WhatIf | None = None
    drawn: list[tuple[float, float]] | None = None  # the corners of an area to change
    lot: str | None = None  # the tax key that was clicked
    tab: str = LOTS
    key: str = field(default_factory=lambda: uuid4().hex)  # of its widgets
    words: str = ""  # that the plan was read from
    link: dict[str, str] | None = None  # what was last put in the address
    _checked: tuple[object, Briefing] | None = None

    def __post_init__(self) -> None:
        self.chat.is_about_every_lot = True

    @property
    def answer(self) -> Briefing | None:
        turns = self.chat.conversation.turns
        return turns[self.chat.shown_turn].briefing if turns else None

    @property
    def plan(self) -> Proposal:
        return ProposalNotes.of(self.chat.conversation).proposal.model_copy(update={"site": Lot()})

    @property
    def exploration(self) -> Exploration | None:
        """None until a plan has been read and found."""
        if not (self.answer and "counts" in self.answer.result):
            return None
        what_if = self.what_if if self.tab == WHAT_IF else None  # the other tabs show the law
        provisional = bool(self.answer.result.get("provisional"))
        return Exploration(
            plan=self.plan, filters=self.filters, what_if=what_if, provisional=provisional
        )

    def on_the_lot(self) -> Conversation:
        """A new conversation that has the plan, its doubts and the clicked lot."""
        conversation = Conversation(
            domain="zoning", sample=self.chat.conversation.sample, feature_id=self.lot
        )
        _notes_without_a_site(self.chat).keep(conversation)
        return conversation

    def check(self) -> Briefing:
        """The ordinary check of the clicked lot, under the law as it is."""
        occasion = self.lot, self.answer and self.answer.event_id
        if not self._checked or self._checked[0] != occasion:
            answer = services.agent().ask(self.on_the_lot(), CHECK_IT, call=ToolCall(name=CHECK))
            self._checked = occasion, answer
        return self._checked[1]

    def describe(self, words: str) -> None:
        """A new plan, in place of the last."""
        self._begin()
        self.words = words
        self.chat.send(words, intent="lots")

    def take_the_plan_of(self, other: ChatState) -> None:
        self._find(_notes_without_a_site(other))
        self.words = other.conversation.turns[other.shown_turn].question
        self.lot = self.what_if = self.drawn = None
        self.filters, self.tab, self.key = Filters(), LOTS, uuid4().hex

    def narrow(self, **filters: list[str]) -> None:
        self.filters, self.key = self.filters.model_copy(update=filters), uuid4().hex

    def show(self, exploration: Exploration) -> None:
        self.filters, self.what_if = exploration.filters, exploration.what_if
        self.drawn, self.key = self.what_if.where.drawn if self.what_if else None, uuid4().hex
        self.tab = WHAT_IF if self.what_if else LOTS
        if self.plan != exploration.plan or not self.exploration:
            origin = UNSURE if exploration.provisional else Origin(source="form")
            origins = dict.fromkeys(facts_of(exploration.plan), origin)
            sheet = Sheet[Proposal](plan=exploration.plan, origins=origins)
            self._find(ProposalNotes(sheet=sheet))

    @property
    def address(self) -> dict[str, str]:
        if not (shown := self.exploration):
            return {}
        search = shown.model_copy(update={"what_if": self.what_if})
        parts = {"tab": self.tab, "lot": self.lot}
        return {"search": search.model_dump_json(exclude_defaults=True)} | {
            name: value for name, value in parts.items() if value
        }

    def _begin(self) -> None:
        is_a_demo = self.chat.place == "demo" and self.chat.conversation.sample
        self.chat.take_up(Conversation(domain="zoning", sample=is_a_demo))
        self.words = ""

    def _find(self, notes: ProposalNotes) -> None:
        self._begin()
        notes.keep(self.chat.conversation)
        self.chat.send(FIND_THE_LOTS, ToolCall(name=FIND))


def _notes_without_a_site(chat: ChatState) -> ProposalNotes:
    """With where each fact came from, so that an unsure one stays unsure."""
    notes = ProposalNotes.of(chat.conversation)
    notes.forget(OF_ONE_SITE if notes.proposal.site.feature else ["site"])
    notes.sheet.earlier = []
    turns = chat.conversation.turns
    if turns and turns[chat.shown_turn].briefing.result.get("provisional"):
        read = [path for path, origin in notes.sheet.origins.items() if origin.source == "message"]
        notes.sheet.origins |= dict.fromkeys(read, UNSURE)
    return ProposalNotes(sheet=notes.sheet, doubt=notes.doubt)


def open_explorer() -> Explorer:
    explorer: Explorer = st.session_state.get("explorer") or Explorer(open_chat("explore"))
    st.session_state["explorer"] = explorer
    return explorer


def follow_link(explorer: Explorer) -> None:
    """A link, a reload or Back. The address holds the whole search, so it opens for anyone."""
    address = st.query_params.to_dict()
    is_ours = address == explorer.link or explorer.link != explorer.address or explorer.chat.pending
    if "search" not in address or (is_ours and not st.session_state["arriving"]):
        return
    try:
        explorer.show(Exploration.model_validate_json(address["search"]))
    except ValidationError:
        explorer.chat.message = BAD_LINK
    explorer.tab = address["tab"] if address.get("tab") in TABS else explorer.tab
    parcel = explorer.chat.atlas.feature(address["lot"][:40]) if "lot" in address else None
    explorer.lot = parcel.id if parcel else None


def update_link(explorer: Explorer) -> None:
    explorer.link = explorer.address
    if explorer.link != st.query_params.to_dict():
        st.query_params.from_dict(explorer.link)


def explore_button(briefing: Briefing, chat: ChatState) -> None:
    """On an answer about where a plan may go."""
    is_about_where = "shading" in briefing.result or "counts" in briefing.result
    if not is_about_where or chat.place != "zoning":
        return
    title, key = "See every lot in Explore", f"explore_{briefing.event_id}"
    if st.button(title, key, icon=":material/travel_explore:", type="primary", size="small"):
        chat.go_to_site_of(briefing)
        open_explorer().take_the_plan_of(chat)
        st.switch_page(PAGE)
