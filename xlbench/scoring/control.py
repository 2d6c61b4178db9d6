"""The control behind `skill`: how well scores can be predicted with no features at all."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self

from ..core.interfaces import Predictor

if TYPE_CHECKING:
    from ..base.arrays import Floats
    from ..core.pairs import Pairs


def two_way_effects(pairs: Pairs, scores: Floats) -> tuple[float, Floats, Floats]:
    """The mean, and each language's least-squares effect as a source and as a target.

    Each kind of effect sums to zero over the pairs. A language that is not among them has effect 0.
    """
    import numpy as np
    from scipy.sparse import csr_array
    from scipy.sparse.linalg import lsqr

    n = len(pairs.languages)
    mean = float(scores.mean())
    columns = np.column_stack([pairs.source, pairs.target + n]).ravel()
    counts = np.bincount(columns, minlength=2 * n)
    scale = 1 / np.sqrt(np.maximum(counts, 1), dtype=np.float64)  # unit columns converge in a few steps
    row_starts = np.arange(0, len(columns) + 1, 2)
    design: csr_array[np.float64, tuple[int, int]] = csr_array(
        (scale[columns].astype(np.float64), columns, row_starts), shape=(len(pairs), 2 * n)
    )
    effects = scale * lsqr(design, scores - mean, atol=1e-14, btol=1e-14, iter_lim=20 * n)[0]
    source, target = effects[:n], effects[n:]
    source -= source[pairs.source].mean() * (counts[:n] > 0)
    target -= target[pairs.target].mean() * (counts[n:] > 0)
    return mean, source, target


class TwoWayMeans(Predictor):
    """The mean plus a source effect and a target effect. Skill is measured against it."""

    name = "two-way-means"
    control = True

    def fit(self, pairs: Pairs, scores: Floats) -> Self:
        self.mean_, self.source_, self.target_ = two_way_effects(pairs, scores)
        return self

    def predict(self, pairs: Pairs) -> Floats:
        return self.mean_ + self.source_[pairs.source] + self.target_[pairs.target]
