"""Chapter 295, from the City Clerk's PDFs, split by its numbering: 295-403, 2, b, b-3, b-3-a."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from ...errors import InputError
from ..citation import Citation
from ..passage import Document, Passage
from .blocks import join_lines, title_case
from .pdf_text import Line

HEADER = re.compile(r"(?:(?:Zoning 295\S*|295\S*(?: -)? Zoning) ?){1,2}")
DATE = r"\d{1,2}/\d{1,2}/\d{4}"
FOOTER = re.compile(rf"(?:(?:-? ?\d{{3}}[a-z]? ?-|{DATE}) ?){{1,4}}")
SUBCHAPTER = re.compile(r"SUBCHAPTER (\d+) (.+)")
TABLE = re.compile(r"(?i:table|figure) (295-\S+)\s*(.*)")
FIGURE = re.compile(r"Figure 295-\S+")
NUMBER = r"\d{1,3}(?:\.\d{1,2})?"
LETTER = r"(?P<letter>[a-zL])(?P=letter){0,2}"
OPENS = r"(?= ?[A-Z\"“(]| \d|$)"
SECTION_LABEL = re.compile(r"295-(?P<label>\d{3,4})\. (?=[A-Z])")
SUBSECTION_LABEL = re.compile(rf"(?P<label>{NUMBER})(?:\.(?!\d){OPENS}|(?= [A-Z]{{3}}))")
# The period is sometimes missing after a compound label: "b-3 The", "c-2 A".
PARAGRAPH_LABEL = re.compile(
    rf"(?P<label>{LETTER}(?P<deeper>-{NUMBER}(?:-[a-zL]{{1,2}}(?:-\d{{1,2}})?)?)?)"
    rf"(?:\.(?![a-z]\.)(?= |[A-Z]|$)|(?(deeper)(?= [A-Z])|(?!)))"
)
# After these a label at the start of a line is a wrapped cross-reference.
REFERRING = re.compile(r"(?i)\b(?:ss?|subs?|pars?|subds?|subpars?|ch|subch)\.$|\btable$")
CAPITALISED = re.compile(rf"{NUMBER}\. [A-Z]{{4}}")
DEFINED_TERM = re.compile(r"[^a-z]{2,120}?(?=,? (?:means|includes|is|has|shall|refers)\b|\. )")
SHORT_WORD = 4  # letters; a caption capitalises nearly every longer word


@dataclass
class _Paragraph:
    """A numbered paragraph as printed, which may run over pages and open further units."""

    lines: list[Line]
    tables: list[Line] = field(default_factory=list)  # printed before the next one starts


def is_ordinance(pages: list[list[Line]]) -> bool:
    headed = sum(any(HEADER.fullmatch(line.text) for line in page) for page in pages)
    return headed > len(pages) / 2


def read_ordinance(pages: list[list[Line]], edition: str) -> Document:
    editions = {page[0].page: _page_date(page) for page in pages if page}
    edition = max(filter(None, editions.values()), default=edition)
    editions = {page: date or edition for page, date in editions.items()}
    body = [[line for line in page if not _is_running(line)] for page in pages]
    lines = [line for page in body for line in page]
    if any(line.text == "Zoning 295-Table" for line in pages[0]):
        return _contents(body, editions, edition)
    start = next((at for at, line in enumerate(lines) if SECTION_LABEL.match(line.text)), None)
    front = " ".join(line.text for line in lines[:start][:8])
    opening = SUBCHAPTER.search(front)
    if start is None or opening is None:
        # Taken for the whole subchapter, a few pages would replace it in the library.
        raise InputError("it is only part of a subchapter of Chapter 295; import the whole PDF")
    subject = title_case(opening[2])
    key = f"Chapter 295 subchapter {opening[1]}"
    front_lines = set(lines[:start])
    body = [[line for line in page if line not in front_lines] for page in body]
    passages = list(_passages(_paragraphs(body), subject, editions))
    return Document(
        key=key, title=f"{key}: {subject}", domain="zoning", edition=edition, passages=passages
    )


def _is_running(line: Line) -> bool:
    if HEADER.fullmatch(line.text):
        return True
    return bool(
        FOOTER.fullmatch(line.text) or re.search(r"^\[(This page|Pages).* blank\.?\]$", line.text)
    )


def _page_date(page: list[Line]) -> str:
    for line in page:
        if FOOTER.fullmatch(line.text) and (date := re.search(DATE, line.text)):
            try:
                return datetime.strptime(date[0], "%m/%d/%Y").date().isoformat()
            except ValueError:
                return ""
    return ""


def _contents(body: list[list[Line]], editions: dict[int, str], edition: str) -> Document:
    """The contents pages name every section but are the text of none."""
    key = "Chapter 295 contents"
    passages = [
        Passage(
            citation=key,
            text="\n".join(line.text for line in page),
            page=page[0].page,
            edition=editions[page[0].page],
            table=True,
        )
        for page in body
        if page
    ]
    return Document(key=key, title=key, domain="zoning", edition=edition, passages=passages)


def _label(text: str) -> re.Match[str] | None:
    return SECTION_LABEL.match(text) or SUBSECTION_LABEL.match(text) or PARAGRAPH_LABEL.match(text)


def _paragraphs(body: list[list[Line]]) -> list[_Paragraph]:
    found: list[_Paragraph] = []
    for page in body:
        margin = min((line.left for line in page if not line.table), default=0.0)
        in_note = False
        for line in page:
            before = found[-1].lines[-1].text if found else "."
            finished = before.endswith((".", ":", ";", ".”", '."', ".)")) and not REFERRING.search(
                before
            )
            label = _label(line.text)
            if line.table:
                found[-1].tables.append(line)
            elif FIGURE.fullmatch(line.text):
                found[-1].tables.append(line)
                in_note = True
            elif label and (finished or line.left > margin + 12 or CAPITALISED.match(line.text)):
                found.append(_Paragraph([line]))
                in_note = False
            elif (in_note or line.text.startswith("*")) and _has_table(found[-1], line.page):
                table = found[-1].tables.pop()
                text = table.text + ("\n" if line.text.startswith("*") else " ") + line.text
                found[-1].tables.append(Line(text, table.page, table=True))
                in_note = True
            else:
                found[-1].lines.append(line)
    return found


def _has_table(paragraph: _Paragraph, page: int) -> bool:
    return bool(paragraph.tables) and paragraph.tables[-1].page == page


def _step(path: tuple[str, ...], label: re.Match[str]) -> tuple[str, ...]:
    if label.re is SECTION_LABEL:
        return (label["label"],)
    if label.re is SUBSECTION_LABEL:
        return (path[0], label["label"])
    # 295-1113 has lettered paragraphs and no subsections.
    holder = path[:2] if path[1:] and path[1][0].isdigit() else path[:1]
    step = (*holder, *label["label"].replace("l", "L").split("-"))
    # Under 295-905-2-b-14 the Clerk misprinted "b-13-c": cite the unit that it stands in.
    numbered = len(holder) == 2 and len(step) == 5 and len(path) > 3 and step[:3] == path[:3]
    return path[:4] if numbered and float(step[3]) < float(path[3]) else step


def _first_child(path: tuple[str, ...]) -> str:
    """How the first unit under `path` is labelled, as a pattern."""
    if len(path) < 3:
        return "[1a]" if len(path) == 1 else "a"
    return "-".join((*path[2:], "1" if len(path) % 2 else "a")).replace("L", "[Ll]")


def _units(path: tuple[str, ...], text: str) -> Iterator[tuple[tuple[str, ...], int, int]]:
    """Each unit's span: "2. NUMBER OF SPACES. a. Number Required. The..." opens two."""
    start = 0
    while label := _label(text[start : start + 40]):
        path = _step(path, label)
        # The caption's period can be missing: "4. SITE STANDARDS a.", "Overlay Zone (DIZ) 1."
        child = re.compile(
            rf"(?:[.:;] ?|(?<=[A-Z]{{2}})[A-Z)] )({_first_child(path)}(?:\. ?|(?<=-\w) )[A-Z\d\"“])"
        )
        inner = next(
            (
                hit
                for hit in child.finditer(text, start + label.end())
                if not REFERRING.search(text[max(0, hit.start() - 9) : hit.start() + 1])
                and not (text[hit.start() - 1].isdigit() and hit.start(1) == hit.start() + 1)
                and _label(text[hit.start(1) : hit.start(1) + 40])
            ),
            None,
        )
        yield path, start, inner.start(1) if inner else len(text)
        if not inner:
            return
        start = inner.start(1)


