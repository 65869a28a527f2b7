"""Names that the vocabulary lacks, matched to listed ones by meaning."""

from dataclasses import dataclass
from functools import cache

from ...law.embedding import Embedder, Vectors
from .phrases import use_names

WORTH_OFFERING = 0.55  # cosine similarity
MOST_OFFERED = 3


@dataclass(frozen=True)
class Likeness:
    use: str
    name: str  # the listed name it is most like
    similarity: float


def uses_like(words: str, embedder: Embedder | None) -> list[Likeness]:
    """The likeliest uses, best first. They are for offering as choices, not for answering."""
    if embedder is None:
        return []
    names = _names()
    scores = _vectors(embedder) @ embedder.embed([words])[0]
    best: dict[str, Likeness] = {}
    for at in scores.argsort()[::-1]:
        if scores[at] < WORTH_OFFERING or len(best) == MOST_OFFERED:
            break
        use, name = names[at]
        best.setdefault(use, Likeness(use, name, float(scores[at])))
    return list(best.values())


@cache
def _names() -> list[tuple[str, str]]:
    return [(use, name) for kind, use, name in use_names() if kind == "use"]


@cache
def _vectors(embedder: Embedder) -> Vectors:
    return embedder.embed_cached([name for _, name in _names()])
