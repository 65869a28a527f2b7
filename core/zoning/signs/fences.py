"""Holds a proposal's fences to the district's rules, and lists those rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import get_args

from ..datafiles import read_rows, read_toml
from ..districts import District
from ..figures import capitalized, exact, listed
from ..proposal import Fence, Material, Proposal, Yard
from ..uses.table import use_named
from ..verdicts import Verdict
from .cases import Bar, Case, Fact, Maximum, amount, every_case, fact
from .judging import Subject, judge, untabled
from .limits import Limit
from .premises import Uses, distinct, every_use, is_home, readings
from .rules import Facts, Rule, cited, could_hold, holding, holds
from .tables import NEARNESS, NO_LIMIT

YARDS = {yard: yard.replace("_", " ") + " yard" for yard in get_args(Yard)}
MATERIALS = {material: material.replace("_", " ") for material in get_args(Material)}


@dataclass(frozen=True)
class Governing:
    """Whose fence rules apply, after any referral."""

    family: str
    district: str
    referral: str = ""  # a note, when they are not the district's own

    @property
    def code(self) -> Rule:
        return next((each for each in _data()["code"] if each["family"] == self.family), {})

    def limits(self, yard: str) -> list[Rule]:
        """The usual limit, then its exceptions."""
        return [
            limit
            for limit in self.code["limit"]
            if yard in limit["yards"] and self.district in limit.get("districts", [self.district])
        ]


def check_fences(proposal: Proposal, district: District) -> list[Verdict]:
    """A verdict for each fence, or for each limit that it misses."""
    subjects = [_subject(n, fence) for n, fence in enumerate(proposal.fences)]
    if not subjects or not district.has_tables:
        return [untabled(subject, district) for subject in subjects]
    path, possible = readings(proposal)
    # Nearness to homes changes the referral only for new construction.
    near = proposal.site.near_residential if proposal.work in (None, "new") else False
    verdicts = []
    for subject, fence in zip(subjects, proposal.fences, strict=True):
        facts = {
            "uses": Fact(path, _premises(district, possible)),
            "yard": fact(f"{subject.path}.yard", fence.yard, YARDS),
            "material": fact(f"{subject.path}.material", fence.material, MATERIALS),
            "near_residential": fact("site.near_residential", near, NEARNESS),
        }
        cases = every_case(facts, partial(_apply, proposal, fence, district))
        verdicts += judge(subject, cases, facts)
    return verdicts


def fence_limits(district: District, uses: Sequence[str]) -> list[Limit]:
    """How high a fence may be in each yard. With no use, the rows of each use that has its own."""
    if not district.has_tables:
        return []
    premises = _premises(district, [tuple(uses)] if uses else [])
    return [
        row
        for each, label in premises.items()
        for row in _rows(_governing(district, each), f", for {label}" if len(premises) > 1 else "")
    ]


def _data() -> Rule:
    return read_toml("signs/fences.toml")


def _use_class(district: District, uses: Uses) -> str:
    by_use = _data()["by_use"]
    if district.family != by_use["family"]:
        return "own"
    if any(use_named(use).group in by_use["own_groups"] for use in uses):
        return "own"
    return "houses" if set(uses) <= set(by_use["houses"]) else "other"


def _premises(district: District, possible: list[Uses]) -> dict[Uses, str]:
    labels = _data()["by_use"]["labels"]
    found = distinct(possible or every_use(), partial(_use_class, district))
    found.sort(key=lambda uses: list(labels).index(_use_class(district, uses)))
    return {uses: labels[_use_class(district, uses)] for uses in found}


def _governing(district: District, uses: Uses, *, near: bool = False) -> Governing:
    for referral in _data()["referral"]:
        if referral["family"] == district.family:
            family = referral["follows"]
            note = f"{district.base} follows the {family} fence rules ({referral['citation']})."
            return Governing(family, district.base, note)
    if (use_class := _use_class(district, uses)) == "own":
        return Governing(district.family, district.base)
    by_use = _data()["by_use"]
    row = next(row for row in read_rows(by_use["table"]) if row["measure"] == f"refer.{use_class}")
    code, footnote = row[district.base].strip("* "), by_use["near_residential"]
    if near and use_class == "other" and district.base == footnote["district"]:
        code = footnote["follows"]
    other = District.parse(code)
    assert other, f"the table refers to {code}, which is no district"
    note = f"In {district.base}, {by_use['labels'][use_class]} follows the fence rules of {other}"
    return Governing(other.family, other.base, f"{note} ({by_use['citation']}).")


def _subject(number: int, fence: Fence) -> Subject:
    details = [
        fence.height and amount(exact(fence.height), "height"),
        fence.material and MATERIALS[fence.material],
    ]
    title = capitalized(f"{YARDS[fence.yard]} fence") if fence.yard else "Fence"
    return Subject("fence", f"fences.{number}", title, [str(each) for each in details if each])


def _apply(proposal: Proposal, fence: Fence, district: District, tried: Facts) -> Case:
    governing = _governing(district, tried["uses"], near=tried["near_residential"])
    usually_open = tried["material"] in _data()["open_materials"]
    homes = [each.distance for each in proposal.nearby if each.use and is_home(each.use)]
    facts = {
        **tried,
        "district": governing.district,
        "open": usually_open if fence.mostly_open is None else fence.mostly_open,
        "setback": fence.setback or 0,  # a fence usually stands on the line
        "home_distance": min((each for each in homes if each is not None), default=None),
    }
    usual, *exceptions = governing.limits(tried["yard"])
    met = [each for each in exceptions if "when" in each and holds(each, facts)]
    limit = max([usual, *met], key=_feet)
    most = None if limit["feet"] == NO_LIMIT else exact(limit["feet"])
    height = exact(fence.height) if fence.height else None
    notes = [governing.referral] if governing.referral else []
    notes += [_offer([limit])] if limit.get("proviso") else []
    notes += map(cited, holding([*governing.code.get("note", []), *_data()["note"]], facts))
    higher = [each for each in exceptions if _feet(each) > _feet(limit)]
    return Case(
        facts,
        [Maximum("height", most, height, limit["citation"])],
        [Bar.of(rule) for rule in holding(governing.code.get("bar", []), facts)],
        notes,
        [_offer(higher)] if higher else [],
    )


def _feet(limit: Rule) -> float:
    return inf if limit["feet"] == NO_LIMIT else float(limit["feet"])


def _offer(limits: Sequence[Rule]) -> str:
    ways = [f"{each['feet']} ft {each['text']} ({each['citation']})" for each in limits]
    return f"It may be {', or '.join(ways)}."


def _rows(governing: Governing, whose: str) -> list[Limit]:
    alike: dict[tuple[str, str], list[str]] = {}
    for yard in YARDS:
        usual, *exceptions = governing.limits(yard)
        parts = [NO_LIMIT if usual["feet"] == NO_LIMIT else f"at most {usual['feet']} ft"]
        parts += [f"{each['feet']} ft {each['text']}" for each in exceptions]
        alike.setdefault(("; ".join(parts), usual["citation"]), []).append(yard.replace("_", " "))
    rows = [Limit(capitalized(f"{listed(v, 'or')} yard{whose}"), *k) for k, v in alike.items()]
    rows += [
        Limit(f"Material{whose}", bar["text"], bar["citation"])
        for bar in governing.code.get("bar", [])
        if could_hold(bar, {"district": governing.district})
    ]
    return rows + [
        Limit(each["subject"] + whose, each["text"], each["citation"])
        for each in governing.code["also"]
    ]
