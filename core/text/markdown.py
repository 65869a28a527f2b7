"""Outside text, made safe to put in Markdown."""

import re
from base64 import b64encode
from collections.abc import Sequence

PNG = "data:image/png;base64,"
_SYNTAX = re.compile(r"[\\`*_\[\]<>|#!&~$]")  # Many viewers read `$…$` as maths.
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def escape_markdown(text: str, *, every_mark: bool = False) -> str:
    """For one line or table cell.

    A file that people may read as typed keeps its stops and hyphens. `every_mark` escapes those
    too, for a viewer with syntax of its own, such as Streamlit's `:smile:`.
    """
    return (_PUNCTUATION if every_mark else _SYNTAX).sub(r"\\\g<0>", " ".join(text.split()))


def markdown_table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Every cell is escaped, and its lines are run together."""
    lines = [columns, ["---"] * len(columns), *rows]
    cells = (
        [escape_markdown(re.sub(r"(?<![.?])\n", ".\n", cell)) for cell in line] for line in lines
    )
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def picture_definition(name: str, png: bytes) -> str:
    """The block that `![words][name]` refers to. It goes last, since it is long."""
    return f"[{name}]: {PNG}{b64encode(png).decode()}"


def apart_from_pictures(markdown: str) -> tuple[str, str]:
    """The words of a document, and the pictures' definitions that end it."""
    found = re.search(rf"^\[[\w-]+\]: {PNG}", markdown, re.MULTILINE)
    return (markdown[: found.start()], markdown[found.start() :]) if found else (markdown, "")
