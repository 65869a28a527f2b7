"""What a particular lot adds to the use table's answer: an overlay's table, or too many units."""

from ...briefing import Finding
from ...law.library import Library
from ..dimensions.lookup import look_up_dimension
from ..districts import District
from ..overlays import applying
from ..requests import DimensionRequest
from ..site import ZonedParcel
from .conditions import standards_for
from .permission import check_use
from .table import use_named

FEWEST_UNITS = {"two-family-dwelling": 2, "multi-family-dwelling": 3}  # 295-203-1


def check_use_on(
    site: ZonedParcel | None, use: str, district: District, library: Library
) -> Finding:
    """The lakefront overlay's use table replaces the district's (295-1015-3-a)."""
    base = check_use(use, district, library)
    codes = [overlay.district for _, overlay in applying(site)] if site else []
    overlay = next(filter(None, map(District.parse, codes)), None)
    if overlay is None or base.outcome != "answered":
        return base
    finding = check_use(use, overlay, library)
    finding.detail += f"\n\nWithout the overlay: {base.summary}"
    finding.result["district"] = district.code
    return finding


def warn_of_unit_cap(finding: Finding, district: District, units: int | None) -> None:
    """The status stays the table's letter, but the answer is no."""
    if finding.result.get("use_status") != "limited":
        return
    use = use_named(finding.result["use"])
    for standard in (s for s in standards_for(use, district) if s.is_exceeded_by(units)):
        finding.summary = (
            f"Not with {units:,} units in one building. {standard.text} "
            f"Up to that size, {use.label} is a limited use there."
        )
        finding.result |= {"meets_conditions": False, "most_units": standard.most_units}
        finding.severity = "warning"


def warn_of_small_lot(
    finding: Finding, district: District, area: float | None, units: int | None, library: Library
) -> None:
    """A permitted duplex is no "yes" on a lot with room for one unit."""
    fewest = FEWEST_UNITS.get(finding.result.get("use", ""))
    if not (fewest and area) or finding.result.get("use_status") in (None, "prohibited"):
        return
    request = DimensionRequest(measure="dwelling_units", lot_area=area)
    density = look_up_dimension(request, district, library)
    if (most := density.result.get("value")) is None or finding.result.get("existing_only"):
        return
    finding.result["max_dwelling_units"] = most
    finding.steps += density.steps
    finding.references += [each for each in density.references if each not in finding.references]
    if most < (units or fewest) and finding.result.get("meets_conditions", True):
        finding.summary = (
            f"Not on this lot. {finding.summary.removeprefix('Yes. ')} {density.summary}"
        )
        finding.severity = "warning"
    else:
        finding.detail = f"{density.summary}\n\n{finding.detail}"
