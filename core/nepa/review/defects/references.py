"""References to a table, appendix or design feature that is not there."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ..claims.reading import Claims
from ..draft import Draft
from ..identity import ANALYSES
from ..results import Defect
from ..rules import cue, plain
from ..sentence import Sentence
from .quoting import defect

LABEL = r"(?:[A-Z]{0,2}[-.]?\d{1,3}(?:[-.]\d{1,3}){0,3}[a-z]?|[A-Z])\b(?![ .]?-\d|\.\d)"
PART = re.compile(
    rf"\b(?P<kind>(?i:table|appendi(?:x|ce)|attachment))s? (?P<labels>{LABEL}"
    rf"(?:(?:,| and|, and| through) {LABEL}(?! ?(?:percent|acres|miles)))*)"
)
OPENS_A_PART = re.compile(r"$|[.:]| ?[-–—(]| [A-Z]")  # after "Appendix B"
NEXT_TO_A_TITLE = re.compile(r"(?:'s)?[ ,;(]*(?:\d{4}\w?[ ,;)]*)?(?:\(?see |at |in )?")
SERIES = r"(?<![\w./-])(?P<series>[A-Z][A-Za-z]{0,9}(?:-[A-Z]{1,6})?[- ]?)"
FEATURE = re.compile(rf"{SERIES}(?P<number>\d{{1,2}})\b(?![.,-]\d)")
OPENS_A_FEATURE = re.compile(r"[.:),]| \|| ?[-–—(]| [A-Z]")
ITEM_MARK = re.compile(r"\(?(?:\w{1,2}[.)] )?")
BY_NUMBER = re.compile(
    r"\b(?:design (?:feature|element|criteri\w+)|mitigation|measure)s? "
    r"(?:no\. |#)?\(?(\d{1,2})\b(?![.,-]\d)"
)
NUMBERED_ITEM = re.compile(r"\(?(\d{1,2})(?:[.)] | \|)")
IN_A_LIST = "under:features_heading|near:features_heading"
MOST_LISTED = 12
REACH = 45  # characters in which another document may be named

Dangling = tuple[str, list[str], Sentence]  # what is referred to, what the draft has, and where


def check_references(claims: Claims) -> Iterator[Defect]:
    draft, seen = claims.draft, set()
    for name, have, sentence in (*_parts(draft), *_features(claims), *_numbered_features(claims)):
        if name not in seen:
            seen.add(name)
            more = " and more" * (len(have) > MOST_LISTED)
            why = f"The draft refers to {name}, which was not found in it."
            why += f" It has {', '.join(have[:MOST_LISTED])}{more}." * bool(have)
            yield defect(draft, "dangling_reference", f"There is no {name}", why, [sentence])


def _parts(draft: Draft) -> Iterator[Dangling]:
    held = _parts_held(draft)
    unchecked = {"table"} if draft.tables_are_apart else set()
    for sentence in draft.statements:
        for found in PART.finditer(sentence.text):
            own = held[kind := _kind(found)]
            # With none of its own, a finding or a report means those of the EA.
            is_its_own = (own or draft.kind in ANALYSES) and not _is_foreign(draft, found)
            first, *rest = map(_bare, re.findall(LABEL, found["labels"]))
            # "Tables 3-1 and 2" shortens the second.
            for label in (first, *(each for each in rest if each.count(".") == first.count("."))):
                if is_its_own and kind not in unchecked and not _is_held(kind, label, own):
                    name = found[0] if not rest else f"{kind} {label}"
                    yield name[0].upper() + name[1:], list(own.values()), sentence


def _parts_held(draft: Draft) -> dict[str, dict[str, str]]:
    """Those with a caption or heading. The contents count too: an appendix is often bound apart."""
    held: dict[str, dict[str, str]] = defaultdict(dict)
    for sentence in draft.sentences:
        for found in PART.finditer(sentence.text):
            is_first = not found.start() and not draft.before(sentence)
            heads = is_first and OPENS_A_PART.match(sentence.text, found.end())
            if heads or sentence.meets("contents|listing"):
                name = f"{_kind(found).title()} {found['labels']}"
                held[_kind(found)][_bare(found["labels"])] = name
    return held


def _kind(found: re.Match[str]) -> str:
    return found["kind"].lower().replace("appendice", "appendix")


def _bare(label: str) -> str:
    return label.replace("-", ".").rstrip("abcdefgh")


def _is_held(kind: str, label: str, own: dict[str, str]) -> bool:
    if kind != "table":  # Appendix B-2 is part of Appendix B.
        return label in own or label[0] in own
    in_absent_appendix = label[0].isalpha() and not any(each[0] == label[0] for each in own)
    return label in own or (len(label) > 1 and in_absent_appendix)


def _is_foreign(draft: Draft, found: re.Match[str]) -> bool:
    """ "Forest Plan, Appendix C" and "Table 4 of the soils report" are another document's."""
    before = plain(found.string[: found.start()][-REACH:])
    after = plain(found.string[found.end() :][:REACH])
    is_of = re.match(r",? (?:of|in|to|from) (?!this)", after)
    for name in ["other_document"] + ["the_analysis"] * (draft.kind not in ANALYSES):
        if any(
            NEXT_TO_A_TITLE.fullmatch(before, each.end()) for each in cue(name).finditer(before)
        ):
            return True
        if is_of and cue(name).search(after):
            return True
    return False


def _features(claims: Claims) -> Iterator[Dangling]:
    """A series such as SOIL-1, SOIL-2 is known by the sentences that open with its members."""
    series: dict[str, dict[int, str]] = defaultdict(dict)
    mentions = [(s, found) for s in claims.draft.statements for found in _feature_ids(s)]
    for sentence, found in mentions:
        opens = ITEM_MARK.fullmatch(sentence.text, 0, found.start()) and OPENS_A_FEATURE.match(
            sentence.text, found.end()
        )
        if opens and ("-" in found["series"] or sentence.meets(IN_A_LIST)):
            series[_series(found)][int(found["number"])] = found[0]
    for sentence, found in mentions:
        own = series.get(_series(found), {})
        called = series and "-" in found["series"] and cue("feature_before").search(_lead(found))
        if (own or called) and int(found["number"]) not in own:
            yield f"design feature {found[0]}", list(own.values()), sentence


def _feature_ids(sentence: Sentence) -> Iterator[re.Match[str]]:
    for found in FEATURE.finditer(sentence.text):
        is_a_place = cue("not_a_feature").fullmatch(_series(found).lower())
        if not (is_a_place or cue("standard_before").search(_lead(found))):
            yield found


def _series(found: re.Match[str]) -> str:
    return found["series"].rstrip("- ").upper()


def _lead(found: re.Match[str]) -> str:
    return plain(found.string[: found.start()][-REACH:]).rstrip(" (")


def _numbered_features(claims: Claims) -> Iterator[Dangling]:
    items = (NUMBERED_ITEM.match(each.text) for each in claims.saying(f"item|row {IN_A_LIST}"))
    numbers = {int(item[1]) for item in items if item}
    for sentence in claims.draft.statements if numbers else ():
        for found in BY_NUMBER.finditer(sentence.words):
            if int(found[1]) not in numbers:
                yield found[0], [f"1 to {max(numbers)}"], sentence
