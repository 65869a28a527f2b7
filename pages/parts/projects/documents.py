"""The Documents tab: each draft, filled from the project and open to editing."""

import streamlit as st

from core.nepa.documents.kinds import document_kinds
from core.nepa.phrasing import capital
from core.store.projects.documents import filled_document
from core.store.projects.record import SavedDocument

from .. import services
from ..attachments import draft_downloads
from ..markup import show, tag
from .document_editor import Filled, document_editor, paper
from .editing import OpenProject

NO_WORK = "Say what work is proposed, on the Facts tab."


def documents_tab(project: OpenProject) -> None:
    screening = project.assessment.screening
    kinds = {each.kind: each for each in document_kinds(screening)}
    # In the address, so that a reload comes back to the document being written.
    named = st.query_params.get("document")
    st.session_state["document_kind"] = named if named in kinds else next(iter(kinds))
    kind = st.pills(
        "Document",
        list(kinds),
        format_func=lambda each: capital(kinds[each].title),
        key="document_kind",
        required=True,
        on_change=lambda: st.query_params.update(document=st.session_state["document_kind"]),
        label_visibility="collapsed",
    )
    assert kind is not None
    filled = filled_document(kind, screening, services.workspace().library)
    why_not = kinds[kind].why_not if screening.project.has_work else NO_WORK
    unsuited = f"The project does not call for this document. {why_not}"
    show(tag("div", unsuited, style="notice") if why_not else "")
    if filled:
        opened = Filled(project.id, kind, filled.title, filled.filename, filled.body, filled.body)
        document_editor(opened, on_card=False)
        return
    saved = project.store.documents(project.id, project.owner).get(kind, SavedDocument())
    if text := saved.text(""):
        show(tag("p", "Your edited text is kept, and is in the project record.", style="quiet"))
        draft_downloads(lambda: text, f"{kind}.md", "unsuited")
        show(paper(text))
