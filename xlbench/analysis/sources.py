"""Which source is best, before and after the bias layer."""

from typing import Literal

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.errors import InputError, unknown_name
from ..core.matrix import Matrix
from ..harness.session import Harness, MatrixLike, MethodLike, ProtocolLike
from ..scoring.jackknife import estimate, without_each
from ..scoring.least_squares import two_way_effects
from .bias import Descriptors, residuals
from .resampling import bootstrapped, draw_counts
from .trials import Trial, with_scores

DIGITS = 9  # means that agree this far, relative to the largest, are tied


def rank_best_first(
    values: "pd.Series[float]", method: Literal["min", "average"] = "min"
) -> "pd.Series[float]":
    """Rank values, with 1 for the highest. Values that differ only by rounding tie."""
    rounded = (values / (values.abs().max() or 1)).round(DIGITS)
    return rounded.rank(ascending=False, method=method)


def _levels(matrix: Matrix) -> Floats:
    """Each language's level as a source on an average target; NaN if it is not a source."""
    levels = np.full(len(matrix.languages), np.nan)
    if len(matrix):
        mean, effects, _ = two_way_effects(matrix.pairs, matrix.scores)
        levels[matrix.source] = mean + effects[matrix.source]
    return levels


def source_rankings(
    matrix: MatrixLike,
    method: MethodLike | None = None,
    protocol: ProtocolLike | None = None,
    descriptors: Descriptors = None,
    *,
    seed: int = 0,
    harness: Harness | None = None,
) -> pd.DataFrame:
    """A row per source, best first: its level, and the rank of that, in several senses.

    measured: on an average target, so a source gains nothing from having been tried on easy ones.
    debiased: the same after the bias layer.
    cross_family: on targets of another family.
    predicted: from the held-out predictions of `method`, if one is given.
    """
    harness = harness or Harness()
    loaded = harness.matrix(matrix)
    family = pd.factorize(np.array([each.family or each.key for each in loaded.languages], object))[0]
    versions = {
        "measured": loaded,
        "debiased": with_scores(loaded, residuals(loaded, descriptors, harness)),
        "cross_family": with_scores(loaded, loaded.scores, family[loaded.source] != family[loaded.target]),
    }
    if method is not None:
        trial = Trial.of(loaded, method, protocol, seed, harness)
        versions["predicted"] = with_scores(loaded, trial.by_pair(trial.predict()))
    table = pd.DataFrame({"source": loaded.labels, "name": [each.name for each in loaded.languages]})
    for name, version in versions.items():
        table[name] = _levels(version)
        table[f"{name}_rank"] = rank_best_first(table[name]).astype("Int64")
    return table.dropna(subset="measured").sort_values(["measured_rank", "source"], ignore_index=True)


def source_coverage(
    matrix: MatrixLike, threshold: float = 0.0, *, harness: Harness | None = None
) -> pd.DataFrame:
    """How well each source serves the targets.

    A row a source, highest mean score first.

    Columns: source, targets, mean, positive (targets where it scores above `threshold`), wins (targets
    where no source does better) and sole_wins (where every other does worse).
    """
    loaded = (harness or Harness()).matrix(matrix)
    cells = loaded.to_frame().assign(score=loaded.scores, positive=loaded.scores > threshold)
    cells["wins"] = cells["score"] == cells.groupby("target")["score"].transform("max")
    cells["sole_wins"] = cells["wins"] & (cells.groupby("target")["wins"].transform("sum") == 1)
    by_source = cells.groupby("source")
    table = pd.DataFrame({"targets": by_source.size(), "mean": by_source["score"].mean()})
    table = table.join(by_source[["positive", "wins", "sole_wins"]].sum()).reset_index()
    return table.sort_values("mean", key=rank_best_first, kind="stable", ignore_index=True)


def source_gap(
    matrix: MatrixLike,
    source: str,
    rival: str,
    *,
    shared_targets: bool = True,
    bootstrap: bool = False,
    seed: int = 0,
    harness: Harness | None = None,
) -> pd.DataFrame:
    """The mean score of `source` less that of `rival`: gap, low, high and p.

    The interval leaves out each target in turn, or with `bootstrap` draws targets.
    Without `shared_targets`, each mean also takes in the targets that only its source has.
    """
    loaded = (harness or Harness()).matrix(matrix)
    cells = loaded.to_frame().assign(score=loaded.scores)
    grid = cells.pivot(index="source", columns="target", values="score")
    for label in (source, rival):
        if label not in grid.index:
            raise unknown_name("source", label, grid.index)
    both = grid.loc[[source, rival]].dropna(axis=1, how="any" if shared_targets else "all").to_numpy()
    if (n := both.shape[1]) < 2:
        raise InputError(f"{source} and {rival} share under two targets, too few to compare them.")
    counts = draw_counts(n, seed) if bootstrap else without_each(n)
    with np.errstate(invalid="ignore"):
        gaps = np.subtract(*(np.nan_to_num(both) @ counts.T / (np.isfinite(both) @ counts.T)))
    gap, low, high, p = bootstrapped(gaps) if bootstrap else estimate(gaps)
    return pd.DataFrame([{"source": source, "rival": rival, "gap": gap, "low": low, "high": high, "p": p}])
