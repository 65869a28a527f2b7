"""Which column of which sign table governs, and what it allows one sign."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from math import floor
from typing import Any, get_args

from ..datafiles import read_toml
from ..districts import District
from ..figures import exact
from ..proposal import SignKind
from ..uses.table import use_status
from .cases import VARIANCE, Bar, Case, Maximum
from .premises import Uses
from .rules import Facts, Rule, cited, could_hold, holding, holds

NO_LIMIT, NOT_ALLOWED = "no limit", "NA"
KINDS: tuple[str, ...] = get_args(SignKind)
TYPES = ("A", "B")
NEARNESS = {False: "away from residential zoning", True: "near residential zoning"}


@dataclass(frozen=True, eq=False)
class Column:
    table: Rule
    index: int
    district: District  # whose rules these are, after any referral
    referral: str = ""  # a note, when that is not the site's own district

    @property
    def heading(self) -> Rule:
        return dict(self.table["columns"][self.index])

    @property
    def relief(self) -> str:
        return str(self.table.get("relief", VARIANCE))

    def cell(self, kind: str, row: str) -> Any:
        kinds = self.table.get("kinds", {})
        value = kinds.get(kind, kinds.get("any", {})).get(row)
        value = value[self.index] if isinstance(value, list) else value
        return None if value == NOT_ALLOWED else value

    def citation(self, kind: str) -> str:
        return str(self.cell(kind, "citation") or self.table["citation"])

    def height(self, kind: str) -> Fraction | None:
        if inches := self.cell(kind, "height_inches"):
            return exact(inches) / 12
        return exact(feet) if (feet := self.cell(kind, "height")) else None

    def rules(self, name: str) -> list[Rule]:
        return [*self.table.get(name, []), *read_toml("signs/general.toml").get(name, [])]

    def segments(self, kind: str) -> Rule | None:
        """How the area goes with the facade's length, for a kind where it does."""
        segments = self.table.get("segments")
        return segments if segments and kind in segments["kinds"] else None

    def place(self, uses: Uses) -> Facts:
        return {"district": self.district.base, "family": self.district.family, "uses": uses}


def entries(name: str) -> list[Rule]:
    files = read_toml("signs/general.toml")["files"]
    return [entry for file in files for entry in read_toml(f"signs/{file}.toml").get(name, [])]


@cache
def columns_in(district: District) -> tuple[Column, ...]:
    """In order of precedence. Empty for a district without sign tables."""
    own = [
        Column(table, index, district)
        for table in entries("table")
        for index, heading in enumerate(table["columns"])
        if table["family"] == district.family
        and district.base in heading.get("districts", [district.base])
        and not (heading.get("limited") and use_status(heading["uses"][0], district) != "limited")
    ]
    for referral in entries("referral"):
        if other := District.parse(referral["districts"].get(district.base, "")):
            note = f"{district.base} follows the sign rules of {other} ({referral['citation']})."
            return (
                *(each for each in own if _is_use_rule(each)),
                *(replace(c, referral=note) for c in columns_in(other) if not _is_use_rule(c)),
            )
    return tuple(own)


def column_for(district: District, uses: Uses) -> Column:
    columns = columns_in(district)
    rest = next(each for each in columns if "uses" not in each.heading)
    found = {next((c for c in columns if use in c.heading.get("uses", [])), rest) for use in uses}
    return next(each for each in columns if each in found)


def _is_use_rule(column: Column) -> bool:
    return bool(column.heading.get("use_rule"))


def apply(column: Column, facts: Facts) -> Case:
    """The column's rules for a sign of which every fact but its size is settled."""
    kind = facts["kind"]
    notes = [column.referral] if column.referral else []
    if not column.cell(kind, facts["type"]):
        general = [cited(rule) for rule in column.rules("note") if "when" not in rule]
        return Case(facts, bars=[_not_allowed(column, kind)], notes=notes + general)
    area, area_notes, remedies = _area(column, facts)
    maximums = [area]
    if height := column.height(kind):
        citation = column.citation(kind)
        maximums.append(Maximum("height", height, facts["height"], citation, column.relief))
    bars = [Bar.of(rule, column.relief) for rule in holding(column.rules("bar"), facts)]
    if number := column.cell(kind, "number"):
        notes.append(f"Number allowed: {number}.")
    notes += [*area_notes, *map(cited, holding(column.rules("note"), facts))]
    return Case(facts, maximums, bars, notes, remedies)


def _not_allowed(column: Column, kind: str) -> Bar:
    if allowed := [each for each in TYPES if column.cell(kind, each)]:
        text, cure = f"only type {allowed[0]} is allowed", f"Make it type {allowed[0]}."
    elif column.table.get("kinds"):
        text, cure = "not allowed", "Choose another kind of sign."
    else:
        text, cure = "no permanent sign is allowed", "Leave the sign out."
    return Bar(text, cure, column.citation(kind), column.relief)


def _area(column: Column, facts: Facts) -> tuple[Maximum, list[str], list[str]]:
    """The largest area, with notes on how it was reached and on what could raise it."""
    kind, proposed = facts["kind"], facts["area"]
    if caps := holding(column.rules("cap"), facts):
        cap = caps[0]
        capped = Maximum("area", exact(cap["area"]), proposed, cap["citation"], cap["relief"])
        return capped, [cited(cap)], []
    cell, citation = column.cell(kind, facts["type"]), column.citation(kind)
    if cell == NO_LIMIT:
        return Maximum("area", None, proposed, citation, column.relief), [], []
    most, notes, remedies = exact(cell), [], []
    if segments := column.segments(kind):
        share = min(facts["facade"] / segments["feet"], segments["combined"])
        most = _rounded(most * (share if kind in segments["prorated"] else max(share, 1)))
        notes.append(_segment_note(segments, kind))
    # An unstated height must not cost a bonus: the height is asked for in any case.
    hopeful = {**facts, "height": facts["height"] or 0}
    fixed = {name: facts[name] for name in ("district", "uses", "kind", "type")}
    for bonus in column.rules("bonus"):
        if holds(bonus, hopeful):
            raised = _rounded(most * (100 + bonus.get("percent", 0)) / 100) + bonus.get("plus", 0)
            most = exact(bonus["area"]) if "area" in bonus else raised
            notes.append(cited(bonus))
        elif could_hold(bonus, fixed):
            remedies.append(cited(bonus))
    larger = column.cell(kind, TYPES[0])
    too_large = facts["type"] != TYPES[0] and proposed and proposed > most
    if too_large and (larger == NO_LIMIT or proposed <= larger):
        remedies.append("A type A sign may be this large.")
    return Maximum("area", most, proposed, citation, column.relief), notes, remedies


def _rounded(area: Fraction) -> Fraction:
    """A computed maximum rounds down, as `figures.ROUNDING` requires."""
    return Fraction(floor(area))


def _segment_note(segments: Rule, kind: str) -> str:
    shorter = ", and a shorter facade gets its share" if kind in segments["prorated"] else ""
    return (
        f"The table's area is for all the signs on {segments['feet']} ft of facade; "
        f"{segments['combined']} such lengths may be pooled for one sign{shorter} "
        f"({segments['citation']})."
    )
