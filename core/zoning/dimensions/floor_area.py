"""The downtown floor area formulas (295-705-4)."""

from fractions import Fraction
from math import floor

from ..figures import exact, written
from ..requests import DimensionRequest
from .cells import reading_guide
from .rules import Rule

NAMES = {
    "W": "lot area",
    "X": "surface open space",
    "Y": "rooftop open space",
    "Z": "atrium volume",
}


def formula_terms(rule: Rule) -> dict[str, Fraction]:
    return {name: exact(factor) for name, factor in rule.terms.items()}


def formula_text(terms: dict[str, Fraction], values: dict[str, Fraction] | None = None) -> str:
    text = " + ".join(
        f"{written(factor)} × {written(values[name]) if values else NAMES[name]}"
        for name, factor in terms.items()
    )
    return text.replace("+ -", "− ")


def open_space_variant(request: DimensionRequest) -> str:
    """Which formula applies. Empty until the site's area is known."""
    if not request.lot_area:
        return ""
    percent = exact(request.open_space or 0) / exact(request.lot_area) * 100
    bands = reading_guide()["open_space"]
    if percent <= bands["little_up_to"]:
        return "little_open"
    return "half_open" if percent < bands["mostly_from"] else "mostly_open"


def permitted_floor_area(terms: dict[str, Fraction], request: DimensionRequest) -> tuple[int, str]:
    """Square feet, and the arithmetic."""
    given = (request.lot_area, request.open_space, request.roof_open_space, request.atrium_volume)
    values = {name: exact(value or 0) for name, value in zip("WXYZ", given, strict=True)}
    area = floor(sum(factor * values[name] for name, factor in terms.items()))
    return area, f"{formula_text(terms)} = {formula_text(terms, values)} = {area:,} sq ft"
