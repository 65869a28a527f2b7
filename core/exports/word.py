"""Markdown as a Word document."""

import re
from base64 import b64decode
from io import BytesIO
from typing import TYPE_CHECKING

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from ..text.markdown import PNG

if TYPE_CHECKING:
    from docx.document import Document
    from docx.text.paragraph import Paragraph

DOCX_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
BLANK = "[To complete:"  # bold text that opens so is highlighted
IN_TABLE = "Table Text"
TEXT_WIDTH = 6.5  # inches
WIDEST_COLUMN = 60  # characters; longer text wraps, and earns its column no more room


def markdown_to_docx(markdown: str) -> bytes:
    document = _new_document()
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    for block in SyntaxTreeNode(parser.parse(NOT_XML.sub("", markdown))).children:
        _add_block(document, block)
    saved = BytesIO()
    document.save(saved)
    return saved.getvalue()


def _new_document() -> "Document":
    """Letter size, with one-inch margins and numbered pages."""
    import docx
    from docx.enum.style import WD_STYLE_TYPE
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn
    from docx.shared import Inches, Pt

    document = docx.Document()
    document.core_properties.author = "SiteCite"
    document.core_properties.comments = ""
    document.styles["Title"].font.size = Pt(18)
    in_table = document.styles.add_style(IN_TABLE, WD_STYLE_TYPE.PARAGRAPH)
    in_table.base_style, in_table.font.size = document.styles["Normal"], Pt(9)
    in_table.paragraph_format.space_before = in_table.paragraph_format.space_after = Pt(2)
    [section] = document.sections
    section.left_margin = section.right_margin = Inches(1)
    footer = section.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    return document


def _add_block(document: "Document", block: SyntaxTreeNode, style: str | None = None) -> None:
    match block.type:
        case "heading":
            _add_text(document.add_heading(level=int(block.tag[1]) - 1), block)
        case "paragraph":
            _add_text(document.add_paragraph(style=style), block)
        case "fence" | "code_block":
            document.add_paragraph(block.content.rstrip())
        case "table":
            _add_table(document, [row.children for part in block.children for row in part.children])
        case "ordered_list":
            # Word's "List Number" style carries its count on from one list to the next.
            for number, item in enumerate(block.children, int(block.attrs.get("start", 1))):
                _add_text(document.add_paragraph(f"{number}. ", style="List"), item)
        case _:
            inner = {"bullet_list": "List Bullet", "blockquote": "Quote"}.get(block.type, style)
            for child in block.children:
                _add_block(document, child, inner)


def _add_table(document: "Document", rows: list[list[SyntaxTreeNode]]) -> None:
    from docx.oxml import OxmlElement
    from docx.shared import Inches

    table = document.add_table(0, len(rows[0]), style="Table Grid")
    table.autofit = False
    needs = [_room_for(cells) for cells in zip(*rows, strict=True)]
    for column, need in zip(table.columns, needs, strict=True):
        column.width = Inches(TEXT_WIDTH * need / sum(needs))
    style = document.styles[IN_TABLE].style_id
    for nodes in rows:
        row, is_header = table.add_row(), nodes is rows[0]
        # A row stays on one page, and the header is repeated on each.
        for flag in ("w:cantSplit", "w:tblHeader")[: 1 + is_header]:
            row._tr.get_or_add_trPr().append(OxmlElement(flag))
        for cell, node in zip(row.cells, nodes, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style  # by id: looking a style up for each cell is slow
            paragraph.paragraph_format.keep_with_next = is_header or None
            _add_text(paragraph, node, bold=is_header)
    document.add_paragraph(style=IN_TABLE)  # Word joins two tables that have nothing between them.


def _room_for(cells: tuple[SyntaxTreeNode, ...]) -> float:
    """A column's share of the width: its longest word, and more for longer text."""
    texts = [cell.children[0].content for cell in cells]
    word = max((len(word) for text in texts for word in text.split()), default=0)
    return 3 + min(word, WIDEST_COLUMN / 3) + min(max(map(len, texts)), WIDEST_COLUMN) / 3


def _add_picture(paragraph: "Paragraph", source: str) -> bool:
    """Only a picture that the document itself holds. Nothing is fetched."""
    from docx.image.exceptions import (
        InvalidImageStreamError,
        UnexpectedEndOfFileError,
        UnrecognizedImageError,
    )
    from docx.shared import Inches

    if not source.startswith(PNG):
        return False
    try:
        png = BytesIO(b64decode(source.removeprefix(PNG)))
        paragraph.add_run().add_picture(png, Inches(TEXT_WIDTH))
    except (ValueError, InvalidImageStreamError, UnexpectedEndOfFileError, UnrecognizedImageError):
        return False  # It was edited by hand. Its words stand in for it.
    return True


def _add_text(
    paragraph: "Paragraph", node: SyntaxTreeNode, bold: bool = False, italic: bool = False
) -> None:
    from docx.enum.text import WD_COLOR_INDEX

    if node.type == "image" and _add_picture(paragraph, str(node.attrs["src"])):
        return
    if node.type == "paragraph" and (node.previous_sibling or node.level > 2) and paragraph.text:
        paragraph.add_run("\n")
    for child in node.children:
        _add_text(paragraph, child, bold or node.type == "strong", italic or node.type == "em")
    if node.type == "link":
        paragraph.add_run(f" ({node.attrs['href']})")
    elif not node.children:
        run = paragraph.add_run("\n" if node.type in ("softbreak", "hardbreak") else node.content)
        run.bold, run.italic = bold or None, italic or None
        if bold and node.content.startswith(BLANK):
            run.font.highlight_color = WD_COLOR_INDEX.YELLOW
