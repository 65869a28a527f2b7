"""Names and descriptions that the vocabulary lacks, matched to the uses by meaning."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import groupby, takewhile

import numpy as np

from ...law.embedding import Embedder, Vectors
from ..datafiles import read_toml
from .examples import words_of
from .naming import Mention
from .phrases import Phrase, use_names, vocabulary
from .quantities import Quantity
from .reading import Reading
from .words import base_form

WORTH_OFFERING = 0.5  # cosine similarity
MOST_OFFERED = 3
LONGEST_DESCRIPTION = 30  # words
ASIDES = ("code", "asks", "talk", "lot", "elsewhere", "district", "family")
GIVEAWAY = 0.09  # added for each word that gives a use away
NO_USE, NO_USE_SHARE = "", 0.9
NEAREST_SHARE = 0.6  # of a use's likeness; the rest is for all its names together


@dataclass(frozen=True)
class Likeness:
    use: str
    similarity: float


def uses_like(words: str, embedder: Embedder | None) -> list[Likeness]:
    """The likeliest uses, best first, to offer as choices."""
    ranked = rank_uses([words], embedder) if embedder else []
    likely = takewhile(lambda each: each.use and each.similarity >= WORTH_OFFERING, ranked)
    return list(likely)[:MOST_OFFERED]


def rank_uses(wordings: list[str], embedder: Embedder) -> list[Likeness]:
    """Every use and NO_USE, by its mean likeness to several wordings of one description."""
    known, asked = _known(embedder), embedder.embed(wordings)
    nearest = np.maximum.reduceat(known.vectors @ asked.T, known.starts)
    scores = (NEAREST_SHARE * nearest + (1 - NEAREST_SHARE) * known.centers @ asked.T).mean(axis=1)
    unlisted = known.uses.index(NO_USE)  # its descriptions have nothing in common
    scores[unlisted] = NO_USE_SHARE * nearest[unlisted].mean()
    giveaways = _giveaways()
    forms = {base_form(word) for wording in wordings for word in wording.split()}
    for form in forms & set(giveaways):
        for use in giveaways[form]:
            scores[known.uses.index(use)] += GIVEAWAY / len(giveaways[form])
    return [Likeness(known.uses[at], float(scores[at])) for at in scores.argsort()[::-1]]


def descriptions(reading: Reading) -> list[str]:
    """What the message says goes on at the site: its telling words, and their fullest sentence."""
    message, words = reading.message, reading.message.words
    asides: list[Phrase | Mention | Quantity] = [
        *(p for p in message.phrases if p.kind in ASIDES),
        *(message.find("credit") if reading.asks("amount", "parking") else []),
        *(m for m in reading.mentions if m.role in ("denies", "sets_aside")),
        *(m for m in reading.mentions if m.typed == "storefront"),  # where, and not what
        *(q for q in reading.quantities if q.unit in ("area", "feet")),
    ]
    left_out = {at for aside in asides for at in range(aside.start, aside.end)}
    kept = [
        at
        for at, word in enumerate(words)
        if at not in left_out and word.number is None and not _is_ruled_out(reading, at)
    ]
    idle = vocabulary().plain | (words_of("use") - {"shop", "house"})
    telling = [at for at in kept if words[at].form not in idle and not message.at(at, "link")]
    if not telling:
        return []
    sentences = [list(run) for _, run in groupby(telling, lambda at: words[at].sentence)]
    fullest = max(sentences, key=len)
    first, last = words[fullest[0]].clause, words[fullest[-1]].clause
    around = [
        at
        for at in kept
        if first <= words[at].clause <= last and fullest[0] - 4 <= at <= fullest[-1] + 1
    ]
    return [
        " ".join(message.spelled(at) for at in places[:LONGEST_DESCRIPTION])
        for places in (telling, around)
    ]


def _is_ruled_out(reading: Reading, place: int) -> bool:
    words = reading.message.words
    before = (w for w in words[max(place - 3, 0) : place] if w.clause == words[place].clause)
    return any(word.form in ("no", "not", "without") for word in before)


@cache
def _giveaways() -> dict[str, list[str]]:
    uses = defaultdict(list)
    for use, words in read_toml("wording/activities.toml")["signs"].items():
        for word in words.split():
            uses[base_form(word)].append(use)
    return dict(uses)


@dataclass(frozen=True)
class _Known:
    uses: list[str]
    starts: list[int]  # each use's first row of the vectors
    vectors: Vectors
    centers: Vectors


@cache
def _known(embedder: Embedder) -> _Known:
    activities = read_toml("wording/activities.toml")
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
