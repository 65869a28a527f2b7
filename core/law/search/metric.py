"""A measure of nearness that stresses what tells one provision from another."""

import numpy as np
from numpy.typing import NDArray

from ..embedding import Vectors

DAMPING = 1.0  # of the mean variance; keeps a direction that hardly varies from being magnified


class Metric:
    """Fitted to groups of vectors that mean the same: a summary, its title and its questions.

    A direction in which a group's members differ is wording, such as question against statement,
    and is scaled down. What every text shares, such as being about forests, is taken out.
    """

    def __init__(self, groups: NDArray[np.integer], vectors: Vectors) -> None:
        sums = np.zeros((groups.max() + 1, vectors.shape[1]))
        np.add.at(sums, groups, vectors)
        offsets = vectors - (sums / np.bincount(groups)[:, None])[groups]
        variances, directions = np.linalg.eigh(offsets.T @ offsets / len(offsets))
        scale = np.sqrt(variances + DAMPING * variances.mean())
        self._centre = vectors.mean(axis=0)
        self._projection = (directions / scale).astype(np.float32)

    def project(self, vectors: Vectors) -> Vectors:
        """Unit vectors whose dot products are the nearness."""
        return unit((vectors - self._centre) @ self._projection)


def unit(vectors: NDArray[np.floating]) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), dtype=np.float32)
