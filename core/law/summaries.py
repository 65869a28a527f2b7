"""The bundled plain-language summaries."""

import tomllib
from functools import cache

from pydantic import BaseModel

from ..briefing import Domain
from ..settings import DATA


class Summary(BaseModel, frozen=True):
    citation: str
    title: str
    text: str
    edition: str
    asks: tuple[str, ...] = ()  # questions it answers; only for search
    unverified: bool = False
    basis: str = ""


@cache
def bundled_summaries(domain: Domain) -> tuple[Summary, ...]:
    summaries: list[Summary] = []
    for path in sorted((DATA / "summaries" / domain).rglob("*.toml")):
        file = tomllib.loads(path.read_text(encoding="utf-8"))
        defaults = {"edition": file.get("edition", "")}
        summaries += [Summary(**defaults | entry) for entry in file.get("summary", [])]
    return tuple(summaries)
