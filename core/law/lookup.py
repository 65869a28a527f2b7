"""Answering a question from the library, or saying that it cannot be answered."""

from collections.abc import Sequence

from ..briefing import Domain, Finding
from .library import Library
from .ranking import rank
from .references import cite, distinct
from .words import read_wording


def look_up(
    library: Library, question: str, domain: Domain, *, about: str = "", prefer: Sequence[str] = ()
) -> Finding:
    index, holdings = library.index(domain), library.holdings(domain)
    wording = read_wording(question, domain)
    hits = [hit for hit in rank(index, holdings, wording, prefer) if hit.status != "removed"]
    if not hits or hits[0].relevance < 0.2:
        return Finding(summary="The library does not answer that.", outcome="not_found")
    focus = index.focus(wording)
    references = distinct((cite(hit, holdings, focus) for hit in hits), 5)
    answer = hits[0].summary.text if hits[0].summary else references[0].excerpt
    return Finding(summary=answer, references=references, steps=["Searched the library."])
