"""Varies an example, so that the model learns how a message is put and not its particular words."""

import random
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from core.reader.labels import STATED, labels_of
from core.text.sentences import sentences

from .examples import Example, Piece

# How often each variation is made.
OTHER_NAME, LISTED_NAME, OTHER_NUMBER, OTHER_UNIT = 0.3, 0.25, 0.6, 0.3
TYPO, NO_STOPS, BACKGROUND, JOINED = 0.15, 0.1, 0.3, 0.12
SHORT = 20  # words
WHOLE_MESSAGES = {"hello", "thanks", "yes", "no", "unknown", "foreign"}
UNIT_SPELLINGS = (
    ("sq ft", "sf", "square feet", "sqft", "sq. ft.", "gsf"),
    ("acres", "ac", "acre"),
    ("miles", "mi", "mile"),
    ("feet", "ft", "foot"),
)
_NUMBER = re.compile(r"(?<![\d/.,])(?!(?:19|20)\d\d\b)[1-9]\d*(?![\d/])")
_LONG_WORD = re.compile(r"[a-z]{5,}")


class Varier:
    def __init__(
        self, examples: Sequence[Example], listed: Mapping[str, Sequence[str]], seed: int
    ) -> None:
        """`listed` holds further names for a label, such as the everyday names of the uses."""
        self._random, self._listed = random.Random(seed), listed
        self._names: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        self._background: dict[str, list[str]] = defaultdict(list)
        self._short: dict[str, list[Example]] = defaultdict(list)
        for example in examples:
            if example.intents_only:
                continue
            for piece in example.pieces:
                if piece.label and _is_name(piece, example.domain):
                    self._names[example.domain, piece.label, piece.detail].append(piece.text)
            if _can_grow(example):
                self._short[example.domain].append(example)
            elif not WHOLE_MESSAGES & _intents(example):
                self._background[example.domain] += _unmarked_sentences(example)

    def vary(self, example: Example) -> Example:
        pieces = list(example.pieces)
        if _can_grow(example) and self._chance(BACKGROUND):
            aside = (Piece(self._random.choice(self._background[example.domain])),)
            pieces = self._joined(pieces, aside)
        elif _can_grow(example) and self._chance(JOINED):
            pieces = self._joined(pieces, self._random.choice(self._short[example.domain]).pieces)
        pieces = [self._varied(piece, example.domain) for piece in pieces]
        if self._chance(TYPO):
            at = self._random.randrange(len(pieces))
            pieces[at] = replace(pieces[at], text=self._mistyped(pieces[at].text))
        if self._chance(NO_STOPS):
            pieces = [replace(p, text=re.sub(r"[.?!,](?=\s|$)", "", p.text)) for p in pieces]
        return replace(example, pieces=tuple(pieces))

    def _joined(self, one: Sequence[Piece], other: Sequence[Piece]) -> list[Piece]:
        first, second = self._random.sample([one, other], 2)
        has_stop = "".join(piece.text for piece in first).rstrip().endswith((".", "?", "!"))
        return [*first, Piece(" " if has_stop else ". "), *second]

    def _varied(self, piece: Piece, domain: str) -> Piece:
        if not piece.label:
            return piece
        if not _is_name(piece, domain):
            return replace(piece, text=self._other_figure(piece.text))
        if piece.label in self._listed and self._chance(LISTED_NAME):
            return replace(piece, text=self._random.choice(self._listed[piece.label]))
        # "Routine and minor" holds its own denial, so it stands in only for another denial.
        role = STATED if piece.label in self._listed else piece.detail
        others = self._names[domain, piece.label, role]
        if others and self._chance(OTHER_NAME):
            return replace(piece, text=self._random.choice(others))
        return piece

    def _other_figure(self, text: str) -> str:
        if self._chance(OTHER_NUMBER):
            text = _NUMBER.sub(lambda number: str(self._near(int(number[0]))), text)
        for spellings in UNIT_SPELLINGS:
            found = next((each for each in spellings if text.endswith(f" {each}")), None)
            if found and self._chance(OTHER_UNIT):
                return text.removesuffix(found) + self._random.choice(spellings)
        return text

    def _near(self, number: int) -> int:
        near = max(round(number * 2 ** self._random.uniform(-1.2, 1.2)), 1)
        return min(round(near, -1) if number % 10 == 0 < near // 10 else near, max(number, 999))

    def _mistyped(self, text: str) -> str:
        words = list(_LONG_WORD.finditer(text))
        if not words:
            return text
        word = self._random.choice(words)
        at = self._random.randrange(word.start() + 1, word.end() - 1)
        slip = self._random.choice(
            [text[at + 1], text[at + 1] + text[at], text[at] * 2 + text[at + 1]]
        )
        return text[:at] + slip + text[at + 2 :]

    def _chance(self, chance: float) -> bool:
        return self._random.random() < chance


def _is_name(piece: Piece, domain: str) -> bool:
    return piece.detail in labels_of(domain).roles


def _intents(example: Example) -> set[str]:
    return {intent for piece in example.pieces for intent in piece.intents}


def _can_grow(example: Example) -> bool:
    return len(example.text.split()) < SHORT and not WHOLE_MESSAGES & _intents(example)


def _unmarked_sentences(example: Example) -> list[str]:
    text = example.text
    marked = [span for piece, span in example.spans if piece.label or piece.intents]
    return [
        text[sentence.start : sentence.end].strip()
        for sentence in sentences(text)
        if not any(sentence.start <= span.end and span.start <= sentence.end for span in marked)
        and sentence.end - sentence.start > 15
        and text[sentence.end - 1] == "."
    ]
