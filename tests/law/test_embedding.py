import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from core.law import embedding
from core.law.embedding import Embedder
from core.settings import PROJECT_ROOT

TEXTS = ["A fence may stand six feet high along the rear lot line.", "owl", "How tall is a wall?"]


@pytest.fixture
def with_cache(embedder):
    folder = next(folder for folder, each in embedding._loaded.items() if each is embedder)
    return lambda cache: Embedder(embedding._on_disk(folder), cache)


def test_vectors_are_unit_length_and_in_the_order_given(embedder):
    vectors = embedder.embed(TEXTS)
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-3)
    for text, vector in zip(TEXTS, vectors, strict=True):
        assert embedder.embed([text])[0] @ vector > 0.97
    assert embedder.embed([]).shape == (0, embedding.DIMENSIONS)


def test_a_later_start_embeds_only_new_text(with_cache, tmp_path, monkeypatch):
    first = with_cache(tmp_path).embed_cached(TEXTS[:2])
    later, embedded = with_cache(tmp_path), []
    embed = later.embed
    monkeypatch.setattr(later, "embed", lambda texts: embedded.extend(texts) or embed(texts))
    assert np.array_equal(later.embed_cached(TEXTS)[:2], first)
    assert embedded == TEXTS[2:]


def test_a_damaged_or_missing_cache_is_no_error(with_cache, tmp_path):
    cache = tmp_path / "cache"
    embedder = with_cache(cache)
    expected = embedder.embed_cached(TEXTS)
    next(cache.glob("*.sqlite")).write_bytes(b"not a database" * 100)
    assert np.array_equal(embedder.embed_cached(TEXTS), expected)
    shutil.rmtree(cache)
    assert np.array_equal(embedder.embed_cached(TEXTS), expected)


def test_offline_with_nothing_downloaded_there_is_no_model(tmp_path):
    # The hub reads HF_HUB_OFFLINE once, when it is imported.
    script = (
        "from core.law.embedding import load_embedder; from core.settings import Settings;"
        "print(load_embedder(Settings()))"
    )
    variables = {"HF_HUB_OFFLINE": "1", "SITECITE_MODEL_CACHE": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=PROJECT_ROOT,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        check=True,
    )
    assert (done.stdout.strip(), done.stderr) == ("None", "")
