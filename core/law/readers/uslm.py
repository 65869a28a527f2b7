"""The US Code in the Law Revision Counsel's XML (USLM): one section, or a whole title."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import IO

from lxml import etree

from ...errors import InputError
from ..citation import Citation
from ..passage import Document, Passage
from .blocks import table_text, tidy
from .safe_xml import Element, name, release, stream

NAMESPACE = "http://xml.house.gov/schemas/uslm/1.0"
IDENTIFIER = re.compile(r"/us/usc/t(\d+)/s(\d[\w–-]*)")
LEVELS = {
    *("subsection", "paragraph", "subparagraph", "clause", "subclause"),
    *("item", "subitem", "subsubitem", "level"),
}
NOT_OPERATIVE = {"note", "notes", "sourceCredit", "toc"}


def split_title(source: IO[bytes], sections: Collection[str]) -> Iterator[tuple[str, bytes]]:
    """Each wanted section ("4336a") of a title as a file of its own: ("42-usc-4336a.xml", XML)."""
    for citation, section in _sections(source):
        if citation.path[0] in sections:
            xml = etree.tostring(section, encoding="UTF-8", xml_declaration=True, with_tail=False)
            yield f"{citation.title}-usc-{citation.path[0]}.xml", xml


def read_uslm(source: IO[bytes], edition: str) -> Document:
    passages: list[Passage] = []
    sections: list[tuple[Citation, str]] = []
    for citation, section in _sections(source):
        if not sections:
            stated = section.getroottree().findtext("{*}meta/{*}docPublicationName") or ""
            if point := re.search(r"@(\d+-\d+)", stated):
                edition = f"Release point {point[1]}"
        sections.append((citation, _heading(section)))
        passages += _passages(section, citation, [], edition)
    if not sections:
        raise InputError("it holds no section of the US Code")
    first, heading = sections[0]
    key = str(first) if len(sections) == 1 else f"Title {first.title}, U.S.C."
    title = f"{key}: {heading}" if len(sections) == 1 else key
    return Document(key=key, title=title, domain="nepa", edition=edition, passages=passages)


def _sections(source: IO[bytes]) -> Iterator[tuple[Citation, Element]]:
    for section in stream(source, "end", "section"):
        # Notes quote whole sections of other Acts.
        if any(
            name(above) in {*NOT_OPERATIVE, "quotedContent"} for above in section.iterancestors()
        ):
            continue
        if match := IDENTIFIER.fullmatch(section.get("identifier", "")):
            yield Citation("usc", match[1], (match[2].replace("–", "-").lower(),)), section
        release(section)


def _words(element: Element) -> str:
    if name(element) in NOT_OPERATIVE or "footnoteRef" in element.get("class", ""):
        return ""
    if name(element) == "table":
        rows = element.iter("{*}tr")
        return f" {table_text([_words(cell) for cell in row] for row in rows)} "
    inner = "".join(
        (_words(child) if name(child) else "") + (child.tail or "") for child in element
    )
    gap = " " if name(element) in {"p", "num", "heading", *LEVELS} else ""
    return f"{gap}{element.text or ''}{inner}{gap}"


def _heading(unit: Element) -> str:
    heading = unit.find("{*}heading")
    return "" if heading is None else tidy(_words(heading)).rstrip(".—")


def _passages(
    unit: Element, citation: Citation, above: list[str], edition: str
) -> Iterator[Passage]:
    headings = [*above, *filter(None, [_heading(unit)])]
    pieces: list[str] = []

    def flush() -> Iterator[Passage]:
        # A heading has no full stop, so a line break parts it from the words after it.
        text = "\n".join(filter(None, map(tidy, "".join(pieces).split("\0"))))
        pieces.clear()
        if text:
            yield Passage(citation=str(citation), text=text, headings=headings, edition=edition)

    # In 42 U.S.C. 4332, (A) to (L) hang from a "(2)" that is run into the opening sentence.
    run_in: list[str] = []
    if name(unit) == "section" and unit.find("{*}subparagraph") is not None:
        opening = "".join(map(_words, unit.iterfind("{*}chapeau")))
        run_in = re.findall(r"(?:[:,;]|and) \((\d)\) ", opening)[-1:]
    for child in unit:
        if name(child) in LEVELS:
            yield from flush()
            number = child.find("{*}num")
            label = "" if number is None else number.get("value", "")
            below = (
                replace(citation, path=(*citation.path, *run_in, label))
                if label.isalnum()
                else citation
            )
            yield from _passages(child, below, headings, edition)
        elif name(child):
            pieces.append(_words(child) + ("\0" if name(child) == "heading" else " "))
    yield from flush()
