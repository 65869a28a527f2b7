"""A chapter of the Forest Service Manual or of a handbook, split by its numbered captions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ..citation import Citation
from ..passage import Document
from .blocks import Block, title_case
from .prose import prose_passages

COVER_BLOCKS = 40
HANDBOOK = re.compile(r"(?im)^(?:FSH|Forest Service Handbook) (\d{4}\.\d{1,2}[a-z]?) ?[-–—]")
MANUAL = re.compile(r"(?im)^(?:FSM|Forest Service Manual) (\d\d00) ?[-–—]")
CHAPTER = re.compile(r"(?im)\bchapter (?:(\d0|\d{3}0) ?[-–—] ?(.+)|[-–—] ?zero code)|^zero code")
AMENDMENT = re.compile(r"(?i)\bamendment(?: no\.?| number)?:? (\d{4}(?:\.\d+[a-z]?)?-\d{2,4}-\d+)")
EFFECTIVE = re.compile(r"(?i)effective date: (\w+ \d\d?, \d{4}|\d\d?/\d\d?/\d{4})")
FILE_NAME = re.compile(
    r"(?i)(?:fsh|wo)[ _-]?(\d{4}\.\d\d?)[ _-]+(?:ch(?:apter)?[ ._-]*)?(\d0)(?!\d)"
    r"|(?:fsm|wo)[ _-]?(\d{3}0)(?!\d)"
)
CAPTION = re.compile(r"(\d\d(?:\d\d)?(?:\.\d{1,3}[a-z]?)?) ?[-–—] ?(?=[A-Z“\"\[])(.{2,200})")
CONTENTS_ENTRY = re.compile(r"\.{4} ?\d+\b|\.{8}")


@dataclass(frozen=True)
class Cover:
    chapter: Citation
    subject: str
    edition: str


def read_cover(blocks: Sequence[Block], margins: Sequence[str], file_name: str) -> Cover | None:
    """Which directive this is, from its cover or page header; None if it is not one."""
    text = "\n".join([*margins, *(block.text for block in blocks[:COVER_BLOCKS])])
    # A region's supplement reuses the national numbers, and must not stand in for them.
    if re.search(r"(?i)\bsupplement (?:no|number)\b", text):
        return None
    handbook, manual, chapter = HANDBOOK.search(text), MANUAL.search(text), CHAPTER.search(text)
    amendment, named = AMENDMENT.search(text), FILE_NAME.match(file_name)
    if amendment and chapter and handbook:
        citation = Citation("fsh", handbook[1], (chapter[1] or "00",))
    elif amendment and chapter and manual:
        citation = Citation("fsm", "", (chapter[1] or manual[1],))
    elif named:  # converting to text drops the page header, which may be all that names it
        citation = Citation("fsh" if named[1] else "fsm", named[1] or "", (named[2] or named[3],))
        if len(_captions(blocks, citation)) < 3:
            return None
    else:
        return None
    parts = [f"Amendment {amendment[1]}" if amendment else "", _effective(text)]
    subject = title_case((chapter[2] or "").split(" | ")[0]) if chapter and amendment else ""
    return Cover(citation, subject, ", ".join(filter(None, parts)))


def _effective(text: str) -> str:
    if match := EFFECTIVE.search(text):
        form = "%m/%d/%Y" if "/" in match[1] else "%B %d, %Y"
        try:
            return datetime.strptime(match[1], form).date().isoformat()
        except ValueError:
            return match[1]
    return ""


def _captions(blocks: Sequence[Block], chapter: Citation) -> dict[int, tuple[Citation, str]]:
    found = {}
    for at, block in enumerate(blocks):
        match = None if block.table else CAPTION.fullmatch(block.text)
        # "11.2 - Exhibit 01" labels a figure inside its section.
        if match and not match[2].startswith("Exhibit"):
            citation = replace(chapter, path=(match[1],))
            if chapter.contains(citation):
                found[at] = citation, match[2]
    return found


def _body_start(blocks: Sequence[Block], captions: dict[int, tuple[Citation, str]]) -> int:
    """Past the cover, the digest of changes and the contents, which all repeat the captions."""
    titles = (at for at, x in enumerate(blocks) if re.match(r"(?i)(table of )?contents\b", x.text))
    at = next(titles, None)
    if at is None or sum(place < at for place in captions) > len(captions) / 2:
        return next((at for at, (_, text) in captions.items() if not text.endswith(".")), 0)
    end = at + 1
    for place in range(end, len(blocks)):
        text = blocks[place].text
        if CONTENTS_ENTRY.search(text) or (len(text) < 250 and re.search(r"^\d.* \d{1,3}$", text)):
            end = place + 1
        elif place > end:  # one entry may be wrapped
            break
    return end


def read_directive(blocks: Sequence[Block], cover: Cover, edition: str) -> Document:
    edition = cover.edition or edition
    captions = _captions(blocks, cover.chapter)
    names = {cover.chapter: cover.subject}
    sections: list[tuple[Citation, list[Block]]] = [(cover.chapter, [])]
    for at in range(_body_start(blocks, captions), len(blocks)):
        if at in captions:
            citation, names[citation] = captions[at]
            sections.append((citation, []))
        sections[-1][1].append(blocks[at])
    passages = [
        passage
        for citation, text in sections
        for passage in prose_passages(
            text,
            str(citation),
            [names[unit] for unit in reversed(citation.lineage) if names.get(unit)],
            edition,
        )
    ]
    key = str(cover.chapter)
    title = f"{key}: {cover.subject}" if cover.subject else key
    return Document(key=key, title=title, domain="nepa", edition=edition, passages=passages)
