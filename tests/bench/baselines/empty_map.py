"""An empty map that echoes a click."""

import folium
import streamlit as st
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from xstatic.pkg import leaflet


def page():
    from streamlit_folium import st_folium  # It registers itself only during a script run.

    base = folium.Map((43.04, -87.91), tiles=None, zoom_start=17)
    base.default_js = [("leaflet", "/leaflet/leaflet.js")]
    base.default_css = [("leaflet", "/leaflet/leaflet.css")]
    clicked = st_folium(base, height=400, returned_objects=["last_clicked"])
    st.container(key="echo").text(str(clicked))


app = st.App(page, routes=[Mount("/leaflet", StaticFiles(directory=leaflet.BASE_DIR))])
