"""The labels that the model can give, as listed under data/reader."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Literal, get_args

from ..settings import DATA
from ..text.quantities import Quantity
from ..text.units import UNITS

FOLDER = DATA / "reader"
IRRELEVANT = "irrelevant"
SET = "set"  # the change that a figure makes when it has no other
STATED = "stated"  # the role that a name has when it has no other
IT, OLD = "it", "old"  # figures that can measure anything
DOMAINS = ("zoning", "nepa")
Group = Literal["asks", "figures", "changes", "names", "roles"]


@dataclass(frozen=True)
class Labels:
    intents: tuple[str, ...]
    qualifiers: tuple[str, ...]
    figures: tuple[str, ...]
    changes: tuple[str, ...]
    names: tuple[str, ...]
    roles: tuple[str, ...]
    units: dict[str, str]  # of each figure that is not a count
    optional: tuple[str, ...]  # qualifiers that only some examples mark

    @property
    def asks(self) -> tuple[str, ...]:
        return self.intents + self.qualifiers

    def fits(self, figure: str, quantity: Quantity) -> bool:
        """Whether the quantity's unit allows the label. Dollars and miles an hour fit none."""
        given, unit = quantity.dimension, self.units.get(figure, "")
        if figure in (IRRELEVANT, OLD) or given == "factor":
            return True
        if figure == IT:
            return given in ("", "area", "length", "time", "count")
        wanted = UNITS[unit].dimension if unit in UNITS else unit or "count"
        # People say "a 3,000 foot restaurant".
        is_short_for_square = (unit, quantity.unit) == ("sqft", "ft") and quantity.value >= 100
        is_bare = not given and wanted not in ("date", "calendar_year")
        return given == wanted or is_bare or is_short_for_square


@cache
def labels_of(domain: str) -> Labels:
    files = [
        tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
        for name in ("common", domain)
    ]

    def listed(group: str, *first: str) -> tuple[str, ...]:
        return (*first, *(label for file in files for label in file.get(group, ())))

    return Labels(
        intents=listed("intents"),
        qualifiers=listed("qualifiers"),
        figures=listed("figures", IRRELEVANT),
        changes=listed("changes", SET),
        names=listed("names", IRRELEVANT),
        roles=listed("roles", STATED),
        optional=listed("optional"),
        units={name: unit for unit, names in files[1]["units"].items() for name in names.split()},
    )


@cache
def all_columns() -> tuple[str, ...]:
    """The model's outputs, in order. A label that two domains share is one output."""
    columns = (
        f"{group}:{label}"
        for group in get_args(Group)
        for domain in DOMAINS
        for label in getattr(labels_of(domain), group)
    )
    return tuple(dict.fromkeys(columns))


@cache
def columns_of(domain: str, group: Group) -> list[int]:
    return [all_columns().index(f"{group}:{label}") for label in getattr(labels_of(domain), group)]
