"""A screening by unit, by limit and by resource, as a card's tables and as `result` keys."""

from ...briefing import Finding, Table
from ...results import LimitResult, ResourceResult, UnitResult
from ..phrasing import amount, capital, listed, work_named
from ..resources import resource_of
from ..site import layer_title
from ..units.rows import UnitRow
from .limits import limits, limits_table
from .pathway import Screening
from .worksheet import worksheet, worksheet_table

MOST_LEADING = 8  # units; a longer table is folded away under the answer


def add_breakdown(finding: Finding, screening: Screening) -> None:
    uses, resources, units = limits(screening), worksheet(screening), screening.units
    has_several = len(units) > 1
    tables = [units_table(screening), limits_table(uses, leads=has_several)]
    finding.tables[1:1] = [*tables, worksheet_table(resources)]  # after the exclusions tested
    finding.result["units"] = list(map(_unit_result, units))
    finding.result["shared_acres"] = screening.layout.shared_acres
    finding.result["harvest_acres"] = screening.project.harvest_acres
    finding.result["severity"] = screening.severity
    finding.result["limits"] = [
        LimitResult(
            category=each.category.id,
            citation=each.category.citation,
            subject=each.subject,
            unit=each.unit,
            limit=each.limit,
            value=each.value,
            status=each.status,
        )
        for each in uses
    ]
    finding.result["worksheet"] = [
        ResourceResult(
            resource=row.resource.id,
            map=row.map_status,
            units=row.units.get("overlap", []),
            finding=row.finding,
            note=row.note,
            effect=row.effect,
        )
        for row in resources
    ]


def units_table(screening: Screening) -> Table:
    units = screening.units
    rows = [
        [u.name, _figure(u.acres), capital(work_named(u.actions)), _burn(u.severity), _overlaps(u)]
        for u in units
    ]
    if len(units) > 1:
        layout = screening.layout
        shared = layout.shared_acres and f"{amount(layout.shared_acres, 'acre')} shared count once"
        severity = screening.severity if layout.site else {}
        rows.append(["All units", _figure(layout.acres), "", _burn(severity), shared or ""])
    return Table(
        title="Units",
        columns=["Unit", "Acres", "Work", "Burn severity, acres", "Overlaps"],
        rows=rows,
        leads=1 < len(units) <= MOST_LEADING,
    )


def _figure(acres: float) -> str:
    return amount(acres, "acre").split()[0]


def _burn(severity: dict[str, float]) -> str:
    return "; ".join(f"{name} {_figure(acres)}" for name, acres in severity.items()) or "Not known"


def _overlaps(unit: UnitRow) -> str:
    survey = unit.survey
    if flagged := survey.flagged():
        return capital(listed(layer_title(layer).lower() for layer in flagged))
    return "None found" if any(map(resource_of, survey.layers("clear"))) else "Not checked"


def _unit_result(unit: UnitRow) -> UnitResult:
    hits = [each for each in unit.survey.overlaps if each.status == "overlap"]
    return UnitResult(
        name=unit.name,
        acres=unit.acres,
        actions=unit.actions,
        mapped=unit.geometry is not None,
        severity=unit.severity,
        overlaps=[hit.model_dump(include={"layer", "name", "acres", "miles"}) for hit in hits],
        not_checked=unit.survey.layers("not_checked"),
    )
