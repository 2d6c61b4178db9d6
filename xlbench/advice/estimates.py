"""Fitting a method on all measured cells, and its predictions in the matrix's own units and range."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints
from ..base.errors import InputError, MethodFailed
from ..base.hashing import seed_from
from ..base.notes import note, warn
from ..base.options import option
from ..base.wording import counted, listed
from ..catalog.methods import Method
from ..core.features import OWN_COLUMNS
from ..core.interfaces import Predictor
from ..core.matrix import Matrix
from ..core.pairs import Pairs
from ..harness.session import Harness
from ..reading.vocabulary import ERROR_METRICS, SHARES, is_perplexity, is_relative, is_unnamed, mentions
from ..scoring.fitting import fit, predict
from ..scoring.isolation import isolated
from .wanted_pairs import measured_values

Limits = tuple[float, float]
FEWEST_CELLS = 3
FEWEST_LANGUAGES = 3  # at each end, to tell a language's effect from chance


@dataclass(frozen=True, eq=False)
class Estimates:
    """values: a row of predictions on the scale of `matrix.scores`, then any rows of interval bounds.
    parts: what the predictor's `explain` gave, if it was asked and has one.
    trained_on: the measured pairs, with the features that the predictor saw.
    """

    values: Floats
    parts: pd.DataFrame | None
    trained_on: Pairs

    def in_units(self, matrix: Matrix) -> Floats:
        """Rows of predictions, lower bounds and upper bounds; NaN for bounds that the method lacks."""
        values = matrix.to_units(self.values)
        bounds = np.sort(values[1:], axis=0) if len(values) == 3 else np.full((2, values.shape[1]), np.nan)
        return np.vstack([values[0], bounds])


def estimate(
    harness: Harness,
    matrix: Matrix,
    method: Method,
    cells: tuple[Ints, Ints],
    seed: int,
    explain: bool = False,
    alone: bool = True,
) -> Estimates:
    """alone: the matrix is the caller's only evidence, so it must not be too small."""
    if alone:
        _require_evidence(matrix)
    pairs = _with_usable_columns(harness.pairs(matrix, method), matrix, cells)
    common = (method.predictor, pairs, matrix.scores, seed_from(seed), explain)
    [(values, parts)] = harness.engine.map(fit_and_predict, [cells], *common, label=method.name)
    if len(values) > 1 and np.ptp(matrix.values) == 0:
        note(f"All the scores of {matrix.name} are equal, so they give no interval for another pair.")
        values = values[:1]
    return Estimates(values, parts, pairs)


def _require_evidence(matrix: Matrix) -> None:
    if len(matrix) < FEWEST_CELLS:
        raise InputError(
            f"{matrix.name} has {counted(len(matrix), 'measured pair')}, and predicting takes at least "
            f"{FEWEST_CELLS}. `xlbench plan` chooses the first pairs to measure."
        )
    for end, positions in (("source", matrix.source), ("target", matrix.target)):
        if (count := len(np.unique(positions))) < FEWEST_LANGUAGES:
            warn(f"{matrix.name} measures only {counted(count, end)}, so it says little about other {end}s.")


def _with_usable_columns(pairs: Pairs, matrix: Matrix, cells: tuple[Ints, Ints]) -> Pairs:
    """A model must not lean on the matrix's own pair columns if a pair to be predicted has none."""
    own = pairs.features.get(OWN_COLUMNS)
    if own is None or not own.pairs:
        return pairs
    described = np.any([np.isfinite(table[cells]) for table in own.pairs.values()], axis=0)
    if (described | np.isfinite(measured_values(matrix, *cells))).all():
        return pairs
    note(f"Not using the columns {listed(own.pairs, 3)}: {matrix.name} lacks them for pairs asked about.")
    return pairs.with_features({**pairs.features, OWN_COLUMNS: replace(own, pairs={})})


def limits_of(matrix: Matrix, stated: Limits | None = None) -> Limits:
    """The range as stated, or as the metric's name implies if every measured value agrees."""
    metric = matrix.info.metric
    least, most = matrix.values.min(initial=math.inf), matrix.values.max(initial=-math.inf)
    if stated is not None:
        low, high = stated
        if not low < high:
            raise InputError(f"{option('limits', (low, high))} is empty. Give the lower end first.")
        if least < low or most > high:
            raise InputError(
                f"{option('limits')} is {low:g} to {high:g}, but scores run from {least:g} to {most:g}."
            )
        return low, high
    if least < 0 or is_relative(metric):
        return -math.inf, math.inf
    if matrix.info.ranks_only:
        return min(least, 1), max(most, len(np.unique(matrix.source)))
    unnamed = is_unnamed(metric)
    if mentions(metric, SHARES) or (unnamed and matrix.info.higher_is_better):
        return 0, next(top for top in (1, 100, math.inf) if most <= top)
    if is_perplexity(metric) and least >= 1:
        return 1, math.inf
    return (0 if unnamed or mentions(metric, ERROR_METRICS) else -math.inf), math.inf


def within(limits: Limits, values: Floats) -> Floats:
    """Rows of predictions, lower bounds and upper bounds, cut to `limits`.

    A prediction past a limit is wrong by at least its excess. Its interval reaches that far back from the
    limit, or half its own width if that is more, so that cutting never makes a bad prediction look certain.
    """
    low, high = limits
    if (values < low).any() or (values > high).any():
        note(
            f"Predictions and intervals are kept within {low:g} to {high:g}. "
            f"{option('limits')} sets other limits."
        )
    predicted, lower, upper = values
    kept = np.clip(predicted, low, high)
    reach = np.maximum(abs(predicted - kept), (upper - lower) / 2)
    past = (kept != predicted) | (lower >= high) | (upper <= low)
    widened = [kept, np.minimum(lower, kept - reach), np.maximum(upper, kept + reach)]
    return np.asarray(np.clip(np.where(past, widened, values), low, high))


def fit_and_predict(
    predictor: Predictor, pairs: Pairs, scores: Floats, seed: int, explain: bool, cells: tuple[Ints, Ints]
) -> tuple[Floats, pd.DataFrame | None]:
    return isolated(predictor, pairs, scores, partial(_fit_and_predict, predictor, seed, explain, cells))


def _fit_and_predict(
    predictor: Predictor, seed: int, explain: bool, cells: tuple[Ints, Ints], pairs: Pairs, scores: Floats
) -> tuple[Floats, pd.DataFrame | None]:
    fitted, asked = fit(predictor, pairs, scores, seed), pairs.between(*cells)
    values = predict(fitted, asked)
    if not (explain and (explainer := getattr(fitted, "explain", None))):
        return values, None
    parts = pd.DataFrame(explainer(asked)).astype(float).rename(columns=str).reset_index(drop=True)
    if len(parts) != len(asked):
        raise MethodFailed(f"explain returned {len(parts)} rows for {len(asked)} pairs")
    return values, parts
