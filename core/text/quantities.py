"""Numbers with their units: "half an acre", "40x120", 8'6", "180 to 220 ac", "$14/sf"."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from .dates import MONTH, find_dates
from .numbers import Number, and_a_part, next_number, number_at
from .tokens import Span, blank
from .units import UNITS, convert

DATE, CALENDAR_YEAR = "date", "calendar_year"  # units that no size has; a date is an ordinal day
FACTORS = {"doubl": Fraction(2), "twice": Fraction(2), "tripl": Fraction(3), "halv": Fraction(1, 2)}
FACTORS |= {"quadrupl": Fraction(4)}

_UNIT = "|".join(rf"(?P<{name}>{unit.spelling})" for name, unit in UNITS.items())
_BETWEEN = (
    r"more|fewer|less|additional|extra|off-street|parking|car|motor|vehicle|bicycle|bike|total|"
    r"gross|net|(?:long|short)[ -]term|calendar|business|linear|lineal|required|dwelling|"
    r"accessible|of(?= an? )|an?(?= (?:acre|mile|foot|hectare|percent))|ish|or so|odd"
)
_UNIT_AFTER = re.compile(
    rf"(?:\)|\+|ish)?[\s-]?(?:(?:{_BETWEEN})[\s-]){{0,4}}(?:{_UNIT})(?:(?<=\W)|(?![a-wyz])(?!x[a-z]))",
    re.IGNORECASE,
)
UNIT_NAMED = re.compile(rf"(?<![a-z])(?:{_UNIT})(?![a-z])", re.IGNORECASE)
_WORDED = re.compile(
    rf"\b(?:(?P<factor>{'|'.join(FACTORS)})(?:e[ds]?|ing)?"
    r"|(?:an?|another)(?= (?:acre|mile|hectare|year)\b)|(?P<one>single)(?=[ -]stor))\b",
    re.IGNORECASE,
)
_BY = re.compile(
    r"\.?(?:[ -](?:wide|deep|long|frontage))?(?:\s?[x×*]\s?|,?[ -]by[ -])", re.IGNORECASE
)
_RANGE = re.compile(r"\s?-\s?|[ -]to[ -]| or ", re.IGNORECASE)
_FROM = re.compile(r"\bfrom\s$", re.IGNORECASE)
_BETWEEN_BEFORE = re.compile(r"\bbetween\s$", re.IGNORECASE)
_AND = re.compile(r" and ", re.IGNORECASE)
_INCHES = re.compile(
    r"[ -]?(\d{1,2})(?:\s?(?:[\"”]|''|in(?:ch(?:es)?)?\b)"
    r"|(?<=['’]\d)\b|(?= to | from |[,.?](?!\d)|$))",
    re.IGNORECASE,
)
# "1 200 acres" and "0,5 miles", as they are written abroad.
_SPACED = re.compile(r"\d{1,2} \d{3}(?= (?:acres|sq|sf|square|hectares|m2))|\d,\d\d?(?=\s?[a-z])")
_IN_BRACKETS = re.compile(r" \(([\d,]{1,9})\)")  # "forty (40) units", as lawyers write it
_YEAR = re.compile(r"(?:18|19|20)\d\d(?:['’]?s)?")
_BEFORE_A_YEAR = re.compile(
    rf"\b(?:in|since|circa|built|fy|spring|summer|fall|winter|{MONTH})\s?(?:of )?$", re.IGNORECASE
)
# Numbers that name something: RT4, NW-4, FR 2610, unit 7, section 106, 27th, a telephone, 5:30.
_NAMES = re.compile(
    r"(?<![\d'’])\b(?!ft2|m2|x\d)[a-z]{1,12}-?\d[a-z\d]{0,12}(?:-(?-i:[A-Z]{2,6})\b)?"
    r"|(?:[#§]|\b(?:fr|fsr|nfsr|fs|hwy|highway|route|forest r(?:oa)?d|suite|ste"
    r"|(?:sub)?(?:section|chapter)|table|paragraph|title|alternative|level|class)\.?\s?)"
    r"\s?(?P<named>\d[\da-z]{0,9}(?:[.-][\da-z]{1,9}|\([\da-z]{1,5}\)){0,8})"
    r"|\b(?:road|rd|trail|unit|sector|stand|part|phase)\s(?P<numbered>\d{1,5}[a-z]?)\b(?![.,/]\d)"
    r"|(?<![\d/])\b\d{1,3}(?:st|nd|rd|th)\b|(?:\(\d{3}\) ?|\b\d{3}[-.])\d{3}[-.]\d{4}\b"
    rf"|\b\d\d?:\d\d|\b24/7\b|\b(?!may )(?:{MONTH})\.? \d\d?\b(?![.,/]\d)",
    re.IGNORECASE,
)
_REACH = 16  # characters of context before a number


@dataclass(frozen=True)
class Quantity(Span):
    value: Fraction  # of a range, its upper end; of a width by a depth, their product
    unit: str = ""  # a key of UNITS, DATE or CALENDAR_YEAR; empty for a bare number
    least: Fraction | None = None  # a range's lower end
    sides: tuple[Fraction, Fraction] | None = None  # in feet

    @property
    def dimension(self) -> str:
        return UNITS[self.unit].dimension if self.unit in UNITS else self.unit

    def to(self, unit: str) -> Fraction | None:
        """The value in another unit, which a bare number is taken to be in."""
        if not self.unit:
            return self.value
        return convert(self.value, self.unit, unit) if self.unit in UNITS else None


def find_quantities(text: str) -> list[Quantity]:
    """Every quantity and date in `plain` text, in order. Numbers that are names are left out."""
    found = [Quantity(d.start, d.end, Fraction(d.day.toordinal()), DATE) for d in find_dates(text)]
    text = blank(text, [*found])
    text = blank(text, [Span(*name.span()) for name in _NAMES.finditer(text) if _is_name(name)])
    position = 0
    while number := next_number(text, position):
        found.append(_joined(_with_unit(number, text), text))
        position = found[-1].end
    for word in _WORDED.finditer(blank(text, [*found])):
        factor = FACTORS.get((word["factor"] or "").lower())
        one = Number(*word.span(), Fraction(1))
        found.append(Quantity(*word.span(), factor, "times") if factor else _with_unit(one, text))
    return _without_overlaps(found)


def single_quantities(text: str) -> list[Quantity]:
    """Every date, and every number with its own unit: "unit 7" gives one, and "40x120" two."""
    found = [Quantity(d.start, d.end, Fraction(d.day.toordinal()), DATE) for d in find_dates(text)]
    text, position = blank(text, [*found]), 0
    while number := next_number(text, position):
        found.append(_with_unit(number, text))
        position = found[-1].end
    return _without_overlaps(found)


def unit_at(text: str, position: int) -> tuple[str, int] | None:
    """The unit that a number ending here would have, and where the unit ends."""
    after = _UNIT_AFTER.match(text, position)
    return (after.lastgroup or "", after.end()) if after else None


def _is_name(name: re.Match[str]) -> bool:
    """In "temp road 2 miles" the number has a unit, and so is not the road's."""
    if not (name["named"] or name["numbered"]):
        return True
    start = name.start("named" if name["named"] else "numbered")
    number = number_at(name.string, start)
    unit = _UNIT_AFTER.match(name.string, number.end) if number else None
    return not unit or UNITS[unit.lastgroup or ""].dimension not in ("area", "length")


