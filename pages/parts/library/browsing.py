"""Searching the law, and reading it a section at a time."""

import streamlit as st

from core.briefing import Domain
from core.exports.text import STATUS_LABELS
from core.law.authorities import authorities
from core.law.citation import Citation
from core.law.passage import Passage
from core.law.stored_documents import open_shelved
from core.loading.inventory import inventory

from .. import services
from ..card import citations_view
from ..markup import show, tag
from ..passage import open_passage
from .wording import DOMAINS

RESULTS = 8
CLEARLY_CLOSER = 0.2  # in relevance


def search_view() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        domain = domain_choice("search_domain")
        query = st.text_input(
            "Search the law",
            placeholder="Words, or a citation",
            icon=":material/search:",
            label_visibility="collapsed",
            max_chars=500,
        ).strip()
    if not query:
        return
    library = services.workspace().library
    with st.spinner("Searching"):
        found = library.search(query, domain, RESULTS)
    if other := _better_domain(query, domain, found[0].relevance if found else 0):
        show(tag("div", f"There is a closer match under {DOMAINS[other]}.", style="notice info"))
    if citation := Citation.parse(query):
        if note := library.resolve(citation).note:
            show(tag("div", note, style="notice"))
        if cited := library.reference(str(citation)):
            found = [cited, *(each for each in found if each.id != cited.id)]
    about = (
        "The nearest passages, which may not answer a question." if found else "Nothing is near."
    )
    about += " Matched by keyword only: the search model is not loaded." * library.keyword_only
    show(tag("p", about, style="quiet"))
    with st.container(key="search_results", gap="xsmall"):
        citations_view(found, "search")


def _better_domain(query: str, chosen: Domain, relevance: float) -> Domain | None:
    library = services.workspace().library
    for other in DOMAINS.keys() - {chosen}:
        if any(
            best.relevance > relevance + CLEARLY_CLOSER for best in library.search(query, other, 1)
        ):
            return other
    return None


def browse_view() -> None:
    workspace = services.workspace()
    documents = {
        listing.name: (listing.subject, listing.source)
        for listing in inventory(workspace.shelf.manifest())
        if listing.source and listing.source.kind == "document"
    }
    if not documents:
        st.info("No official text is loaded yet. Sync, or add a document, to read it here.")
        return
    left, right = st.columns(2)
    name = left.selectbox("Document", documents, format_func=lambda n: f"{n} {documents[n][0]}")
    source = documents[name][1]
    sections = _sections(open_shelved(source, workspace.shelf.folder(source)).document.passages)
    section = right.selectbox(
        "Section", sections, format_func=lambda each: _caption(each, sections[each])
    )
    if section:
        _section_view(section, sections[section])


def domain_choice(key: str) -> Domain:
    return st.segmented_control(
        "Domain",
        list(DOMAINS),
        format_func=DOMAINS.__getitem__,
        default="zoning",
        required=True,
        key=key,
        label_visibility="collapsed",
    )


def _sections(passages: list[Passage]) -> dict[str, list[Passage]]:
    sections: dict[str, list[Passage]] = {}
    for passage in passages:
        citation = Citation.parse(passage.citation)
        is_law = citation is not None and str(citation) == passage.citation
        section = str(citation.section) if citation and is_law else passage.citation
        sections.setdefault(section, []).append(passage)
    return sections


def _caption(section: str, passages: list[Passage]) -> str:
    heading = next(reversed(passages[0].headings), "")
    return section if heading in section else f"{section} {heading}"


def _section_view(section: str, passages: list[Passage]) -> None:
    about = [*passages[0].headings, passages[0].edition]
    authority = authorities().covering(section)
    standing = authorities().text_status(section)
    with st.container(horizontal=True, vertical_alignment="center"):
        show(tag("p", " · ".join(filter(None, about)), style="quiet"))
        reference = services.workspace().library.reference(section)
        if reference and st.button("Open passage", icon=":material/article:", size="small"):
            open_passage(reference)
    if authority and standing != "in_force":
        warning = f"{STATUS_LABELS[standing].capitalize()}. {authority.note}"
        show(tag("div", warning, style="notice critical" if standing == "removed" else "notice"))
    paragraphs = (
        tag("p", tag("b", each.citation), each.text, style="passage") for each in passages
    )
    show(tag("div", *paragraphs, style="reading"))
