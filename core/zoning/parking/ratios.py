"""The parking tables' rules, and the arithmetic of one rule for one use."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from math import ceil, floor
from typing import Literal

from pydantic import BaseModel

from ...errors import InputError
from ..datafiles import read_rows, read_toml
from ..districts import District
from ..figures import exact, written
from ..requests import Occupancy
from ..uses.table import use_status

Column = Literal["car", "long_term", "short_term"]
FILES: dict[Column, str] = {
    "car": "parking/cars.csv",
    "long_term": "parking/bicycles.csv",
    "short_term": "parking/bicycles.csv",
}
NOUNS = {
    "floor_area": "sq ft",
    "office_area": "sq ft of offices",
    "retail_area": "sq ft of restaurants, taverns and shops",
    "car_spaces": "car spaces",
}


class Tier(BaseModel, frozen=True):
    amount: int
    per: int


class Rule(BaseModel, frozen=True, extra="forbid"):
    """data/zoning/parking/rules.toml explains the fields."""

    uses: tuple[str, ...] = ()
    districts: tuple[str, ...] = ()
    housing: str | None = None
    spaces: int = 1
    per: int = 1
    of: str = ""
    first: Tier | None = None
    plus: int = 0
    at_least: int = 0
    above: int = 0
    max_ratio: float | None = None
    max_spaces: int | None = None
    less_storage: bool = False
    counts: str = ""
    statuses: tuple[str, ...] | None = None
    limited_is_unnamed: bool = False
    like: str = ""
    no_figure: str = ""

    @property
    def noun(self) -> str:
        return NOUNS.get(self.of, self.of)

    @property
    def ratio(self) -> str:
        noun = self.noun.removesuffix("s") if self.per == 1 else f"{self.per:,} {self.noun}"
        text = f"{self.spaces} per {noun}"
        if self.first:
            text = (
                f"1 per {self.first.per:,} for the first {self.first.amount:,} sq ft, then {text}"
            )
        if self.above:
            text += f" if larger than {self.above:,} sq ft"
        if self.plus:
            text += f", plus {self.plus}"
        return f"{text} (at least {self.at_least})" if self.at_least else text


@dataclass
class Need:
    """What one column of a table asks of one use. `least` is None where there is no figure."""

    occupancy: Occupancy
    rule: Rule
    uses: list[str]  # the use, then any whose rule it borrows
    least: int | None = None
    most: int | None = None
    unrounded: Fraction = Fraction(0)
    missing: str = ""  # the quantity that would give the figure
    reason: str = ""  # else why there is none
    working: list[str] = field(default_factory=list)


@cache
def table_rows(column: Column) -> dict[str, dict[str, str]]:
    return {row["use"]: row for row in read_rows(FILES[column])}


@cache
def written_rules(column: Column) -> tuple[Rule, ...]:
    return tuple(Rule(**rule) for rule in read_toml("parking/rules.toml")[column])


def rule_for(column: Column, use: str, district: District, housing: str | None = None) -> Rule:
    if use not in table_rows(column):
        return Rule(no_figure="the table has no row for this use")
    for rule in written_rules(column):
        in_district = not rule.districts or district.base in rule.districts
        if use in rule.uses and in_district and rule.housing in (None, housing):
            return rule
    return Rule(
        **read_toml("parking/rules.toml")["phrases"][table_rows(column)[use][column].lower()]
    )


def work_out(column: Column, occupancy: Occupancy, district: District) -> Need:
    rule = rule_for(column, occupancy.use, district, occupancy.housing)
    uses = [occupancy.use]
    if rule.like:
        uses.append(rule.like)
        borrowed = rule_for(column, rule.like, district)
        rule = borrowed.model_copy(update={"of": rule.of or borrowed.of})
    need = Need(occupancy, rule, uses, reason=rule.no_figure or _left_open(rule, uses[0], district))
    if need.reason:
        return need
    if not rule.of:
        need.least, need.most, need.unrounded = rule.plus, rule.max_spaces, Fraction(rule.plus)
        need.working.append(f"the table requires {rule.plus or 'none'}, whatever the size")
    elif (amount := _amount(need)) is None:
        need.missing = rule.of
    else:
        _apply_ratio(need, amount)
    return need


def _left_open(rule: Rule, use: str, district: District) -> str:
    status = use_status(use, district)
    if rule.statuses is None or status in rule.statuses:
        return ""
    if status == "special":
        return "the Board of Zoning Appeals sets any requirement when it approves the special use"
    if status in ("permitted", "limited"):
        return (
            f"the table names no figure for it as a {status} use, which it is here; where it is "
            "a special use, the Board of Zoning Appeals sets any requirement"
        )
    if rule.statuses:
        return (
            f"the table requires {rule.plus or 'none'} where it is a {rule.statuses[0]} use, and "
            "leaves the number to the Board of Zoning Appeals where it is a special use"
        )
    return "the table leaves the number to the Board of Zoning Appeals"


def _amount(need: Need) -> Fraction | None:
    rule, occupancy = need.rule, need.occupancy
    given = getattr(occupancy, rule.of)
    if given is None and occupancy.floor_area and occupancy.floor_area <= rule.above:
        given = occupancy.floor_area  # no part of the building can pass the threshold
    if given is None:
        return None
    amount = exact(given)
    if rule.less_storage and occupancy.storage_area:
        if occupancy.storage_area > given:
            raise InputError("The storage area is larger than the floor area it is part of.")
        amount -= exact(occupancy.storage_area)
        need.working.append(
            f"{written(given)} − {written(occupancy.storage_area)} of storage and utility space "
            f"= {written(amount)} sq ft"
        )
    return amount


def _apply_ratio(need: Need, amount: Fraction) -> None:
    rule = need.rule
    if amount <= rule.above:
        need.least = 0
        need.working.append(f"none, as it is no larger than {rule.above:,} {rule.noun}")
        return
    tiers = [(amount, rule.per)]
    if rule.first:
        head = min(amount, Fraction(rule.first.amount))
        tiers = [(head, rule.first.per), (amount - head, rule.per)]
    terms = [_term(part, rule.noun, rule.spaces, per) for part, per in tiers if part]
    terms += [str(rule.plus)] if rule.plus else []
    raw = sum((part * rule.spaces / per for part, per in tiers), Fraction(rule.plus))
    need.unrounded, need.least = max(raw, Fraction(rule.at_least)), max(ceil(raw), rule.at_least)
    working = f"minimum {' + '.join(terms)} = {written(raw)}"
    if raw < rule.at_least:
        working += f", raised to the least allowed, {rule.at_least}"
    elif raw != need.least:
        working += f", rounded up to {need.least:,}"
    need.working.append(working)
    if rule.max_ratio:
        cap = amount * exact(rule.max_ratio) / rule.per
        need.most = floor(cap)
        need.working.append(
            f"maximum {_term(amount, rule.noun, rule.max_ratio, rule.per)} = {written(cap)}"
            + (f", rounded down to {need.most:,}" if cap != need.most else "")
        )


def _term(amount: Fraction, noun: str, spaces: float, per: int) -> str:
    divided = f" ÷ {per:,}" if per != 1 else ""
    multiplied = f" × {written(spaces)}" if spaces != 1 or per == 1 else ""
    return f"{written(amount)} {noun}{divided}{multiplied}"
