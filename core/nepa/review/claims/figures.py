"""Each figure and date in a draft, with the words that say what it measures."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from ....law.words import stem
from ....text.quantities import DATE
from ....text.tokens import Span
from ..draft import Draft
from ..rules import cue, phrases, plain, quantities
from ..sentence import Sentence
from ..tables import Table, TableRow, amount_in
from .alternatives import PROPOSAL, Alternatives
from .events import NO_EVENT, Event, event_of
from .measures import measures_in, phrase_end
from .terms import abbreviations, placed_terms, terms_of

Bound = Literal["most", "least", ""]
CLAUSE_END = re.compile(r"[;,]| (?:and|but|while|plus|or|so|because|which|with) ")
NAMED_PART = re.compile(
    r"\b(unit|stand|pasture|segment|site|pad|road|reach|phase|year|trail|block|area)s? "
    r"([a-z]?-?\d[\w-]*|[b-h]\b)(?![,.]\d| ?(?:acres?|miles?|percent|feet))"
)
OUTLINE_NUMBER = re.compile(r"^[\d.]+ ")
RANGE = re.compile(r".*\w(?: to | or | and | ?- ?(?=\d))\w")
NEXT_CLAUSE = re.compile(r"; |, (?:so|but|and) ")
SAME_RULE = re.compile(r"\b(?:to|or|and|within) $")
MOST_FIGURES = 30  # in one sentence; more is a table that lost its shape
# How much a word says about a figure, by where it stands.
IN_PHRASE, IN_CLAUSE, FADING, IN_SENTENCE, IN_CAPTION, IN_HEADING = 1.0, 0.8, 0.9, 0.25, 0.4, 0.15


@dataclass(frozen=True, eq=False)
class Figure:
    value: float  # of a date, its ordinal
    unit: str
    text: str
    sentence: Sentence
    clause: str
    terms: dict[str, float]
    alternative: str = PROPOSAL
    named: bool = True  # False where the alternative is only that of the sentences before
    parts: frozenset[str] = frozenset()  # "unit 4"
    bound: Bound = ""  # of a limit
    rough: bool = False
    is_range: bool = False  # "30 to 45", whose value is 45
    total: bool = False
    definite: bool = False  # "the 16 towers" recalls a figure given before
    table: Table | None = None
    event: Event = NO_EVENT  # of a date

    @property
    def shown(self) -> str:
        """As written, with its unit if that stands only at the head of a column."""
        if re.search(r"[a-zA-Z%$]", self.text) or self.unit == DATE:
            return self.text
        return f"{self.text} {self.plural}"

    @property
    def plural(self) -> str:
        if self.unit in quantities().units:
            return quantities().plurals.get(self.unit, f"{self.unit}s")
        return "".join(re.findall(r"[a-z]+$", self.text.lower())) or self.unit

    @property
    def day(self) -> date:
        return date.fromordinal(int(self.value))


def figures_in(draft: Draft, alternatives: Alternatives) -> list[Figure]:
    rows = {row.paragraph: (table, row) for table in draft.tables for row in table.rows}
    figures: list[Figure] = []
    for sentence in draft.statements:
        if sentence.paragraph in rows and sentence is draft.by_paragraph[sentence.paragraph][0]:
            figures += _in_row(draft, sentence, *rows[sentence.paragraph], alternatives)
        elif not sentence.has("row"):
            text = (
                OUTLINE_NUMBER.sub("", sentence.text) if sentence.has("heading") else sentence.text
            )
            figures += _in_prose(draft, sentence, text, alternatives)
    spelled_out = dict(abbreviations(draft))
    for figure in figures:
        for short in spelled_out.keys() & figure.terms.keys():
            weight = figure.terms.pop(short)
            figure.terms.update(
                {t: max(weight, figure.terms.get(t, 0)) for t in spelled_out[short]}
            )
    return figures


def _in_prose(
    draft: Draft, sentence: Sentence, text: str, alternatives: Alternatives
) -> Iterator[Figure]:
    words = plain(text)
    found = list(measures_in(words))
    if not found or len(found) > MOST_FIGURES:
        return
    placed = [each for each in placed_terms(words) if not _is_amount(*each, found)]
    bound: Bound = ""
    heading = dict.fromkeys(terms_of(plain(sentence.section)), IN_HEADING)
    phrase_ends = [phrase_end(words, span.end) for span, _, _ in found]
    for at, (span, value, unit) in enumerate(found):
        following = found[at + 1][0].start if at + 1 < len(found) else None
        start, own_end = phrase_ends[at - 1] if at else 0, phrase_ends[at]
        # The words between two figures are parted at the last comma or conjunction.
        start = _last_break(words, start, span.start) if at else 0
        end = _last_break(words, own_end, following) if following else len(words)
        terms = heading | dict.fromkeys((term for _, term in placed), IN_SENTENCE)
        before = [term for place, term in placed if start <= place < span.start]
        after = [term for place, term in placed if own_end <= place < end]
        for run in (before[::-1], after):
            for distance, term in enumerate(run):
                terms[term] = max(terms[term], IN_CLAUSE * FADING**distance)
        terms |= {term: IN_PHRASE for place, term in placed if span.start <= place < own_end}
        lead = NEXT_CLAUSE.split(words[start : span.start])[-1]
        clause = lead + words[span.start : end]
        # "Roads are limited to 1 mile, and trails to 2 miles."
        bound = _bound(lead, words[span.end : end]) or (bound if SAME_RULE.search(lead) else "")
        alternative, named = alternatives.carried_to(sentence, span, following)
        yield Figure(
            value,
            unit,
            text[span.start : span.end],
            sentence,
            clause=clause,
            terms=terms,
            alternative=alternative,
            named=named,
            parts=_parts(clause) or _parts(words[: span.start]) or _parts(plain(sentence.section)),
            bound=bound,
            is_range=bool(RANGE.match(words, span.start, span.end)) and unit != DATE,
            rough=bool(cue("rough").search(lead[-24:].rstrip())),
            total=bool(cue("in_all").search(clause)),
            definite=bool(cue("definite").search(lead[-30:].rstrip())),
            event=event_of(draft, sentence, lead, words[span.end : end])
            if unit == DATE
            else NO_EVENT,
        )


def _is_amount(place: int, term: str, found: list[tuple[Span, float, str]]) -> bool:
    """Of "26 wooden structures", only "wooden" says which."""
    return any(
        span.start <= place < span.end
        and (term == unit or unit in quantities().units or unit == DATE or place == span.start)
        for span, _, unit in found
    )


def _last_break(words: str, start: int, end: int) -> int:
    breaks = [each.start() for each in CLAUSE_END.finditer(words, start, end)]
    return breaks[-1] if breaks else min(start, end)


def _parts(words: str) -> frozenset[str]:
    return frozenset(f"{kind} {name}" for kind, name in NAMED_PART.findall(words))


def _bound(lead: str, rest: str) -> Bound:
    bounds: tuple[Bound, ...] = ("least", "most")
    for bound in bounds:
        if cue(f"{bound}_before").search(lead[-90:].rstrip()) or cue(f"{bound}_after").search(rest):
            return bound
    return ""


def _in_row(
    draft: Draft, sentence: Sentence, table: Table, row: TableRow, alternatives: Alternatives
) -> Iterator[Figure]:
    caption, label = plain(table.caption), plain(row.label)
    part = _parts(plain(f"{table.header.cell(0)} {row.cell(0)}")) or _parts(label)
    for column, cell in enumerate(row.cells):
        header = plain(table.header.cell(column))
        amount = amount_in(cell) if column else None
        unit = amount and _cell_unit(plain(cell), header, label, caption)
        if not (amount and unit):
            # "Temporary road | 2.4 miles, removed after use" is read as a sentence is.
            if re.search(r"\d", cell) and not amount:
                worded = f"{row.cell(0)}, {table.header.cell(column)} {cell}" if column else cell
                found = _in_prose(draft, sentence, worded, alternatives)
                yield from (replace(each, table=table) for each in found)
            continue
        unit, factor = quantities().scales.get(unit, (unit, 1))
        terms = dict.fromkeys(terms_of(plain(sentence.section)), IN_HEADING)
        terms |= dict.fromkeys(terms_of(caption), IN_CLAUSE if row.is_total else IN_CAPTION)
        terms |= dict.fromkeys(terms_of(quantities().any_unit.sub("", f"{label} {header}")), 1.0)
        lettered = "alternative " * bool(re.match(r"[a-f1-6](?:$| ?[(:,])", header))
        named = alternatives.named(lettered + header) or alternatives.named(label)
        named = named or alternatives.named(caption)[:1] * (len(alternatives.named(caption)) == 1)
        yield Figure(
            amount.value * factor,
            unit,
            cell,
            sentence,
            clause=f"{label}, {header}",
            terms=terms,
            alternative=named[0][1] if named else PROPOSAL,
            parts=frozenset() if row.is_total else part,
            bound="most" if phrases("limits?, standard, threshold").search(header) else "",
            total=row.is_total or bool(cue("total").search(header)),
            table=table,
        )


def _cell_unit(cell: str, header: str, label: str, caption: str) -> str:
    """From the cell, its column, its row or the caption; a bracketed unit comes first."""
    table = quantities()
    for words in (cell, header, label, caption):
        for within in (*re.findall(r"\((.*?)\)", words), words):
            if found := table.any_unit.search(within):
                return table.unit(found[0])
    plurals = re.findall(r"\b[a-z]{2,}[^\Wsui]s\b", f"{cell} {header} {label}")
    return stem(plurals[0]) if plurals else ""
