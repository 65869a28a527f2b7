"""What a message asks, and what each of its figures and names means, each with its chance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from ..text.quantities import Quantity
from ..text.tokens import Span
from .encoding import Encoded
from .labels import IRRELEVANT, STATED, Group, columns_of, labels_of
from .model import Scores, load_model

LIKELY = 0.5
SOLID = 0.65  # a name less likely than this gives way to a surer one of its kind
FAINT = 0.15  # a name this likely is kept as a doubt
BRIDGED_WORDS = 2  # unmarked words that one name may span, as "the" does in "log the dead fir"


@dataclass(frozen=True)
class Figure(Span):
    text: str
    quantity: Quantity
    change: str
    chances: dict[str, float]  # of each label that its unit allows, likeliest first
    change_chance: float

    @property
    def label(self) -> str:
        return next(iter(self.chances))

    @property
    def chance(self) -> float:
        return self.chances[self.label] * (1 if self.label == IRRELEVANT else self.change_chance)


@dataclass(frozen=True)
class Name(Span):
    text: str
    label: str
    role: str
    label_chance: float
    roles: dict[str, float]

    @property
    def chance(self) -> float:
        return self.label_chance * self.roles[self.role]

    @property
    def is_meant(self) -> bool:
        """Part of the plan, and not denied, former or nearby."""
        return self.role in (STATED, "added")


@dataclass(frozen=True)
class Sentence(Span):
    text: str
    chances: dict[str, float]  # of every intent and qualifier

    @property
    def asks(self) -> list[str]:
        """Likeliest first."""
        likely = (label for label, chance in self.chances.items() if chance >= LIKELY)
        return sorted(likely, key=lambda label: -self.chances[label])


@dataclass(frozen=True)
class Reading:
    text: str
    domain: str
    sentences: list[Sentence]
    figures: list[Figure]  # every quantity, irrelevant ones too
    names: list[Name]
    faint_names: list[Name]  # more likely to be nothing
    places: list[Name]  # one for each place given to `read`, in the same order

    def chance_of(self, *asks: str) -> float:
        return max((each.chances[ask] for each in self.sentences for ask in asks), default=0.0)

    def asks(self, *asks: str) -> bool:
        return self.chance_of(*asks) >= LIKELY

    def named(self, *labels: str) -> list[Name]:
        return [name for name in self.names if name.label in labels]

    def meant(self, *labels: str) -> list[Name]:
        return [name for name in self.named(*labels) if name.is_meant]

    def measuring(self, *labels: str) -> list[Figure]:
        return [figure for figure in self.figures if figure.label in labels]


def read(
    text: str, domain: str, places: Sequence[Span] = (), citations: Sequence[Span] = ()
) -> Reading:
    """Reads `plain` text. The caller finds places and citations, whose numbers are no figures."""
    model = load_model()
    encoded = model.encoder.encode(text, [*places, *citations])
    scored = _Scored(text, domain, encoded, model.score(encoded, domain))
    names = list(scored.names())
    return Reading(
        text,
        domain,
        [scored.sentence(span) for span in encoded.sentences],
        [scored.figure(quantity) for quantity in encoded.quantities],
        [name for name in names if name.label_chance >= LIKELY],
        [name for name in names if name.label_chance < LIKELY],
        [scored.name(span, "place", 1.0) for span in places],
    )


@dataclass(frozen=True)
class _Scored:
    text: str
    domain: str
    encoded: Encoded
    scores: Scores

    def sentence(self, span: Span) -> Sentence:
        rows = self._rows(span, "asks")
        # Training pools the same way. Its loss makes a score half the logarithm of the odds.
        chances = 1 / (1 + np.exp(-np.clip(rows.mean(axis=0) + rows.max(axis=0), -30, 30)))
        named = dict(zip(labels_of(self.domain).asks, chances.tolist(), strict=True))
        return Sentence(span.start, span.end, self._words(span).strip(), named)

    def figure(self, quantity: Quantity) -> Figure:
        labels = labels_of(self.domain)
        fitting = [labels.fits(label, quantity) for label in labels.figures]
        chances = self._chances(quantity, "figures", fitting)
        change, chance = next(iter(self._chances(quantity, "changes").items()))
        words = self._words(quantity)
        return Figure(quantity.start, quantity.end, words, quantity, change, chances, chance)

    def name(self, span: Span, label: str, chance: float) -> Name:
        roles = self._chances(span, "roles")
        return Name(
            span.start, span.end, self._words(span), label, next(iter(roles)), chance, roles
        )

    def names(self) -> Iterator[Name]:
        """Each run of words that are more likely than not to be part of some name."""
        spans, chances = self._word_chances()
        named = 1 - chances[:, 0]
        runs: list[list[int]] = []
        for label, run in groupby(range(len(spans)), lambda at: _likeliest(chances[at])):
            places = list(run)
            if not label:
                continue
            last = runs[-1] if runs else []
            between = range(last[-1] + 1, places[0]) if last else range(0)
            is_same = bool(last) and _likeliest(chances[last[-1]]) == label
            if is_same and len(between) <= BRIDGED_WORDS and (named[between] >= FAINT).all():
                last += [*between, *places]
            else:
                runs.append(places)
        found = [self._run(spans, chances, run) for run in runs]
        yield from self._without_fragments(found)
        for label, run in groupby(range(len(spans)), lambda at: _likeliest(chances[at], FAINT)):
            faint = self._run(spans, chances, list(run)) if label else None
            if faint and not any(faint.gap_to(each) <= 1 for each in found):
                yield replace(faint, label_chance=min(faint.label_chance, LIKELY - 0.01))

    def _run(self, spans: list[Span], chances: Scores, run: list[int]) -> Name:
        best = chances[run].max(axis=0)
        label = 1 + int(chances[run, 1:].sum(axis=0).argmax())
        # A name that begins at a hyphen is the end of a word, and takes in the rest of it.
        first = run[0]
        is_joined = first > 0 and spans[first - 1].end == spans[first].start
        first -= is_joined and self.text[spans[first].start] == "-"
        span = Span(spans[first].start, spans[run[-1]].end)
        return self.name(
            span,
            labels_of(self.domain).names[label],
            max(float(best[label]), LIKELY)
            if 1 - chances[run, 0].min() >= LIKELY
            else float(best[label]),
        )

    def _without_fragments(self, names: list[Name]) -> Iterator[Name]:
        """A doubtful name that touches a surer one is a stray piece of it."""
        for name in names:
            rivals = (each for each in names if each is not name and each.gap_to(name) <= 1)
            if name.label_chance >= 0.8 or all(r.label_chance <= name.label_chance for r in rivals):
                yield name

    def _word_chances(self) -> tuple[list[Span], Scores]:
        encoded = self.encoded
        numbers = np.array(encoded.word_numbers)
        firsts = np.flatnonzero(np.diff(numbers, prepend=-1))
        stops = [*firsts[1:], len(numbers)][: len(firsts)]
        spans = [
            Span(encoded.starts[first], encoded.ends[stop - 1])
            for first, stop in zip(firsts, stops, strict=True)
        ]
        chances = _softmax(self.scores[:, columns_of(self.domain, "names")])
        if not spans:
            return spans, chances
        sums = np.add.reduceat(chances, firsts)
        return spans, sums / sums.sum(axis=1, keepdims=True)

    def _chances(self, span: Span, group: Group, allowed: Sequence[bool] = ()) -> dict[str, float]:
        labels: tuple[str, ...] = getattr(labels_of(self.domain), group)
        kept = np.flatnonzero(allowed) if allowed else np.arange(len(labels))
        chances = _softmax(self._rows(span, group).mean(axis=0)[kept])
        return {labels[kept[at]]: float(chances[at]) for at in np.argsort(-chances)}

    def _rows(self, span: Span, group: Group) -> Scores:
        return self.scores[self.encoded.pieces(span), columns_of(self.domain, group)]

    def _words(self, span: Span) -> str:
        return self.text[span.start : span.end]


def _likeliest(chances: Scores, least: float = LIKELY) -> int:
    """The word's likeliest name, or 0 if the chance that it is part of any is under `least`."""
    return 1 + int(chances[1:].argmax()) if 1 - chances[0] >= least else 0


def _softmax(scores: Scores) -> Scores:
    raised: Scores = np.exp(scores - scores.max(axis=-1, keepdims=True))
    raised /= raised.sum(axis=-1, keepdims=True)
    return raised
