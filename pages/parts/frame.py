"""What surrounds every page."""

from pathlib import Path

import streamlit as st

from core.errors import SiteCiteError

from . import services
from .markup import label, show, tag

HERE = Path(__file__).parent


def dress(title: str) -> None:
    st.set_page_config(
        page_title=f"{title} · SiteCite", page_icon=str(HERE / "icon.svg"), layout="wide"
    )
    st.session_state["arriving"] = st.session_state.get("page") != title
    st.session_state["page"] = title
    st.logo(str(HERE / "logo.svg"))
    st.html(HERE / "style.css")


def draft_privacy() -> None:
    """Shown wherever a draft can be sent, before one is."""
    if (gemini := services.agent().gemini) and gemini.privacy_notice:
        show(tag("div", gemini.privacy_notice, style="notice", role="note"))


def show_error(error: Exception) -> bool:
    unexpected = "Something went wrong. Your conversation is kept, and the log has details."
    st.error(label(str(error)) if isinstance(error, SiteCiteError) else unexpected)
    return True
