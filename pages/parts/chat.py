"""The transcript and the box to type in."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.briefing import Action, Briefing

from . import services
from .card import action_buttons, card, headline
from .desk import Desk, Errand
from .markup import label, prose, scroll_to, show, tag
from .review.intake import chat_input_with_draft

RECENT_TURNS = 12
A_BLINK = 0.15  # seconds; progress shown for less would only flicker
STARTING = "Preparing the search index. The very first start takes about a minute."


def transcript(desk: Desk, welcome: str) -> None:
    """Draw the conversation, staying until every answer under way has arrived."""
    turns, errands = desk.conversation.turns, list(desk.errands)
    settled = errands[0].position if errands else len(turns)
    total = settled + len(errands)
    if not total:
        show(prose(welcome))
        return
    current = total - 1 if desk.reopened is None else desk.reopened
    first = max(0, current - RECENT_TURNS)
    if first and st.toggle("Show earlier messages"):
        first = 0
    for index in range(first, total):
        errand = errands[index - settled] if index >= settled else None
        text = errand.question if errand else turns[index].question
        question = tag("div", text, style="question", id=f"turn-{index}")
        if errand or index == current:
            show(question)
            slot = st.empty()
            if errand:
                _await(desk, errand, slot)
            with slot:
                act = partial(take_action, desk)
                card(turns[index].briefing, act, f"card_{index}", fresh=bool(errand))
        else:
            show(question, tag("div", headline(turns[index].briefing), style="earlier"))
            st.button(
                "Show in full",
                f"reopen_{index}",
                on_click=desk.reopen,
                args=(index,),
                type="tertiary",
                size="small",
            )
    scroll_to(f"#turn-{current}", turns[current].briefing.event_id)


def chat_box(desk: Desk, placeholder: str, suggestions: list[str]) -> None:
    if desk.message:
        show(tag("div", desk.message, style="notice", role="alert"))
    with st.container(horizontal=True, gap="xsmall", key="chips", wrap=not desk.conversation.turns):
        for question in suggestions:
            st.button(label(question), on_click=desk.send, args=(question,), size="small")
    key = f"ask_{desk.conversation.domain}"
    if desk.conversation.domain == "nepa":
        chat_input_with_draft(desk, placeholder, key)
    else:
        st.chat_input(placeholder, key=key, on_submit=lambda: desk.send(st.session_state[key]))


def take_action(desk: Desk, action: Action) -> None:
    if action.is_hand_off:
        desk.hand_off(action)
    else:
        desk.send(action.message or action.label, action.call)


def interrupt_once(desk: Desk) -> None:
    """Open a dialog for the newest answer's critical alerts, the first time they are drawn."""
    for turn in desk.conversation.turns[-1:]:
        raised = [turn.briefing, *turn.briefing.related]
        alerts = [each for each in raised if each.ui_binding.target == "modal_interrupt"]
        if unseen := [alert for alert in alerts if alert.content.summary not in desk.alerted]:
            desk.alerted |= {alert.content.summary for alert in unseen}
            _alert_dialog(desk, unseen)


@st.dialog("Before you go on", icon=":material/warning:", width="medium")
def _alert_dialog(desk: Desk, alerts: list[Briefing]) -> None:
    chosen: list[Action] = st.session_state.setdefault("chosen_in_dialog", [])
    for alert in alerts:
        show(tag("p", alert.content.summary, style="answer"), prose(alert.content.detail))
        action_buttons(alert, chosen.append, f"dialog_{alert.event_id}")
    if st.button("Understood", type="primary") or chosen:
        while chosen:
            take_action(desk, chosen.pop())
        st.rerun()


def _await(desk: Desk, errand: Errand, slot: DeltaGenerator) -> None:
    if not errand.finishes_within(A_BLINK):
        with slot:
            _watch(errand)
    desk.errands.remove(errand)
    errand.done.result()


def _watch(errand: Errand) -> None:
    """Show each tool call as it happens."""
    with st.container():
        doing = "Working on it" if services.warmed.is_set() else STARTING
        status = st.status(doing, expanded=True, type="compact")
        scroll_to(f"#turn-{errand.position}", f"working{id(errand)}")
    for event in errand.follow():
        if event.type == "THINKING":
            status.update(label=label((event.text or "Thinking")[:90]), expanded=True)
        elif event.type == "TOOL_CALL":
            status.text(f"Running {event.tool}")
        elif event.type == "TOOL_RESULT":
            status.text(f"Finished {event.tool}")
