"""A PDF as pages of lines, and those lines as paragraphs without the running headers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from ctypes import create_string_buffer
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest
from pathlib import Path
from statistics import median
from typing import Any

from ...errors import InputError, TooLargeError
from .blocks import Block, join_lines, tidy
from .limits import MAX_PAGES, MAX_TEXT_BYTES, check_size
from .pdf_tables import Grid, find_grids
from .pdfium import open_pdf

# PDFium puts this in place of a hyphen that ends a line, and of the line break after it.
BROKEN = "\ufffe"
LINE = re.compile(rf"[^\s{BROKEN}][^\r\n{BROKEN}]*{BROKEN}?")
LIST_ITEM = re.compile(r"\(\w{1,4}\)|(?:\d\d?|[a-z])\. |•")
Mark = tuple[str, int, int]
PAGE_NUMBER = re.compile(r"(?i)page \d+( of \d+)?")
LARGER = 1.12  # than the body type, to be a heading
MARGIN_LINES = 8  # a directive's running header is seven lines deep


@dataclass(frozen=True, slots=True)
class Line:
    """A line of prose, or a whole ruled table. Measures are in points from the bottom left."""

    text: str
    page: int
    left: float = 0.0
    baseline: float = 0.0
    size: float = 0.0
    right: float = 0.0
    bold: bool = False  # from its first letter to its last
    table: bool = False


def read_pages(path: Path) -> list[list[Line]]:
    """Every page's lines, in the order the file draws them, running headers included."""
    pages, length = [], 0
    with open_pdf(path) as document:
        if len(document) > MAX_PAGES:
            raise TooLargeError(f"it has more than the limit of {MAX_PAGES:,} pages")
        for number, page in enumerate(document, 1):
            pages.append(_lines(page, number))
            page.close()
            length += sum(len(line.text) for line in pages[-1])
            check_size(length, MAX_TEXT_BYTES, "its text is")
    # A scan often has a stamp or a page number as its only real text.
    if not length or (len(pages) > 1 and length < 20 * len(pages)):
        raise InputError("it has no text, and may be scanned; run text recognition (OCR) on it")
    return _mend_hyphens(pages)


def _lines(page: Any, number: int) -> list[Line]:
    import pypdfium2.raw as pdfium

    characters = page.get_textpage()
    text = characters.get_text_range()
    if len(text) != characters.count_chars():  # positions are asked for by index
        codes = (
            pdfium.FPDFText_GetUnicode(characters, at) for at in range(characters.count_chars())
        )
        text = "".join(
            BROKEN if code == 2 else "\ufffd" if 0xD800 <= code < 0xE000 else chr(code)
            for code in codes
        )
    grids = find_grids(page)
    found: list[Line | Grid] = []
    for match in LINE.finditer(text):
        left, bottom, _, top = characters.get_charbox(match.start(), loose=True)
        grid = next((grid for grid in grids if grid.holds(left + 1, (bottom + top) / 2)), None)
        if grid is None:
            last = match.start() + len(match[0].rstrip()) - 1
            right = characters.get_charbox(last, loose=True)[2]
            bold = _is_bold(characters, match.start()) and _is_bold(characters, last)
            found.append(Line(tidy(match[0]), number, left, bottom, top - bottom, right, bold))
            continue
        if not grid.cells:
            found.append(grid)
        for word in re.finditer(r"\S+", match[0]):
            left, bottom, right, top = characters.get_charbox(match.start() + word.start())
            grid.add(word[0].replace(BROKEN, "-"), (left + right) / 2, (bottom + top) / 2)
    lines = [
        Line(item.text(), number, item.left, item.top, table=True)
        if isinstance(item, Grid)
        else item
        for item in found
    ]
    return [line for line in lines if line.text]


def _is_bold(characters: Any, at: int) -> bool:
    """Going by the font's name, since Word's PDFs give bold and regular faces the same weight."""
    import pypdfium2.raw as pdfium

    name = create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(characters, at, name, len(name), None)
    return b"bold" in name.value.lower()


