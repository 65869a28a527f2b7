"""The draft beside its findings, with the chosen finding's words marked."""

import streamlit as st
from markupsafe import Markup

from core.nepa.review.draft import laid_out
from core.nepa.review.layout import Paragraph
from core.nepa.review.results import Spot

from ..markup import join, marked, scroll_to, show, tag

SHEET = 250  # paragraphs drawn at once


def manuscript_view(draft: str, text: str | None, spots: list[Spot], occasion: str) -> None:
    if text is None:
        show(tag("div", "This version's text is no longer kept. Send it again.", style="notice"))
        return
    held = st.session_state.get("review_paragraphs")
    if not held or held[0] != draft:
        held = st.session_state["review_paragraphs"] = (draft, laid_out(text))
    paragraphs: list[Paragraph] = held[1]
    target = spots[0].paragraph or 0 if spots else 0
    sheet, sheets = target // SHEET, -(-len(paragraphs) // SHEET)
    if sheets > 1:
        sheet = st.pagination(sheets, default=sheet + 1, key=f"sheet_{occasion}") - 1
    pieces, page = [], None
    for number, paragraph in enumerate(paragraphs[sheet * SHEET :][:SHEET], sheet * SHEET):
        if paragraph.page != page:
            page = paragraph.page
            pieces.append(tag("p", f"Page {page}", style="quiet page"))
        pieces.append(_paragraph(paragraph, [s for s in spots if s.paragraph == number]))
    show(tag("div", *pieces, style="scroll manuscript", tabindex=0, aria_label="The draft"))
    if spots:
        scroll_to(".sc-manuscript mark", f"{occasion}{sheet}", "center")


def _paragraph(paragraph: Paragraph, spots: list[Spot]) -> Markup:
    text = paragraph.text
    spans = [(at, at + len(s.evidence)) for s in spots if (at := text.find(s.evidence)) >= 0]
    return join(tag("p", marked(text, spans), style=f"passage {paragraph.kind}-line"))
