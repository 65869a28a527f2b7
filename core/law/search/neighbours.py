"""The fields that border a domain, as a background against which a match is judged."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass

from ...briefing import Domain
from ...settings import DATA
from ..embedding import Embedder, Vectors
from ..words import Wording, term_set


@dataclass(frozen=True)
class Neighbour:
    field: str
    nearness: float  # a cosine; without the model, the share of the question's words


class Neighbours:
    def __init__(self, domain: Domain, embedder: Embedder | None) -> None:
        file = tomllib.loads((DATA / "glossary-neighbours.toml").read_text(encoding="utf-8"))
        self._fields = [field for field, topics in file[domain].items() for _ in topics]
        self._topics = [topic for topics in file[domain].values() for topic in topics]
        self._vectors = embedder.embed_cached(self._topics) if embedder else None

    def nearest(
        self, wording: Wording, vector: Vectors | None, rarity: Callable[[str], float]
    ) -> Neighbour:
        if vector is not None and self._vectors is not None:
            nearness = (self._vectors @ vector).tolist()
        else:
            nearness = [wording.coverage(term_set(topic), rarity) for topic in self._topics]
        best = max(range(len(nearness)), key=nearness.__getitem__)
        return Neighbour(self._fields[best], nearness[best])
