"""Zoning districts as typed values."""

import re
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Literal, cast

from .datafiles import read_rows

Family = Literal[
    "residential",
    "commercial",
    "downtown",
    "industrial",
    "parks",
    "institutional",
    "planned",
    "redevelopment",
    "unknown",  # X, the City's flag for a parcel whose zoning is in doubt
    "overlay",
    "floodplain",
]
TABLED_FAMILIES = ("residential", "commercial", "downtown", "industrial", "parks", "institutional")


@dataclass(frozen=True)
class District:
    code: str  # as the zoning map spells it: C9F(A)
    base: str  # without the subdistrict: C9F
    family: Family
    name: str  # lower case, to stand in a sentence: "local business"
    citation: str  # where the ordinance describes it
    spoken: str = field(default="", compare=False)  # when it stands for others like it

    def __str__(self) -> str:
        return self.spoken or self.code

    @staticmethod
    def parse(text: str) -> "District | None":
        """Reads "lb-2", "C9F(A)" or "C9F subdistrict A". None if there is no such district."""
        return _by_spelling().get(_squeeze(text))

    @property
    def has_tables(self) -> bool:
        """A base district whose uses and standards the ordinance itself sets."""
        return self.family in TABLED_FAMILIES

    @cached_property
    def subdistricts(self) -> list["District"]:
        """Those it may stand for, when it is a downtown district named without its letter."""
        return [d for d in all_districts() if d.base == self.code and d.code != self.code]


@cache
def all_districts() -> tuple[District, ...]:
    """Every code, subdistricts included, in the ordinance's order."""
    return tuple(
        District(code, row["code"], cast(Family, row["family"]), row["name"], row["citation"])
        for row in read_rows("districts.csv")
        for code in [row["code"], *(f"{row['code']}({s})" for s in row["subdistricts"].split())]
    )


def base_districts() -> list[District]:
    """Those with tables of their own, without their subdistricts."""
    return [each for each in all_districts() if each.has_tables and each.code == each.base]


@cache
def _by_spelling() -> dict[str, District]:
    return {_squeeze(district.code): district for district in all_districts()}


def _squeeze(text: str) -> str:
    # The ordinance's own tables print RO2 as "R02" and IO1 as "I01"; no code has a real zero.
    return re.sub(r"SUB-?DIST(?:RICT)?|[\W_]", "", text.upper()).replace("0", "O")
