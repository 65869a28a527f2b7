"""A review to take away: a Word report and a spreadsheet."""

from collections.abc import Iterator

from ...briefing import Briefing
from ...exports.spreadsheets import to_csv
from ...exports.text import SAMPLE_NOTE, describe
from ...exports.word import markdown_to_docx
from ...text.markdown import escape_markdown as safe
from .results import KIND_NAMES, Review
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
    "Response",
    "Note",
)


def review_csv(briefing: Briefing) -> bytes:
    entries = scorecard(Review.model_validate(briefing.result))
    return to_csv(COLUMNS, ([cell.strip() for cell in _cells(entry)] for entry in entries))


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
        *(f"**{name}:** {safe(value)}" for name, value in _about(review).items() if value),
        *_coverage(review),
        "## Scorecard",
        "\n".join(
            ["| Item | Status | Basis | Response |", "|---|---|---|---|"]
            + [f"| {safe(e.title)} | {e.label} | {e.basis} | {_verdict(e)} |" for e in entries]
        ),
        "## Findings",
    ]
    for entry in entries:
        if entry.status not in ("in_force", "not_applicable"):
            blocks += [f"### {safe(entry.title)}: {entry.label.lower()}", safe(entry.explanation)]
            blocks += [f"> “{safe(spot.evidence)}” ({safe(spot.place)})" for spot in entry.spots]
            named = [*zip(COLUMNS, _cells(entry), strict=True)][COLUMNS.index("Authority") :]
            blocks += [f"**{name}:** {safe(value)}" for name, value in named if value]
    blocks.append("## Authorities")
    blocks += [
        f"**{safe(each.id)}** ({safe(describe(each))}). {safe(each.excerpt)}"
        for each in briefing.proof_layer.citations
    ]
    return markdown_to_docx("\n\n".join(blocks))


def response_line(entry: Entry) -> str:
    """Such as "Dismissed: The report is in the project record.", or ""."""
    note = entry.response.note if entry.response else ""
    return f"{_verdict(entry)}: {note}" if note else _verdict(entry)


def _verdict(entry: Entry) -> str:
    return entry.response.verdict.capitalize() if entry.response else ""


def _about(review: Review) -> dict[str, str | None]:
    about = review.draft
    length = f"{about.pages:,} pages" if about.pages else f"{about.words:,} words"
    return {
        "Read as": f"{KIND_NAMES[about.kind]}{' (an excerpt)' * about.excerpt}, {length}",
        "Agency": about.agency,
        "Saved project": about.project,
        "Map check": about.site or "Not made",
    }


def _coverage(review: Review) -> Iterator[str]:
    lists = {"checked": review.coverage.checked, "not checked": review.coverage.not_checked}
    for name, items in lists.items():
        if items:
            yield f"## What was {name}"
            yield "\n".join(f"- {safe(item)}" for item in items)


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
        _verdict(entry),
        entry.response.note if entry.response else "",
    ]
