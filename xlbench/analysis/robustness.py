"""How a score moves when the features, the languages or the measurements change."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..base.errors import InputError
from ..base.hashing import seed_from
from ..core.matrix import Matrix
from ..harness.session import Harness, MatrixLike, MethodLike, ProtocolLike
from ..scoring.fits import feature_names, keep_features
from .importance import feature_groups, matching_features, predict_with_shuffles
from .trials import Metrics, Trial, predict_trials


def scramble_features(
    matrix: MatrixLike,
    method: MethodLike,
    protocol: ProtocolLike | None = None,
    *,
    features: Sequence[str],
    replicates: int = 10,
    metrics: Metrics = None,
    seed: int = 0,
    harness: Harness | None = None,
) -> pd.DataFrame:
    """A row of scores per replicate, in which each language has another's values for all of `features`.

    If they are as good as the intact score, the block only tells languages apart.
    """
    trial = Trial.of(matrix, method, protocol, seed, harness)
    names, judge = matching_features(trial.pairs, features), trial.judge(metrics)
    shuffles = [(names, seed_from(seed, "scramble", replicate)) for replicate in range(replicates)]
    return pd.DataFrame(map(judge, predict_with_shuffles(trial, shuffles)))


def feature_ablation(
    matrix: MatrixLike,
    method: MethodLike,
    protocol: ProtocolLike | None = None,
    *,
    groups: Mapping[str, Sequence[str]],
    metrics: Metrics = None,
    seed: int = 0,
    harness: Harness | None = None,
) -> pd.DataFrame:
    """Scores with each of `groups` alone, and without it. Columns: group, use, features, then the metrics."""
    trial = Trial.of(matrix, method, protocol, seed, harness)
    judge, everything = trial.judge(metrics), feature_names(trial.pairs)
    rows, trials = [], []
    for group, names in feature_groups(trial.pairs, groups).items():
        for use, kept in (("alone", set(names)), ("without", set(everything) - set(names))):
            if kept:
                rows.append({"group": group, "use": use, "features": len(kept)})
                trials.append(replace(trial, pairs=keep_features(trial.pairs, kept)))
    return pd.DataFrame(row | judge(each) for row, each in zip(rows, predict_trials(trials), strict=True))


def well_covered(
    matrix: MatrixLike, provider: str, floor: float, *, harness: Harness | None = None
) -> Matrix:
    """The matrix among the languages for which `provider` knows something, and at least the share `floor`."""
    harness = harness or Harness()
    loaded = harness.matrix(matrix)
    coverage = harness.features.table(loaded, provider).coverage()
    kept = [label for label, share in zip(loaded.labels, coverage, strict=True) if share and share >= floor]
    if not kept:
        raise InputError(f"{provider} covers no language of {loaded.name} to a share of {floor}.")
    return loaded.restrict(kept)


def coverage_floors(
    matrix: MatrixLike,
    method: MethodLike,
    protocol: ProtocolLike | None = None,
    *,
    provider: str,
    floors: Sequence[float] = (0.7, 0.6, 0.5, 0.4, 0.0),
    metrics: Metrics = None,
    seed: int = 0,
    harness: Harness | None = None,
) -> pd.DataFrame:
    """The scores on `well_covered` languages. Columns: floor, languages, then the metrics."""
    harness = harness or Harness()
    loaded = harness.matrix(matrix)
    parts = [well_covered(loaded, provider, floor, harness=harness) for floor in floors]
    trials = [Trial.of(part, method, protocol, seed, harness) for part in parts]
    return pd.DataFrame(
        {"floor": floor, "languages": len(trial.matrix.languages)} | trial.judge(metrics)(predicted)
        for floor, trial, predicted in zip(floors, trials, predict_trials(trials), strict=True)
    )


def add_noise(
    matrix: MatrixLike,
    method: MethodLike,
    protocol: ProtocolLike | None = None,
    *,
    width: float,
    replicates: int = 100,
    metrics: Metrics = None,
    seed: int = 0,
    harness: Harness | None = None,
) -> pd.DataFrame:
    """Train on scores with uniform noise of up to `width`, and score on the clean ones. A row a replicate."""
    trial = Trial.of(matrix, method, protocol, seed, harness)
    noise = np.random.default_rng(seed).uniform(-width, width, (replicates, len(trial.pairs)))
    trials = [replace(trial, scores=trial.scores + each) for each in noise]
    return pd.DataFrame(map(trial.judge(metrics), predict_trials(trials, f"{trial.name}: noise")))
