"""Means and standard deviations of features, over the training languages. NaN is unknown."""

import numpy as np

from xlbench import Floats, Ints, Mask

FEWEST_KNOWN = 8  # values of a feature that is mostly unknown
FARTHEST = 3  # standard deviations: a trend is not followed beyond this


def _mostly_unknown(known: Mask) -> Mask:
    return np.asarray(known.sum(axis=0) < min(max(len(known) / 2, 1), FEWEST_KNOWN))


def spread(seen: Floats, least: float = 0) -> float:
    """The standard deviation, or `least` if more.

    It is infinite, which cancels the values, if they are mostly unknown or it is all but 0.
    """
    known = np.isfinite(seen)
    if _mostly_unknown(known):
        return np.inf
    values = seen[known]
    unit = max(float(values.std()), least)
    return unit if unit > 1e-6 * abs(values).max() else np.inf


def standardised(columns: Floats, seen: Ints, least: Floats) -> Floats:
    """Each column's standard scores relative to the languages `seen`, with 0 for unknown."""
    known = np.isfinite(columns[seen])
    counts = np.maximum(known.sum(axis=0), 1)
    centred = columns - columns[seen].sum(axis=0, where=known) / counts
    units = np.maximum(np.sqrt((centred[seen] ** 2).sum(axis=0, where=known) / counts), least)
    scores = np.clip(
        centred / np.where(_mostly_unknown(known) | (units == 0), np.inf, units), -FARTHEST, FARTHEST
    )
    return np.asarray(np.where(np.isnan(scores), 0, scores))


def towards(table: Floats, others: Ints) -> Floats:
    """A copy of the columns `others`, in which a language's cell with itself is unknown."""
    columns = table[:, others]
    columns[others, np.arange(len(others))] = np.nan
    return columns


def mean_towards(table: Floats, others: Ints, less: Floats | None = None) -> Floats:
    """Each language's mean over its known cells with `others`, except that with itself.

    less: a number to subtract from each column first.
    """
    chosen = np.bincount(others, minlength=len(table)).astype(table.dtype)
    less = np.zeros(len(table)) if less is None else less
    # A table without gaps needs only one product.
    sums = table @ chosen - less @ chosen - chosen * (table.diagonal() - less)
    if len(others) > 1 and np.isfinite(sums).all():
        return np.asarray(sums / (len(others) - chosen))
    columns = towards(table, others) - less[others]
    known = np.isfinite(columns)
    with np.errstate(invalid="ignore"):
        return np.asarray(columns.sum(axis=1, where=known) / known.sum(axis=1))
