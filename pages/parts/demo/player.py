"""Stepping through a story, with the ordinary page beneath."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import streamlit as st

from core.agent.conversation import Conversation

from .. import services
from ..chat_state import ChatState
from ..explore.state import Explorer
from ..explore.view import explore_view
from ..markup import show, tag
from ..review.intake import submit_sample
from ..review.view import ask_about_draft, review_view
from ..site_view import site_view
from .calendar import calendar_step
from .lots import story_lot
from .stories import STORIES, Story

PLAYING = "playing"  # its key in the session


@dataclass
class Playing:
    story: Story
    chat: ChatState
    lot: str | None = None  # for a zoning story
    explorer: Explorer | None = None
    step: int = -1
    # The site and the facts as the last step left them, whatever the presenter has asked since.
    bookmark: tuple[str | None, dict[str, Any]] | None = None
    link: dict[str, str] | None = None  # what was last put in the address

    @property
    def address(self) -> dict[str, str]:
        return {"story": str(STORIES.index(self.story) + 1), "step": str(self.step + 1)}

    @property
    def finished(self) -> bool:
        return self.step == len(self.story.steps) - 1

    def advance(self) -> None:
        if self.finished:  # A double click on the last Next.
            return
        if self.bookmark:
            self.chat.settle()
            self.chat.conversation.feature_id, self.chat.conversation.memory = self.bookmark
        self.step, self.bookmark = self.step + 1, None
        step = self.story.steps[self.step]
        site = self.lot if step.on_the_lot else step.site
        self.chat.view = step.view
        if step.search:
            self.explorer = self.explorer or Explorer(self.chat)
            self.chat.finish()
            self.explorer.show(step.search)
            self.explorer.lot = site
        elif site:
            self.chat.select(site)
        if step.question and step.submits_draft:
            submit_sample(self.chat, step.question)
        elif step.question and self.story.is_review:
            ask_about_draft(self.chat, step.question)
        elif step.question:
            self.chat.send(step.question)

    def mark(self) -> None:
        conversation = self.chat.conversation
        self.bookmark = self.bookmark or (conversation.feature_id, deepcopy(conversation.memory))


def start(story: Story, step: int = 0) -> None:
    atlas, is_zoning = services.workspace().atlas, story.domain == "zoning"
    real = story_lot(atlas("zoning")) if is_zoning and not atlas("zoning").is_sample else None
    lot = real or (story_lot(atlas("zoning", sample=True)) if is_zoning else None)
    chat = ChatState(Conversation(domain=story.domain, sample=not real), "demo")
    playing = Playing(story, chat, lot)
    for _ in range(min(step + 1, len(story.steps))):
        playing.advance()
    st.session_state[PLAYING] = playing


def resume() -> None:
    """After a refresh or Back, run the story in the address again, as far as its step."""
    address, playing = st.query_params.to_dict(), st.session_state.get(PLAYING)
    if playing and (address == playing.link or playing.link != playing.address):
        return  # The address is ours, or is about to catch up with a button.
    story, step = address.get("story", ""), address.get("step", "")
    numbered = {str(number): each for number, each in enumerate(STORIES, start=1)}
    if story in numbered:
        start(numbered[story], max(0, int(step[:2]) - 1) if step.isdecimal() else 0)
    elif not st.session_state["arriving"]:
        st.session_state.pop(PLAYING, None)


def leave() -> None:
    st.session_state.pop(PLAYING, None)
    st.query_params.clear()


def play(playing: Playing) -> None:
    story = playing.story
    with st.container(
        key="story_bar", border=True, horizontal=True, vertical_alignment="center", wrap=False
    ):
        progress = f"{story.title} · step {playing.step + 1} of {len(story.steps)} "
        data = "Sample data" if playing.chat.conversation.sample else "Real lots"
        show(
            tag("p", progress, tag("span", data, style="pill"), style="quiet"),
            tag("p", story.steps[playing.step].narration, style="narration", aria_live="polite"),
        )
        st.button("Reset", on_click=start, args=(story,), type="tertiary")
        st.button(
            "All stories",
            on_click=leave,
            type="primary" if playing.finished else "tertiary",
        )
        if not playing.finished:
            st.button("Next", on_click=playing.advance, type="primary")
    if story.steps[playing.step].shows_calendar:
        calendar_step(playing.chat)
    elif playing.explorer:
        explore_view(playing.explorer)
    else:
        (review_view if story.is_review else site_view)(playing.chat)
    playing.mark()
    playing.link = playing.address
    if playing.link != st.query_params.to_dict():
        st.query_params.from_dict(playing.link)
