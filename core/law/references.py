"""A unit of the law as an entry in a briefing's citations."""

from collections.abc import Iterable

from ..briefing import LawStatus, Reference
from .authorities import authorities
from .excerpts import Excerpt, Focus, excerpt
from .holdings import Holdings
from .outline import lineage, section_of, standard
from .passage import Passage
from .search.ranking import Hit
from .summaries import Summary
from .words import term_set

SUMMARY_WORD = 1.0  # beside a word of the question, which weighs from 1 to 7
UNSAID = 3  # times its weight, for a word of the question that only the quotation can supply
NEAR = 400  # passages searched for a lead-in
SOURCE_TYPES = {
    "ordinance": "ordinance",
    "usc": "statute",
    "cfr": "regulation",
    "fsm": "directive",
    "fsh": "directive",
    "fr": "federal_register",
    "eo": "executive_order",
}


def quotation(citation: str, quoted: Excerpt, relevance: float, title: str = "") -> Reference:
    first = quoted.passages[0]
    # Of the words quoted: 36 CFR 294 is in force, and its subpart B is not.
    status = authorities().text_status(first.citation)
    return Reference(
        **_identity(citation, status),
        excerpt=quoted.text,
        kind="quotation",
        status=status,
        edition=first.edition,
        page=first.page,
        relevance=round(relevance, 3),
        title=title or (first.headings[-1] if first.headings else ""),
    )


def paraphrase(summary: Summary, relevance: float) -> Reference:
    status = authorities().text_status(summary.citation)
    if summary.unverified and status != "removed":
        status = "unverified"
    return Reference(
        **_identity(summary.citation, status),
        excerpt=summary.text,
        kind="summary",
        status=status,
        edition=summary.edition,
        relevance=round(relevance, 3),
        title=summary.title,
    )


def _identity(citation: str, status: LawStatus) -> dict[str, str]:
    parsed = standard(citation)
    if not parsed:
        return {"id": citation, "source_type": "document", "uri": ""}
    uri, authority = parsed.url, authorities().covering(citation)
    if status == "removed" and authority and authority.last_day:
        # The eCFR's current edition no longer has a removed part.
        uri = uri.replace("ecfr.gov/current/", f"ecfr.gov/on/{authority.last_day}/")
    return {"id": citation, "source_type": SOURCE_TYPES[parsed.code], "uri": uri}


def cite(hit: Hit, holdings: Holdings, focus: Focus, relevance: float) -> Reference:
    """A search hit, quoted where its text is held and cited to the narrowest unit quoted."""
    summary, passage = hit.summary, hit.passage
    if summary and (hit.summary_answers or not passage or not holdings.can_quote(summary)):
        return cite_summary(summary, holdings, focus, relevance)
    if passage:
        return cite_passage(passage, holdings, focus, relevance)
    quoted = excerpt(holdings.text_of(hit.citation), focus)
    return quotation(quoted.citation, quoted, relevance)


def cite_summary(summary: Summary, holdings: Holdings, focus: Focus, relevance: float) -> Reference:
    if not holdings.can_quote(summary):
        return paraphrase(summary, relevance)
    # The quotation must bear out the summary as well as meet the question.
    said = term_set(summary.text)
    asked = {term: weight * (1 if term in said else UNSAID) for term, weight in focus.items()}
    both = dict.fromkeys(said, SUMMARY_WORD) | asked
    quoted = excerpt(holdings.text_of(summary.citation), both)
    return quotation(quoted.citation, quoted, relevance, summary.title)


def cite_passage(passage: Passage, holdings: Holdings, focus: Focus, relevance: float) -> Reference:
    """The passage with its lead-in, unless that would cite more than its own section."""
    section = section_of(passage.citation)
    wider = [each for each in lineage(passage.citation)[:3] if section in lineage(each)]
    units = map(holdings.text_of, reversed(wider))
    unit = next((each for each in units if len(each) <= NEAR), [passage])
    quoted = excerpt(unit, focus, passage)
    return quotation(quoted.citation, quoted, relevance)


def distinct(references: Iterable[Reference], limit: int) -> list[Reference]:
    """The first few that neither repeat a citation nor quote what is already quoted."""
    kept: list[Reference] = []
    for each in references:
        if not any(each.id == old.id or each.excerpt in old.excerpt for old in kept):
            kept.append(each)
        if len(kept) >= limit:
            break
    return kept[:limit]
