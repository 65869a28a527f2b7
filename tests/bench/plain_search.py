"""The baseline for accuracy: cut the official text into equal chunks, embed them, take five."""

from collections import defaultdict

import faiss

from core.law.embedding import load_embedder
from core.law.readers import read_document
from core.loading.pack import DocumentEntry, entries
from tests.bench.accuracy import is_under

CHUNK = 1_000  # characters


def chunks(pack, domain):
    """Each chunk's text, and the citations of the passages it touches."""
    for entry in entries(pack):
        if isinstance(entry, DocumentEntry) and entry.domain == domain:
            text, cited = "", defaultdict(set)
            for passage in read_document(entry.path).passages:
                start, text = len(text), f"{text}{passage.text} "
                for index in range(start // CHUNK, (len(text) - 1) // CHUNK + 1):
                    cited[index].add(passage.citation)
            yield from ((text[at * CHUNK : (at + 1) * CHUNK], cited[at]) for at in cited)


def measure(pack, cases, settings):
    """Right when a chunk touches an expected section: it need not read a cell or get a number."""
    embedder = load_embedder(settings)
    texts, citations = zip(*chunks(pack, cases[0]["domain"]), strict=True)
    vectors = embedder.embed_cached(texts)
    index = faiss.IndexFlatIP(vectors.shape[1])
    index.add(vectors)
    _, nearest = index.search(embedder.embed([case["question"] for case in cases]), 5)
    marks = defaultdict(list)
    for case, found in zip(cases, nearest, strict=True):
        wanted = case["expect"].get("sections") or case.get("cite", [])[:1]
        marks[case["kind"]].append(any(is_under(c, wanted) for at in found for c in citations[at]))
    return {kind: f"{sum(hits)}/{len(hits)}" for kind, hits in marks.items()}
