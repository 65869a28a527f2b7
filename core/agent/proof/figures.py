"""The figures that a text claims, and whether another text has them."""

import re
from dataclasses import dataclass
from datetime import date
from fractions import Fraction

from ...law.citation import find_citations
from ...text.quantities import (
    CALENDAR_YEAR,
    DATE,
    UNIT_NAMED,
    Quantity,
    single_quantities,
    unit_at,
)
from ...text.tokens import Span, blank, plain

RATE = "rate"  # "1 per 1,000 sq. ft." leaves what is counted to its table's heading
VAGUE = ("one", "ones", "third", "a third", "fourth", "fifth", "eighth")

_RATE_AFTER = re.compile(r"\s(?:per|for (?:each|every))\b", re.I)
_NO = re.compile(r"\bno\b", re.I)
_DECIMALS = re.compile(r"\.(\d+)")
# RT4, NW-4 and USDA-36d-USFS are names, and so is the 106 of "section 106".
CODE = re.compile(r"\b(?!ft2|x\d)[A-Za-z]{1,12}-?\d[A-Za-z\d]{0,12}(?:-[A-Z]{2,6}\b)?")
LABEL = re.compile(
    r"(?:§§?|\b(?:(?:sub)?(?:section|chapter)|sec\.|ch\.|table|part|article|paragraph|title)s?)"
    r" ?(\d[\da-z]{0,9}(?:[.-][\da-z]{1,9}|\([\da-z]{1,5}\)){0,8})",
    re.I,
)
_HEDGE = re.compile(r"(?:about|around|roughly|approximately|nearly|~) ?$", re.I)


@dataclass(frozen=True)
class Figure:
    value: Fraction
    unit: str  # "" when none is written
    start: int
    end: int
    vague: bool = False  # "no one", "a third party": a figure in a source, but not a claim
    rounded_to: Fraction = Fraction(0)  # 1 for "about 412 acres"


class Figures:
    """The figures that some texts give."""

    def __init__(self, *texts: str) -> None:
        self._held: set[tuple[Fraction, str]] = set()
        for text in texts:
            named = {match.lastgroup or "" for match in UNIT_NAMED.finditer(_unquoted(text))}
            for figure in find_figures(text):
                # A table gives its unit once, in a heading: "Height, maximum (ft.) | 45".
                units = {"": named, RATE: {"space", "unit"}}.get(figure.unit, {figure.unit})
                self._held |= {(figure.value, unit) for unit in {"", *units}}
                if figure.unit == DATE:
                    self._held.add((Fraction(date.fromordinal(int(figure.value)).year), ""))

    @property
    def values(self) -> set[Fraction]:
        return {value for value, _ in self._held}

    def __contains__(self, figure: Figure) -> bool:
        wanted = "" if figure.unit == RATE else figure.unit
        if not figure.rounded_to:
            return (figure.value, wanted) in self._held
        return any(
            unit == wanted and abs(value - figure.value) * 2 <= figure.rounded_to
            for value, unit in self._held
        )


def without_citations(text: str) -> str:
    return blank(text, [Span(mention.start, mention.end) for mention in find_citations(text)])


def find_figures(text: str) -> list[Figure]:
    """Quantities and dates. Positions are those of `text` if it is plain and singly spaced."""
    text = without_citations(" ".join(plain(text).split()))
    names = [Span(*match.span()) for pattern in (LABEL, CODE) for match in pattern.finditer(text)]
    text = blank(_unquoted(text), names)
    figures = [_figure(quantity, text) for quantity in single_quantities(text)]
    for no in _NO.finditer(text):
        if (unit := unit_at(text, no.end())) and unit[0] == "space":
            figures.append(Figure(Fraction(0), "space", no.start(), unit[1]))
    return sorted(figures, key=lambda figure: figure.start)


def _unquoted(text: str) -> str:
    """In an answer, the mark after “up to 45” closes a quotation and does not mean inches."""
    return text.replace('"', "_").replace("”", "_")


def _figure(quantity: Quantity, text: str) -> Figure:
    start, end = quantity.start, quantity.end
    written = text[start:end].lower()
    unit = "" if quantity.unit == CALENDAR_YEAR else quantity.unit
    if not unit and _RATE_AFTER.match(text, end):
        unit = RATE
    rounded_to = Fraction(0)
    is_decimal = unit != DATE and "/" not in written and any(map(str.isdigit, written))
    if is_decimal and _HEDGE.search(text[max(start - 16, 0) : start]):
        decimals = _DECIMALS.search(written)
        rounded_to = Fraction(1, 10 ** len(decimals[1] if decimals else ""))
    return Figure(quantity.value, unit, start, end, not unit and written in VAGUE, rounded_to)
