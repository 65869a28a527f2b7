"""What a plan and its lot add to the use table: an overlay's table, a drive-through, the units."""

from ...briefing import Finding
from ...law.library import Library
from ..dimensions.lookup import look_up_dimension
from ..districts import District
from ..overlays import use_overlay
from ..proposal import Use
from ..requests import DimensionRequest
from ..site import ZonedParcel
from .conditions import standards_for
from .headline import headline
from .names import DRIVE_THROUGH
from .permission import check_use
from .table import use_named

FEWEST_UNITS = {"two-family-dwelling": 2, "multi-family-dwelling": 3}  # 295-203-1
STRICTEST_FIRST = ("prohibited", "special", "limited", "permitted")


def check_use_on(
    site: ZonedParcel | None, use: Use, district: District, area: float | None, library: Library
) -> Finding:
    """The lakefront overlay's use table replaces the district's (295-1015-3-a)."""
    base = _check_plan(use, district, area, library)
    overlay = use_overlay(site) if site else None
    if overlay is None or base.outcome != "answered":
        return base
    finding = _check_plan(use, overlay, None, library)
    finding.detail += f"\n\nWithout the overlay: {base.summary}"
    finding.result["district"] = district.code
    return finding


def _check_plan(use: Use, district: District, area: float | None, library: Library) -> Finding:
    finding = check_use(use.use, district, library)
    if "use_status" not in finding.result:
        return finding
    if use.drive_through and "drive-through" not in use.use:
        return _stricter(check_use(DRIVE_THROUGH, district, library), finding)
    units = use.units or FEWEST_UNITS.get(use.use)
    _test_unit_cap(finding, district, use.units)
    if area and use.use in FEWEST_UNITS:
        _test_lot_area(finding, district, area, library)
    plain, finding.summary = finding.summary, headline(finding.result, district, units)
    finding.severity = "info" if finding.summary == plain else "warning"
    return finding


def _stricter(*findings: Finding) -> Finding:
    """A bank's window is a use of its own, and the stricter of the two decides."""
    if "use_status" not in findings[0].result:
        return findings[0]
    strict, other = sorted(findings, key=lambda f: STRICTEST_FIRST.index(f.result["use_status"]))
    strict.detail = f"{other.summary}\n\n{strict.detail}"
    strict.references += other.references[:1]
    return strict


def _test_unit_cap(finding: Finding, district: District, units: int | None) -> None:
    """The status stays the table's letter, but the plan does not meet the condition."""
    is_limited = finding.result["use_status"] == "limited"
    for standard in standards_for(use_named(finding.result["use"]), district) if is_limited else ():
        if standard.most_units and standard.is_exceeded_by(units):
            finding.result["meets_conditions"] = False
            finding.result["most_units"] = standard.most_units


def _test_lot_area(finding: Finding, district: District, area: float, library: Library) -> None:
    if finding.result["use_status"] == "prohibited" or finding.result.get("existing_only"):
        return
    request = DimensionRequest(measure="dwelling_units", lot_area=area)
    density = look_up_dimension(request, district, library)
    if isinstance(most := density.result.get("value"), int):
        finding.result["max_dwelling_units"] = most
        finding.steps += density.steps
        finding.references += [r for r in density.references if r not in finding.references]
        finding.detail = f"{density.summary}\n\n{finding.detail}"
