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


def _runs_on(text: str, stop: re.Match[str]) -> bool:
    before = text[max(stop.start() - _REACH, 0) : stop.start()]
    is_capital = text[stop.end() : stop.end() + 1].isupper()
    return bool(_UNFINISHED.search(before) or (_SHORTENED.search(before) and not is_capital))
