"""A review to take away: a Word report and a spreadsheet."""

import csv
from io import StringIO

from ...briefing import Briefing
from ...exports.text import SAMPLE_NOTE, describe, printable
from ...exports.word import markdown_to_docx
from ...text.markdown import escape_markdown as safe
from .results import Review
from .scorecard import Entry, scorecard

COLUMNS = (
    "Item",
    "Status",
    "Basis",
    "Finding",
    "Draft's words",
    "Place",
    "Authority",
    "Confidence",
    "Fix",
)


def review_csv(briefing: Briefing) -> bytes:
    sheet = StringIO()
    writer = csv.writer(sheet)
    writer.writerow(COLUMNS)
    for entry in scorecard(Review.model_validate(briefing.result)):
        writer.writerow(map(_inert, _cells(entry)))
    return sheet.getvalue().encode("utf-8-sig", errors="replace")  # Excel needs the mark.


def review_docx(briefing: Briefing) -> bytes:
    review, content = Review.model_validate(briefing.result), briefing.content
    entries = scorecard(review)
    notices = content.notices + [SAMPLE_NOTE] * bool(briefing.sample and review.draft.site)
    blocks = [
        f"# Draft review: {safe(review.draft.name)}",
        f"{briefing.timestamp:%B %d, %Y}. {safe(' '.join(notices))}",
        f"**{safe(content.summary)}**",
        *(
            f"- {safe(line[2:])}" if line.startswith("- ") else safe(line)
            for line in content.detail.splitlines()
        ),
        *(f"**{fact.label}:** {safe(fact.value)}" for fact in content.facts[:2]),
        "## Scorecard",
        "\n".join(
            ["| Item | Status | Basis |", "|---|---|---|"]
            + [f"| {safe(each.title)} | {each.label} | {each.basis} |" for each in entries]
        ),
        "## Findings",
    ]
    for entry in entries:
        if entry.status not in ("in_force", "not_applicable"):
            blocks += [f"### {safe(entry.title)}: {entry.label.lower()}", safe(entry.explanation)]
            blocks += [f"> “{safe(spot.evidence)}” ({safe(spot.place)})" for spot in entry.spots]
            named = zip(COLUMNS[-3:], _cells(entry)[-3:], strict=True)
            blocks += [f"**{name}:** {safe(value)}" for name, value in named if value]
    blocks.append("## Authorities")
    blocks += [
        f"**{safe(each.id)}** ({safe(describe(each))}). {safe(each.excerpt)}"
        for each in briefing.proof_layer.citations
    ]
    return markdown_to_docx("\n\n".join(blocks))


def _cells(entry: Entry) -> list[str]:
    return [
        entry.title,
        entry.label,
        entry.basis,
        entry.explanation,
        " … ".join(spot.evidence for spot in entry.spots),
        "; ".join(spot.place for spot in entry.spots),
        "; ".join(entry.authority),
        f"{entry.confidence:.0%}" if entry.confidence else "",
        entry.fix,
    ]


def _inert(cell: str) -> str:
    """A spreadsheet runs a cell that opens with one of these as a formula."""
    cell = printable(cell).strip()
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell
