"""Turns the model's own chance of being right into one measured on messages it has not seen."""

import math
import tomllib
from functools import cache
from typing import Any

from .labels import FOLDER

FILE = FOLDER / "calibration.toml"
EDGE = 1e-4  # keeps the logarithm finite


def calibrated(chance: float, domain: str) -> float:
    """A chance of 1 means that nothing unconfirmed was read, and stays 1."""
    if chance >= 1:
        return 1.0
    line = _lines()[domain]
    return 1 / (1 + math.exp(-line["slope"] * log_odds(chance) - line["intercept"]))


def log_odds(chance: float) -> float:
    chance = min(max(chance, EDGE), 1 - EDGE)
    return math.log(chance / (1 - chance))


@cache
def _lines() -> dict[str, Any]:
    return tomllib.loads(FILE.read_text(encoding="utf-8"))
