"""What a message most likely asks for, by its likeness to the example questions."""

from collections import Counter
from functools import cache
from itertools import groupby, pairwise
from math import log

import numpy as np

from ...law.embedding import Embedder, Vectors
from ..datafiles import read_toml
from ..dimensions.outbuildings import OUTBUILDINGS
from .reading import QUESTION_WORDS, Reading
from .sizes import BUILDINGS
from .words import DISTRICT_MARK, base_form

Odds = dict[str, float]  # by key of questions.toml; they add up to 1

SPREAD, WORD_WEIGHT, RIDGE, TEMPERATURE = 0.6, 0.6, 0.15, 0.11
MOST_PARTS, LONGEST_PART = 3, 40  # parts of a message that are embedded; words in each
BEFORE_A_CODE = {"in", "on", "zoned", "a", "an", "the", "for"}
OF_THE_USE = ("drive_through", "heavy", "light", "fuel")  # modifiers that mention cars


@cache
def example_questions() -> dict[str, list[str]]:
    listed = read_toml("wording/questions.toml")
    return {k: text.splitlines() for k, text in (listed["intent"] | listed["dimension"]).items()}


@cache
def words_of(label: str) -> frozenset[str]:
    return frozenset(base_form(w) for line in example_questions()[label] for w in line.split())


def odds_of(reading: Reading, embedder: Embedder) -> Odds:
    """The part that asks counts for most, so that a life story does not drown the question."""
    parts = _parts(reading)
    if not parts:
        return dict.fromkeys(example_questions(), 0.0) | {"facts": 1.0}
    classifier = _classifier(embedder)
    odds = classifier.odds(list(parts))
    asking = 1.02 - odds[:, classifier.labels.index("facts")]
    weights = np.array(list(parts.values())) * asking * odds.max(axis=1)
    return dict(zip(classifier.labels, (weights @ odds / weights.sum()).tolist(), strict=True))


class Classifier:
    """Kernel ridge regression on each example's meaning and on the words it shares."""

    def __init__(self, embedder: Embedder) -> None:
        examples = example_questions()
        self.labels, self._embedder = list(examples), embedder
        texts = [text for label in self.labels for text in examples[label]]
        counts = Counter(term for text in texts for term in _terms(text))
        self._columns = {term: at for at, term in enumerate(counts)}
        self._rarity = np.array([log(len(texts) / n) for n in counts.values()], dtype=np.float32)
        self._meanings, self._words = embedder.embed_cached(texts), self._bags(texts)
        sizes = [len(examples[label]) for label in self.labels]
        wanted = np.repeat(np.eye(len(sizes)), sizes, axis=0)
        likeness = self._likeness(self._meanings, self._words)
        self._weights = np.linalg.solve(likeness + RIDGE * np.eye(len(texts)), wanted)

    def odds(self, texts: list[str]) -> Vectors:
        scores = self._likeness(self._embedder.embed(texts), self._bags(texts)) @ self._weights
        raised = np.exp(scores / TEMPERATURE)
        odds: Vectors = raised / raised.sum(axis=1, keepdims=True)
        return odds

    def _likeness(self, meanings: Vectors, words: Vectors) -> Vectors:
        alike: Vectors = np.exp((meanings @ self._meanings.T - 1) / SPREAD)
        return alike + WORD_WEIGHT * (words @ self._words.T)

    def _bags(self, texts: list[str]) -> Vectors:
        bags = np.zeros((len(texts), len(self._columns)), dtype=np.float32)
        for row, text in enumerate(texts):
            known = [self._columns[term] for term in _terms(text) if term in self._columns]
            bags[row, known] = self._rarity[known]
        scaled: Vectors = bags / np.maximum(np.linalg.norm(bags, axis=1, keepdims=True), 1)
        return scaled


@cache
def _classifier(embedder: Embedder) -> Classifier:
    return Classifier(embedder)


def _terms(text: str) -> list[str]:
    forms = [base_form(word) for word in text.split()]
    return list(dict.fromkeys([*forms, *map(" ".join, pairwise(forms))]))


def _parts(reading: Reading) -> dict[str, float]:
    """The whole gist, and its sentences or clauses, each with its weight."""
    gist, words = _gist(reading), reading.message.words
    sentences = [list(run) for _, run in groupby(gist, lambda at: words[at].sentence)]
    clauses = [list(run) for _, run in groupby(gist, lambda at: words[at].clause)]
    pieces = sentences if len(sentences) > 1 else clauses
    asking = [p for p in pieces if words[p[0]].asked or words[p[0]].form in QUESTION_WORDS]
    weighted = [(piece, 1.0) for piece in (asking or pieces)[-MOST_PARTS:]]
    weighted.append((list(gist), 0.5 if asking and len(sentences) > 1 else 1.0))
    return {" ".join(gist[at] for at in part[-LONGEST_PART:]): w for part, w in weighted if part}


def _gist(reading: Reading) -> dict[int, str]:
    """The words by place, in the examples' terms: no districts, no sizes, and plain uses."""
    message = reading.message
    gist = {at: message.spelled(at) for at in range(len(message.words))}
    for at, word in enumerate(message.words):
        if word.form == DISTRICT_MARK:
            del gist[at]
            while gist.get(at := at - 1) in BEFORE_A_CODE:
                del gist[at]
    for quantity in reading.quantities:
        is_telling = quantity.unit in ("spaces", "feet", "percent") or quantity.part == "lot_area"
        is_plural = message.words[quantity.end - 1].typed.endswith("s")  # not "a one-story house"
        is_telling |= quantity.unit == "stories" and is_plural and reading.wants_a_figure
        for at in range(quantity.start, quantity.end):
            if not is_telling or message.words[at].number is not None:
                gist.pop(at, None)
    named = [
        (m.start, m.end, "house" if m.choices[0] in BUILDINGS else "shop")
        for m in reading.mentions
        if "parking" not in m.typed or not reading.asks("amount")
    ]
    for modifier in message.find("modifier", *OF_THE_USE) if named else []:
        for at in range(modifier.start, modifier.end + (gist.get(modifier.end) == "window")):
            gist.pop(at, None)
    named += [(p.start, p.end, "house") for p in message.find("building", *OUTBUILDINGS)]
    for start, end, plain in named:
        for at in range(start, end):
            gist.pop(at, None)
        gist[start] = plain
    return dict(sorted(gist.items()))
