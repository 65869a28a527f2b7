"""A limit that may not be known exactly, and holding a figure to it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Any, Literal

from ..datafiles import read_toml
from ..figures import written
from ..verdicts import NOT_STATED, Status, Verdict

Bound = Literal["min", "max"]
NO_LIMIT = {"min": 0.0, "max": inf}


@dataclass(frozen=True)
class Limit:
    """The true limit lies from `lenient` to `strict`. They differ while a fact is missing."""

    bound: Bound
    lenient: float
    strict: float
    citation: str
    missing: tuple[str, ...] = ()  # the facts that would close the gap
    why: str = ""  # how it was worked out, in a few words
    words: str = ""  # in place of the figures, where the rule is clearer than its range
    note: str = ""  # an exception, told unless the figure meets even the strict limit

    @classmethod
    def of(cls, bound: Bound, figure: float | None, citation: str, **more: Any) -> "Limit":
        """An exact limit, or none."""
        figure = NO_LIMIT[bound] if figure is None else float(figure)
        return cls(bound, figure, figure, citation, **more)

    @classmethod
    def unknown(cls, bound: Bound, citation: str, missing: str, why: str) -> "Limit":
        """One that could be anything until the missing fact is given."""
        return cls(bound, NO_LIMIT[bound], inf if bound == "min" else 0, citation, (missing,), why)

    @property
    def is_none(self) -> bool:
        return self.strict == NO_LIMIT[self.bound]

    def status_of(self, figure: float) -> Status:
        sign, figure = 1 if self.bound == "min" else -1, round(figure, 6)
        if sign * figure >= sign * round(self.strict, 6):
            return "pass"
        return "fail" if sign * figure < sign * round(self.lenient, 6) else "unknown"

    def in_words(self, unit: str) -> str:
        low, high = sorted((self.lenient, self.strict))
        words = "at least" if self.bound == "min" else "at most"
        if self.words:
            return f"{words} {self.words}"
        if low == high:
            words += f" {sized(low, unit)}"
        elif low > 0 and high < inf:
            words += f" {written(low)} or {sized(high, unit)}"
        elif 0 < self.strict < inf:
            words = f"possibly {words} {sized(self.strict, unit)}"
        elif self.lenient != NO_LIMIT[self.bound]:
            words += f" {sized(self.lenient, unit)}"
        else:
            return f"{words} {self.why}"
        return f"{words} ({self.why})" if self.why else words


def either(limits: Sequence[Limit], *missing: str) -> Limit:
    """The limit when any of these may be the one that holds. `missing` would tell which."""
    first = limits[0]
    if len(limits) == 1:
        return first
    loosest, tightest = (min, max) if first.bound == "min" else (max, min)
    differ = len({(each.lenient, each.strict) for each in limits}) > 1
    return replace(
        first,
        lenient=loosest(each.lenient for each in limits),
        strict=tightest(each.strict for each in limits),
        missing=unique([*(missing if differ else ()), *(m for e in limits for m in e.missing)]),
        why=first.why if len({each.why for each in limits}) == 1 else "",
        words=first.words if len({each.words for each in limits}) == 1 else "",
    )


@dataclass(frozen=True)
class Measured:
    """A figure of the proposal, and the standard that it is held to."""

    standard: str
    title: str
    figure: float | None
    unit: str  # as it follows the figure: " ft"
    path: str  # where the figure goes on the sheet


def judge(measured: Measured, limits: Iterable[Limit]) -> Verdict | None:
    """None when there is neither a limit nor a figure."""
    every, figure, unit = list(limits), measured.figure, measured.unit
    real = [each for each in every if not each.is_none]
    if not every or (figure is None and not real):
        return None
    statuses = ["unknown" if figure is None else each.status_of(figure) for each in real]
    status: Status = (
        "fail" if "fail" in statuses else "unknown" if "unknown" in statuses else "pass"
    )
    deciding = [each for each, its in zip(real, statuses, strict=True) if its == status] or every
    notes = deciding if status != "pass" else [each for each in every if each.is_none]
    missing = (measured.path,) if figure is None else [m for e in deciding for m in e.missing]
    return Verdict(
        measured.standard,
        measured.title,
        status,
        required=" and ".join(each.in_words(unit) for each in real) or "no limit",
        proposed=NOT_STATED if figure is None else sized(figure, unit),
        citation=deciding[0].citation,
        cure=_cure(deciding[0], figure or 0, unit) if status == "fail" else "",
        missing=unique(missing) if status == "unknown" else (),
        note=" ".join(unique(each.note for each in notes if each.note and figure is not None)),
    )


def sized(figure: float, unit: str) -> str:
    return written(figure) + (unit.removesuffix("s") if figure == 1 else unit)


def rule_of(name: str) -> dict[str, Any]:
    rule: dict[str, Any] = read_toml("check/rules.toml")[name]
    return rule


def excused(verdict: Verdict, rule: dict[str, Any], status: Status = "not_applicable") -> Verdict:
    """The verdict under a paragraph that lifts its standard."""
    return replace(
        verdict, status=status, citation=rule["citation"], note=rule["text"], cure="", missing=()
    )


def unique(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))


def _cure(limit: Limit, figure: float, unit: str) -> str:
    target = limit.strict if 0 < limit.strict < inf else limit.lenient
    gap = sized(abs(target - figure), unit)
    return f"{'Add' if limit.bound == 'min' else 'Take off'} {gap}, to make {sized(target, unit)}."
