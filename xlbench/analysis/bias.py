"""The bias layer: the part of the scores that script, kinship, distance and resources explain."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Mask
from ..base.errors import InputError
from ..core.matrix import Matrix
from ..harness.session import Harness, MatrixLike, MethodLike, ProtocolLike
from ..scoring.fits import predict_folds
from ..scoring.least_squares import explained
from .trials import Metrics, Trial, with_scores

Descriptors = Sequence[str] | pd.DataFrame | None


@dataclass(frozen=True, eq=False)
class BiasLayer:
    """The part of the scores that facts about the languages explain.

    A ridge, of penalty 1, on standardised descriptors. An unknown value counts as the mean.
    """

    mean: float
    weights: Floats
    standardised: Floats

    @classmethod
    def fit(cls, descriptors: pd.DataFrame, scores: Floats, train: Mask | None = None) -> "BiasLayer":
        """`descriptors` has a row per pair. Only the rows of `train` are learnt from."""
        rows = np.ones(len(scores), bool) if train is None else train
        centred = np.nan_to_num((descriptors - descriptors[rows].mean()).to_numpy(float))
        varies = (descriptors[rows].nunique() > 1).to_numpy(bool)
        x = centred / np.where(varies, centred[rows].std(axis=0), np.inf)
        mean = float(scores[rows].mean())
        gram = x[rows].T @ x[rows] + np.eye(x.shape[1])
        return cls(mean, np.linalg.solve(gram, x[rows].T @ (scores[rows] - mean)), x)

    @property
    def fitted(self) -> Floats:
        """For every pair."""
        return self.mean + self.standardised @ self.weights


def describe_pairs(matrix: Matrix, descriptors: Descriptors, harness: Harness) -> pd.DataFrame:
    """A row per pair: `descriptors` itself, or the numeric features that it names."""
    if not isinstance(descriptors, pd.DataFrame):
        names = harness.catalog.defaults.bias_features if descriptors is None else descriptors
        descriptors = pd.DataFrame(harness.pairs(matrix, names).numeric, pd.RangeIndex(len(matrix)))
    if len(descriptors) != len(matrix) or not len(descriptors.columns):
        raise InputError(f"Descriptors must be numeric columns with a row for each of {len(matrix)} pairs.")
    return descriptors.astype(float)


def bias_layer(
    matrix: MatrixLike, descriptors: Descriptors = None, *, harness: Harness | None = None
) -> pd.DataFrame:
    """Fit the scores with a few descriptors of the languages, and give each one's weight.

    Columns: descriptor, weight (for one standard deviation), contribution (its mean absolute size), r2.

    `r2` is that of the whole layer. It describes the measured pairs and holds nothing out.
    """
    harness = harness or Harness()
    loaded = harness.matrix(matrix)
    table = describe_pairs(loaded, descriptors, harness)
    layer = BiasLayer.fit(table, loaded.scores)
    return pd.DataFrame(
        {
            "descriptor": table.columns,
            "weight": layer.weights,
            "contribution": np.abs(layer.standardised * layer.weights).mean(axis=0),
            "r2": explained(loaded.scores, layer.fitted),
        }
    )


def debias(matrix: MatrixLike, descriptors: Descriptors = None, *, harness: Harness | None = None) -> Matrix:
    """The matrix of the scores less the bias layer."""
    harness = harness or Harness()
    loaded = harness.matrix(matrix)
    # A copy of a published matrix is known by its scores, so its study is named before they change.
    info = replace(loaded.info, study=harness.evidence.about(loaded, with_others=False).study)
    return with_scores(replace(loaded, info=info), residuals(loaded, descriptors, harness))


def residuals(matrix: Matrix, descriptors: Descriptors, harness: Harness) -> Floats:
    return matrix.scores - BiasLayer.fit(describe_pairs(matrix, descriptors, harness), matrix.scores).fitted


def descriptor_subsets(names: Sequence[str]) -> list[list[str]]:
    """Every subset of the descriptors, from none to all."""
    if len(names) > 8:
        raise InputError(f"{len(names)} descriptors have too many subsets. Name at most 8.")
    return [list(subset) for size in range(len(names) + 1) for subset in combinations(names, size)]


def bias_ablation(
    matrix: MatrixLike,
    method: MethodLike,
    protocol: ProtocolLike | None = None,
    descriptors: Descriptors = None,
    *,
    metrics: Metrics = None,
    seed: int = 0,
    harness: Harness | None = None,
) -> pd.DataFrame:
    """For each subset of the descriptors, the score of a bias layer plus `method` on what it leaves.

    Both are fitted inside each fold. `bias_r2` and `shift` describe the layer on all pairs: `shift` is
    how far its residuals are from those of the full layer, relative to their size.
    """
    trial = Trial.of(matrix, method, protocol, seed, harness)
    trial.require_scores("A bias layer")
    table, scores = describe_pairs(trial.matrix, descriptors, trial.harness), trial.scores
    judge, full = trial.judge(metrics), BiasLayer.fit(table, scores).fitted
    rows = []
    for subset in descriptor_subsets(list(table.columns)):
        folds = trial.split.folds
        biases = [BiasLayer.fit(table[subset], scores, fold.train(len(scores))).fitted for fold in folds]
        items = [(trial.predictor, scores - bias, [fold]) for bias, fold in zip(biases, folds, strict=True)]
        left = trial.harness.engine.map(predict_folds, items, trial.pairs, label=f"{trial.name}: bias layer")
        predicted = [bias[fold.test] + rest for bias, fold, rest in zip(biases, folds, left, strict=True)]
        fitted = BiasLayer.fit(table[subset], scores).fitted
        rows.append(
            {"descriptors": "+".join(subset) or "none", "bias_r2": explained(scores, fitted)}
            | {"shift": np.linalg.norm(fitted - full) / np.linalg.norm(scores - full)}
            | judge(np.concatenate(predicted))
        )
    return pd.DataFrame(rows)
