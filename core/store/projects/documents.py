"""A saved project's documents, as its facts give them."""

from ...briefing import Attachment
from ...law.library import Library
from ...nepa.documents.drafting import write_draft
from ...nepa.screening.pathway import Screening


def filled_document(kind: str, screening: Screening, library: Library) -> Attachment | None:
    """None if the project does not call for it. No model writes any of it."""
    if not screening.project.has_work:
        return None
    finding = write_draft(kind, screening, library)
    return finding.attachments[0] if finding.result.get("draft") == kind else None
