"""The uses that a name stands for, by the list in data/zoning/names/uses.toml."""

import re
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cache
from typing import Any

from ...text.quantities import find_quantities
from ...text.spelling import mend, singular
from ...text.tokens import Span, Token, bare, tokens, words
from ..datafiles import read_toml
from .table import all_uses, use_named

KINDS = ("use", "general_use", "ambiguous_use")
LONGEST = 9  # words in a name
MODIFIER_REACH = 30  # characters from a name to a word that narrows it
DRIVE_THROUGH = "non-restaurant-drive-through-facility"


@dataclass(frozen=True)
class Listed(Span):
    choices: tuple[str, ...]  # use ids: one, unless the name is ambiguous
    is_general: bool = False  # "shop", "house"

    @property
    def is_vague(self) -> bool:
        return self.is_general or len(self.choices) > 1


def find_listed(text: str) -> list[Listed]:
    """The listed names in reading order. Where two overlap, the longer is kept."""
    found = sorted(_matches(text, _names()), key=lambda match: match[0].start - match[0].end)
    kept: list[Listed] = []
    for span, (kind, uses) in found:
        if not any(map(span.overlaps, kept)):
            kept.append(Listed(span.start, span.end, tuple(uses.split()), kind == "general_use"))
    return sorted(kept, key=lambda each: each.start)


def by_activity(text: str) -> tuple[str, ...]:
    """A use said with a verb: "fix appliances" is looked up as "appliance repair"."""
    said = words(text)
    for activity in _rules()["activity"]:
        if said and said[0] in activity["verbs"]:
            keys = (_key([thing, noun]) for thing in said[:0:-1] for noun in activity["nouns"])
            if named := next((_names()[key] for key in keys if key in _names()), None):
                return tuple(named[1].split())
    return ()


def modifiers_near(text: str, name: Span) -> set[str]:
    """Words beside a name that turn one use into another, such as "outdoor"."""
    return {
        kind
        for span, (kind, _) in _matches(text, _modifiers())
        if span.gap_to(name) <= MODIFIER_REACH
    }


def narrowed(
    choices: tuple[str, ...], modifiers: Mapping[str, bool], counts: Mapping[str, Any]
) -> tuple[str, ...]:
    """Applies "with a drive-through", "for semis", "five dentists" and the like."""
    rules = _rules()
    for modifier, holds in modifiers.items():
        changes = rules["becomes"].get(modifier, {})
        if not holds:
            is_undone = modifier == "drive_through"
            changes = {after: before for before, after in changes.items()} if is_undone else {}
        elif picked := [use for use in choices if use in rules["picks"].get(modifier, [])]:
            choices = tuple(picked)
        choices = tuple(dict.fromkeys(changes.get(use, use) for use in choices))
    for rule in rules["by_count"]:
        if count := counts.get(rule["count"]):
            choices = tuple(dict.fromkeys(_by_count(use, count, rule) for use in choices))
    return choices


def building_for(use: str) -> str | None:
    """The kind of building that the dimension tables class a use as. None if it is no building."""
    rules = _rules()
    if use in rules["not_buildings"]:
        return None
    is_industrial = use_named(use).group.startswith(tuple(rules["industrial_groups"]))
    return str(rules["building"].get(use, "industrial" if is_industrial else "commercial"))


def is_dwelling(use: str) -> bool:
    return use in _rules()["building"]


def belongs_at_home(use: str) -> bool:
    """Whether a home may hold the use without its being a home occupation."""
    return use in _rules()["at_home"] or is_dwelling(use)


@cache
def use_names() -> tuple[tuple[str, str, str], ...]:
    """Every (kind, use, name), the ordinance's own names first."""
    official = [("use", use.id, name) for use in all_uses() for name in (use.name, use.spoken)]
    everyday = [
        (kind, use, name)
        for kind in KINDS
        for use, names in _rules()[kind].items()
        for name in _at_commas(names)
    ]
    return tuple(dict.fromkeys((*official, *everyday)))


def listed_names() -> list[str]:
    return [name for _, _, name in use_names() if "," not in name]


def _by_count(use: str, count: float, rule: dict[str, Any]) -> str:
    steps: dict[str, float] = rule["steps"]
    if use not in steps or (rule.get("upward_only") and count <= steps[use]):
        return use
    return next((step for step, most in steps.items() if count <= most), use)


def _matches(
    text: str, table: Mapping[str, tuple[str, str]]
) -> Iterator[tuple[Span, tuple[str, str]]]:
    said: list[Token] = tokens(text)
    forms = [singular(mend(_spelled(token.text), _vocabulary())) for token in said]
    for start in range(len(said)):
        for end in range(start + 1, min(start + LONGEST, len(said)) + 1):
            # Two short words can spell a use by accident: "go at" is no goat.
            is_accident = end - start == 2 and all(
                f.isalpha() and len(f) < 3 for f in forms[start:end]
            )
            if not is_accident and (meaning := table.get("".join(forms[start:end]))):
                yield Span(said[start].start, said[end - 1].end), meaning


def _spelled(word: str) -> str:
    return str(_rules()["same"].get(bare(word), bare(word)))


def _key(said: list[str]) -> str:
    """With the spaces left out, "day care" and "daycare" are one name."""
    return "".join(singular(_spelled(word)) for word in said)


@cache
def _names() -> dict[str, tuple[str, str]]:
    return {_key(words(name)): (kind, use) for kind, use, name in reversed(use_names())}


@cache
def _modifiers() -> dict[str, tuple[str, str]]:
    listed = _rules()["modifier"].items()
    return {_key(words(name)): (kind, "") for kind, names in listed for name in _at_commas(names)}


@cache
def _vocabulary() -> Set[str]:
    names = [words(name) for _, _, name in use_names()]
    return {word for name in names for word in (*name, "".join(name) if len(name) == 2 else "")}


def _rules() -> dict[str, Any]:
    return read_toml("names/uses.toml")


def _at_commas(names: str) -> list[str]:
    return [" ".join(name.split()) for name in names.split(",")]


def units_in(name: str) -> int | None:
    """The dwellings that a name such as "triplex" or "4-plex" counts."""
    prefix = re.search(r"(\w+?)[- ]?plex", name.lower())
    if not prefix:
        return None
    counts = [int(each.value) for each in find_quantities(prefix[1])]
    return {"tri": 3, "quad": 4, "quadru": 4}.get(prefix[1], counts[0] if counts else None)
