"""A method on a matrix under a protocol, ready to be varied and run many times."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..base.arrays import Floats, Mask
from ..base.errors import InputError
from ..core.interfaces import Predictor
from ..core.matrix import Matrix
from ..core.pairs import Pairs
from ..engine.jobs import Job
from ..harness.session import Harness, MatrixLike, MethodLike, ProtocolLike
from ..scoring.fits import predict_folds, predict_own_rows
from ..scoring.judging import Judge, metrics_for
from ..scoring.splits import Split, SplitFold

Metrics = str | Sequence[str] | None
# Folds travel together, since a trip copies the scores and may encode shuffled features anew.
PAIRS_AN_ITEM, MOST_ITEMS = 7000, 32


@dataclass(frozen=True, eq=False)
class Trial:
    """One method on one matrix under one protocol, which is what an analysis works on.

    Vary one with `dataclasses.replace`. The predictor is trained on `scores`.
    """

    harness: Harness
    matrix: Matrix
    name: str
    predictor: Predictor
    pairs: Pairs
    scores: Floats
    split: Split

    @classmethod
    def of(
        cls,
        matrix: MatrixLike,
        method: MethodLike,
        protocol: ProtocolLike | None = None,
        seed: int = 0,
        harness: Harness | None = None,
    ) -> "Trial":
        harness = harness or Harness()
        loaded, found = harness.matrix(matrix), harness.method(method)
        split = harness.split(loaded, protocol or harness.catalog.defaults.protocols[0], seed)
        if not split.folds:
            raise InputError(f"{loaded.name} is too small for {split.protocol.name}: no fold can be trained.")
        pairs = harness.pairs(loaded, found)
        return cls(harness, loaded, found.name, found.predictor, pairs, loaded.scores, split)

    @property
    def ranks_only(self) -> bool:
        return self.predictor.ranks_only or self.matrix.info.ranks_only

    def judge(self, metrics: Metrics = None) -> Judge:
        """Scores predictions against the matrix's own scores."""
        return Judge(self.split, self.matrix.scores, metrics_for(self.ranks_only, metrics))

    def require_scores(self, analysis: str) -> None:
        if self.ranks_only:
            culprit = self.name if self.predictor.ranks_only else self.matrix.name
            raise InputError(f"{analysis} needs scores, and {culprit} has only ranks.")

    @property
    def batches(self) -> list[Sequence[SplitFold]]:
        folds = self.split.folds
        size = max(PAIRS_AN_ITEM // len(self.pairs), -(-len(folds) // MOST_ITEMS), 1)
        if self.harness.engine.timeout:  # it is the time allowed for one fold
            size = 1
        return [folds[start : start + size] for start in range(0, len(folds), size)]

    def predict(self) -> Floats:
        """In the order of `split.rows`."""
        return predict_trials([self])[0]

    def map(self, function: Callable[..., Any], items: Sequence[Any], *more: Any, label: str) -> list[Any]:
        """`function(predictor, pairs, scores, *more, item)` for each item, in the workers."""
        common = (self.predictor, self.pairs, self.scores, *more)
        return self.harness.engine.map(function, items, *common, label=f"{self.name}: {label}")

    def by_pair(self, predicted: Floats) -> Floats:
        """Each pair's mean prediction, in the matrix's order; NaN for a pair that no fold tests."""
        rows, n_pairs = self.split.rows, len(self.pairs)
        with np.errstate(invalid="ignore"):
            return np.bincount(rows, predicted, n_pairs) / np.bincount(rows, minlength=n_pairs)


def predict_trials(trials: Sequence[Trial], label: str = "") -> list[Floats]:
    """Each trial's predictions. Trials that share their `pairs` share the encoding of its features."""
    if not trials:
        return []
    label = label or f"{trials[0].matrix.name}: {trials[0].name}"
    items: dict[Pairs, list[tuple[Predictor, Floats, Sequence[SplitFold]]]] = {}
    for trial in trials:
        items.setdefault(trial.pairs, []).extend((trial.predictor, trial.scores, b) for b in trial.batches)
    jobs = [Job(predict_folds, each, (pairs,), label) for pairs, each in items.items()]
    values = {}
    for pairs, done in zip(items, trials[0].harness.engine.run(jobs), strict=True):
        if done.error:
            raise done.error.at(label)
        values[pairs] = iter(done.values)
    return [np.concatenate([next(values[trial.pairs]) for _ in trial.batches]) for trial in trials]


def fit_in_sample(trial: Trial, scores: Sequence[Floats], seed: int = 0) -> list[Floats]:
    """For each of `scores`, a fit to all pairs, evaluated on them. It smooths; it predicts nothing new."""
    label = f"{trial.name}: fitting all pairs"
    return trial.harness.engine.map(predict_own_rows, scores, trial.predictor, trial.pairs, seed, label=label)


def with_scores(matrix: Matrix, scores: Floats, keep: Mask | None = None) -> Matrix:
    """The same languages with other scores, higher being better, and only the pairs of `keep`."""
    rows = np.isfinite(scores) & (True if keep is None else keep)
    # It stays part of its study, which may not serve as evidence for it.
    info = replace(matrix.info, higher_is_better=True, transform="none", ranks_only=False)
    return replace(
        matrix, source=matrix.source[rows], target=matrix.target[rows], values=scores[rows], info=info
    )
