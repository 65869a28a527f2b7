"""SiteCite's navigation and routes. Start it with `sitecite` or `streamlit run app.py`."""

import gc

# Before the imports: at its default pace the collector keeps rescanning them as they load.
gc.set_threshold(50_000, 20, 20)

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Mount

from pages.parts import access, frame, services, sign_ins, visitor
from pages.parts.map import routes as map_routes
from pages.sign_in import sign_in_page


def dashboard() -> None:
    # No icons: Streamlit would fetch each from Google, for the browser's tab.
    pages = [
        st.Page("pages/home.py", title="Home", default=True),
        st.Page("pages/zoning.py", title="Zoning"),
        st.Page("pages/explore.py", title="Explore"),
        st.Page("pages/fire_recovery.py", title="Fire Recovery"),
        st.Page("pages/projects.py", title="Projects"),
        st.Page("pages/draft_review.py", title="Draft Review"),
        st.Page("pages/library.py", title="Library"),
        st.Page("pages/history.py", title="History"),
    ]
    if access.has_login():
        pages.append(st.Page(st.logout, title="Sign out"))
        if visitor.must_sign_in():
            st.navigation(pages, position="hidden")  # so that each page's address is still known
            frame.dress("Sign in")
            sign_in_page()
            return
        sign_ins.admit()
    page = st.navigation(pages, position="top")
    frame.dress(page.title)
    services.import_product()
    page.run()
    services.prepare_answers()


app = st.App(
    dashboard,
    routes=[*map_routes.ROUTES, Mount("/api/v1", services.api)],
    middleware=[Middleware(access.Guard), Middleware(sign_ins.SignIns)],
    lifespan=services.lifespan,
    on_script_error=frame.show_error,
)
