"""Which sentences open the answer, whether they answer at all, and how sure that is."""

import math
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from pydantic import BaseModel

from ...briefing import LOW_CONFIDENCE, Domain
from ...settings import DATA
from ..holdings import Holdings
from ..outline import section_of
from ..words import Wording
from .candidates import Option, options
from .features import Features, measure
from .index import Index
from .opening import Measured, Rated, opening, rate, weigh
from .ranking import Hit, Ranking
from .scope import mismatch

WEIGHTS_FILE = DATA / "search-weights.toml"
DECLINE_BELOW = 0.0  # log-odds that the library answers
# An answer with a chance of 0.8 is wrong one time in five, too often to be shown as sure.
UNSURE = LOW_CONFIDENCE - 0.01
HOPELESS = 0.1  # an opening less likely than this to be right is not shown
FULLY_SPECIFIC = 9.0  # the summed rarity of two uncommon words


class Weights(BaseModel):
    """Four linear models, each giving log-odds."""

    leads: Features  # that a sentence decides the matter, against the others
    follows: Features  # that a second sentence completes the first
    answers: Features  # that the library answers the question
    right: Features  # that it does, and with this opening
    sure_from: float  # the least chance of being right at which an answer is shown as sure
    sure_from_without_text: float  # the same, when only the summaries are held


@dataclass(frozen=True)
class Verdict:
    answers: bool
    reason: str
    relevance: float = 0.0  # the chance that the library answers
    chance: float = 0.0  # that the opening is right
    hits: list[Hit] = field(default_factory=list)  # the lead first
    opening: list[Option] = field(default_factory=list)


def judge(ranking: Ranking, index: Index, holdings: Holdings, domain: Domain) -> Verdict:
    measured = measured_options(ranking, index, holdings)
    if not measured:
        return Verdict(False, "Nothing in the library shares the question's subject.")
    weights = _weights()["by_keyword" if index.keyword_only else "with_model"]
    rated = rate(measured, weights.leads)
    chosen = opening(rated, weights.follows)
    lead, found = chosen[0].hit, rated[0].features
    if reason := mismatch(ranking.wording, lead.matched_text, domain):
        return Verdict(False, reason)
    odds = answer_odds(rated, weights.answers)
    reason = (
        f"The nearest provision, {lead.citation}, scores {lead.strength:.2f} and holds "
        f"{found['coverage']:.0%} of the question's key words."
    )
    if odds < DECLINE_BELOW and ranking.neighbour.nearness > found["meaning"]:
        reason += f" The question is nearer to {ranking.neighbour.field}, which is not held."
    chance = _chance(weigh(doubts(rated, weights.answers), weights.right))
    if chance < (weights.sure_from_without_text if found["no_text"] else weights.sure_from):
        chance = min(chance, UNSURE)
    hits = {id(hit): hit for hit in (*(each.option.hit for each in rated), *ranking.current)}
    answers = odds >= DECLINE_BELOW and chance >= HOPELESS
    return Verdict(answers, reason, _chance(odds), chance, [*hits.values()], chosen)


def measured_options(ranking: Ranking, index: Index, holdings: Holdings) -> list[Measured]:
    found = options(ranking, holdings) if ranking.current and ranking.wording.concepts else []
    return list(zip(found, measure(found, ranking, index), strict=True))


def answer_odds(rated: Sequence[Rated], weights: Features) -> float:
    return max(weigh(each.features, weights) for each in rated[:3])


def doubts(rated: Sequence[Rated], answers: Features) -> Features:
    """The first sentence's features, and how far its section stands above its rivals."""
    section = section_of(rated[0].option.citation)
    return rated[0].features | {
        # Past a point, a surer subject does not make the choice of sentence surer.
        "answerable": math.log(_chance(answer_odds(rated, answers))),
        "section_share": sum(e.share for e in rated if section_of(e.option.citation) == section),
        "entropy": -sum(each.share * math.log(each.share + 1e-12) for each in rated),
    }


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
