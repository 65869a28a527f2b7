"""The standards that a limited use must meet, and the extra ones for some special uses."""

import tomllib
from functools import cache
from typing import Literal

from pydantic import BaseModel

from ...law.citation import Citation
from ...law.summaries import bundled_summaries
from ...settings import DATA
from ..districts import District
from .table import Status, Use, use_cell


class Standard(BaseModel, frozen=True):
    """data/summaries/zoning/limited-uses-residential.toml explains the fields."""

    citation: str
    uses: tuple[str, ...]
    title: str
    text: str
    status: Status = "limited"
    districts: tuple[str, ...] = ()
    otherwise: Literal["special", "stated"] = "special"
    existing_only: bool = False
    most_units: int | None = None

    def is_exceeded_by(self, units: int | None) -> bool:
        return bool(units and self.most_units and units > self.most_units)


@cache
def all_standards() -> tuple[Standard, ...]:
    summaries = {summary.citation: summary for summary in bundled_summaries("zoning")}
    standards = []
    for path in sorted((DATA / "summaries" / "zoning").glob("limited-uses*.toml")):
        file = tomllib.loads(path.read_text(encoding="utf-8"))
        for entry in [*file.get("summary", []), *file.get("repeat", [])]:
            summary = summaries[entry.get("same_as", entry["citation"])]
            standards.append(Standard(**{"title": summary.title, "text": summary.text} | entry))
    return tuple(standards)


def standards_for(use: Use, district: District) -> list[Standard]:
    """Those that go with the use's letter in that district."""
    cell = use_cell(use, district)
    if cell is None:
        return []
    section = section_of(cell.row["citation"])
    return [
        standard
        for standard in all_standards()
        if use.id in standard.uses
        and standard.status == cell.status
        and section_of(standard.citation) == section
        and (not standard.districts or district.base in standard.districts)
    ]


def section_of(citation: str) -> Citation | None:
    parsed = Citation.parse(citation)
    return parsed.part if parsed else None
