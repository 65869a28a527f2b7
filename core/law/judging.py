"""Whether the best provision found really answers the question."""

import math
from dataclasses import dataclass

from ..briefing import Domain
from .index import Index
from .ranking import Hit, Ranking
from .scope import mismatch
from .words import Wording, term_set

# Log-odds that the library answers a question, fitted to tests/cases/lookups-{zoning,nepa}.jsonl.
# A long question matches less closely than a short one does, so its length counts for it.
WITH_MODEL = {"strength": 12.5, "meaning": 6.8, "neighbour": -16.0, "length": 3.0, "base": -7.3}
BY_KEYWORD = {"strength": 12.5, "coverage": 0.0, "neighbour": -4.0, "length": 3.0, "base": -8.0}
DECLINE_BELOW = -0.3
DOUBT = 1.5  # odds must clear even by this much before relevance reaches one half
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
    relevance = min(best.relevance, 1 / (1 + math.exp(DOUBT - odds)))
    return Verdict(odds >= DECLINE_BELOW, relevance, reason)


def evidence(hit: Hit, ranking: Ranking, index: Index) -> dict[str, float]:
    found = {
        "base": 1.0,
        "strength": hit.strength,
        "coverage": ranking.wording.coverage(term_set(hit.matched_text), index.rarity),
        "neighbour": max(ranking.neighbour.nearness, LEAST_NEARNESS),
        "length": math.log(min(max(len(ranking.wording.concepts), 2), 7)),
    }
    meanings = [m.candidate.meaning for m in hit.matches if m.candidate.meaning is not None]
    return found | {"meaning": max(meanings)} if meanings else found


def specificity(wording: Wording, index: Index) -> float:
    """How much the question narrows things down: the rarity of its words that the law uses."""
    known = (each for each in wording.concepts if each.alternatives or index.knows(each.term))
    return min(1.0, sum(index.rarity(each.term) for each in known) / FULLY_SPECIFIC)
