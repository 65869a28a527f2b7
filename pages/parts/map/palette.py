"""Colours and their legends. Every colour has a letter or a line style too."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Swatch(NamedTuple):
    title: str
    color: str
    mark: str = ""
    line: str = "solid"


UNKNOWN = Swatch("Zoning not known", "#9a9a94")
DISTRICTS = {
    ("RS",): Swatch("Single-family", "#d9c22e", "RS"),
    ("RT",): Swatch("Two-family", "#eda53a", "RT"),
    ("RM", "RO"): Swatch("Multi-family, office (RO)", "#b5651d", "RM"),
    ("NS", "LB", "RB", "CS"): Swatch("Commercial: NS, LB, RB, CS", "#e0483e", "LB"),
    ("C9",): Swatch("Downtown", "#c2429b", "C9"),
    ("IO", "IL", "IC", "IM", "IH"): Swatch("Industrial", "#7566c9", "I"),
    ("PK",): Swatch("Parks", "#3f9e55", "PK"),
    ("TL",): Swatch("Institutional", "#3d8fd1", "TL"),
    ("PD", "DPD", "GPD", "RED"): Swatch("Planned, redevelopment", "#1fa5a0", "PD"),
}
USE_STATUSES = {
    "permitted": Swatch("Permitted", "#1b9e77", "Y"),
    "limited": Swatch("Limited: conditions apply", "#e6ab02", "L"),
    "special": Swatch("Special use: needs approval", "#7570b3", "S"),
    "prohibited": Swatch("Prohibited", "#6b5b57", "N"),
}
NOT_IN_TABLE = Swatch("Not known", "#b9b9b2", "?")
STANDING_SWATCHES = {
    "by_right": Swatch("By right", "#1b9e77", "Y"),
    "needs_approval": Swatch("Needs approval", "#e6ab02", "A"),
    "not_allowed": Swatch("Not allowed", "#6b5b57", "N"),
    "unknown": Swatch("Unknown", NOT_IN_TABLE.color, "?"),
}
UNJUDGED = Swatch("By right, but a figure is not judged", "#8fd3b6", "Y?")
GAINED = Swatch("By right only in the what-if", "#2166d9", "+")
LOST = Swatch("No longer by right in the what-if", "#d7301f", "−")
LEFT_OUT = Swatch("Left out by the filters", "#e2e2dc")
FAINT = (UNKNOWN, NOT_IN_TABLE, STANDING_SWATCHES["unknown"], LEFT_OUT)
SEVERITIES = {
    "high": Swatch("High burn severity", "#b2182b", "H"),
    "moderate": Swatch("Moderate burn severity", "#ef8a36", "M"),
    "low": Swatch("Low burn severity", "#d9c95a", "L"),
}
SELECTED = {"color": "#0a6cff", "weight": 4, "fillOpacity": 0}
PROPOSED = {"color": "#f08c00", "weight": 4, "dashArray": "9 7", "fillOpacity": 0.35}
LINES = {"solid": None, "dashed": "7 5", "dotted": "1 5"}


def parcel_swatch(code: Any, shading: Mapping[str, str]) -> Swatch:
    """By district, or by whether a use is allowed there when `shading` gives the statuses."""
    code = code if isinstance(code, str) else ""
    if shading:
        return USE_STATUSES.get(shading.get(code.partition("(")[0], ""), NOT_IN_TABLE)
    return next((s for prefixes, s in DISTRICTS.items() if code.startswith(prefixes)), UNKNOWN)


def parcel_legend(shading: Mapping[str, str]) -> list[Swatch]:
    return [*USE_STATUSES.values(), NOT_IN_TABLE] if shading else [*DISTRICTS.values(), UNKNOWN]


def severity_swatch(properties: Mapping[str, Any]) -> Swatch | None:
    severity = properties.get("burn_severity") or properties.get("severity") or properties["name"]
    return SEVERITIES.get(str(severity).lower())
