"""Trying a grid of settings: on the scored folds, to see how they matter, or inside them, to choose."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints
from ..base.errors import InputError
from ..base.hashing import digest
from ..catalog.methods import Method
from ..harness.outcomes import Outcome
from ..harness.session import Harness, MatrixLike, MethodLike, ProtocolLike
from ..scoring.fits import Settings, predict_grid
from ..scoring.fitting import seeded
from ..scoring.splits import SplitFold
from ..scoring.tuning import Grid, Tuned, candidates_of, finish_fold
from .trials import Metrics, Trial


def predict_candidates(trial: Trial, grid: Grid) -> Floats:
    """A trial's predictions with each candidate's settings, a row per candidate."""
    return np.hstack(trial.map(predict_grid, trial.split.folds, candidates_of(grid), label="sweep"))


def settings_table(candidates: Sequence[Settings]) -> pd.DataFrame:
    return pd.DataFrame(list(candidates), dtype=object)


def sweep(
    matrix: MatrixLike,
    method: MethodLike,
    protocol: ProtocolLike | None = None,
    *,
    grid: Grid,
    metrics: Metrics = None,
    seed: int = 0,
    harness: Harness | None = None,
) -> pd.DataFrame:
    """Score a method with each entry of `grid`, a row per entry.

    The best row is optimistic, having been picked on the folds that score it. `tuned` is not.
    """
    trial = Trial.of(matrix, method, protocol, seed, harness)
    scores = pd.DataFrame(map(trial.judge(metrics), predict_candidates(trial, grid)))
    return settings_table(candidates_of(grid)).join(scores)


def tuned(
    method: MethodLike,
    grid: Grid,
    protocol: ProtocolLike | None = None,
    metric: str | None = None,
    *,
    harness: Harness | None = None,
) -> Method:
    """`method`, choosing from `grid` inside each fold. `protocol` splits the fold's training pairs."""
    harness = harness or Harness()
    found = harness.method(method)
    inner = harness.protocol(protocol or harness.catalog.defaults.tuning_protocol)
    return replace(found.with_tuning(grid, inner, metric), name=f"{found.name}-tuned")


def predict_nested(trial: Trial) -> tuple[list[Settings], Floats]:
    """Each fold's choice, and the predictions. Inner folds that train on the same pairs are fitted once."""
    tuner, n_pairs = trial.predictor, len(trial.pairs)
    if not isinstance(tuner, Tuned):
        raise InputError(f"{trial.name} has no grid. Add [tune] to its TOML, or wrap it with `tuned`.")
    shared: dict[str, SplitFold] = {}
    needs: list[list[list[tuple[str, Ints]]]] = []  # outer fold, inner split, inner fold
    for outer in trial.split.folds:
        rows = np.flatnonzero(outer.train(n_pairs))
        needs.append([])
        for split in seeded(tuner, outer.seed).inner_splits(trial.pairs[rows]):
            needs[-1].append([])
            for inner in split.folds:
                excluded, test = np.union1d(outer.excluded, rows[inner.excluded]), rows[inner.test]
                key = digest(excluded)
                wanted = np.union1d(shared[key].test, test) if key in shared else test
                shared[key] = replace(inner, excluded=excluded, test=wanted)
                needs[-1][-1].append((key, test))
    base = replace(trial, predictor=tuner.predictor)
    fitted = base.map(predict_grid, list(shared.values()), candidates_of(tuner.grid), label="inner folds")
    grids = dict(zip(shared, fitted, strict=True))

    def gather(folds: list[tuple[str, Ints]]) -> Floats:
        return np.hstack([grids[key][:, np.searchsorted(shared[key].test, test)] for key, test in folds])

    items = [(fold, list(map(gather, each))) for fold, each in zip(trial.split.folds, needs, strict=True)]
    chosen, values = zip(*trial.map(finish_fold, items, label="outer folds"), strict=True)
    return list(chosen), np.concatenate([rows[0] for rows in values])


def nested_tuning(
    matrix: MatrixLike,
    method: MethodLike,
    protocol: ProtocolLike | None = None,
    *,
    seed: int = 0,
    harness: Harness | None = None,
) -> pd.DataFrame:
    """The predictions of a tuned method, a row each, with the settings that its fold chose.

    They are those of `xlbench.run`, for up to half the work.
    """
    trial = Trial.of(matrix, method, protocol, seed, harness)
    chosen, predicted = predict_nested(trial)
    table = Outcome(trial.matrix, trial.harness.method(method), trial.split, predicted[None]).to_frame()
    settings = settings_table(chosen).iloc[trial.split.fold].reset_index(drop=True)
    table = table.drop(columns=["low", "high"])
    return table.merge(settings, left_index=True, right_index=True, suffixes=("", "_setting"))
