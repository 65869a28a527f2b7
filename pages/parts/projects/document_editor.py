"""One document of a project, saved as it is typed: on the Projects page, and on a card."""

from dataclasses import dataclass, field
from difflib import SequenceMatcher
from uuid import uuid4

import streamlit as st

from core.errors import ConflictError, SiteCiteError, TooLargeError
from core.store.projects.record import LONGEST_DOCUMENT, DocumentEdit, SavedDocument

from .. import services, visitor
from ..attachments import acknowledge, draft_downloads, sent_as_typed
from ..markup import document, label, show, tag

OUTDATED = "The project's facts have changed since this was filled. Your text has not been touched."


@dataclass(frozen=True)
class Filled:
    """A document as the project's facts give it."""

    project_id: str
    kind: str
    title: str
    filename: str
    now: str
    start: str  # what the box opens with until it is edited; a card's may be model-written


@dataclass
class _Box:
    version: int  # of the saved document that it shows
    start: str
    text: str
    key: str = field(default_factory=lambda: uuid4().hex)
    fault: SiteCiteError | None = None  # why `text` is not saved


@st.fragment
def document_editor(filled: Filled, *, on_card: bool) -> None:
    try:
        saved = _saved(filled)
    except SiteCiteError as error:
        show(tag("div", str(error), style="notice critical", role="alert"))
        return
    state = f"document_{filled.project_id}_{filled.kind}_{on_card}"
    box: _Box | None = st.session_state.get(state)
    text = saved.text(filled.start)
    if box is None or (not box.fault and box.text != text):
        box = st.session_state[state] = _Box(saved.version, text, text)
    elif not box.fault:
        box.version = saved.version
    if box.key not in st.session_state:  # It was out of view, and Streamlit has forgotten it.
        box.start = box.text
    # Always there, so that a notice which comes or goes does not move the box being typed in.
    with st.container(gap="xsmall"):
        if box.fault:
            _fault_view(filled, box, saved)
        elif saved.edit and saved.is_outdated(filled.now):
            show(
                tag("div", OUTDATED, style="notice", role="status"),
                _changes("What the facts now give", saved.edit.filled, filled.now),
            )
    if on_card:
        with st.expander(label(f"Read and edit: {filled.title}"), icon=":material/edit:"):
            _text_area(filled, box, state, height=320)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        draft_downloads(lambda: box.text, filled.filename, state)
        if saved.is_edited and not box.fault:
            _refill_button(filled, box)
        status = "Edited, and saved to the project" if saved.is_edited else "Not edited yet"
        st.caption("Not saved" if box.fault else status, width="content")
    if not on_card:
        left, right = st.columns(2)
        with left:
            _text_area(filled, box, state, height=520)
        with right:
            show(paper(box.text))
    acknowledge(box.text)


def paper(text: str) -> str:
    return tag(
        "div", document(text), style="paper", role="region", aria_label="Preview", tabindex=0
    )


def _text_area(filled: Filled, box: _Box, state: str, height: int) -> None:
    sent_as_typed(state).text_area(
        "Markdown", box.start, key=box.key, height=height, on_change=_typed, args=(filled, box)
    )


def _refill_button(filled: Filled, box: _Box) -> None:
    with st.popover("Fill it again", icon=":material/refresh:", type="tertiary"):
        st.write("Your edits to this document will be lost. Download it first to keep them.")
        st.button("Discard my edits", f"refill_{box.key}", on_click=_refill, args=(filled, box))


def _saved(filled: Filled) -> SavedDocument:
    documents = services.projects().documents(filled.project_id, visitor.owner())
    return documents.get(filled.kind, SavedDocument())


def _typed(filled: Filled, box: _Box) -> None:
    box.text = st.session_state[box.key]
    _store(filled, box, box.version)


def _store(filled: Filled, box: _Box, based_on: int, *, afresh: bool = False) -> None:
    try:
        if len(box.text) > LONGEST_DOCUMENT:
            raise TooLargeError(f"A document may be {LONGEST_DOCUMENT:,} characters long.")
        saved = _saved(filled)
        origin = saved.edit.filled if saved.edit and saved.is_edited else filled.now
        edit = DocumentEdit(body=box.text, filled=filled.now if afresh else origin)
        store, owner = services.projects(), visitor.owner()
        box.version = store.save_document(
            filled.project_id, owner, filled.kind, edit, based_on
        ).version
        box.fault = None
    except SiteCiteError as error:
        box.fault = error


def _refill(filled: Filled, box: _Box) -> None:
    box.start = box.text = filled.now
    box.key = uuid4().hex
    _store(filled, box, box.version, afresh=True)


def _fault_view(filled: Filled, box: _Box, saved: SavedDocument) -> None:
    show(tag("div", str(box.fault), style="notice critical", role="alert"))
    if not isinstance(box.fault, ConflictError):
        return
    show(_changes("What saving yours would change", saved.text(filled.now), box.text))
    with st.container(horizontal=True, gap="xsmall"):
        mine, theirs = (filled, box, saved.version), (box, "fault", None)
        st.button("Use mine", f"mine_{box.key}", on_click=_store, args=mine, size="small")
        st.button("Keep the other", f"other_{box.key}", on_click=setattr, args=theirs, size="small")


def _changes(title: str, before: str, after: str) -> str:
    old, new = before.splitlines(), after.splitlines()
    lines = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            lines += [tag("p", tag("del", line)) for line in old[start:end] if line.strip()]
            lines += [tag("p", tag("ins", line)) for line in new[new_start:new_end] if line.strip()]
    return tag("details", tag("summary", title), tag("div", *lines, style="prose"), style="fold")
