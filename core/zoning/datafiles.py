"""Reads the rule tables under data/zoning, once."""

import csv
import tomllib
from functools import cache
from typing import Any

from ..settings import DATA

FOLDER = DATA / "zoning"


@cache
def read_rows(name: str) -> tuple[dict[str, str], ...]:
    with (FOLDER / name).open(encoding="utf-8", newline="") as file:
        return tuple(csv.DictReader(file))


@cache
def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / name).read_text(encoding="utf-8"))
