"""The labels that the model can give, as listed under data/reader."""

import tomllib
from dataclasses import dataclass
from functools import cache

from ..settings import DATA

FOLDER = DATA / "reader"
IRRELEVANT = "irrelevant"
SET = "set"  # the change that a figure makes when it has no other
STATED = "stated"  # the role that a name has when it has no other


@dataclass(frozen=True)
class Labels:
    intents: tuple[str, ...]
    qualifiers: tuple[str, ...]
    figures: tuple[str, ...]
    changes: tuple[str, ...]
    names: tuple[str, ...]
    roles: tuple[str, ...]


@cache
def labels_of(domain: str) -> Labels:
    files = [
        tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
        for name in ("common", domain)
    ]

    def listed(group: str, *first: str) -> tuple[str, ...]:
        return (*first, *(label for file in files for label in file.get(group, ())))

    return Labels(
        intents=listed("intents"),
        qualifiers=listed("qualifiers"),
        figures=listed("figures", IRRELEVANT),
        changes=listed("changes", SET),
        names=listed("names", IRRELEVANT),
        roles=listed("roles", STATED, IRRELEVANT),
    )
