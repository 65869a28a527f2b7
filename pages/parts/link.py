"""The selected site and layers in the page's address, so that a link opens the same map."""

import streamlit as st

from .chat_state import ChatState


def follow_link(chat: ChatState) -> None:
    """Take up an address that the page did not write: a link, or the Back button."""
    address = st.query_params.to_dict()
    if st.session_state["arriving"]:
        if not address:  # From the menu: carry on where the conversation stood.
            return
    elif address == chat.link or chat.link != _link(chat) or chat.pending:
        return  # The address is ours, or is about to catch up with a click.
    if "layers" in address:
        named = address["layers"].split(",")
        chat.show_layers([layer.name for layer in chat.atlas.layers if layer.name in named])
    site = address.get("site", "")[:200]
    feature = chat.atlas.feature(site) if site else None
    chat.select(feature.id if feature else None)
    chat.clicked = None
    if site and not feature:
        chat.message = f"The site in this link, {site}, is not on the map."


def update_link(chat: ChatState) -> None:
    chat.link = _link(chat)
    if chat.link != st.query_params.to_dict():
        st.query_params.from_dict(chat.link)


def _link(chat: ChatState) -> dict[str, str]:
    site, layers = chat.conversation.feature_id, chat.conversation.layers
    wanted = {"site": site, "layers": None if layers is None else ",".join(layers)}
    return {name: value for name, value in wanted.items() if value is not None}
