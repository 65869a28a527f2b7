"""Whether a use is allowed in a district, and on what terms."""

import re

from ...briefing import Finding
from ...law.library import Library
from ..datafiles import read_toml
from ..districts import District, base_districts
from ..figures import capitalized, listed
from ..untabled import explain_untabled
from ..worksheet import Worksheet
from .conditions import standards_for
from .table import LAKEFRONT, Use, use_cell, use_named, use_status

SHORT_ENOUGH_TO_LEAD = 360  # characters of conditions that fit in the summary
# A summary stands alone in a search, but on this card its opening has just been said.
LEAD_IN = re.compile(r"^As a limited use in an? \w+ district, ")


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
    answer = {
        "permitted": _permitted,
        "limited": _limited,
        "special": _special,
        "prohibited": _prohibited,
    }[status]
    summary = answer(use, sheet)
    sheet.cite_own(use.definition)
    return sheet.finding(summary)


def _explain(sheet: Worksheet, topic: str) -> None:
    wording = read_toml("approvals.toml")[topic]
    sheet.explain(wording["text"], *wording["citations"])


def _permitted(use: Use, sheet: Worksheet) -> str:
    _explain(sheet, "permitted")
    return f"Yes. {capitalized(use.spoken)} is a permitted use in {sheet.district}."


def _limited(use: Use, sheet: Worksheet) -> str:
    opening = f"{capitalized(use.spoken)} is a limited use in {sheet.district}"
    standards = standards_for(use, sheet.district)
    sheet.result["conditions"] = [
        each.model_dump(include={"citation", "text"}) for each in standards
    ]
    if not standards:
        _explain(sheet, "no_standard")
        return f"{opening}, but the ordinance states no condition for it in this district."

    for standard in standards:
        sheet.cite_own(standard.citation, summary=standard.text, title=standard.title)
        sheet.steps.append(f"Read the limited use standard in {standard.citation}.")
    conditions = " ".join(capitalized(LEAD_IN.sub("", standard.text)) for standard in standards)
    if any(standard.existing_only for standard in standards):
        summary = f"{opening}, and the condition rules out a new one."
        sheet.result["existing_only"] = True
    else:
        summary = f"{opening}: it is allowed only if it meets the conditions that follow."
    if len(conditions) <= SHORT_ENOUGH_TO_LEAD:
        summary += f" {conditions}"
    else:
        sheet.explain(conditions)
    if any(standard.otherwise == "special" for standard in standards):
        _explain(sheet, "limited")
    return summary


def _special(use: Use, sheet: Worksheet) -> str:
    for standard in standards_for(use, sheet.district):
        sheet.explain(standard.text, standard.citation)
    _explain(sheet, "special")
    return (
        f"{capitalized(use.spoken)} is a special use in {sheet.district}: it is allowed only "
        "with a special use permit from the Board of Zoning Appeals."
    )


def _prohibited(use: Use, sheet: Worksheet) -> str:
    _explain(sheet, "prohibited")
    by_right = [each.code for each in base_districts() if use_status(use, each) == "permitted"]
    if by_right:
        sheet.explain(f"It is a permitted use in {listed(by_right)}.")
    return f"No. {capitalized(use.spoken)} is a prohibited use in {sheet.district}."
