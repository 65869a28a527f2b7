"""What surrounds every page."""

from pathlib import Path

import streamlit as st

from core.errors import SiteCiteError

from .markup import label

HERE = Path(__file__).parent


def dress(title: str) -> None:
    st.set_page_config(
        page_title=f"{title} · SiteCite", page_icon=str(HERE / "icon.svg"), layout="wide"
    )
    st.session_state["arriving"] = st.session_state.get("page") != title
    st.session_state["page"] = title
    st.logo(str(HERE / "logo.svg"))
    st.html(HERE / "style.css")


def show_error(error: Exception) -> bool:
    unexpected = "Something went wrong. Your conversation is kept, and the log has details."
    st.error(label(str(error)) if isinstance(error, SiteCiteError) else unexpected)
    return True
