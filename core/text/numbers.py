"""A number in figures or in words: 3,000, .25, 1 1/2, 3k, "four and a half thousand"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from .tokens import Span

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
WORDS = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), start=2)
}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "k": 10**3, "million": 10**6}
PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "eighth": 8, "tenth": 10}

_SCALE = "dozen|hundred|thousand|million"
_ONES = "|".join(_SMALL.split()[1:10])
_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -](?:{_ONES}))?|{_SMALL.replace(' ', '|')})\b"
_PART = rf"(?:{'|'.join(PARTS)})s?\b"
_NUMBER = re.compile(
    r"(?:(?P<whole>\d{1,2})[ -](?=[1-7]/[2348]\b))?"
    r"(?P<over>\d{1,2})/(?P<under>[1-9]\d?)(?![\d/]|,\d{3})(?:(?:rd|th)s?\b)?"
    r"|(?P<digits>(?:\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d{1,30})(?:\.\d{1,30})?|(?<![\w.])\.\d{1,30})"
    rf"|\b(?:(?P<parts>{_BELOW_100}|an?)[ -])?(?P<part>{_PART})"
    rf"|\bpoint (?P<tenths>{_ONES})\b"
    rf"|\b(?P<words>(?:{_BELOW_100}|(?:a )?(?:{_SCALE}))"
    rf"(?:[ -](?:{_SCALE})\b|(?<=[dn])(?<!en)[ -](?:and )?{_BELOW_100}){{0,6}})s?\b"
    rf"(?: point (?P<decimal>{_ONES})\b)?",
    re.IGNORECASE,
)
_AND_A_PART = re.compile(
    rf"[ -]and[ -](?P<parts>a|{_ONES})[ -](?P<part>{_PART})| and (?P<half>1/2)", re.IGNORECASE
)
_SCALE_AFTER = re.compile(rf"(?: a)?[ -]?({_SCALE}|k)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Number(Span):
    value: Fraction


def next_number(text: str, position: int = 0) -> Number | None:
    """The first number at or after a position."""
    return _number(match) if (match := _NUMBER.search(text, position)) else None


def numbers(text: str) -> Iterator[Number]:
    position = 0
    while number := next_number(text, position):
        yield number
        position = number.end


def number_at(text: str, position: int) -> Number | None:
    return _number(match) if (match := _NUMBER.match(text, position)) else None


def and_a_part(text: str, position: int) -> Number | None:
    """The "and a half" of "two and a half miles" or "a mile and a half"."""
    if not (more := _AND_A_PART.match(text, position)):
        return None
    return Number(*more.span(), Fraction(1, 2) if more["half"] else _part(more))


def _number(match: re.Match[str]) -> Number:
    value, end = _value(match), match.end()
    if value.denominator == 1 and (more := and_a_part(match.string, end)):
        value, end = value + more.value, more.end
    if scale := _SCALE_AFTER.match(match.string, end):
        value, end = value * SCALES[scale[1].lower()], scale.end()
    return Number(match.start(), end, value)


def _value(match: re.Match[str]) -> Fraction:
    if match["over"]:
        return int(match["whole"] or 0) + Fraction(int(match["over"]), int(match["under"]))
    if match["digits"]:
        return Fraction(match["digits"].replace(",", ""))
    if match["part"]:
        return _part(match)
    tenths = _spelled(match["tenths"] or match["decimal"] or "")
    return _spelled(match["words"] or "") + Fraction(tenths, 10)


def _part(match: re.Match[str]) -> Fraction:
    return Fraction(_spelled(match["parts"] or "") or 1, PARTS[match["part"].lower().rstrip("s")])


def _spelled(words: str) -> int:
    total = group = 0
    for word in re.findall(r"[a-z]+", words.lower()):
        if word in ("thousand", "million"):
            total, group = total + (group or 1) * SCALES[word], 0
        elif word in SCALES:
            group = (group or 1) * SCALES[word]
        else:
            group += WORDS.get(word, 0)
    return total + group
