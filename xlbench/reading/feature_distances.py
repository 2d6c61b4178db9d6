"""One distance between languages, from vectors or from several pair tables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..base.arrays import Floats


def between_vectors(table: pd.DataFrame) -> tuple[Floats, str]:
    """The distance between each two rows, over the columns that both have, and what it is."""
    numeric = table.select_dtypes("number")
    vectors = numeric.to_numpy(float)
    sizes = np.abs(np.nan_to_num(vectors)).max(axis=0, initial=0)
    sizes = sizes[sizes > 0]
    # An angle means nothing in one dimension, nor when one column, such as a count, dwarfs the others.
    if (
        len(sizes) > 1
        and 2 * numeric.shape[1] > table.shape[1]
        and sizes.max() <= 100 * np.quantile(sizes, 0.25)
    ):
        return _cosine(vectors), "cosine distance"
    return _gower(table), "Gower distance"


def _cosine(vectors: Floats) -> Floats:
    filled = np.nan_to_num(vectors)
    squares = filled**2 @ (~np.isnan(vectors)).T.astype(float)
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(np.clip(1 - filled @ filled.T / np.sqrt(squares * squares.T), 0, 2))


def _gower(table: pd.DataFrame) -> Floats:
    """The mean difference: of numbers as a share of their range, of categories as 0 or 1."""
    total, shared = np.zeros((2, len(table), len(table)))
    for _, column in table.items():
        known = column.notna().to_numpy()
        if pd.api.types.is_numeric_dtype(column):
            values = column.to_numpy(float) / ((column.max() - column.min()) or 1)
            difference = np.abs(values[:, None] - values)
        else:
            codes = pd.factorize(column)[0]
            difference = codes[:, None] != codes
        both = known[:, None] & known
        total += np.where(both, difference, 0)
        shared += both
    return _mean(total, shared)


def turned_round(similarity: Floats) -> Floats:
    return np.asarray(np.nanmax(similarity, initial=1) - similarity)


def combined(distances: Sequence[Floats]) -> Floats:
    """The mean of the tables that know each pair, each scaled to run from 0 to 1."""
    total, count = np.zeros((2, *distances[0].shape))
    for table in distances:
        known = ~np.isnan(table) & ~np.eye(len(table), dtype=bool)
        if known.any():
            total[known] += (table[known] - table[known].min()) / (np.ptp(table[known]) or 1)
            count += known
    return _mean(total, count)


def _mean(total: Floats, count: Floats) -> Floats:
    return np.asarray(np.divide(total, count, out=np.full_like(total, np.nan), where=count > 0))
