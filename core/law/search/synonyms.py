"""Words of the summaries that mean nearly what a question's words do."""

from collections.abc import Iterable

import numpy as np

from ...text.tokens import words
from ..embedding import BATCH, DIMENSIONS, Embedder
from ..words import Wording, stem, terms

UNRELATED = 0.4  # the cosine between two words that have nothing to do with each other
Likeness = dict[str, dict[str, float]]


class Synonyms:
    def __init__(self, texts: Iterable[str], embedder: Embedder) -> None:
        known = sorted(word for word in set(words(" ".join(texts))) if terms(word))
        self._embedder = embedder
        self._terms = np.array([stem(word) for word in known], dtype=object)
        self._rows = {word: at for at, word in enumerate(known)}
        self._vectors = embedder.embed_cached(known)

    def like(self, wording: Wording) -> Likeness:
        """For each of the question's terms, the terms like it and how like, from 0 to 1."""
        written = {stem(word): word for word in words(wording.text)}
        wanted = [written[each.term] for each in wording.concepts if each.term in written]
        new = [word for word in wanted if word not in self._rows][:BATCH]
        vectors = dict(zip(new, self._embedder.embed(new), strict=True))
        vectors |= {word: self._vectors[self._rows[word]] for word in wanted if word in self._rows}
        cosines = np.reshape(list(vectors.values()), (-1, DIMENSIONS)) @ self._vectors.T
        likeness: Likeness = {}
        for word, alike in zip(vectors, (cosines - UNRELATED) / (1 - UNRELATED), strict=True):
            # Ascending, so that of two words with one stem the nearer is kept.
            rows = np.flatnonzero(alike > 0)
            rows = rows[alike[rows].argsort()]
            likeness[stem(word)] = dict(zip(self._terms[rows], alike[rows].tolist(), strict=True))
        return likeness
