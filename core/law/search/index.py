"""One domain's summaries and passages, searchable by meaning (FAISS) and by keyword (BM25)."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...briefing import Domain
from ..embedding import DIMENSIONS, Embedder, Vectors
from ..holdings import Holdings
from ..outline import search_texts
from ..passage import Passage
from ..summaries import Summary
from ..words import Wording, terms
from .neighbours import Neighbour, Neighbours

CANDIDATES = 40  # of each kind of entry, from each kind of search
ALTERNATIVE = 0.5  # a glossary term's weight beside the asker's own word
Scores = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Entry:
    source: Summary | Passage
    setting: str = ""  # a passage's captions and lead-in

    @property
    def text(self) -> str:
        if isinstance(self.source, Summary):
            return " ".join((self.source.title, self.source.text, *self.source.asks))
        return f"{self.setting} {self.source.text}"


@dataclass(frozen=True)
class Candidate:
    entry: Entry
    meaning: float | None  # cosine with the question; None without vectors
    keywords: float  # BM25, as a share of what the question's own words could score


class _Stack:
    """Entries of one kind. Kept apart, so that much official text cannot crowd out a summary."""

    def __init__(self, entries: list[Entry]) -> None:
        import bm25s  # Both are slow to import, and a page opens without them.
        import faiss

        self.entries = entries
        self.vectors = faiss.IndexFlatIP(DIMENSIONS)
        self.owners = np.empty(0, dtype=np.int64)  # each vector's entry, ascending
        self.keywords = bm25s.BM25(k1=1.2, b=0.6)
        corpus = [terms(entry.text) or ["-"] for entry in entries]
        self.counts = Counter(term for each in corpus for term in set(each))
        if entries:
            self.keywords.index(corpus, show_progress=False)

    def add_vectors(self, owners: NDArray[np.integer], vectors: Vectors) -> None:
        self.vectors.add(vectors.astype(np.float32))
        self.owners = np.concatenate((self.owners, owners))

    def rarity(self, term: str) -> float:
        count = self.counts[term]
        return math.log(1 + (len(self.entries) - count + 0.5) / (count + 0.5))

    def keyword_scores(self, wording: Wording) -> Scores:
        total = np.zeros(len(self.entries), dtype=np.float32)
        for concept in wording.concepts:
            best = self._bm25([concept.term])
            for others in concept.alternatives:
                best = np.maximum(best, self._bm25(others) * ALTERNATIVE / math.sqrt(len(others)))
            total += best
        possible = sum(min(self.rarity(each.term), 6.0) for each in wording.concepts)
        return total / np.float32(possible or 1)

    def _bm25(self, wanted: Iterable[str]) -> Scores:
        known = [term for term in wanted if term in self.counts]
        scores = self.keywords.get_scores(known) if known else np.zeros(len(self.entries))
        return np.asarray(scores, dtype=np.float32)

    def search(self, wording: Wording, vector: Vectors | None) -> list[Candidate]:
        if not self.entries:
            return []
        scores = self.keyword_scores(wording)
        best = np.argpartition(-scores, min(CANDIDATES, len(scores) - 1))[:CANDIDATES]
        numbers = set(best[scores[best] > 0].tolist())
        if vector is not None and self.vectors.ntotal:
            rows = self.vectors.search(vector[None], 2 * CANDIDATES)[1][0]
            numbers.update(self.owners[rows[rows >= 0]].tolist())
        return [
            Candidate(self.entries[number], self._meaning(number, vector), float(scores[number]))
            for number in sorted(numbers)
        ]

    def _meaning(self, number: int, vector: Vectors | None) -> float | None:
        start, end = self.owners.searchsorted((number, number + 1)).tolist()
        if vector is None or start == end:
            return None
        cosines = self.vectors.reconstruct_n(start, end - start) @ vector
        if isinstance(self.entries[number].source, Summary):
            # One listed question may match by its shape alone, so the summary's text counts too.
            return float(0.65 * cosines.max() + 0.35 * cosines[0])
        return float(cosines.max())


class Index:
    def __init__(self, domain: Domain, holdings: Holdings, embedder: Embedder | None) -> None:
        self.keyword_only = embedder is None
        self._neighbours = Neighbours(domain, embedder)
        self._embedder = embedder
        self._summaries = _Stack([Entry(summary) for summary in holdings.summaries])
        self._passages = _Stack(
            [
                Entry(passage, setting)
                for shelved in holdings.documents
                for passage, (setting, _) in zip(
                    shelved.document.passages, search_texts(shelved.document.passages), strict=True
                )
            ]
        )
        self.without_vectors: list[str] = []  # titles of documents imported without the model
        if embedder:
            self._add_vectors(holdings, embedder)

    def _add_vectors(self, holdings: Holdings, embedder: Embedder) -> None:
        views = [
            (number, text)
            for number, summary in enumerate(holdings.summaries)
            for text in (f"{summary.title}. {summary.text}", summary.title, *summary.asks)
        ]
        owners = np.array([number for number, _ in views], dtype=np.int64)
        self._summaries.add_vectors(owners, embedder.embed_cached([text for _, text in views]))
        first = 0
        for shelved in holdings.documents:
            if stored := shelved.vectors():
                self._passages.add_vectors(stored[0] + first, stored[1])
            else:
                self.without_vectors.append(shelved.document.title)
            first += len(shelved.document.passages)

    @property
    def sizes(self) -> tuple[int, int]:
        """How many summaries, and how many passages."""
        return len(self._summaries.entries), len(self._passages.entries)

    def rarity(self, term: str) -> float:
        """Judged among the summaries, so that it means the same whatever has been imported."""
        return self._summaries.rarity(term)

    def focus(self, wording: Wording) -> dict[str, float]:
        """The terms to look for when choosing what to quote, and how much each matters."""
        others = (t for each in wording.concepts for other in each.alternatives for t in other)
        weights = {term: ALTERNATIVE * self.rarity(term) for term in others}
        return weights | {each.term: self.rarity(each.term) for each in wording.concepts}

    def knows(self, term: str) -> bool:
        return term in self._summaries.counts or term in self._passages.counts

    def search(self, wording: Wording) -> tuple[list[Candidate], Neighbour]:
        """Whatever either search finds, and the nearest field that the library does not hold."""
        plain = glossed = None
        if self._embedder:
            vectors = self._embedder.embed(list(dict.fromkeys((wording.text, wording.expanded))))
            plain, glossed = vectors[0], vectors.sum(axis=0)
            glossed /= np.linalg.norm(glossed)
        found = [
            *self._summaries.search(wording, glossed),
            *self._passages.search(wording, glossed),
        ]
        return found, self._neighbours.nearest(wording, plain, self.rarity)
