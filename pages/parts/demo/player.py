"""Stepping through a story on the sample, with the ordinary page beneath."""

from dataclasses import dataclass

import streamlit as st

from core.agent.conversation import Conversation

from ..desk import Desk
from ..markup import show, tag
from ..review.intake import submit_sample
from ..review.view import review_view
from ..site_view import site_view
from .stories import Story

PLAYING = "playing"  # its key in the session


@dataclass
class Playing:
    story: Story
    desk: Desk
    step: int = -1

    @property
    def finished(self) -> bool:
        return self.step == len(self.story.steps) - 1

    def advance(self) -> None:
        if self.finished:  # A double click on the last Next.
            return
        self.step += 1
        step = self.story.steps[self.step]
        if step.site:
            self.desk.select(step.site)
        if step.question and step.submits_draft:
            submit_sample(self.desk, step.question)
        elif step.question:
            self.desk.send(step.question)


def start(story: Story) -> None:
    playing = Playing(story, Desk(Conversation(domain=story.domain, sample=True), "demo"))
    playing.advance()
    st.session_state[PLAYING] = playing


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
            on_click=st.session_state.pop,
            args=(PLAYING, None),
            type="primary" if playing.finished else "tertiary",
        )
        if not playing.finished:
            st.button("Next", on_click=playing.advance, type="primary")
    (review_view if story.is_review else site_view)(playing.desk)
