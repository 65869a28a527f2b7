"""One visitor's plan, filters and what-if on the Explore page, and the page's address."""

from dataclasses import dataclass, field
from uuid import uuid4

import streamlit as st
from pydantic import ValidationError

from core.agent.conversation import Conversation
from core.agent.notes import EDIT_SHEET
from core.agent.tools.zoning import FIND, checking_request
from core.agent.tools.zoning.notes import ProposalNotes
from core.briefing import Briefing, ToolCall
from core.zoning.find.search import Filters, WhatIf
from core.zoning.proposal import OF_ONE_SITE, Lot, Proposal

from .. import services
from ..chat_state import ChatState, open_chat
from .exploration import Exploration

PAGE = "pages/explore.py"
TABS = LOTS, WHAT_IF, MANY_SITES = "Lots", "What if", "Many sites"
FIND_THE_LOTS = "Find the lots that take this plan."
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
    _checked: tuple[Proposal, Briefing] | None = None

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
        return Exploration(plan=self.plan, filters=self.filters, what_if=what_if)

    @property
    def plan_on_the_lot(self) -> Proposal:
        return self.plan.model_copy(update={"site": Lot(feature=self.lot)})

    def check(self) -> Briefing:
        """The ordinary check of the clicked lot, under the law as it is."""
        proposal = self.plan_on_the_lot
        if not self._checked or self._checked[0] != proposal:
            apart = Conversation(domain="zoning", sample=self.chat.conversation.sample)
            question, call = checking_request(proposal)
            self._checked = proposal, services.agent().ask(apart, question, call=call)
        return self._checked[1]

    def describe(self, words: str) -> None:
        """A new plan, in place of the last."""
        self.begin()
        self.chat.send(words, intent="lots")

    def begin(self) -> None:
        is_a_demo = self.chat.place == "demo" and self.chat.conversation.sample
        self.chat.take_up(Conversation(domain="zoning", sample=is_a_demo))

    def take_the_plan_of(self, other: ChatState) -> None:
        """With where each of its facts came from, so that an unsure one stays unsure."""
        notes = ProposalNotes.of(other.conversation)
        notes.forget(OF_ONE_SITE if notes.proposal.site.feature else ["site"])
        self.begin()
        notes.sheet.earlier = []
        ProposalNotes(sheet=notes.sheet, doubt=notes.doubt).keep(self.chat.conversation)
        self.chat.send(FIND_THE_LOTS, ToolCall(name=FIND))

    def show(self, exploration: Exploration) -> None:
        self.filters, self.what_if = exploration.filters, exploration.what_if
        self.drawn, self.key = self.what_if.where.drawn if self.what_if else None, uuid4().hex
        self.tab = WHAT_IF if self.what_if else LOTS
        if self.plan != exploration.plan or not self.exploration:
            self.begin()
            facts = exploration.plan.model_dump(
                mode="json", exclude_defaults=True, exclude={"site"}
            )
            changes = [{"field": name, "value": value} for name, value in facts.items()]
            revision = {"changes": changes, "ask": [{"name": FIND}]}
            self.chat.send(FIND_THE_LOTS, ToolCall(name=EDIT_SHEET, arguments=revision))

    @property
    def address(self) -> dict[str, str]:
        shown = self.exploration
        search = {"search": shown.model_dump_json(exclude_defaults=True)} if shown else {}
        return search | ({"lot": self.lot} if self.lot else {})


def open_explorer() -> Explorer:
    explorer: Explorer = st.session_state.get("explorer") or Explorer(open_chat("explore"))
    st.session_state["explorer"] = explorer
    return explorer


def follow_link(explorer: Explorer) -> None:
    """A link or a reload holds the whole search, so it opens for anyone."""
    address = st.query_params.to_dict()
    if not st.session_state["arriving"] or "search" not in address:
        return
    try:
        explorer.show(Exploration.model_validate_json(address["search"]))
    except ValidationError:
        explorer.chat.message = BAD_LINK
    parcel = explorer.chat.atlas.feature(address["lot"][:40]) if "lot" in address else None
    explorer.lot = parcel.id if parcel else None


def explore_button(briefing: Briefing, chat: ChatState) -> None:
    """On an answer about where a plan may go."""
    is_about_where = "shading" in briefing.result or "counts" in briefing.result
    if not is_about_where or chat.place != "zoning":
        return
    title, key = "See every lot in Explore", f"explore_{briefing.event_id}"
    if st.button(title, key, icon=":material/travel_explore:", type="primary", size="small"):
        chat.settle()
        explorer = open_explorer()
        explorer.take_the_plan_of(chat)
        explorer.lot = explorer.what_if = None
        explorer.filters, explorer.tab, explorer.key = Filters(), LOTS, uuid4().hex
        st.switch_page(PAGE)
