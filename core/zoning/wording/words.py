"""Cutting a message into words, each in the one form that the vocabulary lists."""

import re
import unicodedata
from collections.abc import Set
from dataclasses import dataclass
from functools import cache
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA
from text_to_num import alpha2digit

from ..datafiles import read_toml

DISTRICT_MARK = "\ue000"  # stands where a district code was taken out
_PIECE = re.compile(
    rf"\d{{1,3}}(?:,\d{{3}})+(?!\d)|\d+(?:\.\d+)?|[^\W\d_]+|[.?!;,:()\n{DISTRICT_MARK}]"
)
_SYMBOLS = str.maketrans(
    {"&": " and ", "%": " percent ", "+": " plus ", "×": " x ", "-": " ", "'": "", "’": ""}
)
_FEET_MARK = re.compile(r"(?<=\d)['’](?!s)")
SHORTEST_MENDED = 4
LARGEST = 1e12  # past every limit, yet finite


@dataclass(frozen=True)
class Word:
    typed: str
    form: str  # singular, and with figures for numbers
    sentence: int
    clause: int
    asked: bool = False  # its sentence ends in a question mark

    @property
    def number(self) -> float | None:
        return min(float(self.form), LARGEST) if self.form[0].isdecimal() else None


def split_words(text: str) -> list[Word]:
    text = _FEET_MARK.sub(" ft ", unicodedata.normalize("NFKC", text).lower())
    found: list[tuple[str, int, int]] = []
    sentence = clause = 0
    questions = set()
    for piece in _PIECE.findall(alpha2digit(text.translate(_SYMBOLS), "en", 0)):
        if piece == "." and found and found[-1][0] in _spelling()["abbreviations"]:
            continue
        if piece == "?":
            questions.add(sentence)
        if piece in ".?!\n;,:()":
            clause += piece not in ":("
            sentence += piece in ".?!\n"
        else:
            found.append((piece, sentence, clause))
    return [Word(typed, base_form(typed), s, c, s in questions) for typed, s, c in found]


def base_form(word: str) -> str:
    word = str(_spelling()["same"].get(word, word)).replace(",", "")
    if len(word) < 4 or word in _spelling()["plural_matters"] or word.endswith(("ss", "ous")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("ches", "shes", "xes", "sses")):
        return word[:-2]
    return word.removesuffix("s")


def mend(word: Word, vocabulary: Set[str]) -> str:
    """The listed word that a misspelling stands for. A real word is left as it is."""
    form = word.form
    if form in vocabulary or len(form) < SHORTEST_MENDED or not form.isalpha():
        return form
    slips = 1 if len(form) < 7 else 2
    near = [
        (distance, known)
        for known, distance, _ in process.extract(
            form, vocabulary, scorer=OSA.distance, score_cutoff=slips, limit=None
        )
        if known[0] == form[0] or (distance == 1 and len(form) > SHORTEST_MENDED + 1)
    ]
    if not near or word.typed in _english():
        return form
    # "parkign" is as near to "park in" as to "parking": swapped letters are the likelier slip.
    return min(near, key=lambda n: (n[0], sorted(n[1]) != sorted(form), -len(n[1]), n[1]))[1]


def _spelling() -> dict[str, Any]:
    spelling: dict[str, Any] = read_toml("wording/cues.toml")["spelling"]
    return spelling


@cache
def _english() -> Any:
    from spellchecker import SpellChecker

    return SpellChecker()
