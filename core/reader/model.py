"""The trained model, which scores every label for each word piece."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..errors import ServiceError
from .encoding import Encoded, Encoder
from .labels import FOLDER, all_columns

MODEL_FILE = FOLDER / "model.onnx"
FORMAT = "1"
WINDOW = 160  # word pieces read at once; few training messages are longer

Scores = NDArray[np.float32]


class Model:
    def __init__(self, path: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # More threads do not speed up one message, and they spin afterwards, slowing the page.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(path, options)
        about = self._session.get_modelmeta().custom_metadata_map
        if about["format"] != FORMAT or json.loads(about["columns"]) != list(all_columns()):
            raise ServiceError("The reader's labels have changed. Rebuild it with `make train`.")
        self.encoder = Encoder(about["vocabulary"].split("\n"))

    def score(self, encoded: Encoded, domain: str) -> Scores:
        """One row for each word piece, and one column for each of `all_columns`."""
        rows = [np.empty((0, len(all_columns())), np.float32)]
        for window in _windows(encoded):
            ids, marks = self.encoder.inputs(encoded, domain, window)
            [scores] = self._session.run(None, {"ids": np.array([ids]), "marks": np.array([marks])})
            rows.append(scores[0, 1:-1])
        return np.concatenate(rows)


@cache
def load_model() -> Model:
    return Model(MODEL_FILE)


def _windows(encoded: Encoded) -> Iterator[slice]:
    """Runs of whole sentences, as long as fit."""
    stops = [encoded.pieces(sentence).stop for sentence in encoded.sentences]
    start = 0
    while start < len(encoded.ids):
        stop = max((at for at in stops if start < at <= start + WINDOW), default=start + WINDOW)
        yield slice(start, stop)
        start = stop
