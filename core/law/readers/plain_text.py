"""Text and Markdown files as paragraphs, headings and tables."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ...errors import InputError
from .blocks import Block, join_lines, table_text, tidy
from .limits import MAX_TEXT_BYTES, check_size


def read_text(path: Path) -> str:
    from charset_normalizer import from_bytes

    check_size(path.stat().st_size, MAX_TEXT_BYTES)
    decoded = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if decoded is None:
        raise InputError("it is not readable as text; save it as UTF-8")
    # Markdown does not see a heading in "#" and a no-break space.
    return str(decoded).replace("\xa0", " ").replace("\0", "")


def text_blocks(text: str) -> Iterator[Block]:
    """Blank lines part paragraphs. Rows that start with a bar, as antiword's do, are tables."""
    lines = map(tidy, text.splitlines())
    for kind, group in groupby(lines, key=lambda line: line and line.startswith("|")):
        if kind is True:
            if table := table_text(row.split("|")[1:] for row in group):
                yield Block(table, table=True)
        elif kind is False:
            yield from map(Block, _unwrapped(list(group)))


def _unwrapped(lines: list[str]) -> Iterator[str]:
    """A line was wrapped if it is of ordinary width and the next word would not have fitted."""
    width = max(map(len, lines))
    start = 0
    for at, line in enumerate(lines):
        after = lines[at + 1] if at + 1 < len(lines) else ""
        full = 50 < width <= 120 and len(line) + len(after.split(" ")[0]) >= width - 8
        if not after or not (after[0].islower() or (full and not re.search(r"[.:]$", line))):
            yield join_lines(lines[start : at + 1])
            start = at + 1


def markdown_blocks(text: str) -> Iterator[Block]:
    from markdown_it import MarkdownIt

    level, label = 0, ""
    rows: list[list[str]] | None = None
    for token in MarkdownIt("commonmark", {"html": False}).enable("table").parse(text):
        match token.type:
            case "heading_open":
                level = int(token.tag[1])
            case "list_item_open":
                label = f"{token.info}{token.markup} " if token.info else ""
            case "table_open":
                rows = []
            case "tr_open" if rows is not None:
                rows.append([])
            case "table_close":
                yield Block(table_text(rows or []), table=True)
                rows = None
            case "fence" | "code_block":  # indented paragraphs of a regulation parse as code
                yield from text_blocks(token.content)
            case "inline":
                words = "".join(
                    " " if child.type.endswith("break") else child.content
                    for child in token.children or []
                )
                if rows is not None:
                    rows[-1].append(words)
                elif tidy(words):
                    yield Block(tidy(label + words), level=level)
                level, label = 0, ""
