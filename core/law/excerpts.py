"""Choosing the words to quote: one unbroken run of the official text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .outline import lineage, opens_list, sentence_spans
from .passage import Passage
from .words import term_set

LONGEST = 1100  # characters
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
    if anchor:
        at = next(number for number, passage in enumerate(unit) if passage is anchor)
    elif _length(unit) <= LONGEST:
        return _joined(unit)
    else:
        at = max(range(len(unit)), key=lambda number: _support(unit[number], focus))
    if len(unit[at].text) > LONGEST:
        return Excerpt(best_sentences(unit[at].text, focus, LONGEST), [unit[at]])
    start, end = _lead_in(unit, at), at + 1
    # With an anchor only what belongs to it follows; otherwise whatever adds to the support.
    while end < len(unit) and _length(unit[start : end + 1]) <= LONGEST:
        belongs = unit[at].citation in lineage(unit[end].citation)
        quoted = term_set(_joined(unit[start:end]).text)
        adds = not anchor and (term_set(unit[end].text) - quoted) & focus.keys()
        if not belongs and not adds:
            break
        end += 1
    if end == at + 1 < len(unit) and opens_list(unit[at].text):
        # A lead-in alone says nothing, so its first item comes too, however long.
        return Excerpt(_joined(unit[start : end + 1]).text[: 2 * LONGEST], unit[start : end + 1])
    return _joined(unit[start:end])


def best_sentences(text: str, focus: Focus, longest: int) -> str:
    """The run of whole sentences, within `longest`, that holds most of the focus."""
    spans = list(sentence_spans(text))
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
    run = text[chosen[0] : chosen[1]]
    return run if len(run) <= 2 * longest else run[: 2 * longest].rsplit(" ", 1)[0]


def _lead_in(unit: Sequence[Passage], at: int) -> int:
    """Where to start so that a list item keeps the words that introduce it, if they are near."""
    start = at
    for number in range(at - 1, -1, -1):
        if _length(unit[number : at + 1]) > LONGEST:
            break
        if unit[number].citation in lineage(unit[start].citation)[1:]:
            if not opens_list(unit[number].text):
                break
            start = number
    return start


def _support(passage: Passage, focus: Focus) -> float:
    held = term_set(passage.text) & focus.keys()
    # A long passage holds more words by chance.
    return float(sum(focus[term] for term in held) / (1 + len(passage.text) / 3000))


def _length(passages: Sequence[Passage]) -> int:
    return sum(len(passage.text) + 1 for passage in passages)


def _joined(passages: Sequence[Passage]) -> Excerpt:
    return Excerpt(" ".join(passage.text for passage in passages), passages)
