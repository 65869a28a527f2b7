"""A message as a row of known phrases and numbers, by the tables in data/nepa/wording.toml."""

import re
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Any

import Stemmer

from ....nepa.tables import read_toml

TOKEN = re.compile(
    r"(?P<id>[a-z]{1,4}-\d{1,5}\b(?!\.\d))"
    r"|(?P<number>(?:\d{1,3}(?: and |[ -]))?\d{1,2}/[1-9]\d?\b"
    r"|\d+,\d\d?(?= ?(?:mi|km|ac|h[ae]))|\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.?\d+(?:k\b)?)"
    r"|(?P<word>[a-z]+)"
    r"|(?P<stop>[,;.?!])"
)
PLAIN = str.maketrans(
    {"’": "", "'": "", "_": " ", "%": " percent ", "→": " to "}
    | {"½": " 1/2", "¼": " 1/4", "¾": " 3/4", "⅓": " 1/3", "⅔": " 2/3"}
)
# Marks that stand for words beside a figure: 2,000' and 200-300 acres.
SPELLED_OUT = (
    (re.compile(r"(?<=\d)['’](?!\w)"), " ft"),
    (re.compile(r"(?<=\d) ?(?:->|[-–]) ?(?=[\d.,]{1,9} ?(?:mi|ac|f[et]))"), " to "),
    (re.compile(r"(?<=\d) and a half\b"), " 1/2"),
    (re.compile(r"\b(mi|ft|ac)\.(?= (?:of|temp|perm))"), r"\1"),
)
LONGEST_PHRASE = 5
WITHIN_A_NUMBER = ("a", "an", "and", "of")


@dataclass(frozen=True)
class Item:
    kind: str  # a table of phrases, or "number", "id", "stop" or "word"
    value: str
    number: float = 0
    text: str = field(default="", compare=False)  # as typed, in lower case

    def is_cue(self, *names: str) -> bool:
        return self.kind == "cue" and self.value in names


@cache
def wording() -> dict[str, Any]:
    return read_toml("wording.toml")


def _stems(words: list[str]) -> list[str]:
    # Threads cannot share a stemmer. "Planning" is not "plan", nor "useful" "use".
    stemmed = Stemmer.Stemmer("english").stemWords(words)
    return [
        word if word in ("planning", "useful") else s
        for word, s in zip(words, stemmed, strict=True)
    ]


@cache
def _phrases() -> dict[tuple[str, ...], Item]:
    return {
        tuple(_stems(phrase.split())): Item(kind, value)
        for kind, table in wording()["phrases"].items()
        for value, phrases in table.items()
        for phrase in phrases.split("|")
    }


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(_stems((wording()["leftovers"] | wording()["figures"])[name].split()))


def is_among(item: Item, *names: str) -> bool:
    """Whether its first word is in one of the lists under [leftovers] or [figures]."""
    stem = _stem(item.text.partition(" ")[0])
    return any(stem in _listed(name) for name in names)


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return _stems([word])[0]


def items_of(message: str) -> list[Item]:
    for mark, meaning in SPELLED_OUT:
        message = mark.sub(meaning, message)
    tokens = list(TOKEN.finditer(" ".join(message.translate(PLAIN).lower().split())))
    words = [token.group() for token in tokens]
    stems, items, at = _stems(words), [], 0
    while at < len(tokens):
        number, spelled = _spelled_number(words, at)
        sizes = range(min(LONGEST_PHRASE, len(words) - at), 0, -1)
        size = next((n for n in sizes if tuple(stems[at : at + n]) in _phrases()), 0)
        if spelled >= max(size, 1):
            items.append(Item("number", words[at], number))
        elif size:
            items.append(_phrases()[tuple(stems[at : at + size])])
        elif tokens[at].lastgroup == "number":
            items.append(Item("number", words[at], _figure(words[at])))
        else:
            items.append(Item(tokens[at].lastgroup or "word", words[at]))
        length = max(spelled, size, 1)
        items[-1] = replace(items[-1], text=" ".join(words[at : at + length]))
        at += length
    return items


def _figure(text: str) -> float:
    if text.endswith("k"):
        return float(text[:-1]) * 1000
    text = re.sub(r",(?=\d\d?$)", ".", text).replace(" and ", " ").replace("-", " ")
    whole, _, last = text.replace(",", "").rpartition(" ")
    top, _, bottom = last.partition("/")
    return float(whole or 0) + float(top) / float(bottom or 1)


def _spelled_number(words: list[str], start: int) -> tuple[float, int]:
    """The value of "two hundred fifty", "one and a half" or "three quarters", and its length."""
    known: dict[str, float] = wording()["numbers"]
    if words[start] == "point" and known.get("".join(words[start + 1 : start + 2]), 0) in range(
        1, 10
    ):
        return known[words[start + 1]] / 10, 2
    total, part, length, adding = 0.0, 0.0, 0, False
    for index, word in enumerate(words[start : start + 8]):
        if word == "point" and length == index > 0:
            tenths, size = _spelled_number(words, start + index)
            return total + part + tenths, length + size
        if word not in known:
            if not length or word not in WITHIN_A_NUMBER:
                break
            adding |= word == "and"
            continue
        value, length = known[word], index + 1
        if value == 1000:
            total, part = (part or 1) * value, 0
        elif value == 100 or (0 < value < 1 and not adding):
            part = (part or 1) * value
        else:
            part += value
    return total + part, length
