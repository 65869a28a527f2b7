"""One domain's summaries and passages, searchable by meaning (FAISS) and by keyword (BM25)."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...briefing import Domain
from ..embedding import DIMENSIONS, Embedder, Vectors
from ..holdings import Holdings
from ..outline import search_texts
from ..passage import Passage
from ..statements import Statement, summary_statements
from ..summaries import Summary
from ..words import Wording, terms
from .metric import Metric, unit
from .neighbours import Neighbour, Neighbours
from .synonyms import Likeness, Synonyms

CANDIDATES = 40  # of each kind of entry, from each kind of search
ALTERNATIVE = 0.5  # a glossary term's weight beside the asker's own word
ASKING = 0.4  # the asking sentences' part in a story's vector; the whole message has the rest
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


class Nearness(NamedTuple):
    """Under the fitted metric, where 0 is unrelated and about 0.6 is a paraphrase."""

    to_asking: float
    to_message: float
    overall: float  # of the texts' mean to both, which one stray match cannot raise


@dataclass(frozen=True)
class Query:
    """A message as vectors."""

    plain: Vectors  # mostly the whole message
    glossed: Vectors  # the same, with the glossary's terms
    projected: Vectors  # what is asked, the whole message and `glossed`, under the fitted metric
    likeness: Likeness

    def nearness(self, projected: Vectors) -> Nearness:
        to_asking, to_message = (projected @ self.projected[:2].T).max(axis=0).tolist()
        overall = unit(projected.mean(axis=0)) @ self.projected[2]
        return Nearness(to_asking, to_message, float(overall))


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
        self._rarities = {term: self._rarity(count) for term, count in self.counts.items()}
        self._unknown = self._rarity(0)
        if entries:
            self.keywords.index(corpus, show_progress=False)

    def add_vectors(self, owners: NDArray[np.integer], vectors: Vectors) -> None:
        self.vectors.add(vectors.astype(np.float32))
        self.owners = np.concatenate((self.owners, owners))

    def rarity(self, term: str) -> float:
        return self._rarities.get(term, self._unknown)

    def _rarity(self, count: int) -> float:
        return math.log(1 + (len(self.entries) - count + 0.5) / (count + 0.5))

    def keyword_scores(self, wording: Wording) -> Scores:
        total = np.zeros(len(self.entries), dtype=np.float32)
        for concept in wording.concepts:
            best = self._bm25([concept.term])
            for others in concept.alternatives:
                best = np.maximum(best, self._bm25(others) * ALTERNATIVE / math.sqrt(len(others)))
            total += best * concept.weight
        possible = sum(min(self.rarity(c.term), 6.0) * c.weight for c in wording.concepts)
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

    def rows(self, number: int) -> Vectors:
        start, end = self.owners.searchsorted((number, number + 1)).tolist()
        if start == end:
            return np.empty((0, DIMENSIONS), dtype=np.float32)
        return np.asarray(self.vectors.reconstruct_n(start, end - start))

    def _meaning(self, number: int, vector: Vectors | None) -> float | None:
        if vector is None or not len(rows := self.rows(number)):
            return None
        cosines = rows @ vector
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
        self._numbers = {id(passage): at for at, passage in enumerate(holdings.passages)}
        self._sentences: dict[str, Vectors] = {}  # the summaries', under the fitted metric
        self._views: dict[Summary, Vectors] = {}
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
        vectors = embedder.embed_cached([text for _, text in views])
        self._summaries.add_vectors(owners, vectors)
        self._metric = Metric(owners, vectors)
        projected = self._metric.project(vectors)
        self._views = {each: projected[owners == at] for at, each in enumerate(holdings.summaries)}
        said = [each.text for s in holdings.summaries for each in summary_statements(s)]
        self._sentences = dict(
            zip(said, self._metric.project(embedder.embed_cached(said)), strict=True)
        )
        self._synonyms = Synonyms((text for _, text in views), embedder)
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
        weights = {
            term: ALTERNATIVE * each.weight * self.rarity(term)
            for each in wording.concepts
            for other in each.alternatives
            for term in other
        }
        return weights | {c.term: c.weight * self.rarity(c.term) for c in wording.concepts}

    def knows(self, term: str) -> bool:
        return term in self._summaries.counts or term in self._passages.counts

    def query(self, wording: Wording) -> Query | None:
        if not self._embedder:
            return None
        # A few added terms hardly move a story's vector, so a story is embedded only once.
        told = wording.text if wording.asking == wording.text else wording.expanded
        texts = (wording.asking, told, wording.expanded)
        # One at a time, since a batch is padded to its longest text.
        vectors = {text: self._embedder.embed([text])[0] for text in set(texts)}
        asking, whole, expanded = (vectors[text] for text in texts)
        plain = unit(ASKING * asking + (1 - ASKING) * whole)
        glossed = unit(ASKING * asking + (1 - ASKING) * unit(whole + expanded))
        if wording.asking == wording.text:
            asking = glossed = unit(whole + expanded)
        projected = self._metric.project(np.stack((asking, whole, glossed)))
        return Query(plain, glossed, projected, self._synonyms.like(wording))

    def search(self, wording: Wording, query: Query | None) -> tuple[list[Candidate], Neighbour]:
        """Whatever either search finds, and the nearest field that the library does not hold."""
        plain, glossed = (query.plain, query.glossed) if query else (None, None)
        found = [
            *self._summaries.search(wording, glossed),
            *self._passages.search(wording, glossed),
        ]
        return found, self._neighbours.nearest(wording, plain, self.rarity)

    def nearness(self, statement: Statement, query: Query | None) -> Nearness | None:
        """A quotation has its paragraph's, since only paragraphs are stored with vectors."""
        if not query:
            return None
        if not statement.quoted:
            return query.nearness(self._sentences[statement.text][None])
        rows = self._passages.rows(self._numbers[id(statement.source)])
        return query.nearness(self._metric.project(rows)) if len(rows) else None

    def summary_nearness(self, summary: Summary | None, query: Query | None) -> Nearness | None:
        """That of the nearest of its text, its title and the questions it answers."""
        return query.nearness(self._views[summary]) if summary and query else None