def _mend_hyphens(pages: list[list[Line]]) -> list[list[Line]]:
    """A hyphen at a line's end stays unless the document elsewhere spells the word without it."""
    words = set(re.findall(r"[\w-]+", " ".join(x.text for page in pages for x in page).lower()))
    for page in pages:
        for at, line in enumerate(page):
            if not line.text.endswith(BROKEN):
                continue
            after = page[at + 1].text if at + 1 < len(page) else ""
            head = re.split(r"[\W\d]", line.text[-40:-1])[-1].lower()
            tail = re.split(r"[^a-z]", after[:40])[0]
            if head and tail and head + tail in words and f"{head}-{tail}" not in words:
                rest, _, remainder = after.partition(" ")
                page[at] = replace(line, text=line.text[:-1] + rest)
                page[at + 1] = replace(page[at + 1], text=remainder)
            else:
                page[at] = replace(line, text=line.text[:-1] + "-")
    return [[line for line in page if line.text] for page in pages]


def without_running_lines(pages: list[list[Line]]) -> list[list[Line]]:
    """Drop what recurs at one height at the top or bottom of page after page."""
    body = _body_size(pages)
    edges = [_edges(page) for page in pages]
    places: dict[Mark, set[int]] = defaultdict(set)
    for top, bottom in edges:
        for line in (*top, *bottom):
            for mark in _marks(line, body):
                places[mark].add(line.page)
    # On under half of its stretch of pages, because left and right pages often differ.
    running = {
        mark
        for mark, numbers in places.items()
        if len(numbers) >= max(2 if len(pages) < 5 else 3, 0.4 * (max(numbers) - min(numbers)))
    }
    kept = []
    for page, both in zip(pages, edges, strict=True):
        dropped = set()
        for edge in both:
            for line, inward in zip_longest(edge, edge[1:]):
                if PAGE_NUMBER.fullmatch(line.text) or not running.isdisjoint(_marks(line, body)):
                    dropped.add(line)
                elif not inward or abs(line.baseline - inward.baseline) > 3:
                    break
        kept.append([line for line in page if line not in dropped])
    return kept if any(kept) else pages


def _body_size(pages: list[list[Line]]) -> float:
    return median([line.size for page in pages for line in page if not line.table] or [0.0])


def _edges(page: list[Line]) -> tuple[list[Line], list[Line]]:
    """The lines nearest the top, and nearest the bottom, each from the outside in."""
    downward = sorted(page, key=lambda line: -line.baseline)
    return downward[:MARGIN_LINES], downward[::-1][:3]


def _marks(line: Line, body: float) -> Iterator[Mark]:
    """What stays the same in a running line: all of it, or all but a number that counts pages."""
    height = round(line.baseline / 20)
    yield line.text, height, 0
    # "Alternative 1" and "Alternative 2" may head one page each.
    if len(line.text) < 150 and line.size <= LARGER * body:
        for number in re.finditer(r"\d+", line.text):
            rest = f"{line.text[: number.start()]}#{line.text[number.end() :]}"
            yield rest, height, int(number[0]) - line.page


def paragraphs(pages: list[list[Line]]) -> Iterator[Block]:
    """Lines joined until the spacing or the type changes. Large type marks a heading."""
    body = _body_size(pages)
    steps = sorted(
        step
        for page in pages
        for above, below in pairwise(page)
        if (step := above.baseline - below.baseline) > body / 2
    )
    leading = steps[len(steps) // 4] if steps else body
    for page in pages:
        run: list[Line] = []
        for line in page:
            if run and not _runs_on(run[-1], line, body, leading):
                yield _block(run, body)
                run = []
            run.append(line)
        if run:
            yield _block(run, body)


def _runs_on(above: Line, line: Line, body: float, leading: float) -> bool:
    if above.table or line.table or abs(line.size - above.size) > body / 8:
        return False
    if not -body < above.baseline - line.baseline < 1.25 * max(leading, line.size):
        return False
    if line.text[0].islower() and not LIST_ITEM.match(line.text):
        return True
    stopped_short = above.right < line.right - (line.right - line.left) / 3
    listed = above.text.endswith((".", ":", ";", "; and", "; or")) and LIST_ITEM.match(line.text)
    after_capitals = above.bold and above.text.isupper() and not line.text.isupper()
    return not (stopped_short or listed or after_capitals or above.bold != line.bold)


def _block(run: list[Line], body: float) -> Block:
    text, first = join_lines(line.text for line in run), run[0]
    level = 0
    if first.size > LARGER * body and len(text) < 150 and not first.table:
        level = 1 if first.size > 1.45 * body else 2
    return Block(text, first.page, level, first.table)


def read_pdf_blocks(path: Path) -> list[Block]:
    return list(paragraphs(without_running_lines(read_pages(path))))
