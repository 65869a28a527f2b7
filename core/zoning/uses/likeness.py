"""The use that some words name or describe: by the listed names, or else by meaning."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np

from ...law.embedding import Embedder, Vectors
from ...text.spelling import singular
from ...text.tokens import Span, words
from ..datafiles import read_toml
from .names import Listed, by_activity, find_listed, use_names
from .table import all_uses

LIKE_ENOUGH = 0.42  # a cosine similarity, to stand for a use
VERY_LIKE = 0.7
WORTH_SAYING = 0.3  # below this chance the likeliest uses are offered, and none is answered for
MOST_OFFERED = 3
GIVEAWAY = 0.09  # added for each word that gives a use away
LISTED_PART = 0.06  # added where some of the words are a listed name
TEMPERATURE = 0.03  # a use this much less alike is e times less likely
NO_USE, NO_USE_SHARE = "", 0.9
NEAREST_SHARE = 0.6  # of a use's likeness; the rest is for all its names together
HEAD_NOUN = 0.95  # the chance that "Thai restaurant" is what "restaurant" is


@dataclass(frozen=True)
class Match:
    choices: tuple[str, ...]  # several if the name is ambiguous; none if no use is like it
    chance: float = 1.0
    is_listed: bool = True
    others: tuple[str, ...] = ()  # the next likeliest, to offer
    is_general: bool = False


def uses_called(name: str, embedder: Embedder | None) -> Match:
    if any(use.id == name for use in all_uses()):
        return Match((name,))
    return match_use(name, Span(0, len(name)), find_listed(name), embedder)


def match_use(text: str, span: Span, listed: list[Listed], embedder: Embedder | None) -> Match:
    """`listed` holds the listed names of the whole text, which may reach beyond the span."""
    inside = [each for each in listed if each.overlaps(span)]
    said = text[span.start : span.end]
    if len(inside) == 1 and inside[0].start <= span.start and inside[0].end >= span.end:
        return Match(inside[0].choices, is_general=inside[0].is_general)
    if activity := by_activity(said):
        return Match(activity, HEAD_NOUN)
    # The last noun is the thing ("hotel bar"), unless it is vaguer ("tattoo studio").
    head = next((each for each in reversed(inside) if not each.is_vague), None)
    if head and inside[-1].end >= span.end and len(words(said)) <= len(inside) + 3:
        return Match(head.choices, HEAD_NOUN)
    if embedder is None:
        return Match((head or inside[-1]).choices, 0.5, False) if inside else Match((), 0, False)
    return _by_meaning(said, {use for each in inside for use in each.choices}, embedder)


def _by_meaning(said: str, hinted: set[str], embedder: Embedder) -> Match:
    known, [asked] = _known(embedder), embedder.embed([said])
    nearest = np.maximum.reduceat(known.vectors @ asked, known.starts)
    scores = NEAREST_SHARE * nearest + (1 - NEAREST_SHARE) * known.centers @ asked
    unlisted = known.uses.index(NO_USE)  # its descriptions have nothing in common
    scores[unlisted] = NO_USE_SHARE * nearest[unlisted]
    scores[[known.uses.index(use) for use in hinted]] += LISTED_PART
    for form in {singular(word) for word in words(said)} & set(_giveaways()):
        for use in _giveaways()[form]:
            scores[known.uses.index(use)] += GIVEAWAY / len(_giveaways()[form])
    order = scores.argsort()[::-1][:MOST_OFFERED]
    likely = tuple(known.uses[at] for at in order if at != unlisted and scores[at] >= LIKE_ENOUGH)
    if order[0] == unlisted or not likely:
        return Match((), 0, False, likely)
    best = float(scores[order[0]])
    share = 1 / float(np.exp((scores - best) / TEMPERATURE).sum())
    closeness = float(np.interp(best, (LIKE_ENOUGH, VERY_LIKE), (0.6, HEAD_NOUN)))
    if share * closeness < WORTH_SAYING:
        return Match((), 0, False, likely)
    return Match(likely[:1], share * closeness, False, likely[1:])


@cache
def _giveaways() -> dict[str, list[str]]:
    uses = defaultdict(list)
    for use, telling in read_toml("names/activities.toml")["signs"].items():
        for word in telling.split():
            uses[singular(word)].append(use)
    return dict(uses)


@dataclass(frozen=True)
class _Known:
    uses: list[str]
    starts: list[int]  # each use's first row of the vectors
    vectors: Vectors
    centers: Vectors


@cache
def _known(embedder: Embedder) -> _Known:
    activities = read_toml("names/activities.toml")
    described = activities["use"] | {NO_USE: activities["no_use"]}
    texts = sorted(
        [(use, name) for kind, use, name in use_names() if kind == "use"]
        + [
            (use, " ".join(each.split()))
            for use, text in described.items()
            for each in text.split(";")
        ]
    )
    owners = [use for use, _ in texts]
    uses = list(dict.fromkeys(owners))
    starts = [owners.index(use) for use in uses]
    vectors = embedder.embed_cached([text for _, text in texts])
    sums = np.add.reduceat(vectors, starts)
    return _Known(uses, starts, vectors, sums / np.linalg.norm(sums, axis=1, keepdims=True))
