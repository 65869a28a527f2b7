"""SiteCite's navigation and routes. Start it with `sitecite` or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Mount

from pages.parts import access, frame, services, visitor
from pages.parts.map import routes as map_routes


def dashboard() -> None:
    pages = [
        st.Page("pages/home.py", title="Home", icon=":material/home:", default=True),
        st.Page("pages/zoning.py", title="Zoning", icon=":material/apartment:"),
        st.Page("pages/fire_recovery.py", title="Fire Recovery", icon=":material/forest:"),
        st.Page("pages/history.py", title="History", icon=":material/history:"),
    ]
    if visitor.must_sign_in():
        pages = [st.Page("pages/sign_in.py", title="Sign in")]
    elif access.has_login():
        pages.append(st.Page(st.logout, title="Sign out", icon=":material/logout:"))
    page = st.navigation(pages, position="top")
    frame.dress(page.title)
    page.run()


app = st.App(
    dashboard,
    routes=[*map_routes.ROUTES, Mount("/api/v1", services.api)],
    middleware=[Middleware(access.Guard)],
    lifespan=services.lifespan,
    on_script_error=frame.show_error,
)
