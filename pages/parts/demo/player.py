"""Stepping through a story on the sample, with the ordinary page beneath."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import streamlit as st

from core.agent.conversation import Conversation

from ..chat_state import ChatState
from ..markup import show, tag
from ..review.intake import submit_sample
from ..review.view import review_view
from ..site_view import site_view
from .stories import STORIES, Story

PLAYING = "playing"  # its key in the session


@dataclass
class Playing:
    story: Story
    chat: ChatState
    step: int = -1
    # The site and the facts as the last step left them, whatever the presenter has asked since.
    bookmark: tuple[str | None, dict[str, Any]] | None = None

    @property
    def finished(self) -> bool:
        return self.step == len(self.story.steps) - 1

    def advance(self) -> None:
        if self.finished:  # A double click on the last Next.
            return
        if self.bookmark:
            self.chat.select(self.bookmark[0])
            self.chat.conversation.memory = self.bookmark[1]
        self.step, self.bookmark = self.step + 1, None
        step = self.story.steps[self.step]
        if step.site:
            self.chat.select(step.site)
        if step.question and step.submits_draft:
            submit_sample(self.chat, step.question)
        elif step.question:
            self.chat.send(step.question)

    def mark(self) -> None:
        conversation = self.chat.conversation
        self.bookmark = self.bookmark or (conversation.feature_id, deepcopy(conversation.memory))


def start(story: Story, step: int = 0) -> None:
    playing = Playing(story, ChatState(Conversation(domain=story.domain, sample=True), "demo"))
    for _ in range(min(step + 1, len(story.steps))):
        playing.advance()
    st.session_state[PLAYING] = playing


def resume() -> None:
    """After a refresh, run the story in the address again, as far as its step."""
    story, step = (st.query_params.get(name, "") for name in ("story", "step"))
    numbered = {str(number): each for number, each in enumerate(STORIES, start=1)}
    if PLAYING not in st.session_state and st.session_state["arriving"] and story in numbered:
        start(numbered[story], max(0, int(step[:2]) - 1) if step.isdecimal() else 0)


def leave() -> None:
    st.session_state.pop(PLAYING, None)
    st.query_params.clear()


def play(playing: Playing) -> None:
    story = playing.story
    with st.container(
        key="story_bar", border=True, horizontal=True, vertical_alignment="center", wrap=False
    ):
        progress = f"{story.title} · step {playing.step + 1} of {len(story.steps)} "
        show(
            tag("p", progress, tag("span", "Sample data", style="pill"), style="quiet"),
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
    (review_view if story.is_review else site_view)(playing.chat)
    playing.mark()
    address = {"story": str(STORIES.index(story) + 1), "step": str(playing.step + 1)}
    if address != st.query_params.to_dict():
        st.query_params.from_dict(address)
