"""The signs and fences that a message proposes.

The reader finds their sizes. Their kinds, yards and materials are a few listed terms.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from ...reader.changes import GUESS, Changes
from ...reader.reading import Figure, Name, Reading
from ...text.negation import is_negated
from ...text.tokens import Span
from ..datafiles import read_toml
from ..proposal import Proposal

FITTING_FIGURES = {
    "sign_area": ("signs", "area"),
    "sign_height": ("signs", "height"),
    "fence_height": ("fences", "height"),
}


@dataclass(frozen=True)
class Term(Span):
    field: str
    value: str


def fitting_named(words: str) -> str:
    """Which of the two the words name, if either."""
    return next(
        (kind for kind in ("sign", "fence") if _pattern(_listed()["names"][kind]).search(words)), ""
    )


def edit_fittings(
    changes: Changes[Proposal], figures: list[Figure], is_question: bool, shown: Sequence[str]
) -> None:
    for rows in ("signs", "fences"):
        sizes = [f for f in figures if FITTING_FIGURES.get(f.label, ("",))[0] == rows]
        anchors = [f for f in sizes if f.label != "sign_height"] or sizes
        terms = list(_terms(changes.reading, rows, sizes, is_alone=len(sizes) == len(figures)))
        held = len(getattr(changes.plan, rows))
        is_a_change = held and not (is_question and changes.reading.meant("thing") and sizes)
        if is_a_change and not sizes and any(path.startswith(rows) for path in shown):
            _describe(changes, f"{rows}.{held - 1}", terms, 1 if held == 1 else GUESS)
        if not sizes:
            continue
        if not is_a_change:
            changes.put(rows, [])
        joins = any(name.role == "added" for name in changes.reading.named("thing"))
        first = held if is_a_change and joins else 0
        for at, anchor in enumerate(anchors):
            own = [t for t in terms if _owner(t, terms, anchors) is anchor]
            yards = list({t.value: t for t in own if t.field == "yard"}.values())
            # One fence through several yards is judged in each.
            for yard in yards if len(yards) > 1 else [None]:
                if first + at >= len(getattr(changes.plan, rows)):
                    changes.put(rows, {}, op="add")
                row = f"{rows}.{first + at}"
                for size in (f for f in sizes if min(anchors, key=f.gap_to) is anchor):
                    changes.reckon(f"{row}.{FITTING_FIGURES[size.label][1]}", [size])
                _describe(
                    changes, row, [t for t in own if not yard or t.field != "yard" or t is yard]
                )
                first += bool(yard) and yard is not yards[-1]
        changes.doubts += [GUESS] * bool(is_a_change and not joins and held > len(anchors))


def _describe(changes: Changes[Proposal], row: str, terms: list[Term], chance: float = 1) -> None:
    for field in dict.fromkeys(term.field for term in terms):
        [first, *others] = [term for term in terms if term.field == field]
        words = changes.reading.text[first.start : first.end]
        read = Name(first.start, first.end, words, field, "stated", 1.0, {"stated": 1.0})
        agree = all(each.value == first.value for each in others)
        changes.put(f"{row}.{field}", first.value, read, chance=chance * (1 if agree else GUESS))


def _owner(term: Term, terms: list[Term], anchors: list[Figure]) -> Figure:
    """Terms of one kind go to the sizes in order if they are as many, or else to the nearest."""
    alike = [each for each in terms if each.field == term.field]
    return (
        anchors[alike.index(term)] if len(alike) == len(anchors) else min(anchors, key=term.gap_to)
    )


def _terms(reading: Reading, rows: str, sizes: list[Figure], *, is_alone: bool) -> Iterator[Term]:
    """Beside a building's figures, only the sentences that hold the sizes are about fittings."""
    near = [s for s in reading.sentences if is_alone or any(map(s.overlaps, sizes))]
    others = [name for name in reading.names if not name.is_meant]
    found = [
        Term(*match.span(), field, value)
        for field, values in _listed()[rows].items()
        for value, names in values.items()
        for match in _pattern(names).finditer(reading.text)
    ]
    last: Term | None = None
    for term in sorted(found, key=lambda each: (each.start, -each.end)):
        is_within = any(
            o.field == term.field and o.overlaps(term) and o.end - o.start > term.end - term.start
            for o in found
        )
        is_repeat = (
            last and (last.field, last.value) == (term.field, term.value) and last.gap_to(term) < 12
        )
        is_ruled_out = any(map(term.overlaps, others)) or is_negated(reading.text, term)
        if any(map(term.overlaps, near)) and not (is_within or is_repeat or is_ruled_out):
            yield term
        last = term


@cache
def _pattern(names: str) -> re.Pattern[str]:
    phrases = sorted((name.split() for name in names.split(",")), key=lambda words: -len(words))
    spelled = (r"[\s\"'-]*".join(map(re.escape, words)) for words in phrases)
    return re.compile(rf"\b(?:{'|'.join(spelled)})s?\b", re.I)


def _listed() -> dict[str, Any]:
    return read_toml("names/fittings.toml")
