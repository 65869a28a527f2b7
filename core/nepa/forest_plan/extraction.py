"""Finding the numbered components in a plan's text."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from ...law.passage import Document, Passage
from ...text.sentences import printed_sentences
from .component import Component, Kind

CODES: dict[str, Kind] = {
    **dict.fromkeys(("STD", "ST", "S"), "standard"),
    **dict.fromkeys(("GDL", "GL", "GD", "G"), "guideline"),
    **dict.fromkeys(("GOAL", "GO"), "goal"),
    "SUIT": "suitability",
    "DC": "desired condition",
    "OBJ": "objective",
}
LONGEST_SECTION = 80  # characters of a heading that go into an id

_KIND = "(?i:standard|guideline|suitability|desired condition|objective|goal)"
_CODE = r"[A-Z][A-Za-z\d&]{0,20}(?:-[A-Za-z\d&]{1,20}){0,6}"
_OPENS = r"(?=[A-Z“\"(])"
_GAP = r"(?:[.:]|\s[-–—|])?\s+"
# "Standards (FW-STD-WTR)", under which the components are "01", "02" and so on.
_GROUP = re.compile(rf"\b{_KIND}[sS]?\s\((?P<code>{_CODE})\)(?=\s+\d\d?\b)")
_IN_GROUP = re.compile(rf"(?<!\S)(?P<number>\d\d?){_GAP}{_OPENS}(?!Chapter \d|USDA \()")
_BEFORE_A_LABEL = re.compile(r"(?:\n|(?:[.)]\d{0,2}|Direction|Plan) )\Z")
# "FW-STD-WL-01. No timber…". Within a sentence the same id is only a cross-reference.
_WHOLE_ID = re.compile(
    rf"(?:^|(?<=\. ))(?:(?P<kind>{_KIND}) )?(?P<id>{_CODE}-\d{{1,3}}[a-z]?)"
    rf"(?: \((?P<kind_after>{_KIND})\))?{_GAP}{_OPENS}",
    re.MULTILINE,
)
# "Standard 3: …", or "3. …" under a heading that says what the list holds.
_LISTED = re.compile(
    rf"^(?:(?P<kind>{_KIND}) (?P<named>\d{{1,3}}(?:\.\d{{1,3}})?){_GAP}"
    rf"|(?P<bare>\d{{1,3}})[.)] ){_OPENS}",
    re.MULTILINE,
)
_DIRECTS = re.compile(
    r"\b(?:shall|should|must|prohibit\w*|not (?:be )?(?:allowed|permitted|suitable)|do not)\b"
    r"|^No\b(?!\.)",
    re.IGNORECASE,
)
# What a PDF leaves in a component that runs over a page: footnotes, then the foot and the head.
_PAGE_BREAK = re.compile(
    r"(?: [1-9]\d? (?:USDA \(|(?=[A-Z](?:(?! \d\d? [A-Z]).){0,400}?(?:https?://|\(FEIS))).{0,450}?)?"
    r" \d{1,3} Chapter \d+\.(?: [A-Z][\w-]+){1,3}? Direction"
    r"(?:(?: [A-Z][\w-]+){1,3} National Forests? Land (?:and Resource )?Management Plan)?"
)
# A heading run into the text: "Fire and Fuels Introduction Fire is…", "Caves (CAVES) There are…".
_NEXT_TOPIC = re.compile(r"[^.]{0,80}?(?:\bIntroduction|\([A-Z][A-Z&]+(?:-\w+)*\)) [A-Z]")
_BARE_HEADING = re.compile(r"[A-Z][\w,-]*(?: (?:and|of|[A-Z][\w,-]*)){0,6}|Table \d+\.")


@dataclass(frozen=True)
class _Mark:
    """Where a component's label starts and ends. With no id, it only ends the one before."""

    start: int
    end: int
    id: str = ""
    kind: Kind = "direction"
    group: str = ""


class _Text:
    """A document as one string, which remembers the passage of each character."""

    def __init__(self, document: Document) -> None:
        self.passages = document.passages
        self.whole = "\n".join(each.text for each in self.passages)
        self.starts = [0, *accumulate(len(each.text) + 1 for each in self.passages)]

    def passage_at(self, offset: int) -> Passage:
        return self.passages[bisect_right(self.starts, offset) - 1]

    def section_starts(self) -> Iterator[int]:
        for start, (before, after) in zip(self.starts[1:], pairwise(self.passages), strict=False):
            if before.headings != after.headings:
                yield start


