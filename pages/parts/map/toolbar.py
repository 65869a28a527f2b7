"""Above the map: search, which does by keyboard what a click does, and the layer switches."""

import streamlit as st

from core.errors import SiteCiteError
from core.geo.feature import Feature

from ..chat_state import ChatState
from ..envelope.view import view_switch
from ..markup import label, show, table
from ..screening import hand_off_list
from ..sheet.form import sheet_button
from .scene import overlays, shown_overlays

SEARCH = {"zoning": "Address or tax key", "nepa": "Fire, sector or unit, by name or id"}
MOST_CHOICES = 6


def toolbar(chat: ChatState, *, has_a_drawing: bool) -> None:
    domain = chat.conversation.domain
    with st.container(horizontal=True, gap="xsmall", wrap=False, vertical_alignment="center"):
        st.text_input(
            SEARCH[domain],
            key=f"search_{domain}",
            placeholder=SEARCH[domain],
            label_visibility="collapsed",
            icon=":material/search:",
            on_change=_search,
            args=(chat, f"search_{domain}"),
        )
        if has_a_drawing:
            view_switch(chat)
        with st.popover("Layers", icon=":material/layers:"):
            _layer_switches(chat)
        sheet_button(chat, "Sheet", "open_sheet")
        if domain == "nepa":
            hand_off_list(chat)
    if choices := st.session_state.pop("search_choices", None):
        with st.container(horizontal=True, gap="xsmall"):
            for index, feature in enumerate(choices):
                name = label(f"{feature.name} ({feature.id})")
                st.button(
                    name, f"choice_{index}", on_click=chat.select, args=(feature.id,), size="small"
                )


def _search(chat: ChatState, key: str) -> None:
    text, st.session_state[key] = st.session_state[key].strip()[:200], ""
    if not text:
        return
    try:
        found, choices, message = _look_for(chat, text)
    except SiteCiteError as error:
        found, choices, message = None, [], str(error)
    chat.clicked = None
    if found:
        chat.select(found.id)
    else:
        chat.message, st.session_state["search_choices"] = message, choices[:MOST_CHOICES]


def _look_for(chat: ChatState, text: str) -> tuple[Feature | None, list[Feature], str]:
    if chat.conversation.domain == "zoning":
        match = chat.atlas.geocode(text)
        return match.parcel if match.status == "found" else None, match.candidates, match.message
    found = [exact] if (exact := chat.atlas.feature(text)) else chat.atlas.find(text)
    if len(found) == 1:
        return found[0], [], ""
    several = "Several match. Choose one above the map."
    return None, found, several if found else f"Nothing on the map is called “{text}”."


def _layer_switches(chat: ChatState) -> None:
    shown = shown_overlays(chat)
    for layer in overlays(chat.atlas):
        key = f"layer_{chat.conversation.id}_{layer.name}"
        st.toggle(
            label(layer.title), layer.name in shown, key, on_change=_switch, args=(chat, layer.name)
        )
    rows = [[each.title, each.source, each.caveat] for each in chat.atlas.layers if each.local]
    if rows:
        with st.expander("Where these come from", type="compact"):
            show(table("", ["Layer", "Source", "Caveat"], rows))


def _switch(chat: ChatState, name: str) -> None:
    chat.show_layers(sorted(set(shown_overlays(chat)) ^ {name}))
