"""How far an answer can be trusted, from five measured factors."""

from statistics import fmean

from ..briefing import Factors, Finding, LawStatus, Reference
from ..law.library import Library

WEIGHTS = {
    "retrieval_relevance": 0.40,
    "citations_verified": 0.30,
    "currency": 0.20,
    "specificity": 0.10,
}
CURRENCY: dict[LawStatus, float] = {"in_force": 1.0, "unverified": 0.5, "removed": 0.0}


def measure(finding: Finding, library: Library) -> Factors:
    references = finding.references
    relevance = finding.relevance
    if relevance is None:
        relevance = references[0].relevance if references else 0.0
    currencies = [CURRENCY[each.status] for each in references]
    return Factors(
        retrieval_relevance=round(relevance, 3),
        citations_verified=_mean([_is_verified(each, library) for each in references]),
        # Sound supporting citations must not hide that the one the answer rests on is doubtful.
        currency=min([_mean(currencies), *currencies[:1]]),
        specificity=round(finding.specificity, 3),
        understanding=round(finding.understanding, 3),
    )


def confidence(factors: Factors) -> float:
    """Good sources cannot make up for a misread question, so understanding caps the rest."""
    weighted = sum(weight * float(getattr(factors, name)) for name, weight in WEIGHTS.items())
    return round(min(weighted, factors.understanding), 3)


def _is_verified(reference: Reference, library: Library) -> bool:
    if reference.kind != "quotation":
        # The tests hold every other bundled row and summary to the official text.
        return reference.status != "unverified"
    source = "".join("".join(p.text.split()) for p in library.passages(reference.id))
    return all("".join(piece.split()) in source for piece in reference.excerpt.split("…"))


def _mean(values: list[float]) -> float:
    return round(fmean(values), 3) if values else 0.0
