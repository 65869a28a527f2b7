"""The selected site and layers in the page's address, so that a link opens the same map."""

import streamlit as st

from .desk import Desk


def follow_link(desk: Desk) -> None:
    """Once a visit: after that, the address follows the page."""
    if st.session_state.get("link_followed"):
        return
    st.session_state["link_followed"] = True
    if "layers" in st.query_params:
        named = st.query_params["layers"].split(",")
        desk.show_layers([layer.name for layer in desk.atlas.layers if layer.name in named])
    if site := st.query_params.get("site", "")[:200]:
        feature = desk.atlas.feature(site)
        desk.select(feature.id if feature else None)
        if not feature:
            desk.message = f"The site in this link, {site}, is not on the map."


def update_link(desk: Desk) -> None:
    site, layers = desk.conversation.feature_id, desk.conversation.layers
    wanted = {"site": site, "layers": None if layers is None else ",".join(layers)}
    present = {name: value for name, value in wanted.items() if value is not None}
    if present != st.query_params.to_dict():
        st.query_params.from_dict(present)
