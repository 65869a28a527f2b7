"""Rebuilds a CFR section's outline, (a)(1)(i)(A)(1)(i), from paragraphs that are printed flat."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase

from ..citation import Citation
from ..passage import Passage

Path = tuple[str, ...]

LETTERS = [letter * times for times in (1, 2, 3) for letter in ascii_lowercase]
NUMBERS = [str(number) for number in range(1, 500)]
UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
ROMANS = [tens + unit for tens in ("", "x", "xx", "xxx", "xl", "l") for unit in UNITS][1:]
LEVELS = [
    {label: place for place, label in enumerate(labels)}
    for labels in (LETTERS, NUMBERS, ROMANS, [x.upper() for x in LETTERS], NUMBERS, ROMANS)
]
LABEL = re.compile(r"\((\d{1,3}|[a-z]{1,7}|[A-Z]{1,3})\)")
# "(a)(1) The", "(b) Caption. (1) The" and "(b) Methods—(1) General." each open two levels.
INNER = re.compile(r" ?(?:[^()]{1,200}?(?:\([^()]{4,60}\)[^()]{0,100}?)?[.—?] ?|— ?)?(?=\([1iA]\))")
CAPTION = re.compile(
    r"\(\w+\) ((?:(?!\b(?:shall|must|may|will|should|is|are|does|means)\b)[^.:;]){3,90})[.—](?: |$)"
)
TERM = re.compile(
    r"(?!An? |The |For |See )([A-Z“\"][^.:;]{1,90}?)"
    r"(?:,? (?:means?|refers? to|includes|is|are|has the (?:same )?meaning)\b|\. (?=[A-Z(]))"
)
INTRODUCTION = re.compile(r"(?i)\bdefinitions\b|\bfollowing\b|^as used|^(?:for|in) .{0,60}[:—]$")
LOOK_AHEAD = 4


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    table: bool = False
    quoted: bool = False  # an extract or an example, whose labels are not the section's


def section_passages(
    section: Citation,
    headings: list[str],
    paragraphs: Sequence[Paragraph],
    edition: str,
    *,
    may_lack_terms: bool = False,
) -> list[Passage]:
    """`may_lack_terms` is for copies that lost their italics, and with them each defined term."""
    pieces = [piece for paragraph in paragraphs for piece in _split(paragraph)]
    labels = [_label(piece) for piece in pieces]
    defining = "definition" in headings[-1].lower()
    passages: list[Passage] = []
    definitions: dict[int, bool] = {}  # by place in `passages`: whether it opens with its term
    captions: dict[Path, str] = {}
    path: Path = ()
    inner: str | None = None  # the last label inside the definition being read

    def add(path: Path, piece: Paragraph, term: str = "") -> None:
        above = [captions.get(path[:depth], "") for depth in range(1, len(path) + 1)]
        passages.append(
            Passage(
                citation=str(replace(section, path=(*section.path, *path))),
                text=piece.text,
                headings=[*headings, *filter(None, [*above, term])],
                edition=edition,
                table=piece.table,
            )
        )

    for at, (piece, label) in enumerate(zip(pieces, labels, strict=True)):
        if label and inner is not None and not _leaves_definition(path, inner, label):
            passages[-1].text += f"\n{piece.text}"
            inner = label
        elif label and (step := _place(path, label, [x for x in labels[at + 1 : at + 12] if x])):
            path, inner = step, None
            caption = CAPTION.match(piece.text)
            whole_item = caption and caption.end() == len(piece.text) and not _opens(labels, at)
            captions[path] = caption[1] if caption and not whole_item else ""
            add(path, piece)
        elif defining and not piece.table and not (at == 0 and _introduces(piece.text)):
            term = TERM.match(piece.text)
            definitions[len(passages)], inner = bool(term), ""
            add(path, piece, term[1] if term else "")
        else:
            # Flush text after a list belongs to the paragraph that holds the list.
            runs_on = piece.table or piece.quoted or (passages and passages[-1].text.endswith(":"))
            add(path if runs_on else path[:-1], piece)
    if may_lack_terms and sum(definitions.values()) * 2 < len(definitions):
        return [passage for at, passage in enumerate(passages) if at not in definitions]
    return passages


def _introduces(text: str) -> bool:
    return bool(INTRODUCTION.search(text)) and " means " not in text


def _opens(labels: list[str], at: int) -> bool:
    return at + 1 < len(labels) and labels[at + 1] in ("1", "i", "A")


def _label(piece: Paragraph) -> str:
    match = None if piece.table or piece.quoted else LABEL.match(piece.text)
    return match[1] if match else ""


def _split(paragraph: Paragraph) -> Iterator[Paragraph]:
    text = paragraph.text
    for _ in LEVELS if _label(paragraph) else ():
        label = LABEL.match(text)
        inner = INNER.match(text, label.end()) if label else None
        if not inner:
            break
        yield Paragraph(text[: inner.end()].strip())
        text = text[inner.end() :]
    yield replace(paragraph, text=text)


def _follows(level: dict[str, int], before: str, label: str) -> bool:
    return before in level and level.get(label) == level[before] + 1


def _leaves_definition(path: Path, inner: str, label: str) -> bool:
    if any(_follows(level, inner, label) for level in LEVELS):
        return False
    return bool(path) and _follows(LEVELS[0], path[0], label)


def _steps(path: Path, label: str) -> list[Path]:
    """Where `label` can come straight after `path`: as a sibling, deepest first, or as a child."""
    steps = [
        (*path[:depth], label)
        for depth in reversed(range(len(path)))
        if _follows(LEVELS[depth], path[depth], label)
    ]
    if len(path) < len(LEVELS) and LEVELS[len(path)].get(label) == 0:
        steps.append((*path, label))
    return steps


def _run(path: Path, coming: list[str]) -> int:
    """How many of the coming labels follow from `path` without a break."""
    steps = _steps(path, coming[0]) if coming else []
    return max((1 + _run(step, coming[1:]) for step in steps), default=0)


def _place(path: Path, label: str, coming: list[str]) -> Path | None:
    """(i) after (h)(1) is a letter or a numeral: the labels after it decide."""
    steps = _steps(path, label) or [
        (*path[:depth], label)  # reserved or removed paragraphs leave gaps
        for depth in reversed(range(len(path)))
        if 0 < LEVELS[depth].get(label, -1) - LEVELS[depth][path[depth]] <= 8
    ]
    return max(steps, key=lambda step: _run(step, coming[:LOOK_AHEAD]), default=None)
