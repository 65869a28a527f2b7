"""The sentence model: fetched on first use, and optional."""

import hashlib
import logging
import os
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cache, cached_property, partial
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from ..settings import Settings

if TYPE_CHECKING:
    from fastembed import TextEmbedding

MODEL = "Xenova/all-MiniLM-L6-v2"
MODEL_FILE = "onnx/model_quantized.onnx"
NEEDED = (MODEL_FILE, "config.json", "tokenizer.json", "tokenizer_config.json")
DIMENSIONS = 384
BATCH = 16
PROBE_SECONDS = 4
RETRY_SECONDS = 600

Vectors = NDArray[np.float32]

_lock = Lock()
_loaded: dict[Path, "Embedder"] = {}
_failed_at: dict[Path, float] = {}


class Embedder:
    def __init__(self, model_folder: Path, cache_folder: Path) -> None:
        from fastembed import TextEmbedding

        _register_model()
        self._open = partial(
            TextEmbedding, MODEL, cache_dir=str(cache_folder), specific_model_path=str(model_folder)
        )
        # More threads do not speed up one question, and they spin afterwards, slowing the page.
        self._for_questions = self._open(threads=1)
        self._store = cache_folder / "vectors-1.sqlite"

    @cached_property
    def _for_documents(self) -> "TextEmbedding":
        threads = os.environ.get("OMP_NUM_THREADS", "")
        return self._open(threads=int(threads) if threads.isdecimal() else None)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit-length row for each text, in order."""
        # A batch is padded to its longest text, so like lengths go together.
        order = sorted(range(len(texts)), key=lambda at: len(texts[at]))
        vectors = np.empty((len(texts), DIMENSIONS), dtype=np.float32)
        if order:
            model = self._for_documents if len(texts) > BATCH else self._for_questions
            vectors[order] = list(model.embed([texts[at] for at in order], batch_size=BATCH))
        return vectors

    def embed_cached(self, texts: Sequence[str]) -> Vectors:
        """As `embed`, kept on disk by content. For bundled text, never for a user's."""
        keys = [hashlib.sha256(f"{MODEL}\n{text}".encode()).digest()[:16] for text in texts]
        known: dict[bytes, bytes] = {}
        # A cache that cannot be read or written only costs time.
        with suppress(sqlite3.Error), closing(sqlite3.connect(self._store)) as store:
            known = dict(store.execute("SELECT key, vector FROM vectors"))
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
        if missing:
            rows = [row.tobytes() for row in self.embed(list(missing.values())).astype(np.float16)]
            fresh = dict(zip(missing, rows, strict=True))
            known |= fresh
            with suppress(sqlite3.Error), closing(sqlite3.connect(self._store)) as store, store:
                store.execute("CREATE TABLE IF NOT EXISTS vectors (key PRIMARY KEY, vector)")
                store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh.items())
        packed = np.frombuffer(b"".join(known[key] for key in keys), dtype=np.float16)
        return packed.reshape(-1, DIMENSIONS).astype(np.float32)


def load_embedder(settings: Settings) -> Embedder | None:
    """The shared model, downloaded if need be; None when it cannot be had."""
    folder = (settings.model_cache or user_cache_path("sitecite", appauthor=False)).expanduser()
    with _lock:
        waiting = time.monotonic() - _failed_at.get(folder, -RETRY_SECONDS) < RETRY_SECONDS
        if folder not in _loaded and not waiting:
            try:
                _loaded[folder] = Embedder(_on_disk(folder) or _download(folder), folder)
            except Exception as error:  # the hub and the runtime share no base class
                logging.getLogger(__name__).info("No embedding model: %s", error)
                _failed_at[folder] = time.monotonic()
        return _loaded.get(folder)


def _on_disk(folder: Path) -> Path | None:
    snapshots = folder.glob(f"models--{MODEL.replace('/', '--')}/snapshots/*")
    return next((each for each in snapshots if all((each / n).exists() for n in NEEDED)), None)


def _download(folder: Path) -> Path:
    from huggingface_hub import model_info, snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    # The download itself has no time limit, and fastembed's own sleeps between three attempts.
    model_info(MODEL, timeout=PROBE_SECONDS)
    disable_progress_bars()
    return Path(snapshot_download(MODEL, cache_dir=folder, allow_patterns=["*.json", MODEL_FILE]))


@cache
def _register_model() -> None:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    TextEmbedding.add_custom_model(
        MODEL,
        pooling=PoolingType.MEAN,
        normalization=True,
        sources=ModelSource(hf=MODEL),
        dim=DIMENSIONS,
        model_file=MODEL_FILE,
    )
