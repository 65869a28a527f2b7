"""Mending a misspelled word, and reducing a plural."""

from collections.abc import Set
from functools import cache
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

SHORTEST_MENDED = 4


def singular(word: str) -> str:
    if len(word) < 4 or word.endswith(("ss", "ous")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("ches", "shes", "xes", "sses")):
        return word[:-2]
    return word.removesuffix("s")


def mend(word: str, vocabulary: Set[str]) -> str:
    """The listed word that a misspelling stands for. An English word is left as it is."""
    if word in vocabulary or len(word) < SHORTEST_MENDED or not word.isalpha() or is_english(word):
        return word
    slips = 1 if len(word) < 7 else 2
    near = [
        (distance, known)
        for known, distance, _ in process.extract(
            word, vocabulary, scorer=OSA.distance, score_cutoff=slips, limit=None
        )
        if known[0] == word[0] or (distance == 1 and len(word) > SHORTEST_MENDED + 1)
    ]
    if not near:
        return word
    # Of two words equally near, one with the same letters swapped is the likelier.
    return min(near, key=lambda n: (n[0], sorted(n[1]) != sorted(word), -len(n[1]), n[1]))[1]


def is_english(word: str) -> bool:
    return word in _dictionary() or f"{word}s" in _dictionary()


@cache
def _dictionary() -> Any:
    from spellchecker import SpellChecker

    return SpellChecker()
