"""Where the variance of measured scores lies. These fits describe; they are not shrunk to predict."""

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints
from ..core.pairs import Pairs


def two_way_effects(pairs: Pairs, scores: Floats) -> tuple[float, Floats, Floats]:
    """The mean, and each language's least-squares effect as a source and as a target.

    Each kind of effect sums to zero over the pairs. A language that is not among them has effect 0.
    """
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


def explained(scores: Floats, fitted: Floats) -> float:
    """The share of the scores' variance that a fit explains (R2)."""
    return float(1 - np.mean((scores - fitted) ** 2) / scores.var()) if np.ptp(scores) else np.nan


def variance_shares(pairs: Pairs, scores: Floats) -> pd.DataFrame:
    """The share of sources, targets and single pairs, and what each would get if the scores were noise.

    Where gaps make sources and targets overlap, each is credited with the mean over both orders of fitting.
    """
    mean, of_source, of_target = two_way_effects(pairs, scores)
    both = explained(scores, mean + of_source[pairs.source] + of_target[pairs.target])
    source, target = (explained(scores, _means(end, scores)) for end in (pairs.source, pairs.target))
    chance = [(len(np.unique(end)) - 1) / max(len(pairs) - 1, 1) for end in (pairs.source, pairs.target)]
    shares = [(source + both - target) / 2, (target + both - source) / 2, 1 - both]
    return pd.DataFrame(
        {
            "part": ["source", "target", "pair"],
            "share": np.clip(shares, 0, 1),
            "share in pure noise": [*chance, max(1 - sum(chance), 0)],
        }
    )


def _means(group: Ints, scores: Floats) -> Floats:
    return np.bincount(group, scores)[group] / np.bincount(group)[group]
