"""Text as sentences, whether printed or typed with no capitals."""

import re
from collections.abc import Iterator

from .tokens import Span

_BREAK = re.compile(r"(?P<stop>[.?!]{1,9})[\"”’)]{0,3}(?P<gap>[^\S\n]+)|\n")
# These never end a sentence. Nor does an initial: "N. Water St", "s. 295-403", "U.S.C. 4336".
_OPENERS = "approx|ch|dr|mr|mrs|ms|mt|par|sec|sq|ss|sub|subch|subd|vs|wis"
_UNFINISHED = re.compile(rf"(?:^|[\s(.])(?:[a-z]|{_OPENERS})$", re.IGNORECASE)
# These end one only before a capital: "40 ft. wide", but "40 ft. Is that enough?"
_CLOSERS = "ac|apt|ave|bldg|blvd|dept|etc|ft|in|max|mi|min|no|rd|sf|st|temp"
_MONTHS = "jan|feb|mar|apr|aug|sept?|oct|nov|dec"
_SHORTENED = re.compile(rf"(?<![a-z])(?:{_CLOSERS}|{_MONTHS})$", re.IGNORECASE)
_REACH = 8  # characters; longer than any abbreviation

_PRINTED_BREAK = re.compile(r"[.?!][\"”’')\]]*(?= [\"“(\[]?[A-Z\d§])")
# In print these come before a name or a number: "St. Joe", "90 Fed. Reg. 10610", "et al. 2005".
_BEFORE_A_NAME = re.compile(
    rf"(?<![\w-])(?:(?i:{_OPENERS}|{_MONTHS})|[a-z]|[Nn]os?|al|pp"
    r"|Alt|Ave?|Blvd|Dept|Exec|Fed|Fig|Inc|Pub|Reg|St|Stat)$"
)
_INITIAL = re.compile(r"(?<![\w-])[A-Z]$")
# "Alternative B." and "Appendices A and C." end with a name, and "Jane Q." with an initial.
_LETTERED = re.compile(
    r"\b(?:alt(?:ernative|\.)?|appendix|area|attachment|class|exhibit|figure|map|option|segment"
    r"|site|table|type|unit|zone|[A-Z],? (?:and|or|through|to)) [A-Z]$",
    re.IGNORECASE,
)
_FIRST_WORD = re.compile(r" (?:The|This|These|There|It|An?|In|No) ")
_LIST_MARKER = re.compile(r"\(?\w{1,2}")
_LABEL_REACH = 16


def sentences(text: str) -> Iterator[Span]:
    start = 0
    for found in _BREAK.finditer(text):
        if found["stop"] == "." and _runs_on(text, found):
            continue
        end = found.start("gap") if found["stop"] else found.start()
        if text[start:end].strip():
            yield Span(start, end)
        start = found.end()
    if text[start:].strip():
        yield Span(start, len(text))


def printed_sentences(line: str) -> Iterator[Span]:
    """For one paragraph of edited prose, singly spaced, where no sentence opens in lower case."""
    start = 0
    for stop in _PRINTED_BREAK.finditer(line):
        if stop[0] != "." or not _is_abbreviation(line, stop.start()):
            yield Span(start, stop.end())
            start = stop.end() + 1
    if start < len(line):
        yield Span(start, len(line))


def _is_abbreviation(line: str, stop: int) -> bool:
    reach = max(stop - _LABEL_REACH, 0)
    if _LIST_MARKER.fullmatch(line, 0, stop):
        return True
    if _INITIAL.search(line, reach, stop):
        return not (_LETTERED.search(line, reach, stop) or _FIRST_WORD.match(line, stop + 1))
    return bool(_BEFORE_A_NAME.search(line, reach, stop))


def _runs_on(text: str, stop: re.Match[str]) -> bool:
    before = text[max(stop.start() - _REACH, 0) : stop.start()]
    is_capital = text[stop.end() : stop.end() + 1].isupper()
    return bool(_UNFINISHED.search(before) or (_SHORTENED.search(before) and not is_capital))
