"""How many dwelling units a lot may hold."""

from dataclasses import dataclass, field
from fractions import Fraction
from math import floor

from ...briefing import Finding
from ..datafiles import read_toml
from ..districts import District
from ..figures import ROUNDING, counted, exact, written
from ..requests import DimensionRequest
from ..uses.conditions import standards_for
from ..uses.table import use_cell, use_named, use_status
from ..worksheet import Worksheet
from .cell_values import read
from .cells import Cell, all_columns
from .governing import routes_for

SMALL_LOTS = "295-415-5"
# Units in one building, by the uses' definitions; a multi-family dwelling has no set number.
HOUSING = {"multi-family-dwelling": None, "two-family-dwelling": 2, "single-family-dwelling": 1}


@dataclass
class Density:
    units: int | None = None
    reasons: list[str] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    citations: list[str] = field(default_factory=list)

    def hold_to(self, units: int, reason: str, *citations: str) -> None:
        if self.units is None or units < self.units:
            self.units = units
            self.reasons.append(reason)
            self.citations += citations


def count_dwelling_units(request: DimensionRequest, sheet: Worksheet) -> Finding:
    district = sheet.district
    request = request.model_copy(update={"building": "apartments"})
    routes = routes_for(request, district)
    density = _density(request, district)
    for cell in density.cells:
        cell.cite(sheet)
    if (use := _largest_housing(district)) and use_status(use, district) != "permitted":
        sheet.notices.append(
            f"{use_named(use).name} is a {use_status(use, district)} use in {district}."
        )
    if cell_of_use := use_cell(use or "multi-family-dwelling", district):
        name = use_named(cell_of_use.row["use"]).name
        sheet.cite_row(cell_of_use.row, f"{name}, {cell_of_use.column}: {cell_of_use.letter}")
    else:  # the lakefront table prohibits what it leaves out
        sheet.cite(*read_toml("approvals.toml")["lakefront"]["citations"])
    if density.cells and not request.lot_area and density.units != 1:
        sheet.explain(f"The minimum lot area per unit is {read(density.cells[0], request).text}.")
        return sheet.asking("What is the lot's area in square feet?", "lot_area")

    sheet.cite(*density.citations)
    sheet.steps += density.reasons
    sheet.result |= {"value": density.units, "unit": "units"}
    if density.units is None:
        sheet.explain("The floor area formula limits the building's size instead.", "295-705-4")
        return sheet.finding(f"{district} sets no limit on the number of dwelling units.")
    sheet.fact("Most dwelling units", f"{density.units:,}")
    if not use:
        return sheet.finding(density.reasons[-1])
    routes[0].cite(sheet)
    sheet.explain("Height, setbacks and parking may allow fewer. Accessory units are not counted.")
    for route in (each for each in routes if not each.main):
        nearby = _density(request.model_copy(update={"near_residential": True}), district)
        sheet.notices.append(f"For {route.label}, the most is {nearby.units:,}.")
    lot = f"A lot of {written(request.lot_area)} sq ft" if request.lot_area else "A lot"
    return sheet.finding(
        f"{lot} in {district} may have at most {counted(density.units, 'dwelling unit')}. "
        + " ".join(density.reasons)
    )


def _largest_housing(district: District) -> str:
    """The largest kind of dwelling that may be newly built there, if any."""
    for use in HOUSING:
        barred = any(each.existing_only for each in standards_for(use_named(use), district))
        if use_status(use, district) != "prohibited" and not barred:
            return use
    return ""


def _density(request: DimensionRequest, district: District) -> Density:
    use = _largest_housing(district)
    if not use:
        return Density(0, [f"Houses, duplexes and apartments are prohibited in {district}."])
    density = Density()
    column = all_columns()[routes_for(request, district)[0].column]
    if per_unit := column.get("lot_area_per_unit.min"):
        density.cells.append(per_unit)
        if request.lot_area:
            _hold_to_area(density, per_unit, exact(request.lot_area))
    if most := HOUSING[use]:
        reason = f"The largest new home allowed in {district} is a {use_named(use).label}."
        density.hold_to(most, reason)
    for standard in standards_for(use_named(use), district):
        if standard.most_units and column["multiple_buildings.max"].printed != "yes":
            reason = (
                f"One building may hold only {standard.most_units} units, and a second principal "
                "building needs a special use permit."
            )
            density.hold_to(standard.most_units, reason, standard.citation)
        elif standard.most_units and (density.units or 0) > standard.most_units:
            density.reasons.append(f"No one building may hold more than {standard.most_units}.")
            density.citations.append(standard.citation)
    if request.lot_area and use_status("single-family-dwelling", district) == "permitted":
        _allow_for_small_lot(density, district, exact(request.lot_area))
    return density


def _hold_to_area(density: Density, cell: Cell, area: Fraction) -> None:
    rule, reading = cell.rule, read(cell, DimensionRequest())
    if rule.lot_area_for:
        few = sum(area >= needed for needed in rule.lot_area_for)
        units = max(few, floor(area / rule.lot_area_each))
        density.hold_to(units, f"The lot must have {reading.text}.")
    elif reading.value:
        share = area / reading.value
        rounded = f", rounded down to {floor(share):,}" if share != floor(share) else ""
        reason = f"By area, {written(area)} ÷ {reading.text} a unit = {written(share)}{rounded}."
        density.hold_to(floor(share), reason, ROUNDING)


def _allow_for_small_lot(density: Density, district: District, area: Fraction) -> None:
    cell = all_columns().get(district.code, {}).get("lot_area.min.detached")
    least = read(cell, DimensionRequest()) if cell else None
    if least and least.value and area < least.value:
        density.cells.append(least.cell)
        density.reasons.append(f"The lot is under the district's minimum of {least.text}.")
    elif density.units != 0:
        return
    density.units = 1
    density.citations.append(SMALL_LOTS)
    density.reasons.append(
        "An undersized vacant lot may have one single-family dwelling, if it was lawfully created."
    )
