"""What is in force, and what replaced what: data/authorities.toml."""

import re
import tomllib
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache, cached_property

from pydantic import BaseModel

from ..briefing import LawStatus
from ..settings import DATA
from .outline import lineage


class Authority(BaseModel, extra="forbid"):
    citation: str
    also: list[str] = []
    status: LawStatus
    text_status: LawStatus | None = None
    since: date | None = None
    note: str
    replaced_by: list[str] = []
    answered_in: tuple[str, ...] = ()
    names: list[str] = []
    basis: str = ""
    warn: bool = False

    @property
    def last_day(self) -> date | None:
        return self.since - timedelta(days=1) if self.since and self.status == "removed" else None


class Move(BaseModel, extra="forbid"):
    to: str
    number: str = ""  # of a categorical exclusion


class Authorities(BaseModel, extra="forbid"):
    format: int
    checked: date
    whole_runs: list[tuple[str, str]] = []
    authority: list[Authority]
    moved: dict[str, Move]

    @cached_property
    def _by_citation(self) -> dict[str, Authority]:
        return {cited: each for each in self.authority for cited in (each.citation, *each.also)}

    def covering(self, citation: str) -> Authority | None:
        return next(filter(None, map(self._by_citation.get, lineage(citation))), None)

    def text_status(self, citation: str) -> LawStatus:
        """How to label the words printed under this citation."""
        authority = self.covering(citation)
        return (authority.text_status or authority.status) if authority else "in_force"

    def move(self, citation: str) -> tuple[str, Move] | None:
        """The narrowest provision holding this citation whose successor is known."""
        old = next((unit for unit in lineage(citation) if unit in self.moved), None)
        return (old, self.moved[old]) if old else None

    def named_in(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Authorities called by a nickname or an exclusion number: citation, start and end."""
        for pattern, citation in self._names:
            if found := pattern.search(text):
                yield citation, found.start(), found.end()

    @cached_property
    def _names(self) -> list[tuple[re.Pattern[str], str]]:
        patterns = [
            (r"(?:['’]s)?\s+".join(re.escape(word) for word in name.split()) + "s?", each.citation)
            for each in self.authority
            for name in (name.removesuffix("s") for name in each.names)
        ]
        for move in self.moved.values():
            if move.number:
                short = move.number.split("-")[1]
                patterns.append((rf"(?:USDA[- ]?)?{short}(?:[- ]USFS)?", move.to))
        return [(re.compile(rf"\b{each}\b", re.IGNORECASE), cited) for each, cited in patterns]


@cache
def authorities() -> Authorities:
    text = (DATA / "authorities.toml").read_text(encoding="utf-8")
    return Authorities.model_validate(tomllib.loads(text))
