"""Opens a user's file by its kind, and names it in whatever goes wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...errors import InputError
from .blocks import Block
from .limits import MAX_FILE_BYTES, check_size
from .pdf_text import read_pdf_blocks
from .plain_text import markdown_blocks, read_text, text_blocks
from .word_text import read_word

WORD = (".docx", ".doc")
MARKDOWN = (".md", ".markdown")
PROSE_SUFFIXES = (".pdf", *WORD, *MARKDOWN, ".txt")


@contextmanager
def reading(path: Path, suffixes: tuple[str, ...]) -> Iterator[str]:
    """Checks the file, and gives its suffix."""
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise InputError("it is not a file")
        if path.suffix.lower() not in suffixes:
            raise InputError(f"its type is not one of {', '.join(suffixes)}")
        if size == 0:
            raise InputError("it is empty")
        check_size(size, MAX_FILE_BYTES)
        yield path.suffix.lower()
    except InputError as error:
        raise type(error)(f"Cannot read {path.name}: {error}.") from error
    except OSError as error:
        raise InputError(
            f"Cannot read {path.name}: {(error.strerror or str(error)).lower()}."
        ) from error


def load_blocks(path: Path, suffix: str) -> tuple[list[Block], list[str]]:
    """The text, and the lines of a Word file's page headers and footers."""
    margins: list[str] = []
    if suffix == ".pdf":
        blocks = read_pdf_blocks(path)
    elif suffix in WORD:
        word = read_word(path)
        blocks, margins = word.blocks, word.margins
    else:
        blocks = list((markdown_blocks if suffix in MARKDOWN else text_blocks)(read_text(path)))
    return require_text(blocks), margins


def require_text(blocks: list[Block]) -> list[Block]:
    if kept := [block for block in blocks if block.text]:
        return kept
    raise InputError("it has no text")


def read_blocks(path: Path) -> list[Block]:
    """The paragraphs, headings and tables of a PDF, Word, Markdown or text file."""
    with reading(path, PROSE_SUFFIXES) as suffix:
        return load_blocks(path, suffix)[0]
