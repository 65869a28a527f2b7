"""The rule tables under data/nepa, typed and read once."""

import tomllib
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from ..results import Pathway
from ..settings import DATA

FOLDER = DATA / "nepa"
# A fire is context. A sector holds the work, a unit or boundary outlines it, a spot has no area.
SiteKind = Literal["fire", "sector", "unit", "boundary", "spot"]


class Row(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Work(Row):
    label: str
    need: str = ""
    note: str = ""
    harvest: bool = False
    sold: bool = False
    cuts_trees: bool = False
    builds_road: bool = False
    is_plan: bool = False
    needs_eis: str = ""


class Number(Row):
    label: str
    unit: str
    question: str = ""
    asked_as: str = ""


class Eligibility(Row):
    label: str
    layer: str = ""
    only_with: str = ""  # another eligibility, of which this is the stricter form
    by_year: int = 0  # of the date by which an area must have been designated


class SiteLayer(Row):
    kind: SiteKind
    work: tuple[str, ...] = ()


class Vocabulary(Row):
    format: Literal[1]
    actions: dict[str, Work]
    numbers: dict[str, Number]
    flags: dict[str, str]
    eligibilities: dict[str, Eligibility]
    sites: dict[str, SiteLayer]


class Limit(Row):
    facts: tuple[str, ...]
    most: float | None = None
    under: float | None = None
    assume: str = ""

    @property
    def edge(self) -> float:
        return (self.under if self.most is None else self.most) or 0.0

    def allows(self, value: float) -> bool:
        return value < self.edge if self.most is None else value <= self.edge


class Condition(Row):
    text: str
    unless: str = ""
    when: tuple[str, ...] = ()  # the work it applies to; empty for any
    plan: bool = False  # a finding of inconsistency with the forest plan breaks it


class Requirement(Row):
    text: str
    any_of: tuple[str, ...]
    met_by_work: tuple[str, ...] = ()


class Category(Row):
    id: str
    name: str
    citation: str
    former: str = ""
    source: Literal["text", "secondary", "unheld"]
    status: Literal["in_force", "set_aside", "removed"]
    status_note: str = ""
    document: Literal["none", "plan_approval", "fanec", "statute", "decision_memo"]
    exempt: bool = False
    covers: tuple[str, ...]
    after_fire: tuple[str, ...] = ()
    supports: tuple[str, ...] = ()
    not_with: tuple[str, ...] = ()
    not_in: tuple[str, ...] = ()
    inferred: dict[str, str] = {}
    limits: tuple[Limit, ...] = ()
    conditions: tuple[Condition, ...] = ()
    eligibility: tuple[Requirement, ...] = ()

    @property
    def title(self) -> str:
        return f"{self.id} ({self.name})"


class Rule(Row):
    text: str
    citation: str
    caveat: str = ""
    states: tuple[str, ...] = ()


class Step(Rule):
    step: str
    actions: tuple[str, ...] = ()
    subject: Literal["project", "plan"] | None = None
    pathways: tuple[Pathway, ...]


class Route(Rule):
    actions: tuple[str, ...]


class Resource(Row):
    id: str  # its key in a project's `circumstances`
    name: str
    layers: tuple[str, ...] = ()


class Process(Row):
    format: Literal[1]
    edition: str
    documents: dict[str, Rule]
    timeline: tuple[Step, ...]
    topics: dict[str, str]
    faster_routes: tuple[Route, ...]
    rules: dict[str, Rule]
    resources: tuple[Resource, ...]


def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / name).read_text(encoding="utf-8"))


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary.model_validate(read_toml("work.toml"))


@cache
def categories() -> tuple[Category, ...]:
    return tuple(map(Category.model_validate, read_toml("exclusions.toml")["category"]))


@cache
def process() -> Process:
    return Process.model_validate(read_toml("process.toml"))