def _caption(text: str) -> str:
    label = _label(text)
    words = text[label.end() if label else 0 :].strip()
    if label and label.re is SUBSECTION_LABEL and (term := DEFINED_TERM.match(words)):
        return term[0].rstrip(".")
    if term := re.match(r"[“\"]([^”\"]{2,80})[”\"],? means", words):
        return term[1]
    first = re.match(r"(.{2,130}?)(?:\. |\.?$)", words)
    if not first:
        return ""
    lower = [word for word in first[1].split() if word.islower() and len(word) > SHORT_WORD]
    capitals = sum(word[0].isupper() for word in first[1].split())
    sentence = re.search(r"\b(?:shall|may|is|are|means)\b", first[1])
    return first[1].rstrip(":") if len(lower) * 2 < capitals and not sentence else ""


def _passages(found: list[_Paragraph], subject: str, editions: dict[int, str]) -> Iterator[Passage]:
    path: tuple[str, ...] = ()
    captions: dict[tuple[str, ...], str] = {}

    def passage(path: tuple[str, ...], text: str, page: int, title: str = "") -> Passage:
        above = (captions.get(path[:depth], "") for depth in range(1, len(path) + 1))
        return Passage(
            citation=str(Citation("ordinance", "295", path)),
            text=text,
            headings=[heading for heading in (subject, *above, title) if heading],
            page=page,
            edition=editions[page],
            table=bool(title),
        )

    for paragraph in found:
        text = join_lines(line.text for line in paragraph.lines)
        for unit, start, end in _units(path, text):
            path, words = unit, text[start:end].strip()
            captions[path] = _caption(words)
            yield passage(path, words, _page_at(paragraph.lines, start))
        for table in paragraph.tables:
            named = TABLE.search(table.text[:400])
            cited = Citation.parse(named[1]) if named else None
            title = named[2].split("|")[0].strip(" *") if named else ""
            yield passage(cited.path if cited else path, table.text, table.page, title or "Table")


def _page_at(lines: list[Line], offset: int) -> int:
    for line in lines:
        offset -= len(line.text) + 1
        if offset < 0:
            return line.page
    return lines[-1].page
