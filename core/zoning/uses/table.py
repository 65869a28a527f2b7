"""The ordinance's uses, and the letter each has in each district."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from ...errors import InputError
from ..datafiles import read_rows
from ..districts import TABLED_FAMILIES, District

Status = Literal["permitted", "limited", "special", "prohibited"]
STATUSES: dict[str, Status] = {"Y": "permitted", "L": "limited", "S": "special", "N": "prohibited"}
LAKEFRONT = "LF"


@dataclass(frozen=True)
class Use:
    id: str
    name: str
    group: str
    definition: str  # its citation

    @property
    def label(self) -> str:
        """The name as it stands inside a sentence."""
        return self.name[0].lower() + self.name[1:]

    @property
    def spoken(self) -> str:
        """The label in the order of speech: "commercial hotel" for "Hotel, commercial"."""
        noun, _, kind = self.label.partition(", ")
        if not kind or " or " in kind.replace("elementary or secondary", ""):
            return self.label  # a list, such as "convent, rectory or monastery"
        return f"{kind} {noun}"


@dataclass(frozen=True)
class UseCell:
    letter: str
    column: str  # as the table heads it: "RS1-RS5"
    row: dict[str, str]

    @property
    def status(self) -> Status:
        return STATUSES[self.letter]


@cache
def _by_id() -> dict[str, Use]:
    return {row["id"]: Use(**row) for row in read_rows("uses.csv")}


def all_uses() -> tuple[Use, ...]:
    return tuple(_by_id().values())


def use_named(use: Use | str) -> Use:
    if isinstance(use, Use):
        return use
    if use not in _by_id():
        raise InputError(f"The ordinance lists no use with the id “{use[:80]}”.")
    return _by_id()[use]


def use_cell(use: Use | str, district: District) -> UseCell | None:
    return _cells().get((use_named(use).id, district.base))


def use_status(use: Use | str, district: District) -> Status | None:
    """None where no table decides: a planned development, say, or a use the table leaves out."""
    cell = use_cell(use, district)
    if cell:
        return cell.status
    return "prohibited" if district.base == LAKEFRONT else None  # 295-1015-3-a


def uses_in(district: District) -> dict[Status, list[Use]]:
    return {
        status: [use for use in all_uses() if use_status(use, district) == status]
        for status in STATUSES.values()
    }


def districts_under(column: str) -> list[str]:
    """The districts a column covers: "RS1-RS5" is five, and "IO1/IO2" two."""
    first, _, last = column.partition("-")
    if last:
        return [f"{first[:-1]}{n}" for n in range(int(first[-1]), int(last[-1]) + 1)]
    return column.split("/")


@cache
def _cells() -> dict[tuple[str, str], UseCell]:
    return {
        (row["use"], code): UseCell(letter, column, row)
        for table in (*TABLED_FAMILIES, "lakefront")
        for row in read_rows(f"use-tables/{table}.csv")
        for column, letter in row.items()
        if column.isupper()
        for code in districts_under(column)
    }
