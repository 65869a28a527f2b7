"""Summaries and official text as single sentences that an answer can open with."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

from ..text.quantities import find_quantities
from ..text.sentences import printed_sentences
from ..text.tokens import words
from .outline import lineage, opens_list
from .passage import Passage
from .summaries import Summary
from .words import term_set, terms

LONGEST = 700  # characters; anything longer is no quick answer
SHORTEST = 4  # words
# A paragraph's own number: "(ii)", "f-3.", "447.5.", "§ 218.25", "87.34 -".
_LABEL = re.compile(
    r"(?:\(\w{1,4}\)\s*)+|(?:[\d.]+|[a-zA-Z]{1,3})(?:-[\w.]{1,5})*\.\s+|§ \S+\s*|[\d.]+ - "
)
# 'The term “take” means', "Action area means"; in a summary's title, "Meaning of take".
_DEFINES = re.compile(
    r"(?:.*?The terms? )?“?([^“”.,]{3,60}?)”?,? (?:means|refers? to)\b|Meaning of (.+)"
)
_UNFINISHED = re.compile(r"\b(?:subs|pars|subds|chs)\.$")  # "The standards of subs. 4 to 6"
_JOINS_ON = re.compile(r"(?:[;,]|[;,] (?:and|or))$")


@dataclass(frozen=True)
class Statement:
    text: str
    source: Summary | Passage
    place: int  # among its source's sentences
    lead_in: str = ""  # what introduces it, if it is a list item

    @property
    def quoted(self) -> bool:
        return isinstance(self.source, Passage)

    @property
    def in_full(self) -> str:
        return f"{self.lead_in} … {self.text}" if self.lead_in else self.text

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))

    @cached_property
    def pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(terms(self.text)))

    @cached_property
    def has_figure(self) -> bool:
        return any(each.unit for each in find_quantities(self.text))

    @cached_property
    def defines(self) -> frozenset[str]:
        """The terms of what it gives the meaning of, if it is a definition."""
        title = self.source.title if isinstance(self.source, Summary) and not self.place else ""
        found = _DEFINES.match(title) or _DEFINES.match(self.in_full)
        return term_set(found[1] or found[2]) if found else frozenset()

    @cached_property
    def caption_terms(self) -> frozenset[str]:
        if isinstance(self.source, Summary):
            return term_set(self.source.title)
        return term_set(" ".join((*self.source.headings[-2:], self.lead_in)))


@cache
def summary_statements(summary: Summary) -> tuple[Statement, ...]:
    return tuple(Statement(text, summary, at) for at, text in enumerate(_split(summary.text)))


def passage_statements(passage: Passage, section: Sequence[Passage]) -> list[Statement]:
    """A paragraph's sentences, word for word, with "…" where anything is skipped.

    A list item gets its lead-in and a lead-in gets its items, since neither says anything alone.
    """
    said = [] if passage.table else _body(passage)
    if said and opens_list(said[-1]):
        items = " ".join(each.text for each in _under(passage, section))
        said[-1] = f"{said[-1]} {' '.join(items.split())}" if items else ""
    lead_in = _lead_in(passage, section)
    found = (
        Statement(
            f"{text} …" if _JOINS_ON.search(text) else text, passage, at, "" if at else lead_in
        )
        for at, text in enumerate(said)
        if text
    )
    return [s for s in found if len(s.in_full) <= LONGEST and len(words(s.in_full)) >= SHORTEST]


def _split(text: str) -> list[str]:
    line = " ".join(text.split())
    said: list[str] = []
    for each in printed_sentences(line):
        if said and _UNFINISHED.search(said[-1]):
            said[-1] += f" {line[each.start : each.end]}"
        else:
            said.append(line[each.start : each.end])
    return said


def _body(passage: Passage) -> list[str]:
    """Its sentences, without its number and caption."""
    label = _LABEL.match(passage.text)
    text = passage.text[label.end() if label else 0 :]
    caption = "".join(passage.headings[-1:])
    # The United States Code prints a caption with no stop: "Project size A project may not ...".
    if caption and re.match(rf"{re.escape(caption)}\s+[A-Z]", text):
        return _split(text.removeprefix(caption))
    said = _split(text)
    return said[1:] if said and words(said[0]) == words(caption) else said


def _under(passage: Passage, section: Sequence[Passage]) -> Iterator[Passage]:
    return (each for each in section if passage.citation in lineage(each.citation)[1:])


def _lead_in(passage: Passage, section: Sequence[Passage]) -> str:
    """The words that introduce a list item, through as many levels as the list has."""
    above = lineage(passage.citation)[1:2]
    parent = next((each for each in reversed(section) if each.citation in above), None)
    said = _body(parent) if parent else []
    if not parent or not said or not opens_list(said[-1]) or not words(said[-1]):
        return ""
    outer = _lead_in(parent, section) if len(said) == 1 else ""
    return f"{outer} … {said[-1]}" if outer else said[-1]
