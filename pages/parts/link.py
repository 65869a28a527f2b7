"""The selected site and layers in the page's address, so that a link opens the same map."""

import streamlit as st

from .desk import Desk


def follow_link(desk: Desk) -> None:
    """Take up an address that the page did not write: a link, or the Back button."""
    address = st.query_params.to_dict()
    if st.session_state["arriving"]:
        if not address:  # From the menu: carry on where the conversation stood.
            return
    elif address == desk.link or desk.link != _link(desk) or desk.errands:
        return  # The address is ours, or is about to catch up with a click.
    if "layers" in address:
        named = address["layers"].split(",")
        desk.show_layers([layer.name for layer in desk.atlas.layers if layer.name in named])
    site = address.get("site", "")[:200]
    feature = desk.atlas.feature(site) if site else None
    desk.select(feature.id if feature else None)
    desk.clicked = None
    if site and not feature:
        desk.message = f"The site in this link, {site}, is not on the map."


def update_link(desk: Desk) -> None:
    desk.link = _link(desk)
    if desk.link != st.query_params.to_dict():
        st.query_params.from_dict(desk.link)


def _link(desk: Desk) -> dict[str, str]:
    site, layers = desk.conversation.feature_id, desk.conversation.layers
    wanted = {"site": site, "layers": None if layers is None else ",".join(layers)}
    return {name: value for name, value in wanted.items() if value is not None}
