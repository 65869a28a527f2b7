"""Choosing the one or two sentences that an answer opens with."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..outline import section_of
from ..statements import Statement
from .candidates import Option
from .features import Features

Measured = tuple[Option, Features]
SECONDS = 12  # how many sentences are considered for second place
LONGEST_OPENING = 800  # characters
RIVAL = 0.05  # the least share of the odds at which another paragraph of the section may follow
BESIDE_THE_POINT = 0.01  # a share of the odds too small for a second sentence
RESTATES = 0.7  # the share of a second sentence's words that the first already has
_QUALIFIES = re.compile(r"(?:However|But|Except|Otherwise|If so|If not|If it (?:may|does))\b")


@dataclass(frozen=True)
class Rated:
    option: Option
    features: Features
    share: float  # of the odds, among all the options


def weigh(found: Features, weights: Features) -> float:
    return sum(weight * found[name] for name, weight in weights.items())


def rate(field: Sequence[Measured], weights: Features) -> list[Rated]:
    """Likeliest first."""
    odds = np.array([weigh(found, weights) for _, found in field])
    shares = np.exp(odds - odds.max())
    shares /= shares.sum()
    rated = (Rated(*each, float(share)) for each, share in zip(field, shares, strict=True))
    return sorted(rated, key=lambda each: -each.share)


def seconds(rated: Sequence[Rated]) -> list[Measured]:
    """The sentences that could follow the first, each measured by what it would add."""
    first, *rest = rated
    lead, room = first.option, LONGEST_OPENING - len(first.option.statement.in_full)
    fitting = [
        each
        for each in rest
        if section_of(each.option.citation) == section_of(lead.citation)
        and len(each.option.statement.in_full) <= room
        and (each.share >= RIVAL or each.option.citation == lead.citation)
        and not _repeats(each.option, lead)
    ]
    fitting = [each for each in rest if _bound(each.option.statement, lead.statement)] or fitting
    return [(each.option, each.features | _beside(each, first)) for each in fitting[:SECONDS]]


def opening(rated: Sequence[Rated], weights: Features) -> list[Option]:
    """The likeliest sentence, and the one that best completes it if that adds anything."""
    first = rated[0].option
    if not (following := seconds(rated)):
        return [first]
    second = rate(following, weights)[0]
    found = second.features
    adds = found["overlap"] < RESTATES and found["likelihood"] >= np.log(BESIDE_THE_POINT)
    needed = _bound(second.option.statement, first.statement)
    return [first, second.option] if adds or needed else [first]


def _beside(second: Rated, first: Rated) -> Features:
    own, lead = second.option.statement, first.option.statement
    together = own.source is lead.source
    return {
        "likelihood": float(np.log(second.share + 1e-9)),
        "same_source": together,
        "comes_next": together and own.place == lead.place + 1,
        "same_citation": second.option.citation == first.option.citation,
        "same_provision": second.option.hit is first.option.hit,
        "other_voice": own.quoted != lead.quoted,
        "adds_words": max(0.0, second.features["holds_asked"] - first.features["holds_asked"]),
        "overlap": len(own.terms & lead.terms) / (len(own.terms) or 1),
    }


def _bound(one: Statement, other: Statement) -> bool:
    """A rule and the "However, ..." that follows it mislead when either is shown alone."""
    earlier, later = sorted((one, other), key=lambda each: each.place)
    adjacent = one.source is other.source and later.place == earlier.place + 1
    return adjacent and bool(_QUALIFIES.match(later.text))


def _repeats(one: Option, other: Option) -> bool:
    """A list item is already in the statement that gives its whole list."""
    shorter, longer = sorted((one.statement.terms, other.statement.terms), key=len)
    return one.statement.quoted == other.statement.quoted and shorter <= longer
