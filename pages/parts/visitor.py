"""Who is looking at the page, and what they may do."""

import hashlib
import secrets

import streamlit as st

from core.store import LOCAL_OWNER

from . import services
from .access import VISITOR_COOKIE, has_login, is_local


def owner() -> str:
    """Whose history this visitor reads and writes."""
    if is_local():
        return LOCAL_OWNER
    if has_login():
        return f"user:{st.user['iss']} {st.user['sub']}"
    # A browser that refuses the cookie keeps its conversations until the tab closes.
    secret = st.context.cookies.get(VISITOR_COOKIE) or st.session_state.setdefault(
        "visitor", secrets.token_urlsafe()
    )
    return f"visitor:{hashlib.sha256(secret.encode()).hexdigest()}"


def may_change_library() -> bool:
    if not has_login():
        return is_local()
    admins = services.workspace().settings.admins.replace(",", " ").split()
    # Some providers let anyone claim any address, and say so in `email_verified`.
    email = st.user.get("email") if st.user.get("email_verified") in (True, "true") else None
    by_email = isinstance(email, str) and email.lower() in map(str.lower, admins)
    return by_email or st.user.get("sub") in admins


def must_sign_in() -> bool:
    return has_login() and not st.user.get("is_logged_in")
