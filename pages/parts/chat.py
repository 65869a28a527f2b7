"""The transcript and the box to type in."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.briefing import Action, Briefing

from . import services
from .card import action_buttons, card, headline
from .chat_state import ChatState, PendingAnswer
from .explore.state import explore_button
from .markup import label, prose, scroll_to, show, tag
from .projects.in_chat import attachments_view
from .review.intake import chat_input_with_draft
from .sheet.strip import read_back

RECENT_TURNS = 12
A_BLINK = 0.15  # seconds; progress shown for less would only flicker
STARTING = "Preparing the search index. The very first start takes about a minute."


def transcript(chat: ChatState, welcome: str) -> None:
    """Draw the conversation, staying until every answer under way has arrived."""
    turns, pending = chat.conversation.turns, list(chat.pending)
    settled = pending[0].position if pending else len(turns)
    total = settled + len(pending)
    if not total:
        show(prose(welcome))
        return
    current = total - 1 if chat.reopened is None else chat.reopened
    first = max(0, current - RECENT_TURNS)
    if first and st.toggle("Show earlier messages"):
        first = 0
    for index in range(first, total):
        awaited = pending[index - settled] if index >= settled else None
        text = awaited.question if awaited else turns[index].question
        question = tag("div", text, style="question", id=f"turn-{index}")
        show(question)
        slot = st.empty()
        if awaited:
            _await(chat, awaited, slot)
        briefing = turns[index].briefing
        if index == current:
            with slot:
                act = partial(take_action, chat, briefing)
                facts = partial(read_back, chat=chat, editable=index == total - 1)
                files = partial(_files_and_links, chat=chat)
                card(briefing, act, facts, files, f"card_{index}", fresh=bool(awaited))
        else:
            with slot:
                show(tag("div", headline(briefing), style="earlier"))
            st.button(
                "Show in full",
                f"reopen_{index}",
                on_click=chat.reopen,
                args=(index,),
                type="tertiary",
                size="small",
            )
    scroll_to(f"#turn-{current}", turns[current].briefing.event_id)


def _files_and_links(briefing: Briefing, chat: ChatState) -> None:
    explore_button(briefing, chat)
    attachments_view(briefing, chat)


def chat_box(chat: ChatState, placeholder: str, suggestions: list[str]) -> None:
    show_message(chat)
    with st.container(horizontal=True, gap="xsmall", key="chips", wrap=not chat.conversation.turns):
        for question in suggestions:
            st.button(label(question), on_click=chat.send, args=(question,), size="small")
    key = f"ask_{chat.conversation.domain}"
    if chat.unsent:
        st.session_state[key], chat.unsent = chat.unsent, ""
    if chat.conversation.domain == "nepa":
        chat_input_with_draft(chat, placeholder, key)
    else:
        st.chat_input(placeholder, key=key, on_submit=lambda: chat.send(st.session_state[key]))


def show_message(chat: ChatState, style: str = "") -> None:
    if chat.message:
        show(tag("div", chat.message, style=f"notice {style}", role="alert"))


def take_action(chat: ChatState, briefing: Briefing, action: Action) -> None:
    if action.is_hand_off:
        chat.hand_off(action, briefing)
    else:
        chat.go_to_site_of(briefing)
        chat.send(action.message or action.label, action.call)


def interrupt_once(chat: ChatState) -> None:
    """Open a dialog for the newest answer's critical alerts, the first time they are drawn."""
    for turn in chat.conversation.turns[-1:]:
        raised = [turn.briefing, *turn.briefing.related]
        alerts = [each for each in raised if each.ui_binding.target == "modal_interrupt"]
        if unseen := [alert for alert in alerts if alert.content.summary not in chat.alerted]:
            chat.alerted |= {alert.content.summary for alert in unseen}
            _alert_dialog(chat, turn.briefing, unseen)


@st.dialog("Before you go on", icon=":material/warning:", width="medium")
def _alert_dialog(chat: ChatState, answer: Briefing, alerts: list[Briefing]) -> None:
    chosen: list[Action] = st.session_state.setdefault("chosen_in_dialog", [])
    for alert in alerts:
        show(tag("p", alert.content.summary, style="answer"), prose(alert.content.detail))
        action_buttons(alert, chosen.append, f"dialog_{alert.event_id}")
    if st.button("Understood", type="primary") or chosen:
        while chosen:
            take_action(chat, answer, chosen.pop())
        st.rerun()


def _await(chat: ChatState, awaited: PendingAnswer, slot: DeltaGenerator) -> None:
    if not awaited.finishes_within(A_BLINK):
        with slot:
            _watch(awaited)
    chat.pending.remove(awaited)
    awaited.done.result()


def _watch(awaited: PendingAnswer) -> None:
    """Show each tool call as it happens."""
    with st.container():
        doing = "Working on it" if services.warmed.is_set() else STARTING
        status = st.status(doing, expanded=True, type="compact")
        scroll_to(f"#turn-{awaited.position}", f"working{id(awaited)}")
    for event in awaited.follow():
        if event.type == "THINKING":
            status.update(label=label((event.text or "Thinking")[:90]), expanded=True)
        elif event.type == "TOOL_CALL":
            status.text(f"Running {event.tool}")
        elif event.type == "TOOL_RESULT":
            status.text(f"Finished {event.tool}")
