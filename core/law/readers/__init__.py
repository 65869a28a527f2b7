"""Readers: a file of law in, a `Document` of cited passages out."""

from pathlib import Path

from ...errors import InputError
from ..passage import Document
from . import cfr, directive, ordinance, pdf_text, safe_xml, uslm
from .blocks import Block
from .files import MARKDOWN, PROSE_SUFFIXES, load_blocks, read_blocks, reading, require_text
from .general import read_general
from .uslm import split_title

__all__ = ["SUFFIXES", "Block", "read_blocks", "read_document", "split_title"]

SUFFIXES = (*PROSE_SUFFIXES, ".xml")


def read_document(path: Path, *, edition: str = "") -> Document:
    """`edition` is used where the file states none. Raises InputError naming file and cause."""
    with reading(path, SUFFIXES) as suffix:
        if suffix == ".xml":
            return _read_xml(path, edition)
        if suffix == ".pdf":
            pages = pdf_text.read_pages(path)
            if ordinance.is_ordinance(pages):
                return ordinance.read_ordinance(pages, edition)
            blocks = require_text(list(pdf_text.paragraphs(pdf_text.without_running_lines(pages))))
            margins = [line.text for line in pages[0]]
        else:
            blocks, margins = load_blocks(path, suffix)
        if suffix in MARKDOWN and cfr.is_cfr_markdown(blocks):
            return cfr.read_cfr_markdown(blocks, path.name, edition)
        if cover := directive.read_cover(blocks, margins, path.name):
            return directive.read_directive(blocks, cover, edition)
        return read_general(blocks, path.stem, edition)


def _read_xml(path: Path, edition: str) -> Document:
    with path.open("rb") as source:
        root = next(safe_xml.stream(source, "start"))
    with path.open("rb") as source:
        if uslm.NAMESPACE in root.tag:
            return uslm.read_uslm(source, edition)
        if safe_xml.name(root).startswith(("DIV", "ECFR", "DLPSTEXTCLASS")):
            return cfr.read_ecfr(source, path.name, edition)
    raise InputError("it is neither US Code (USLM) nor eCFR XML")
