"""The envelope in place of the map: in 3D or as a diagram, with its words and downloads."""

from functools import partial
from typing import get_args

import streamlit as st
from markupsafe import Markup

from core.agent.tool import Context
from core.agent.tools.zoning.drawing import site_plan_of
from core.agent.tools.zoning.inquiry import Inquiry
from core.agent.tools.zoning.notes import ProposalNotes
from core.briefing import Briefing
from core.errors import SiteCiteError
from core.results import SitePlan
from core.zoning.envelope.diagram import diagram_png
from core.zoning.envelope.files import site_plan_file
from core.zoning.envelope.layers import (
    CAUTION,
    LOOKS,
    SETBACK_COLUMNS,
    layers_in,
    setback_rows,
    warnings_of,
)
from core.zoning.figures import listed

from .. import services
from ..attachments import download
from ..chat_state import ChatState, LotView
from ..markup import join, show, table, tag

FILES = {
    "DXF": (".dxf", "image/vnd.dxf"),
    "GeoJSON": (".geojson", "application/geo+json"),
    "Picture": (".png", "image/png"),
}


def drawing_of(chat: ChatState) -> SitePlan | None:
    """That of the answer shown, or else that of the sheet as it now is on the selected lot."""
    if chat.conversation.domain != "zoning":
        return None
    answer = chat.answer_about_the_site
    if answer and "site_plan" in answer.result:
        drawn: SitePlan = answer.result["site_plan"]
        return drawn
    context = Context("", chat.conversation, services.workspace().library, chat.atlas)
    try:
        return site_plan_of(Inquiry(context, ProposalNotes.on_site(context)))
    except SiteCiteError:  # The site's own panel says why.
        return None


def view_switch(chat: ChatState) -> None:
    key = f"view_{chat.conversation.id}"
    st.session_state[key] = chat.view
    st.segmented_control(
        "View",
        get_args(LotView),
        key=key,
        required=True,
        label_visibility="collapsed",
        on_change=lambda: setattr(chat, "view", st.session_state[key]),
    )


def envelope_view(drawing: SitePlan, chat: ChatState) -> None:
    with st.container(key="drawing", gap="xsmall"):
        with st.container(key="picture"):
            if chat.view == "3D":
                from .model import deck_of  # pydeck is slow to import

                st.pydeck_chart(deck_of(drawing), height="stretch")
            else:
                st.image(diagram_png(drawing), width="stretch", output_format="PNG")
        with st.container(key="drawing_words", gap="xxsmall"):
            show(_key(drawing) if chat.view == "3D" else "", _words(drawing, chat))
            with st.container(horizontal=True, gap="xsmall"):
                for title, (suffix, media_type) in FILES.items():
                    if drawing["origin"] or title != "GeoJSON":
                        write = partial(site_plan_file, suffix, drawing)
                        download(title, write, f"envelope{suffix}", media_type, f"envelope_{title}")


def _key(drawing: SitePlan) -> Markup:
    swatches = (
        join(Markup('<i style="background:{}"></i>').format(LOOKS[name].color), LOOKS[name].title)
        for name in layers_in(drawing)
    )
    return tag("p", *swatches, " · Right-drag to turn it.", style="quiet key")


def _words(drawing: SitePlan, chat: ChatState) -> Markup:
    warnings = [*_failures(chat.answer_about_the_site), *warnings_of(drawing)]
    return join(
        tag("p", " ".join(drawing["caption"]), style="caption"),
        *(tag("div", each, style="notice") for each in warnings),
        tag(
            "details",
            tag("summary", "Setbacks, and how this was drawn"),
            table("", SETBACK_COLUMNS, setback_rows(drawing)),
            tag("ul", *(tag("li", each) for each in (*drawing["notes"], CAUTION))),
            style="fold prose",
        ),
    )


def _failures(answer: Briefing | None) -> list[str]:
    """A box with no red in it may still fail, as on density or coverage."""
    checks = answer.result.get("checks", []) if answer else []
    failed = dict.fromkeys(each["title"].lower() for each in checks if each["status"] == "fail")
    return [f"The plan fails on {listed(list(failed))}."] * bool(failed)
