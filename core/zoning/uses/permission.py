"""Whether a use is allowed in a district, and on what terms."""

from ...briefing import Finding
from ...law.library import Library
from ..datafiles import read_toml
from ..districts import District, base_districts
from ..figures import capitalized, listed
from ..untabled import explain_untabled
from ..worksheet import Worksheet
from .conditions import standards_for
from .headline import conditions_apart, headline
from .table import LAKEFRONT, Use, use_cell, use_named, use_status


def check_use(use: Use | str, district: District, library: Library) -> Finding:
    use, sheet = use_named(use), Worksheet(district, library)
    sheet.result |= {"use": use.id, "use_name": use.name}
    sheet.fact("Use", use.name)
    if not district.has_tables and district.base != LAKEFRONT:
        return explain_untabled(sheet)
    status, cell = use_status(use, district), use_cell(use, district)
    if status is None:
        _explain(sheet, "unlisted")
        sheet.cite_own(use.definition)
        summary = f"The use table for {district} has no row for {use.label}."
        return sheet.finding(summary, outcome="not_found")

    sheet.result["use_status"] = status
    sheet.fact("Status", f"{capitalized(status)} use")
    if cell:
        sheet.cite_row(cell.row, f"{use.name}, {cell.column}: {cell.letter} ({status} use)")
        sheet.steps.append(
            f"Read table {cell.row['citation']}, row “{use.name}”, column {cell.column}: "
            f"{cell.letter}."
        )
    if district.base == LAKEFRONT:
        wording = read_toml("approvals.toml")["lakefront"]
        sheet.explain(wording["text"])
        sheet.cite_own(wording["citations"][0], summary=wording["text"])
        if not cell:
            sheet.steps.append(f"Found no row for “{use.name}” in the lakefront use table.")
    if status == "limited":
        _note_conditions(use, sheet)
    elif status == "special":
        for standard in standards_for(use, district):
            sheet.explain(standard.text, standard.citation)
    if status != "limited":
        _explain(sheet, status)
    if status == "prohibited":
        by_right = [d.code for d in base_districts() if use_status(use, d) == "permitted"]
        sheet.paragraphs += [f"It is a permitted use in {listed(by_right)}."] if by_right else []
    sheet.cite_own(use.definition)
    return sheet.finding(headline(sheet.result, district))


def _explain(sheet: Worksheet, topic: str) -> None:
    wording = read_toml("approvals.toml")[topic]
    sheet.explain(wording["text"], *wording["citations"])


def _note_conditions(use: Use, sheet: Worksheet) -> None:
    standards = standards_for(use, sheet.district)
    sheet.result["conditions"] = [{"citation": s.citation, "text": s.text} for s in standards]
    for standard in standards:
        sheet.cite_own(standard.citation, summary=standard.text, title=standard.title)
        sheet.steps.append(f"Read the limited use standard in {standard.citation}.")
    if any(standard.existing_only for standard in standards):
        sheet.result["existing_only"] = True
    sheet.paragraphs += conditions_apart(sheet.result)
    if not standards:
        _explain(sheet, "no_standard")
    elif any(standard.otherwise == "special" for standard in standards):
        _explain(sheet, "limited")
