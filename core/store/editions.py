"""Noticing that the law behind an old answer has changed."""

from pydantic import BaseModel

from ..briefing import Briefing
from ..law.library import Library


class Edition(BaseModel):
    official: bool  # the official text was held, not only a summary
    edition: str
    status: str


def editions_cited(briefing: Briefing, library: Library) -> dict[str, Edition]:
    cited = {each.id: _edition(each.id, library) for each in briefing.proof_layer.citations}
    return {citation: edition for citation, edition in cited.items() if edition}


def changed_since(cited: dict[str, Edition], library: Library) -> list[str]:
    """The citations whose source is not what it was."""
    return [c for c, then in cited.items() if _differs(then, _edition(c, library))]


def _differs(then: Edition, now: Edition | None) -> bool:
    if now and now.official and not then.official:
        return now.status != then.status  # Loading the text behind a summary is no new edition.
    return now != then


def _edition(citation: str, library: Library) -> Edition | None:
    reference = library.reference(citation)
    if reference is None:
        return None
    # The ordinance dates each page, so a table can change while its first page stays.
    dates = sorted({passage.edition for passage in library.passages(citation)})
    edition = "; ".join(dates) or reference.edition
    return Edition(official=bool(dates), edition=edition, status=reference.status)
