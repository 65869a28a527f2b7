"""Which provision leads, whether it answers the question at all, and how sure that is."""

import math
import tomllib
from dataclasses import dataclass
from functools import cache

import numpy as np
from pydantic import BaseModel

from ...briefing import Domain
from ...settings import DATA
from ..outline import section_of
from ..words import Wording
from .features import Signs, signs
from .index import Index
from .ranking import Hit, Ranking
from .scope import mismatch

WEIGHTS_FILE = DATA / "search-weights.toml"
CONTENDERS, IN_REACH = 5, 0.12  # how many may lead, and from how far behind the best score
RARE_HEAD = 0.6  # a lead that lacks so rare a word of the thing asked for is never sure
DECLINE_BELOW = -0.5  # log-odds that the library answers
SURE = 0.75  # the least chance of a right lead that is shown without a warning
DOUBTFUL = 0.37  # the relevance below which even sound citations leave confidence under 0.75
FULLY_SPECIFIC = 9.0  # the summed rarity of two uncommon words


class Weights(BaseModel):
    """Three linear models, each giving log-odds."""

    leads: Signs  # that a contender is the right one, against the others
    answers: Signs  # that the library answers the question
    right: Signs  # that it does, and with this lead


@dataclass(frozen=True)
class Verdict:
    answers: bool
    relevance: float
    reason: str
    hits: list[Hit]  # the lead first


def judge(ranking: Ranking, index: Index, domain: Domain) -> Verdict:
    if not ranking.current or not ranking.wording.concepts:
        return Verdict(False, 0.0, "Nothing in the library shares the question's subject.", [])
    weights = _weights()["by_keyword" if index.keyword_only else "with_model"]
    field = [(hit, signs(hit, ranking, index)) for hit in contenders(ranking)]
    leaders, found, margin = choose_lead(field, weights.leads)
    lead = leaders[0]
    if reason := mismatch(ranking.wording.text, lead.matched_text, domain):
        return Verdict(False, 0.0, reason, [])
    odds = max(weigh(each, weights.answers) for _, each in field)
    reason = (
        f"The nearest provision, {lead.citation}, scores {lead.strength:.2f} and holds "
        f"{found['coverage']:.0%} of the question's key words."
    )
    chance = _chance(weigh(doubts(found, margin, weights.answers), weights.right))
    if found["missing_head"] > RARE_HEAD or found["lacks_kind"]:
        chance = min(chance, SURE - 0.1)
        reason += " It does not seem to give the particular thing asked for."
    if odds < DECLINE_BELOW and ranking.neighbour.nearness > found["meaning"]:
        reason += f" The question is nearer to {ranking.neighbour.field}, which is not held."
    relevance = float(np.interp(chance, (0, SURE, 1), (0, DOUBTFUL, 0.99)))
    hits = leaders + [hit for hit in ranking.current if all(hit is not each for each in leaders)]
    return Verdict(odds >= DECLINE_BELOW, relevance, reason, hits)


def contenders(ranking: Ranking) -> list[Hit]:
    best, *rest = ranking.current[:CONTENDERS]
    near = (hit for hit in rest if hit.score >= best.score - IN_REACH)
    return [best, *(hit for hit in near if not ranking.site.excludes(hit.citation))]


def choose_lead(field: list[tuple[Hit, Signs]], weights: Signs) -> tuple[list[Hit], Signs, float]:
    """The contenders in order, the first one's signs, and its section's share of the odds."""
    field = sorted(field, key=lambda each: -weigh(each[1], weights))
    lead, found = field[0]
    odds = np.exp([weigh(each, weights) - weigh(found, weights) for _, each in field])
    agrees = [section_of(hit.citation) == section_of(lead.citation) for hit, _ in field]
    return [hit for hit, _ in field], found, float(odds[agrees].sum() / odds.sum())


def doubts(found: Signs, margin: float, answers: Signs) -> Signs:
    return found | {"odds": weigh(found, answers), "margin": margin}


def weigh(found: Signs, weights: Signs) -> float:
    return sum(weight * found[name] for name, weight in weights.items())


def specificity(wording: Wording, index: Index) -> float:
    """How much the question narrows things down: the rarity of its words that the law uses."""
    known = (each for each in wording.concepts if each.alternatives or index.knows(each.term))
    return min(1.0, sum(index.rarity(each.term) for each in known) / FULLY_SPECIFIC)


def _chance(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))


@cache
def _weights() -> dict[str, Weights]:
    file = tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return {mode: Weights(**file[mode]) for mode in ("with_model", "by_keyword")}
