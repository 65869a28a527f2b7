"""What a model was shown in one turn, under ids that say nothing about the law."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any

from ...briefing import Finding, Reference
from .figures import Figures

ID = re.compile(r"ev_[0-9a-z]{1,12}")
SHAPES = {"geometry", "coordinates", "geo_reference", "site_plan"}
UNITS = dict.fromkeys(("lot_area", "footprint_area", "most_footprint"), "sqft")
UNITS |= dict.fromkeys(("width", "depth", "height"), "ft")


@dataclass
class Evidence:
    """A tool's finding, or one passage that it refers to."""

    id: str
    texts: list[str]
    references: list[Reference]
    finding: Finding | None = None

    @cached_property
    def figures(self) -> Figures:
        return Figures(*self.texts)


@dataclass
class Ledger:
    user_words: list[str] = field(default_factory=list)
    site: list[str] = field(default_factory=list)  # the selected feature's name and numbers
    entries: dict[str, Evidence] = field(default_factory=dict)

    @property
    def results(self) -> list[Evidence]:
        return [entry for entry in self.entries.values() if entry.finding]

    def add(self, finding: Finding, echoes: tuple[str, ...] = ()) -> str:
        """`echoes` are the model's own words, which a tool may repeat but does not vouch for."""
        texts = list(_statements(finding))
        for echo in echoes:
            texts = [text.replace(echo, " ") for text in texts]
        key = _id(f"{len(self.entries)} {finding.summary}")
        self.entries[key] = Evidence(key, texts, finding.references, finding)
        for reference in finding.references:
            words = [f"{reference.title}\n{reference.excerpt}", reference.edition, reference.status]
            passage = Evidence(passage_id(reference), words, [reference])
            self.entries.setdefault(passage.id, passage)
        return key

    def with_passages(self, entries: list[Evidence]) -> list[Evidence]:
        """To cite a finding is to cite what it rests on."""
        keys = [passage_id(reference) for entry in entries for reference in entry.references]
        return [self.entries[key] for key in dict.fromkeys([*(e.id for e in entries), *keys])]


def passage_id(reference: Reference) -> str:
    return _id(f"{reference.id} {reference.kind} {reference.excerpt}")


def values_in(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Each plain value nested in `value`, with the name it goes by. Shapes are left out."""
    if isinstance(value, dict):
        for key, inner in value.items():
            if key not in SHAPES:
                yield from values_in(inner, str(key))
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from values_in(inner, name)
    elif value is not None:
        yield name, value


def _id(text: str) -> str:
    return "ev_" + sha256(text.encode(errors="replace")).hexdigest()[:6]


def _statements(finding: Finding) -> Iterator[str]:
    """Piece by piece, so that a unit named in one is not lent to a bare number in another."""
    yield from (finding.summary, *finding.detail.splitlines(), *finding.steps, *finding.notices)
    yield from (f"{fact.label}: {fact.value}" for fact in finding.facts)
    for table in finding.tables:
        for row in table.rows:
            yield " | ".join([table.title, *table.columns, *row])
    for name, value in values_in(finding.result):
        unit = finding.result.get("unit", "") if name == "value" else UNITS.get(name, "")
        yield f"{name.replace('_', ' ')}: {value} {'spaces' if 'bike' in name else unit}"
    for raised in finding.related:
        yield from _statements(raised)
