"""Answering a question that names the law it is about, in force or not."""

from dataclasses import replace

from ...briefing import Finding, Reference
from ..authorities import authorities
from ..citation import Citation
from ..outline import section_of
from ..references import distinct, paraphrase
from ..resolution import Resolution
from ..words import Wording
from .enquiry import MOST_REFERENCES, Enquiry
from .judging import judge
from .question import Question
from .ranking import Hit
from .scope import is_under, mismatch

WORTH_LEADING = 0.2  # how far a hit inside the named unit may trail the best one outside it
ON_TOPIC = 0.4  # the least strength at which one paragraph answers for the whole unit
OFF_TOPIC = 0.5  # the trust in a whole unit as the answer to words that none of it matches
WIDER = 0.35  # relevance of a wider unit's summary, when the named one cannot be checked


def answer_cited(enquiry: Enquiry, question: Question) -> Finding:
    named = ", ".join(map(str, question.cited))
    enquiry.steps.append(f"The question names {named}.")
    cited = [each for each in question.cited if each.domain == enquiry.domain]
    if not cited:
        return enquiry.decline(f"{named} is not part of the law searched here.")
    resolved = [(each, enquiry.library.resolve(each)) for each in cited]
    for citation, resolution in resolved:
        if resolution.replaced_by:
            return answer_superseded(enquiry, citation, resolution, question.wording)
    missing = [resolution.note for _, resolution in resolved if resolution.status == "unknown"]
    real = [str(citation) for citation, resolution in resolved if resolution.status != "unknown"]
    if not real:
        return enquiry.decline(" ".join(missing))
    enquiry.notices += missing
    finding = _read(enquiry, real[0], question.wording)
    if finding.references:
        others = filter(None, map(enquiry.library.reference, real[1:]))
        first, *rest = finding.references
        finding.references = distinct([first, *others, *rest], MOST_REFERENCES)
    return finding


def answer_superseded(
    enquiry: Enquiry, old: Citation, resolution: Resolution, wording: Wording
) -> Finding:
    """Say that it is gone, then answer from today's rule, with the old text last as history."""
    name, successor = str(old.part if old.through else old), resolution.replaced_by[0]
    enquiry.steps.append(f"The table of authorities leads from {name} to {successor}.")
    note, moved = resolution.note, authorities().move(name)
    # One exclusion became another, whatever else is asked; a whole part went several ways.
    stay = bool(moved and moved[1].number)
    if (later := authorities().covering(successor)) and later.status == "removed":
        note, successor = f"{note} {later.note}", later.replaced_by[0]
    authority = authorities().covering(name)
    within = authority.answered_in if authority and not stay else ()
    finding = _read(enquiry, successor, wording, within)
    if finding.outcome != "answered":
        return finding.model_copy(update={"summary": f"{note} {finding.summary}"})
    if authority and authority.basis:
        enquiry.notices.append(f"The status of {name} is unverified. Source: {authority.basis}")
    history = enquiry.library.reference(name, relevance=0.5, focus=wording.text)
    finding.summary = f"{note} {finding.summary}"
    if history and history.status == "removed":
        finding.references = [*finding.references[: MOST_REFERENCES - 1], history]
    return finding


def _read(enquiry: Enquiry, unit: str, wording: Wording, within: tuple[str, ...] = ()) -> Finding:
    """What a unit says on the topic. A far better match elsewhere leads if it is `within` these."""
    if not wording.concepts:
        return _whole(enquiry, unit, wording)
    ranking, verdict = enquiry.search(wording, within)
    inside = [hit for hit in ranking.current if is_under(hit.citation, unit)]
    outside = [hit for hit in ranking.current if not is_under(hit.citation, unit)]
    if inside and inside[0].score >= ranking.current[0].score - WORTH_LEADING:
        best = inside[0]
        if reason := mismatch(wording, best.matched_text, enquiry.domain):
            return enquiry.decline(reason)
        index = enquiry.library.index(enquiry.domain)
        named = judge(replace(ranking, current=inside), index, enquiry.holdings, enquiry.domain)
        if best.strength >= ON_TOPIC and named.opening:
            hits = named.hits[:3] + (outside if within else [_demoted(hit) for hit in outside])
            relevance = max(best.relevance, 0.85)
            return enquiry.answer(replace(named, hits=hits, relevance=relevance), wording)
    if verdict.answers and within:
        finding = enquiry.answer(verdict, wording)
        successor = enquiry.library.reference(unit, relevance=0.5, focus=wording.text)
        finding.references = _joined(finding.references[:3], [successor] if successor else [])
        return finding
    whole = _whole(enquiry, unit, wording)
    if whole.references:
        whole.understanding = OFF_TOPIC
        enquiry.notices.append(f"No one part of {unit} matches the rest of the question.")
    if whole.references and verdict.answers:
        elsewhere = enquiry.cite(verdict.hits, wording, verdict.relevance)
        whole.references = _joined(whole.references[:3], elsewhere[:2])
    return whole


def _whole(enquiry: Enquiry, unit: str, wording: Wording) -> Finding:
    """A unit read straight through: its text, or what the summaries have of it."""
    holdings = enquiry.holdings
    nearest = holdings.nearest_summary(unit)
    own = nearest if nearest and nearest.citation == unit else None
    parts = [each for each in holdings.summaries_under(unit) if each is not own]
    reference = enquiry.library.reference(unit, focus=wording.text)
    if reference and (own or holdings.holds(unit)):
        return enquiry.write_up([reference], own, wording, () if own else parts[:4])
    if parts:
        references = [paraphrase(each, 0.9) for each in parts[:MOST_REFERENCES]]
        return enquiry.write_up(references, parts[0], wording, parts[1:MOST_REFERENCES])
    if nearest and is_under(nearest.citation, section_of(unit)):
        enquiry.notices.append(
            f"The text of {unit} is not in the library. This summarises all of {nearest.citation}."
        )
        return enquiry.write_up([paraphrase(nearest, WIDER)], nearest, wording)
    return enquiry.decline(f"The library holds neither the text nor a summary of {unit}.")


def _demoted(hit: Hit) -> Hit:
    return replace(hit, bonus=hit.bonus - WORTH_LEADING)


def _joined(first: list[Reference], then: list[Reference]) -> list[Reference]:
    return distinct([*first, *then], MOST_REFERENCES)
