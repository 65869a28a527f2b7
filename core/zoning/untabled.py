"""Answers for districts that the ordinance's tables do not cover."""

from ..briefing import Finding
from .datafiles import read_toml
from .worksheet import Worksheet


def explain_untabled(sheet: Worksheet) -> Finding:
    district = sheet.district
    wording = read_toml("untabled.toml")[district.family]
    summary = wording["summary"].format(code=district.code, name=district.name)
    sheet.steps.append(f"Found no column for {district.code} in the ordinance's tables.")
    if district.family in ("overlay", "floodplain"):
        sheet.explain(wording["detail"], district.citation, *wording["citations"])
        return sheet.asking(summary, "address")
    sheet.explain(wording["detail"], *wording["citations"])
    return sheet.finding(summary, outcome="not_found")
