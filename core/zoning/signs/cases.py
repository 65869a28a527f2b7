"""Tries every value that the unstated facts could have, and finds what the cases agree on."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any

from ..figures import written
from ..verdicts import Status
from .rules import Facts, Rule

VARIANCE = "dimensional_variance"
UNITS = {"area": "sq ft", "height": "ft"}


@dataclass(frozen=True)
class Fact:
    path: str  # on the sheet
    values: Mapping[Any, str]  # each that it may have, with its label; the plainest is first
    raises_only: bool = False  # its later values can only raise a limit


def fact(path: str, stated: Any, values: Mapping[Any, str], *, raises_only: bool = False) -> Fact:
    return Fact(path, values if stated is None else {stated: ""}, raises_only)


@dataclass(frozen=True)
class Maximum:
    measure: str  # "area" or "height"
    most: Fraction | None  # None for no limit
    proposed: Fraction | None
    citation: str
    relief: str = VARIANCE

    @property
    def excess(self) -> Fraction:
        if self.most is None or self.proposed is None:
            return Fraction(0)
        return max(self.proposed - self.most, Fraction(0))

    @property
    def undecided(self) -> bool:
        return self.most is not None and self.proposed is None

    def __str__(self) -> str:
        if self.most is None:
            return f"no limit on {self.measure}"
        return f"at most {amount(self.most, self.measure)}"


@dataclass(frozen=True)
class Bar:
    """A rule that forbids the thing at any size."""

    text: str
    cure: str
    citation: str
    relief: str = VARIANCE

    @staticmethod
    def of(rule: Rule, relief: str = VARIANCE) -> "Bar":
        return Bar(rule["text"], rule["cure"], rule["citation"], rule.get("relief", relief))


@dataclass(frozen=True)
class Case:
    facts: Facts
    maximums: Sequence[Maximum] = ()
    bars: Sequence[Bar] = ()
    notes: Sequence[str] = ()
    remedies: Sequence[str] = ()  # exceptions, worth telling only when it does not pass

    @property
    def status(self) -> Status:
        if self.bars or any(each.excess for each in self.maximums):
            return "fail"
        return "unknown" if any(each.undecided for each in self.maximums) else "pass"


def amount(number: Fraction, measure: str) -> str:
    return f"{written(number)} {UNITS[measure]}{' high' if measure == 'height' else ''}"


def every_case(facts: Mapping[str, Fact], apply: Callable[[Facts], Case]) -> list[Case]:
    choices = product(*(each.values for each in facts.values()))
    return [apply(dict(zip(facts, values, strict=True))) for values in choices]


def deciding(
    cases: Sequence[Case], facts: Mapping[str, Fact], outcome: Callable[[Case], object]
) -> list[str]:
    """The facts that change the outcome of some case when nothing else changes."""
    found = []
    for name in (name for name, each in facts.items() if len(each.values) > 1):
        outcomes = defaultdict(set)
        for case in cases:
            others = tuple(case.facts[other] for other in facts if other != name)
            outcomes[others].add(outcome(case))
        if any(len(each) > 1 for each in outcomes.values()):
            found.append(name)
    return found
