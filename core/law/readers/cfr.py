"""The Code of Federal Regulations, as eCFR XML or as Markdown."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO

from ...errors import InputError
from ..citation import Citation, find_citations
from ..passage import Document, Passage
from .blocks import Block, table_text, tidy, title_case
from .cfr_outline import Paragraph, section_passages
from .safe_xml import Element, name, release, stream

SECTION_HEADING = re.compile(r"§ ?(\d+[a-z]?)\.(\d+[a-z]?(?:-\d+)?)(?: (.*)|$)")
PART_HEADING = re.compile(r"(?i)part (\d+[a-z]?) ?[—–-] ?(.+)")
HISTORY = re.compile(r"\[\d+ FR \d.*\]")
NOT_OPERATIVE = {"HEAD", "CITA", "AUTH", "SECAUTH", "SOURCE", "EDNOTE", "EFFDNOT", "APPRO"}
QUOTED = {"EXTRACT", "EXAMPLE", "NOTE", "FTNT"}
UNTITLED = "it does not say which CFR title it is from; put that in its name, as in 36-cfr-218"


@dataclass
class _Section:
    heading: str
    above: list[str]  # the part's heading, then the subpart's
    paragraphs: list[Paragraph] = field(default_factory=list)


def read_ecfr(source: IO[bytes], file_name: str, edition: str) -> Document:
    sections: list[_Section] = []
    title = ""
    for element in stream(source, "end", "DIV8", "DIV9"):
        lineage = [*reversed(list(element.iterancestors())), element]
        if not sections:
            title = _stated_title(lineage) or _named_title(file_name)
            volume = element.getroottree().find("VOLUME")
            edition = edition or ("" if volume is None else volume.get("AMDDATE", ""))
        above = [_head(unit) for unit in lineage if name(unit) in ("DIV5", "DIV6")]
        sections.append(_Section(_head(element), above, list(_paragraphs(element))))
        release(element)
    return _document(title, sections, edition, may_lack_terms=False)


def is_cfr_markdown(blocks: Sequence[Block]) -> bool:
    """It opens as the CFR does, which a memo with a heading such as "§ 218.5" does not."""
    opening = re.match(
        r"(?i)part \d|title \d|§|\d+ C\.?F\.?R\.? (part )?\w+($| ?[—–-])", blocks[0].text
    )
    return bool(opening) and any(x.level and SECTION_HEADING.match(x.text) for x in blocks)


def read_cfr_markdown(blocks: Sequence[Block], file_name: str, edition: str) -> Document:
    sections: list[_Section] = []
    above: list[str] = []
    current: _Section | None = None
    for block in blocks:
        if not block.level:
            if current and not HISTORY.fullmatch(block.text):
                current.paragraphs.append(Paragraph(block.text, table=block.table))
        elif block.text.startswith(("§", "Appendix")):
            sections.append(current := _Section(block.text, above))
        elif PART_HEADING.match(block.text):
            above, current = [block.text], None
        elif block.text.startswith("Subpart"):
            above, current = [*above[:1], block.text], None
        elif current:
            current.paragraphs.append(Paragraph(block.text))
    title = _named_title(blocks[0].text) or _named_title(file_name)
    return _document(title, sections, edition, may_lack_terms=True)


def _named_title(text: str) -> str:
    match = re.search(r"(?i)(?<!\d)(\d\d?)[ _-]?c\.?f\.?r|title[ _-]?(\d\d?)(?!\d)", text)
    return str(int(match[1] or match[2])) if match else ""


def _stated_title(lineage: list[Element]) -> str:
    """The API states it in `hierarchy_metadata`, the bulk files in `NODE`, a title in its head."""
    for unit in reversed(lineage):
        if title := _named_title(unit.get("hierarchy_metadata", "")):
            return title
        if node := re.match(r"(\d+):", unit.get("NODE", "")):
            return node[1]
        if name(unit) == "DIV1":
            return _named_title(_head(unit))
    return ""


def _cited_title(sections: list[_Section], parts: list[str]) -> str:
    """Most parts cite themselves somewhere."""
    text = " ".join(paragraph.text for section in sections for paragraph in section.paragraphs)
    cited = (mention.citation for mention in find_citations(text))
    titles = Counter(x.title for x in cited if x.code == "cfr" and x.path[0] in parts)
    if len(titles) != 1:
        raise InputError(UNTITLED)
    return next(iter(titles))


def _words(element: Element) -> str:
    inner = "".join(
        (_words(child) if name(child) else "") + (child.tail or "") for child in element
    )
    words = (element.text or "") + inner
    # Set close, "2<FR>1/2</FR>" would read as twenty-one halves.
    return f" {words}" if name(element) in ("FR", "SU", "PSPACE", "br") else words


def _head(unit: Element) -> str:
    head = unit.find("HEAD")
    return "" if head is None else tidy(_words(head))


def _paragraphs(unit: Element, quoted: bool = False) -> Iterator[Paragraph]:
    for child in unit:
        tag = name(child)
        if not tag or tag in NOT_OPERATIVE:
            continue
        if tag in ("TABLE", "GPOTABLE"):
            rows = child.iter("CAPTION", "TTITLE", "BOXHD", "TR", "ROW", "TNOTE")
            cells = (row if name(row) in ("TR", "ROW", "BOXHD") else [row] for row in rows)
            if text := table_text(map(_words, row) for row in cells):
                yield Paragraph(text, table=True)
        elif tag in QUOTED or tag == "DIV":
            yield from _paragraphs(child, quoted or tag in QUOTED)
        elif text := tidy(_words(child)):
            yield Paragraph(text, quoted=quoted)


def _document(title: str, sections: list[_Section], edition: str, may_lack_terms: bool) -> Document:
    numbered = [match for x in sections if (match := SECTION_HEADING.match(x.heading))]
    parts = list(dict.fromkeys(match[1] for match in numbered))
    if not parts:
        raise InputError("it holds no section of the Code of Federal Regulations")
    title = title or _cited_title(sections, parts)
    passages: list[Passage] = []
    part = parts[0]
    for section in sections:
        if match := SECTION_HEADING.match(section.heading):
            part, paragraphs = match[1], section.paragraphs
            citation = Citation("cfr", title, (part, match[2]))
            caption = (match[3] or "").rstrip(".")
        elif section.paragraphs:  # an appendix, cited by its part
            citation, caption = Citation("cfr", title, (part,)), section.heading
            paragraphs = [Paragraph(x.text, x.table, quoted=True) for x in section.paragraphs]
        else:  # "§§ 457.104-457.109 [Reserved]"
            continue
        headings = [*filter(None, section.above), caption]
        passages.append(
            Passage(
                citation=str(citation), text=section.heading, headings=headings, edition=edition
            )
        )
        passages += section_passages(
            citation, headings, paragraphs, edition, may_lack_terms=may_lack_terms
        )
    heading = PART_HEADING.match(sections[0].above[0]) if sections[0].above else None
    if len(parts) > 1:
        key = label = f"Title {title}, CFR"
    elif heading:
        key = f"{title} CFR {part}"
        label = f"{key}: {title_case(heading[2])}"
    else:  # one section alone must not replace its whole part
        key = label = passages[0].citation if len(sections) == 1 else f"{title} CFR {part}"
    return Document(key=key, title=label, domain="nepa", edition=edition, passages=passages)
