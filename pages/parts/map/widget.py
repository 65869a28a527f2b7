"""The map on the page, and what a click on it does.

Only a page may import this, never app.py: streamlit-folium registers its component on import, and
that works only during a script run.
"""

import json
from base64 import b64encode
from collections.abc import Callable
from typing import Any

import folium
import streamlit as st
from folium.template import Template
from streamlit_folium import st_folium

from core.briefing import ToolCall
from core.errors import SiteCiteError
from core.results import SitePlan

from ..chat_state import ChatState
from .picking import select_at
from .scene import scene


class _Show(folium.MacroElement):
    """Hands the scene to map.js. As base64, no text in it can be read as script or template."""

    _template = Template(
        "{% macro script(this, kwargs) %}SiteCite.show(map_div, '{{ this.scene }}');{% endmacro %}"
    )

    def __init__(self, shown: dict[str, Any]) -> None:
        super().__init__()
        self.scene = b64encode(json.dumps(shown).encode()).decode()


def map_view(chat: ChatState, drawing: SitePlan | None = None) -> None:
    key = f"map_{chat.conversation.domain}_{chat.atlas.is_sample}"
    map_widget(key, scene(chat, drawing), lambda report: _on_report(chat, report))


def map_widget(
    key: str, shown: dict[str, Any], on_report: Callable[[dict[str, Any]], None]
) -> None:
    # Any change to this map's script would remount it, so all that varies goes in the scene.
    base = folium.Map(tiles=None, prefer_canvas=True, zoom_snap=0.25)
    base.default_js = [("leaflet", "/map/leaflet/leaflet.js"), ("map", "/map/assets/map.js")]
    base.default_css = [("leaflet", "/map/leaflet/leaflet.css"), ("map", "/map/assets/map.css")]
    st_folium(
        base,
        key=key,
        height=560,
        use_container_width=True,
        returned_objects=[],
        feature_group_to_add=folium.FeatureGroup().add_child(_Show(shown)),
        on_change=lambda: on_report(st.session_state[key]),
        render=False,
    )


def _on_report(chat: ChatState, report: dict[str, Any]) -> None:
    if "boundary" in report:
        chat.send("Screen the boundary I drew.", use_boundary(report["boundary"]))
    elif "click" in report:
        try:
            select_at(chat, report["click"]["lng"], report["click"]["lat"], report["zoom"])
        except SiteCiteError as error:
            chat.message = str(error)


def use_boundary(geometry: dict[str, Any]) -> ToolCall:
    return ToolCall(name="set_boundary", arguments={"geometry": geometry})
