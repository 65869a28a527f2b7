"""The planner's own Word file, with each finding as a margin comment."""

import re
from io import BytesIO
from typing import TYPE_CHECKING, Any
from zipfile import BadZipFile

from ...errors import InputError
from ...exports.word import NOT_XML
from .draft import laid_out
from .results import Review, Spot
from .scorecard import CAVEAT, Entry, scorecard

if TYPE_CHECKING:
    from docx.document import Document

AUTHOR = "SiteCite"


def with_comments(original: bytes, review: Review) -> bytes:
    """Only comments are added. A finding with no passage goes on the first paragraph."""
    import docx

    try:
        document = docx.Document(BytesIO(original))
    except (BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise InputError("Comments can be added only to a sound .docx file.") from error
    return _commented(document, review)


def copy_with_comments(text: str, review: Review) -> bytes:
    """For a draft that did not come as a .docx: its text in a new file."""
    import docx

    document = docx.Document()
    for paragraph in laid_out(text):
        style = {"heading": "Heading 2", "item": "List Bullet"}.get(paragraph.kind)
        document.add_paragraph(NOT_XML.sub("", paragraph.text), style)
    return _commented(document, review)


def _commented(document: "Document", review: Review) -> bytes:
    from docx.text.paragraph import Paragraph
    from docx.text.run import Run

    # Runs inside tracked insertions, links and table cells are not among `document.paragraphs`.
    places = []
    for element in document.element.body.xpath(".//w:p[not(ancestor::w:txbxContent)]"):
        runs = element.xpath(".//w:r[w:t][not(ancestor::w:txbxContent or ancestor::w:moveFrom)]")
        if runs:
            owner = Paragraph(element, document)
            places.append([(_letters(run.text), Run(run, owner)) for run in runs])
    texts = ["".join(letters for letters, _ in runs) for runs in places]
    first = [places[0][0][1]] if places else [document.add_paragraph().add_run()]
    document.add_comment(first, f"Draft review by {AUTHOR}. {CAVEAT}", AUTHOR, "SC")
    for entry in scorecard(review):
        if entry.is_fault or entry.fix:
            for spot in entry.spots or [Spot()]:
                runs = _runs_of(spot, places, texts) or first
                document.add_comment(runs, NOT_XML.sub("", _comment(entry)), AUTHOR, "SC")
    saved = BytesIO()
    document.save(saved)
    return saved.getvalue()


def _runs_of(spot: Spot, places: list[list[tuple[str, Any]]], texts: list[str]) -> list[Any]:
    cells = sorted(map(_letters, spot.evidence.split(" | ")), key=len)
    for wanted in filter(None, (cells[-1], cells[-1][:40], cells[-1][-40:])):
        holding = [number for number, text in enumerate(texts) if wanted in text]
        if not holding:
            continue
        # A heading's words are in the contents too, there followed by a page number.
        exact = [number for number in holding if texts[number] == wanted]
        number = min(exact or holding, key=lambda n: abs(n - (spot.paragraph or 0)))
        start, at, runs = texts[number].index(wanted), 0, []
        for letters, run in places[number]:
            if at < start + len(wanted) and start < at + len(letters):
                runs.append(run)
            at += len(letters)
        return runs
    return []


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text)


def _comment(entry: Entry) -> str:
    lines = [f"{entry.label}: {entry.title}", entry.explanation]
    lines += [f"Fix: {entry.fix}"] * bool(entry.fix)
    lines += [f"Authority: {'; '.join(entry.authority)}"] * bool(entry.authority)
    return "\n".join(lines)
