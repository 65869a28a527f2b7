"""Markdown as a Word document."""

import re
from io import BytesIO
from typing import TYPE_CHECKING

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

if TYPE_CHECKING:
    from docx.document import Document
    from docx.text.paragraph import Paragraph

DOCX_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def markdown_to_docx(markdown: str) -> bytes:
    import docx

    document = docx.Document()
    document.core_properties.author = "SiteCite"
    document.core_properties.comments = ""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    for block in SyntaxTreeNode(parser.parse(NOT_XML.sub("", markdown))).children:
        _add_block(document, block)
    saved = BytesIO()
    document.save(saved)
    return saved.getvalue()


def _add_block(document: "Document", block: SyntaxTreeNode, style: str | None = None) -> None:
    match block.type:
        case "heading":
            _add_text(document.add_heading(level=int(block.tag[1]) - 1), block)
        case "paragraph":
            _add_text(document.add_paragraph(style=style), block)
        case "fence" | "code_block":
            document.add_paragraph(block.content.rstrip())
        case "table":
            rows = [row for section in block.children for row in section.children]
            table = document.add_table(0, len(rows[0].children), style="Table Grid")
            for row in rows:
                for cell, node in zip(table.add_row().cells, row.children, strict=False):
                    _add_text(cell.paragraphs[0], node, bold=node.type == "th")
        case "ordered_list":
            # Word's "List Number" style carries its count on from one list to the next.
            for number, item in enumerate(block.children, int(block.attrs.get("start", 1))):
                _add_text(document.add_paragraph(f"{number}. ", style="List"), item)
        case _:
            inner = {"bullet_list": "List Bullet", "blockquote": "Quote"}.get(block.type, style)
            for child in block.children:
                _add_block(document, child, inner)


def _add_text(
    paragraph: "Paragraph", node: SyntaxTreeNode, bold: bool = False, italic: bool = False
) -> None:
    if node.type == "paragraph" and (node.previous_sibling or node.level > 2) and paragraph.text:
        paragraph.add_run("\n")
    for child in node.children:
        _add_text(paragraph, child, bold or node.type == "strong", italic or node.type == "em")
    if node.type == "link":
        paragraph.add_run(f" ({node.attrs['href']})")
    elif not node.children:
        run = paragraph.add_run({"softbreak": " ", "hardbreak": "\n"}.get(node.type, node.content))
        run.bold, run.italic = bold or None, italic or None
