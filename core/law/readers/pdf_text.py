"""A PDF as pages of lines, and those lines as paragraphs without the running headers."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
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
MARGIN_LINES = 8  # a directive's running header is seven lines deep


@dataclass(frozen=True, slots=True)
class Line:
    """A line of prose, or a whole ruled table. Measures are in points from the bottom left."""

    text: str
    page: int
    left: float = 0.0
    baseline: float = 0.0
    size: float = 0.0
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
            found.append(Line(tidy(match[0]), number, left, bottom, top - bottom))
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
    """Drop what stands at the same height at the top or bottom of most pages, numbers aside."""

    def mark(line: Line) -> tuple[str, int]:
        numbered = len(line.text) < 100
        return re.sub(r"\d+", "#", line.text) if numbered else line.text, round(line.baseline / 20)

    seen = Counter(key for page in pages for key in {mark(line) for line in page})
    # Under half, because left and right pages often differ.
    running = {key for key, count in seen.items() if count >= max(2, 0.4 * len(pages))}
    kept = []
    for page in pages:
        downward = sorted(page, key=lambda line: -line.baseline)
        dropped = set()
        for edge in (downward[:MARGIN_LINES], downward[::-1][:3]):
            for line in edge:
                page_number = re.fullmatch(r"(?i)page \d+( of \d+)?", line.text)
                if page_number or (mark(line) in running and not line.table):
                    dropped.add(line)
                elif not any(
                    abs(line.baseline - other.baseline) < 3 for other in edge if other != line
                ):
                    break
        # A page that is nothing but repeats is a repeated page, not all header.
        wordy = len(pages) < 4 and len(dropped) == len(page)
        kept.append(page if wordy else [line for line in page if line not in dropped])
    return kept


def paragraphs(pages: list[list[Line]]) -> Iterator[Block]:
    """Lines joined until the spacing widens. Short lines in large type are headings."""
    sizes = [line.size for page in pages for line in page if not line.table]
    body = median(sizes) if sizes else 0.0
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
            if run and (
                line.table
                or run[-1].table
                or abs(line.size - run[-1].size) > body / 8
                or not -body < run[-1].baseline - line.baseline < 1.25 * max(leading, line.size)
            ):
                yield _block(run, body)
                run = []
            run.append(line)
        if run:
            yield _block(run, body)


def _block(run: list[Line], body: float) -> Block:
    text, first = join_lines(line.text for line in run), run[0]
    level = 0
    if first.size > 1.12 * body and len(text) < 150 and not first.table:
        level = 1 if first.size > 1.45 * body else 2
    return Block(text, first.page, level, first.table)


def read_pdf_blocks(path: Path) -> list[Block]:
    return list(paragraphs(without_running_lines(read_pages(path))))
