"""Outside text, made safe to put in Markdown."""

import re
from collections.abc import Sequence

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