def _with_unit(number: Number, text: str) -> Quantity:
    start, end, value = number.start, number.end, number.value
    if abroad := _SPACED.match(text, start):
        value, end = Fraction(abroad[0].replace(" ", "").replace(",", ".")), abroad.end()
    if (again := _IN_BRACKETS.match(text, end)) and again[1].replace(",", "") == str(value):
        end = again.end()
    before = text[max(start - _REACH, 0) : start]
    if before.rstrip(" ").endswith("$"):
        return Quantity(start - len(before) + before.rindex("$"), end, value, "dollar")
    after = _UNIT_AFTER.match(text, end)
    year = _YEAR.fullmatch(text[start:end])
    if not after or (year and UNITS[after.lastgroup or ""].dimension == "count"):
        is_year = year and (_BEFORE_A_YEAR.search(before) or re.match(r"['’]?s\b", text[end:]))
        return Quantity(start, end, value, CALENDAR_YEAR if is_year else "")
    unit, end = after.lastgroup or "", after.end()
    if unit == "ft" and (inches := _INCHES.match(text, end)) and int(inches[1]) < 12:
        value, end = value + Fraction(int(inches[1]), 12), inches.end()
    elif value.denominator == 1 and (more := and_a_part(text, end)):
        is_another = _UNIT_AFTER.match(text, more.end)  # "40 acres and a half mile of road"
        value, end = (value, end) if is_another else (value + more.value, more.end)
    return Quantity(start, end, value, unit)


def _joined(first: Quantity, text: str) -> Quantity:
    """Takes in a second number that makes a width by a depth, or a range."""
    before = text[max(first.start - _REACH, 0) : first.start]
    by = _BY.match(text, first.end)
    link = by or (_AND if _BETWEEN_BEFORE.search(before) else _RANGE).match(text, first.end)
    if not link or not (number := number_at(text, link.end())):
        return first
    second = _with_unit(number, text)
    if by:
        units = (first.unit or second.unit or "ft", second.unit or first.unit or "ft")
        if not {"ft", "meter"}.issuperset(units):
            return first
        width, depth = first.value * UNITS[units[0]].size, second.value * UNITS[units[1]].size
        return Quantity(first.start, second.end, width * depth, "sqft", sides=(width, depth))
    # "From 200 to 240 acres" is a change, and "two 12-unit" or "2-300 acre units" no range.
    is_near = first.value < second.value <= 5 * first.value
    is_range = is_near and first.unit in ("", second.unit) and not _FROM.search(before)
    if is_range or (first.unit, link[0], second.unit) == ("dollar", "-", ""):
        return replace(second, start=first.start, least=first.value, unit=second.unit or first.unit)
    return first


def _without_overlaps(found: list[Quantity]) -> list[Quantity]:
    kept: list[Quantity] = []
    for quantity in sorted(found, key=lambda each: each.start):
        if not kept or quantity.start >= kept[-1].end:
            kept.append(quantity)
    return kept
