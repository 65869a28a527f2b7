"""Chat beside a map: the Zoning and Fire Recovery pages, and the demo's stories."""

import streamlit as st

from core.agent.builtin.suggestions import SUGGESTIONS
from core.briefing import Domain
from core.loading.inventory import SITES

from . import services
from .chat import chat_box, interrupt_once, show_message, transcript
from .chat_state import ChatState, open_chat
from .envelope.view import drawing_of, envelope_view
from .link import follow_link, update_link
from .map.picking import other_choices
from .map.toolbar import toolbar
from .map.widget import map_view
from .markup import join, show, tag
from .projects.in_chat import screen_if_changed
from .site_context import site_context

WELCOME = {
    "zoning": "Click a parcel, or type an address, and ask in your own words: what you may build "
    "or open there, how much parking it needs, how tall it can be.\n"
    "Each answer cites Milwaukee's zoning ordinance, Chapter 295. It is not legal advice.",
    "nepa": "Click a fire, a burn sector, a damaged trail or a salvage unit, and ask what review "
    "the work needs. Or ask about NEPA, consultation and objections in your own words.\n"
    "Each answer cites the law and says whether it is in force. It is not legal advice.",
}
PLACEHOLDERS = {
    "zoning": "Ask about zoning, or type an address",
    "nepa": "Ask about NEPA, or describe the work",
}


def site_page(domain: Domain) -> None:
    chat = open_chat(domain, resume=not st.query_params)
    follow_link(chat)
    if st.session_state["arriving"]:
        screen_if_changed(chat)
    with st.container():
        if chat.atlas.is_sample:
            sample_banner(chat)
        elif not any(layer.role == "site" for layer in chat.atlas.layers):
            bare = f"The library's layers replace the sample, and hold no {SITES[domain][1]}."
            show(tag("div", f"{bare} Add some on the Library page.", style="banner"))
    site_view(chat)
    update_link(chat)


def site_view(chat: ChatState) -> None:
    domain = chat.conversation.domain
    chat_column, map_column = st.columns([9, 11])
    chat_side = chat_column.container(key="chat_side", gap="xsmall")
    map_side = map_column.container(key="map_side", gap="xsmall")
    context = chat_side.container(key="context", border=True, gap="xxsmall")
    messages = chat_side.container(key="transcript", gap="xsmall")
    below = chat_side.container(gap="xsmall")
    tools = map_side.container()

    # An answer may change the site, so the rest waits for it; otherwise a click shows first.
    waiting = bool(chat.pending)
    if not waiting:
        with context:
            _selection(chat)
    with messages:
        transcript(chat, "\n".join([WELCOME[domain], _map_note(chat)]))
    if waiting:
        with context:
            _selection(chat)
    with below:
        # Until Gemini has answered here: a conversation may be resumed after a key was set.
        turns, model = chat.conversation.turns, services.agent().model_name
        if not turns or (model and all(turn.briefing.planner == "built-in" for turn in turns)):
            show(tag("p", planner_note(), style="quiet"))
        chat_box(chat, PLACEHOLDERS[domain], SUGGESTIONS[domain](chat.feature, chat.atlas))
    drawing = drawing_of(chat)
    if drawing and chat.view != "Map":
        with map_side.container(key="drawing_box"):
            envelope_view(drawing, chat)
    else:
        with map_side.container(key="map_box"):
            map_view(chat, drawing)
    with tools:
        toolbar(chat, has_a_drawing=bool(drawing))
        show_message(chat, "by-the-map")  # On a phone the chat may be off the screen.
    interrupt_once(chat)


def _selection(chat: ChatState) -> None:
    site_context(chat)
    other_choices(chat)


def _map_note(chat: ChatState) -> str:
    """Say early that the map is only partly filled in."""
    sites = (layer for layer in chat.atlas.layers if layer.role == "site" and layer.partial)
    caveats = " ".join(layer.caveat for layer in sites if layer.caveat)
    return caveats and f"About this map: {caveats}"


def planner_note() -> str:
    if model := services.agent().model_name:
        return (
            f"Gemini ({model}) is on: what you type, the selected site and the passages found "
            "are sent to Google."
        )
    return "The built-in planner is answering: no language model service sees what you type."


def sample_banner(chat: ChatState) -> None:
    remedy = join(
        "To load real data, use the Library page, or run ",
        tag("code", "sitecite sync"),
        " or ",
        tag("code", "sitecite import FOLDER"),
        ".",
    )
    if chat.conversation.sample:
        remedy = join("This conversation began on it. New chat uses whatever is loaded now.")
    warning = join(tag("b", "Sample data. "), "This map is made up, for demonstration. ")
    show(tag("div", warning, remedy, style="banner"))