def numbered_components(document: Document) -> list[Component]:
    """In reading order. An id that is printed again, as in an appendix, keeps its first text."""
    text = _Text(document)
    labels = [*_whole_ids(text), *_grouped(text)]
    if not any(mark.id for mark in labels):
        labels = list(_listed(text))
    breaks = [_Mark(at, at) for at in (*text.section_starts(), len(text.whole))]
    marks = sorted([*breaks, *labels], key=lambda mark: (mark.start, mark.end))
    found: dict[str, Component] = {}
    for mark, following in pairwise(marks):
        if mark.id and (words := _own_words(text.whole[mark.end : following.start])):
            passage = text.passage_at(mark.start)
            section = _section(passage) or mark.group
            component = Component(
                mark.id, mark.kind, words, section, passage.page, document.title, passage.citation
            )
            found.setdefault(component.key, component)
    return list(found.values())


def unnumbered_direction(document: Document) -> list[Component]:
    """For a plan with no numbering: each sentence that requires or forbids, counted by section."""
    found, counts = [], Counter[str]()
    for passage in document.passages:
        section = _section(passage)
        place = section or (f"Page {passage.page}" if passage.page else "Plan")
        for line in passage.text.splitlines():
            for span in printed_sentences(line):
                if _DIRECTS.search(words := line[span.start : span.end]):
                    counts[place] += 1
                    name = f"{place}, rule {counts[place]}"
                    source = (passage.page, document.title, passage.citation)
                    found.append(Component(name, "direction", words, section, *source))
    return found


def _grouped(text: _Text) -> Iterator[_Mark]:
    groups = list(_GROUP.finditer(text.whole))
    ends = [*(each.start() for each in groups[1:]), len(text.whole)]
    for group, end in zip(groups, ends, strict=False):
        yield _Mark(*group.span())
        code, last = group["code"], 0
        kind = _coded_kind(code) or _named_kind(group[0]) or "direction"
        for item in _IN_GROUP.finditer(text.whole, group.end(), end):
            number, before = int(item["number"]), text.whole[group.start() : item.start()][-12:]
            # "07" can only be a label. "12" may be a footnote or a figure, so it must come in turn.
            in_turn = number == last + 1 and _BEFORE_A_LABEL.search(before)
            if in_turn or (item["number"].startswith("0") and number > last):
                last = number
                yield _Mark(*item.span(), f"{code}-{item['number']}", kind, code)


def _whole_ids(text: _Text) -> Iterator[_Mark]:
    for label in _WHOLE_ID.finditer(text.whole):
        kind = _coded_kind(label["id"]) or _named_kind(label["kind"] or label["kind_after"] or "")
        # An id such as "RF-2" says nothing of its kind, and might name a map or a unit.
        line = text.whole[label.end() : label.end() + 600].partition("\n")[0]
        kind = kind or _kind_by_heading(text.passage_at(label.start()))
        if kind or _DIRECTS.search(line):
            group = label["id"].rpartition("-")[0]
            yield _Mark(*label.span(), label["id"], kind or "direction", group)


def _listed(text: _Text) -> Iterator[_Mark]:
    """These numbers start again in each section, so the section is part of the id."""
    seen = Counter[str]()
    for label in _LISTED.finditer(text.whole):
        passage = text.passage_at(label.start())
        if kind := _named_kind(label["kind"] or "") or _kind_by_heading(passage):
            name = f"{_section(passage)} {kind} {label['named'] or label['bare']}".strip()
            seen[name] += 1
            name += f" ({seen[name]})" if seen[name] > 1 else ""
            yield _Mark(*label.span(), name[0].upper() + name[1:], kind)


def _coded_kind(code: str) -> Kind | None:
    # The longest code decides: in GA-S-GDL the S is a place.
    parts = sorted(code.split("-"), key=len, reverse=True)
    return next((CODES[part] for part in parts if part in CODES), None)


def _named_kind(words: str) -> Kind | None:
    named = {kind for kind in CODES.values() if kind in words.lower()}
    return "direction" if len(named) > 1 else next(iter(named), None)


def _kind_by_heading(passage: Passage) -> Kind | None:
    return _named_kind("".join(passage.headings[-1:]))


def _section(passage: Passage) -> str:
    """The nearest heading that names a subject, as "Standards" does not."""
    subjects = (each for each in reversed(passage.headings) if not re.match(_KIND, each))
    return next(subjects, "")[:LONGEST_SECTION]


def _own_words(text: str) -> str:
    """Without the page furniture, or the opening of the next topic. In doubt, words are kept."""
    text = _PAGE_BREAK.sub("", " ".join(text.split()))
    for span in list(printed_sentences(text))[1:]:
        sentence, rest = text[span.start : span.end], text[span.start :]
        opens_topic = _NEXT_TOPIC.match(sentence) and not _DIRECTS.search(sentence)
        if opens_topic or (len(rest) < LONGEST_SECTION and _BARE_HEADING.fullmatch(rest)):
            return text[: span.start].rstrip()
    return text
