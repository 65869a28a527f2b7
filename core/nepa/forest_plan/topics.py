"""How plans word each kind of work and each mapped resource: data/nepa/forest_plan.toml."""

import re
from functools import cache
from typing import Annotated, Literal

from pydantic import BeforeValidator

from ..project import Project
from ..tables import Row, read_toml


def _any_of(phrases: list[str]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(phrases)})\b", re.IGNORECASE)


Phrases = Annotated[re.Pattern[str], BeforeValidator(_any_of)]


class Topic(Row):
    label: str
    actions: tuple[str, ...] = ()
    flag: str = ""
    names: Phrases
    related: Phrases | None = None


class PlanWording(Row):
    format: Literal[1]
    forbids: Phrases
    topics: tuple[Topic, ...]
    layers: dict[str, Phrases]


@cache
def wording() -> PlanWording:
    return PlanWording.model_validate(read_toml("forest_plan.toml"))


def topics_of(project: Project) -> list[Topic]:
    actions = set(project.actions)
    return [
        topic
        for topic in wording().topics
        if actions.intersection(topic.actions) or (topic.flag and getattr(project, topic.flag))
    ]
