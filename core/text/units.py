"""Units of measure: how they are written, what they measure and how they convert."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

Dimension = Literal["area", "length", "time", "count", "factor", "money", "other"]
FEET_PER_METER = 1 / Fraction("0.3048")


@dataclass(frozen=True)
class Unit:
    dimension: Dimension
    spelling: str  # a regular expression
    size: Fraction = Fraction(1)  # in square feet, feet or months


_SQUARE = r"(?:sq\.?|sqr|square)[ -]?"
_FEET, _METERS = r"f(?:ee|oo)?t", r"met(?:er|re)s?"
# Where two spellings start alike, the longer comes first.
UNITS = {
    "sqin": Unit("area", rf"{_SQUARE}inch(?:es)?", Fraction(1, 144)),
    "sqft": Unit("area", rf"{_SQUARE}(?:{_FEET}|f)|[gnr]?s[./]?ft?|ft\^?2|sqf?|square(?![ -][my])"),
    "sqm": Unit("area", rf"{_SQUARE}(?:{_METERS}|m)|m\^?2", FEET_PER_METER**2),
    "sqyd": Unit("area", rf"{_SQUARE}(?:yards?|yds?)", Fraction(9)),
    "sqmi": Unit("area", rf"{_SQUARE}(?:miles?|mi)", Fraction(5_280**2)),
    "acre": Unit("area", r"acres?|acs?|acers?", Fraction(43_560)),
    "hectare": Unit("area", r"hectares?|ha", 10_000 * FEET_PER_METER**2),
    "board_foot": Unit("other", rf"board[ -]{_FEET}|m?mbf|ccf|cords?|(?:cubic|cu\.?)[ -]\w+"),
    "speed": Unit("other", r"mph|miles (?:an|per) hour"),
    "weight": Unit("other", r"lbs?|pounds?|tons?|kg|gal(?:lons?)?"),
    "ft": Unit("length", rf"{_FEET}|lf|['’′](?!s\b)"),
    "inch": Unit("length", r"inch(?:es)?|in\.(?= [a-z])|[\"”]", Fraction(1, 12)),
    "yard": Unit("length", r"yards|yds?", Fraction(3)),
    "chain": Unit("length", r"chains?", Fraction(66)),
    "mile": Unit("length", r"miles?|mi", Fraction(5_280)),
    "km": Unit("length", rf"kilo{_METERS}|km", 1_000 * FEET_PER_METER),
    "meter": Unit("length", rf"{_METERS}|m", FEET_PER_METER),
    "percent": Unit("factor", r"%|per ?cent|pct", Fraction(1, 100)),
    "times": Unit("factor", r"times"),
    "dollar": Unit("money", r"dollars?|bucks|grand|usd|\$"),
    "clock": Unit("other", r"[ap]\.?m|o'clock"),
    "hour": Unit("other", r"hours?|hrs?"),
    "minute": Unit("other", r"minutes?"),
    "day": Unit("time", r"days?", Fraction(12, 365)),
    "week": Unit("time", r"weeks?|wks?", Fraction(84, 365)),
    "month": Unit("time", r"months?|mos?"),
    "year": Unit("time", r"years?|yrs?", Fraction(12)),
    "space": Unit("count", r"spaces?|stalls?|spots?"),
    "unit": Unit("count", r"units?|apartments?|dwellings?"),
    "story": Unit("count", r"stor(?:y|ey|ies|eys)|floors"),
    "seat": Unit("count", r"seats?"),
}


def convert(value: Fraction, unit: str, wanted: str) -> Fraction | None:
    """None if the two units measure different things."""
    given, other = UNITS[unit], UNITS[wanted]
    return value * given.size / other.size if given.dimension == other.dimension else None
