"""The page's address: its site and layers for a link, and its conversation for a reload."""

import streamlit as st

from core.agent.conversation import Conversation

from .chat_state import ChatState


def follow_link(chat: ChatState) -> None:
    """Take up an address that the page did not write: a link, a reload, or the Back button."""
    address = st.query_params.to_dict()
    if st.session_state["arriving"]:
        if not address:  # From the menu: carry on where the conversation stood.
            return
    elif address == chat.link or chat.link != address_of(chat) or chat.pending:
        return  # The address is ours, or is about to catch up with a click.
    if address.get("chat") != address_of(chat).get("chat"):
        chat.take_up(Conversation(domain=chat.conversation.domain))
        if "chat" in address:
            chat.resume(address["chat"][:36])
    if "layers" in address:
        named = address["layers"].split(",")
        chat.show_layers([layer.name for layer in chat.atlas.layers if layer.name in named])
    site = address.get("site", "")[:200]
    feature = chat.atlas.feature(site) if site else None
    if (selected := feature.id if feature else None) != chat.conversation.feature_id:
        chat.select(selected)
    chat.clicked = None
    if site and not feature:
        chat.message = f"The site in this link, {site}, is not on the map."


def update_link(chat: ChatState) -> None:
    chat.link = address_of(chat)
    if chat.link != st.query_params.to_dict():
        st.query_params.from_dict(chat.link)


def link_to_map(chat: ChatState) -> dict[str, str]:
    site, layers = chat.conversation.feature_id, chat.conversation.layers
    wanted = {"site": site, "layers": None if layers is None else ",".join(layers)}
    return {name: value for name, value in wanted.items() if value is not None}


def address_of(chat: ChatState) -> dict[str, str]:
    conversation = chat.conversation
    holds_more = conversation.turns or conversation.sample  # than the site and the layers
    return link_to_map(chat) | ({"chat": conversation.id} if holds_more else {})
