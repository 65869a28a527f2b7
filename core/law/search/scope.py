"""Where a provision applies, and what the library does not hold: data/glossary-scope.toml."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache

from pydantic import BaseModel, field_validator

from ...briefing import Domain
from ...settings import DATA
from ..outline import lineage
from ..words import Wording

IN_SETTING, OUT_OF_SETTING = 0.03, -0.15
# Milwaukee has a Chicago Street and a West Greenfield Avenue.
_STREET = r"\s+(?:st|street|av|ave|avenue|rd|road|blvd|dr|drive|pl|place|ct|park|pkwy)\b"
_NUMBER = r"(?:[\d½]|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|fifth|half)\b)[ -]?"
# What stands before a cue that is denied: "non-HFRA", "not in the floodplain", "outside Idaho".
_DENIAL = re.compile(
    r"(?i)(?:\bnon-?|\b(?:outside(?: of)?|other than) (?:an? |the )?|(?:\bnot|\bnothing|n['’]t) "
    r"(?:(?:authorized|under|in|an?|the|to|do|with|using|part|of) ){1,4})$"
)
LONGEST_DENIAL = 40  # characters


class Demand(BaseModel):
    """A kind of answer: how a question asks for it, and how a text shows that it gives one."""

    name: str
    asked: re.Pattern[str]
    given: re.Pattern[str]
    firm: bool = False

    @field_validator("given", mode="before")
    @classmethod
    def _with_numbers(cls, pattern: str) -> str:
        return pattern.replace("<n>", _NUMBER)


class Cued(BaseModel, frozen=True):
    under: tuple[str, ...]
    cue: re.Pattern[str]
    unasked: float


class Setting(Cued, frozen=True):
    name: str
    group: str


class NamedLaw(BaseModel, frozen=True):
    cue: re.Pattern[str]
    prefixes: tuple[str, ...]  # how its citations begin


class Jurisdiction(BaseModel):
    holds: str
    elsewhere: list[str]

    @cached_property
    def others(self) -> re.Pattern[str]:
        names = "|".join(map(re.escape, self.elsewhere))
        return re.compile(rf"\b(?:{names})\b(?!{_STREET})", re.IGNORECASE)


class Scope(BaseModel):
    domain: dict[Domain, Jurisdiction]
    demand: list[Demand]
    definitions: Cued
    setting: list[Setting]
    law: list[NamedLaw]


class Circumstances:
    """The settings a question is in. What it says itself outweighs the selected site."""

    def __init__(self, question: str, prefer: Sequence[str] = ()) -> None:
        self._prefer = prefer
        self.asks_meaning = bool(scope().definitions.cue.search(question))
        named = [each for each in scope().setting if each.cue.search(question)]
        self._denied = [each for each in named if not _affirms(question, each.cue)]
        said = [each for each in named if each not in self._denied]
        self._settings = said + [
            each
            for each in scope().setting
            if any(is_under(cited, unit) for cited in prefer for unit in each.under)
            and all(each.group != other.group for other in said)
            and each not in self._denied
        ]

    def excludes(self, citation: str) -> Setting | None:
        """The setting this provision is for, if the question is in a different one."""
        setting = _setting_of(citation)
        groups = {each.group for each in self._settings}
        rival = setting and setting.group in groups and setting not in self._settings
        return setting if rival or setting in self._denied else None

    def unconfirmed(self, citation: str) -> Setting | None:
        """The setting this provision is for, unless the question is known to be in it."""
        setting = _setting_of(citation)
        return setting if setting not in self._settings else None

    def bonus(self, citation: str) -> float:
        unasked = is_definition(citation) and not self.asks_meaning
        return self._setting_bonus(citation) - scope().definitions.unasked * unasked

    def _setting_bonus(self, citation: str) -> float:
        setting = _setting_of(citation)
        if not setting:
            return IN_SETTING * any(is_under(citation, unit) for unit in self._prefer)
        if setting in self._settings:
            return IN_SETTING
        return OUT_OF_SETTING if self.excludes(citation) else -setting.unasked


def is_under(citation: str, unit: str) -> bool:
    """`unit` is a citation, or a subchapter of the ordinance: "295-5" holds 295-505-4."""
    units = lineage(citation)
    return unit in units or (unit.startswith("295-") and units[-1][:-2] == unit)


def is_definition(citation: str) -> bool:
    return not set(lineage(citation)).isdisjoint(scope().definitions.under)


def laws_named(text: str) -> tuple[str, ...]:
    """How the citations begin of the laws that the text names: "section 106" gives 36 CFR 800."""
    named = (each for each in scope().law if _affirms(text, each.cue))
    return tuple(prefix for each in named for prefix in each.prefixes)


def without_law_names(text: str) -> str:
    for each in scope().law:
        text = each.cue.sub(" ", text)
    return text


def without_denied_laws(text: str) -> str:
    """Neither search understands "non-HFRA", which would find HFRA first."""
    for each in scope().law:
        for found in reversed(list(each.cue.finditer(text))):
            if denial := _denial(text, found.start()):
                text = text[: denial.start()] + text[found.end() :]
    return text


def _affirms(text: str, cue: re.Pattern[str]) -> bool:
    return any(not _denial(text, found.start()) for found in cue.finditer(text))


def _denial(text: str, before: int) -> re.Match[str] | None:
    return _DENIAL.search(text, max(0, before - LONGEST_DENIAL), before)


def mismatch(wording: Wording, answer: str, domain: Domain) -> str:
    """Why this text cannot be the answer, however alike the words; empty if it can."""
    for found in scope().domain[domain].others.finditer(wording.text):
        if found[0].lower() not in answer.lower():
            return f"The question names {found[0]}, which the nearest provision is not about."
    for demand in asks_for(wording.asking):
        if demand.firm and not demand.given.search(answer):
            return f"The question asks for {demand.name}, and the nearest provision gives none."
    return ""


@lru_cache(maxsize=64)
def asks_for(question: str) -> list[Demand]:
    return [each for each in scope().demand if each.asked.search(question)]


@cache
def scope() -> Scope:
    text = (DATA / "glossary-scope.toml").read_text(encoding="utf-8")
    return Scope.model_validate(tomllib.loads(text))


def _setting_of(citation: str) -> Setting | None:
    units = lineage(citation)
    subchapter = units[-1][:-2] if citation.startswith("295-") else ""
    return next(filter(None, map(_settings_by_unit().get, (*units, subchapter))), None)


@cache
def _settings_by_unit() -> dict[str, Setting]:
    return {unit: setting for setting in scope().setting for unit in setting.under}
