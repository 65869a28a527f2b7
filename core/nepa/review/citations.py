"""Every citation in a draft: whether it is good law, and whether the draft relies on it."""

import re
from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate

from ...law.citation import Citation, Mention, find_citations
from ...law.library import Library
from .draft import Draft
from .judging import spot
from .results import Cited
from .rules import cue, plain
from .sentence import Sentence

ORDER = ("unknown", "removed", "unverified", "in_force")
LIST_GAP = re.compile(r"[ ,]{0,2}(?:and |or )?")


def check_citations(draft: Draft, library: Library) -> list[Cited]:
    """One entry for each citation, worst first. It is history only if every mention is."""
    sentences = draft.sentences
    starts = [0, *accumulate(len(each.text) + 1 for each in sentences)]
    found: dict[Citation, Cited] = {}
    for mention in find_citations(" ".join(each.text for each in sentences)):
        citation, at = mention.citation, bisect_right(starts, mention.start) - 1
        if citation.code == "usc":  # "1604(I)", in a draft typed in capitals, is subsection (i).
            section, *labels = citation.path
            citation = replace(citation, path=(section, *map(str.lower, labels[:1]), *labels[1:]))
        known = found.get(citation)
        if citation.domain != "nepa" or (known and not known.as_history):
            continue
        within = Mention(citation, mention.start - starts[at], mention.end - starts[at])
        resolution = library.resolve(citation)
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


def _is_history(mention: Mention, sentences: list[Sentence]) -> bool:
    """ "Removed" and "former" are said of trees and mills too, so they must touch the citation."""
    sentence, following = sentences[0], sentences[-1]
    words = plain(sentence.text)
    # The members of a list share what is said before the first and after the last.
    start, end = mention.start, mention.end
    others = find_citations(sentence.text)
    for other in reversed(others):
        if other.end <= start and LIST_GAP.fullmatch(words, other.end, start):
            start = other.start
    for other in others:
        if other.start >= end and LIST_GAP.fullmatch(words, end, other.start):
            end = other.end
    before, after = words[:start].rpartition(";")[2], words[end:]
    if cue("history_before").search(before[-90:].rstrip(" (§")):
        return True
    if cue("history_after").match(after.lstrip(" ),([;—-")):
        return True
    if said := cue("history").search(before):
        return not cue("relies").search(before, said.end())
    if said := cue("history").search(after):
        between = after[: said.start()]
        turned = any(end <= other.start < end + said.start() for other in others)
        return not (cue("replaces").search(between) or (turned and cue("relies").search(before)))
    return (
        following is not sentence
        and following.paragraph == sentence.paragraph
        and following.meets("refers_back history")
    )
