"""Text as search terms, and a question as the things it is about."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import takewhile

import Stemmer

from ..briefing import Domain
from ..settings import DATA
from ..text.quantities import find_quantities
from ..text.spelling import mend
from ..text.tokens import blank, tokens, words
from .asking import asking_part
from .summaries import bundled_summaries

_HEAD = re.compile(
    r"(?i)\b(?:(?:what|which)(?:['’]?s| is| are)?(?: the)?|how m(?:any|uch)(?: is| are)?"
    r"|how (?:big|deep|high|tall|thick|wide) (?:do|does|must|should)(?: the| an?| my)?)\s"
)
LONGEST_HEAD = 3
LONGEST_PHRASE = 4
MOST_MENDED = 200  # words; spelling is not checked further into a pasted document
STORY = 0.4  # the weight of a word that is only in the story, beside one that is asked


@dataclass(frozen=True)
class Concept:
    """A word of the question, and the other ways the law may say it."""

    term: str
    alternatives: tuple[tuple[str, ...], ...] = ()
    weight: float = 1.0

    def found_in(self, present: frozenset[str]) -> bool:
        return self.term in present or any(map(present.issuperset, self.alternatives))


@dataclass(frozen=True)
class Wording:
    text: str
    asking: str  # the sentences of it that ask
    concepts: tuple[Concept, ...]
    glossed: dict[str, list[str]]  # the glossary entries that applied
    mended: dict[str, str]  # each misspelling, and the word it was read as
    foreign: bool = False  # whether it uses an acronym that the library never does

    def coverage(self, present: frozenset[str], rarity: Callable[[str], float]) -> float:
        """The share of the question's words that a text holds, the rare ones counting most."""
        total = found = 0.0
        for each in self.concepts:
            worth = each.weight * rarity(each.term)
            total += worth
            found += worth * each.found_in(present)
        return found / total if total else 0.0

    @cached_property
    def asked(self) -> tuple[Concept, ...]:
        return tuple(each for each in self.concepts if each.weight == 1)

    @cached_property
    def story(self) -> tuple[Concept, ...]:
        return tuple(each for each in self.concepts if each.weight < 1)

    @cached_property
    def head(self) -> list[str]:
        """The terms that name the thing asked for: "wind load" in "What wind load must...?"."""
        after = words(self.asking[at.end() :]) if (at := _HEAD.search(self.asking)) else []
        phrase = takewhile(lambda word: word not in _empty_words(), after[:LONGEST_HEAD])
        return [term for term in map(stem, phrase) if term not in abstract_terms()]

    @property
    def expanded(self) -> str:
        meanings = ", ".join(meanings[0] for meanings in self.glossed.values())
        return f"{self.text} ({meanings})" if meanings else self.text


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning."""
    empty = _empty_words()
    return [stem(word) for word in words(text) if word not in empty]


@lru_cache(maxsize=8192)
def term_set(text: str) -> frozenset[str]:
    return frozenset(terms(text))


@lru_cache(maxsize=131_072)
def stem(word: str) -> str:
    # A stemmer must not be shared between threads, and is cheap to make.
    return str(
        _glossary_file()["numbers"].get(word) or Stemmer.Stemmer("english", 0).stemWord(word)
    )


def read_wording(text: str, domain: Domain) -> Wording:
    text, mended = _respelled(text, domain)
    asking = asking_part(text)
    asked, glossed = _concepts(asking, domain)
    if asking == text or not asked:  # "Is that OK?" leaves it all to the story
        concepts, glossed = _concepts(text, domain)
        return Wording(text, text, tuple(concepts.values()), glossed, mended)
    # A project's own "2,750 acres" says nothing about which rule is meant.
    told = blank(text, [each for each in find_quantities(text) if each.unit])
    story, also = _concepts(told, domain)
    rest = (replace(each, weight=STORY) for term, each in story.items() if term not in asked)
    return Wording(text, asking, (*asked.values(), *rest), glossed | also, mended)


def _respelled(text: str, domain: Domain) -> tuple[str, dict[str, str]]:
    """The text with its misspellings mended, and what was mended. Names are left alone."""
    mended: dict[str, str] = {}
    for token in reversed(tokens(text)[:MOST_MENDED]):
        if token.text.islower() and (word := mend(token.text, _vocabulary(domain))) != token.text:
            mended[token.text] = word
            text = text[: token.start] + word + text[token.end :]
    return text, mended


@cache
def _vocabulary(domain: Domain) -> frozenset[str]:
    """The words of the summaries and the glossary."""
    written = (" ".join((s.title, s.text, *s.asks)) for s in bundled_summaries(domain))
    return frozenset(words(" ".join((*written, *_glossary_file()[domain])))) | _empty_words()


def _concepts(text: str, domain: Domain) -> tuple[dict[str, Concept], dict[str, list[str]]]:
    """The text's concepts by term, and the glossary entries that applied."""
    said = words(text)
    shouted = _shouted(text, domain)
    keys = [word.upper() if word.upper() in shouted else stem(word) for word in said]
    glossary, glossed = _glossary(domain), {}
    concepts: dict[str, Concept] = {}
    at = 0
    while at < len(said):
        spans = range(min(at + LONGEST_PHRASE, len(said)), at, -1)
        end = next((end for end in spans if tuple(keys[at:end]) in glossary), at + 1)
        phrase, meanings = " ".join(said[at:end]), glossary.get(tuple(keys[at:end]), [])
        alternatives = tuple(filter(None, (tuple(terms(meaning)) for meaning in meanings)))
        # "What goes in" is all empty words, and yet asks for contents.
        own = terms(phrase) or [term for first in alternatives[:1] for term in first]
        for term in own:
            concepts.setdefault(term, Concept(term, alternatives))
        if meanings:
            glossed[phrase] = meanings
        at = end
    return concepts, glossed


def _shouted(text: str, domain: Domain) -> set[str]:
    """Acronyms such as ITS, which only their capitals tell from a common word."""
    capitals = () if text.isupper() else (each.text for each in tokens(text) if each.text.isupper())
    return {word for word in capitals if (word,) in _glossary(domain)}


@cache
def _glossary(domain: Domain) -> dict[tuple[str, ...], list[str]]:
    return {
        (phrase,) if phrase.isupper() else tuple(map(stem, words(phrase))): meanings.split(" | ")
        for phrases, meanings in _glossary_file()[domain].items()
        for phrase in phrases.split(" | ")
    }


@cache
def _empty_words() -> frozenset[str]:
    return frozenset(" ".join(_glossary_file()["empty"].values()).split())


@cache
def abstract_terms() -> frozenset[str]:
    return term_set(_glossary_file()["abstract"]["words"])


@cache
def _glossary_file() -> dict[str, dict[str, str]]:
    return tomllib.loads((DATA / "glossary.toml").read_text(encoding="utf-8"))
