"""Above the map: search, which does by keyboard what a click does, and the layer switches."""

import streamlit as st

from core.errors import SiteCiteError
from core.geo.feature import Feature

from ..desk import Desk
from ..markup import label, show, table
from ..screening import screening_tools
from .scene import overlays, shown_overlays

SEARCH = {"zoning": "Address or tax key", "nepa": "Fire, sector or unit, by name or id"}
MOST_CHOICES = 6


def toolbar(desk: Desk) -> None:
    domain = desk.conversation.domain
    with st.container(horizontal=True, gap="xsmall", wrap=False, vertical_alignment="center"):
        st.text_input(
            SEARCH[domain],
            key=f"search_{domain}",
            placeholder=SEARCH[domain],
            label_visibility="collapsed",
            icon=":material/search:",
            on_change=_search,
            args=(desk, f"search_{domain}"),
        )
        with st.popover("Layers", icon=":material/layers:"):
            _layer_switches(desk)
        if domain == "nepa":
            screening_tools(desk)
    if choices := st.session_state.pop("search_choices", None):
        with st.container(horizontal=True, gap="xsmall"):
            for index, feature in enumerate(choices):
                name = label(f"{feature.name} ({feature.id})")
                st.button(
                    name, f"choice_{index}", on_click=desk.select, args=(feature.id,), size="small"
                )


def _search(desk: Desk, key: str) -> None:
    text, st.session_state[key] = st.session_state[key].strip()[:200], ""
    if not text:
        return
    try:
        found, choices, message = _look_for(desk, text)
    except SiteCiteError as error:
        found, choices, message = None, [], str(error)
    desk.clicked = None
    if found:
        desk.select(found.id)
    else:
        desk.message, st.session_state["search_choices"] = message, choices[:MOST_CHOICES]


def _look_for(desk: Desk, text: str) -> tuple[Feature | None, list[Feature], str]:
    if desk.conversation.domain == "zoning":
        match = desk.atlas.geocode(text)
        return match.parcel if match.status == "found" else None, match.candidates, match.message
    found = [exact] if (exact := desk.atlas.feature(text)) else desk.atlas.find(text)
    if len(found) == 1:
        return found[0], [], ""
    several = "Several match. Choose one above the map."
    return None, found, several if found else f"Nothing on the map is called “{text}”."


def _layer_switches(desk: Desk) -> None:
    shown = shown_overlays(desk)
    for layer in overlays(desk.atlas):
        key = f"layer_{desk.conversation.id}_{layer.name}"
        st.toggle(
            label(layer.title), layer.name in shown, key, on_change=_switch, args=(desk, layer.name)
        )
    rows = [[each.title, each.source, each.caveat] for each in desk.atlas.layers if each.local]
    if rows:
        with st.expander("Where these come from", type="compact"):
            show(table("", ["Layer", "Source", "Caveat"], rows))


def _switch(desk: Desk, name: str) -> None:
    desk.show_layers(sorted(set(shown_overlays(desk)) ^ {name}))
