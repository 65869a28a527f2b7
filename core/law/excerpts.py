"""Choosing the words to quote: one unbroken run of the official text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..text.sentences import sentences
from .outline import lineage, opens_list
from .passage import Passage
from .words import term_set

LONGEST = 1300  # characters
WITH_LIST = 1800  # when a lead-in or its items must come too
WORDINESS = 1500  # characters that one common word of the focus pays for
Focus = Mapping[str, float]  # search terms, and how much each matters


@dataclass(frozen=True)
class Excerpt:
    text: str
    passages: Sequence[Passage]  # those it draws on

    @property
    def citation(self) -> str:
        """The narrowest unit that holds all of it."""
        first, *rest = (lineage(passage.citation) for passage in self.passages)
        return next((unit for unit in first if all(unit in other for other in rest)), first[0])


def excerpt(unit: Sequence[Passage], focus: Focus, anchor: Passage | None = None) -> Excerpt:
    """The part of a unit nearest the focus, or around `anchor`, with its lead-in and list items."""
    if not anchor and _length(unit) <= LONGEST:
        return _joined(unit)
    if anchor:
        start = next(number for number, passage in enumerate(unit) if passage is anchor)
        end = start + 1
    else:
        start, end = _best_run(unit, focus)
    if len(unit[start].text) > LONGEST:
        return Excerpt(best_sentences(unit[start].text, focus, LONGEST), [unit[start]])
    last = unit[end - 1]
    if opens_list(last.text) or last.text.rstrip(". ").endswith(tuple(last.headings[-1:])):
        # A lead-in or a caption says nothing alone, so what stands under it comes too.
        while end < len(unit) and last.citation in lineage(unit[end].citation):
            if unit[end - 1] is not last and _length(unit[start : end + 1]) > WITH_LIST:
                break
            end += 1
    quoted = _joined(unit[_lead_in(unit, start, end) : end])
    return Excerpt(_cut(quoted.text, 2 * LONGEST), quoted.passages)


def _best_run(unit: Sequence[Passage], focus: Focus) -> tuple[int, int]:
    """The neighbouring passages, within the limit, that between them hold most of the focus."""
    found = [term_set(passage.text) & focus.keys() for passage in unit]
    best, chosen = float("-inf"), (0, 1)
    for start in range(len(unit)):
        held: set[str] = set()
        length = 0
        for end in range(start, len(unit)):
            length += len(unit[end].text) + 1
            if length > LONGEST and end > start:
                break
            held |= found[end]
            # More words hold more terms by chance, so each must earn its place.
            weight = sum(focus[term] for term in held) - length / WORDINESS
            if weight > best:
                best, chosen = weight, (start, end + 1)
    return chosen


def best_sentences(text: str, focus: Focus, longest: int) -> str:
    """The run of whole sentences, within `longest`, that holds most of the focus."""
    spans = [(each.start, each.end) for each in sentences(text)]
    found = [term_set(text[start:end]) & focus.keys() for start, end in spans]
    best, chosen = -1.0, (0, len(text))
    for first, (start, end) in enumerate(spans):
        held = set(found[first])
        for last in range(first + 1, len(spans)):
            if spans[last][1] - start > longest:
                break
            held |= found[last]
            end = spans[last][1]
        # Of equal runs, the one that opens on the point.
        weight = sum(focus[t] for t in held) + 0.01 * sum(focus[t] for t in found[first])
        if weight > best:
            best, chosen = weight, (start, end)
    return _cut(text[chosen[0] : chosen[1]], 2 * longest)


def _lead_in(unit: Sequence[Passage], start: int, end: int) -> int:
    """Where to start so that a list item keeps the words that introduce it, if they are near."""
    for number in range(start - 1, -1, -1):
        if _length(unit[number:end]) > WITH_LIST:
            break
        if unit[number].citation in lineage(unit[start].citation)[1:]:
            if not opens_list(unit[number].text):
                break
            start = number
    return start


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest].rsplit(" ", 1)[0]


def _length(passages: Sequence[Passage]) -> int:
    return sum(len(passage.text) + 1 for passage in passages)


def _joined(passages: Sequence[Passage]) -> Excerpt:
    return Excerpt(" ".join(passage.text for passage in passages), passages)
