"""An uploaded draft as text: "#" marks a heading, "|" a table row and a form feed a new page."""

import re
from collections.abc import Iterable
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from ...errors import InputError, TooLargeError
from ...law.readers import Block, pdf_text
from ...law.readers.files import PROSE_SUFFIXES, WORD, load_blocks
from ...law.readers.limits import MEGABYTE, check_size
from ...law.readers.pdfium import open_pdf
from ...law.readers.plain_text import read_text

MAX_BYTES = 50 * MEGABYTE
MAX_PAGES = 1000
SUFFIXES = PROSE_SUFFIXES
# Some drafts print their identification number only in the page header.
IDENTIFIER = re.compile(r"\d{5}|\d-\d+-\w")
# Closely set paragraphs of a PDF run together: "... not be exceeded. 3.3 Soils."
NEXT_NUMBER = re.compile(r"(?<=[a-z)]\.) (?=\d{1,2}\.\d{1,2} [A-Z][a-z])")


def read_draft(data: bytes, name: str) -> str:
    """Raises InputError naming the file and the cause."""
    suffix = PurePath(name).suffix.lower()
    try:
        if suffix not in SUFFIXES:
            raise InputError(f"its type is not one of {', '.join(SUFFIXES)}")
        if not data:
            raise InputError("it is empty")
        check_size(len(data), MAX_BYTES)
        with TemporaryDirectory() as folder:
            path = Path(folder, f"draft{suffix}")
            path.write_bytes(data)
            if suffix == ".pdf":
                return _pdf(path)
            if suffix in WORD:
                blocks, margins = load_blocks(path, suffix)
                return _written([*blocks, *_identifiers(margins)])
            return read_text(path)
    except InputError as error:
        raise type(error)(f"Cannot read {name}: {error}.") from error


def _pdf(path: Path) -> str:
    with open_pdf(path) as document:
        if len(document) > MAX_PAGES:
            raise TooLargeError(f"it has {len(document):,} pages; the limit is {MAX_PAGES:,}")
    pages = pdf_text.read_pages(path)
    kept = pdf_text.without_running_lines(pages)
    by_page: list[list[Block]] = [[] for _ in pages]
    for block in pdf_text.paragraphs(kept):
        by_page[(block.page or 1) - 1].append(block)
    last = next((page for page in reversed(by_page) if page), by_page[-1])
    last += _identifiers(
        line.text for all_, own in zip(pages[:2], kept, strict=False) for line in {*all_} - {*own}
    )
    return "\f".join(_written(page) + "\n\n" for page in by_page) + "\f"


def _identifiers(margins: Iterable[str]) -> list[Block]:
    return [Block(line) for line in sorted(set(margins)) if IDENTIFIER.search(line)][:3]


def _written(blocks: list[Block]) -> str:
    def one(block: Block) -> str:
        if block.table:
            return "\n".join(f"| {row} |" for row in block.text.splitlines())
        text = NEXT_NUMBER.sub("\n\n", block.text) if block.page else block.text
        return f"{'#' * min(block.level, 6)} {text}".lstrip()

    return "\n\n".join(map(one, blocks))
