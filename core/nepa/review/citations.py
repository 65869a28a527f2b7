"""Every citation in a draft: whether it is good law, and whether the draft relies on it."""

import re
from bisect import bisect_right
from itertools import accumulate

from ...law.citation import Citation, Mention, find_citations
from ...law.library import Library
from ...law.resolution import Resolution
from .draft import Draft
from .judging import spot
from .results import Cited
from .rules import cue, plain, requirements
from .sentence import Sentence

ORDER = ("unknown", "removed", "unverified", "in_force")
# "under 36 CFR 220.7, which replaced the former handbook" relies on the first and not the second.
ABOUT_WHAT_FOLLOWS = re.compile(r"former|replac(es|ing)|in place|instead|successor|old|prior|prev")


def check_citations(draft: Draft, library: Library) -> list[Cited]:
    """One entry for each citation, worst first. It is history only if every mention is."""
    sentences = draft.sentences
    starts = [0, *accumulate(len(each.text) + 1 for each in sentences)]
    found: dict[Citation, Cited] = {}
    for mention in find_citations(" ".join(each.text for each in sentences)):
        citation, at = mention.citation, bisect_right(starts, mention.start) - 1
        known = found.get(citation)
        if citation.domain != "nepa" or (known and not known.as_history):
            continue
        within = Mention(citation, mention.start - starts[at], mention.end - starts[at])
        resolution = _resolve(citation, library)
        history = resolution.status != "in_force" and _is_history(within, sentences[at : at + 2])
        if not known or not history:
            found[citation] = Cited(
                **dict(spot(draft, sentences[at])),
                id=str(citation),
                status=resolution.status,
                as_history=history and resolution.status == "removed",
                note=resolution.note,
                replaced_by=resolution.replaced_by,
            )
    return sorted(found.values(), key=lambda each: (not each.is_bad, ORDER.index(each.status)))


def _resolve(citation: Citation, library: Library) -> Resolution:
    resolution = library.resolve(citation)
    if resolution.status != "unverified" or citation.code != "usc":
        return resolution
    for ends in requirements().whole_runs:
        first, last = (Citation.parse(end) for end in ends)
        if not (first and last and first.title == citation.title):
            continue
        if _number(first) <= _number(citation) <= _number(last) and all(
            map(library.passages, ends)
        ):
            note = f"The library holds {ends[0]} to {last.path[0]}, and there is no {citation}."
            return Resolution("unknown", note)
    return resolution


def _number(citation: Citation) -> int:
    return int(re.split(r"\D", citation.path[0])[0])


def _is_history(mention: Mention, sentences: list[Sentence]) -> bool:
    words = plain(sentences[0].text)
    start = words.rfind(";", 0, mention.start) + 1
    others = [each for each in find_citations(sentences[0].text) if each.start >= mention.end]
    for found in cue("history").finditer(words, start):
        if found.start() < mention.start:
            if not cue("relies").search(words, found.end(), mention.start):
                return True
        elif not ABOUT_WHAT_FOLLOWS.match(found[0]):
            between = words[mention.end : found.start()]
            turned = any(each.start < found.start() for each in others) and ";" in between
            if not turned and not cue("replaces").search(between):
                return True
    after = sentences[-1]
    return (
        len(sentences) > 1
        and after.paragraph == sentences[0].paragraph
        and after.meets("refers_back history")
        and not cue("relies").search(words)
    )
