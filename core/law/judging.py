"""Whether the best provision found really answers the question."""

import math
from dataclasses import dataclass

from ..briefing import Domain
from .index import Index
from .outline import section_of
from .ranking import Hit, Ranking
from .scope import mismatch
from .words import Wording, term_set

# Log-odds that the library answers a question, fitted to tests/cases/lookups-{zoning,nepa}.jsonl
# and then rounded.
# A long question matches less closely than a short one does, so its length counts for it.
WITH_MODEL = {"strength": 12.5, "meaning": 6.8, "neighbour": -16.0, "length": 3.0, "base": -7.3}
BY_KEYWORD = {"strength": 14.0, "neighbour": -7.5, "length": 3.5, "base": -9.5}
DECLINE_BELOW = -0.3
# Relevance asks more: that the first provision is the right one, which a near tie puts in doubt.
ODDS, LEAD, CLEAR_LEAD = 0.9, 16.0, 0.07
DOUBT, KEYWORD_DOUBT = 2.3, 3.2
LEAST_NEARNESS = 0.3  # below this a question is simply unlike any neighbouring field
FULLY_SPECIFIC = 9.0  # the summed rarity of two uncommon words


@dataclass(frozen=True)
class Verdict:
    answers: bool
    relevance: float
    reason: str


def judge(ranking: Ranking, index: Index, domain: Domain) -> Verdict:
    hits = ranking.current
    if not hits or not ranking.wording.concepts:
        return Verdict(False, 0.0, "Nothing in the library shares the question's subject.")
    best = hits[0]
    if reason := mismatch(ranking.wording.text, best.matched_text, domain):
        return Verdict(False, 0.0, reason)
    found = evidence(best, ranking, index)
    weights = WITH_MODEL if "meaning" in found else BY_KEYWORD
    odds = sum(weight * found[name] for name, weight in weights.items())
    reason = (
        f"The nearest provision, {best.citation}, scores {best.strength:.2f} and holds "
        f"{found['coverage']:.0%} of the question's key words."
    )
    if odds < DECLINE_BELOW and ranking.neighbour.nearness > found.get("meaning", 1.0):
        reason += f" The question is nearer to {ranking.neighbour.field}, which is not held."
    doubt = DOUBT if weights is WITH_MODEL else KEYWORD_DOUBT
    sure = ODDS * odds + LEAD * _lead(hits) - doubt
    relevance = min(best.relevance, 1 / (1 + math.exp(-sure)))
    return Verdict(odds >= DECLINE_BELOW, relevance, reason)


def evidence(hit: Hit, ranking: Ranking, index: Index) -> dict[str, float]:
    found = {
        "base": 1.0,
        "strength": hit.strength,
        "coverage": ranking.wording.coverage(term_set(hit.matched_text), index.rarity),
        "neighbour": ranking.neighbour.nearness,
        "length": math.log(min(max(len(ranking.wording.concepts), 2), 7)),
    }
    if meanings := [m.candidate.meaning for m in hit.matches if m.candidate.meaning is not None]:
        found |= {"meaning": max(meanings), "neighbour": max(found["neighbour"], LEAST_NEARNESS)}
    return found


def _lead(hits: list[Hit]) -> float:
    """How far the best hit is ahead of any from another section."""
    first = section_of(hits[0].citation)
    rivals = (hit.score for hit in hits if section_of(hit.citation) != first)
    return min(CLEAR_LEAD, hits[0].score - next(rivals, 0.0))


def specificity(wording: Wording, index: Index) -> float:
    """How much the question narrows things down: the rarity of its words that the law uses."""
    known = (each for each in wording.concepts if each.alternatives or index.knows(each.term))
    return min(1.0, sum(index.rarity(each.term) for each in known) / FULLY_SPECIFIC)
