"""Where the variance of the measured scores lies."""

import numpy as np
import pandas as pd

from ..analysis.bias import explained
from ..analysis.trials import Trial
from ..base.arrays import Floats, Ints
from ..core.matrix import Matrix
from ..report import Report, heatmap
from ..scoring.control import TwoWayMeans
from .case import Case
from .findings import Finding, Row, not_applicable


def variance_shares(matrix: Matrix) -> pd.DataFrame:
    """The share of sources, targets and single pairs, and what each would get if the scores were noise.

    Where gaps make sources and targets overlap, each is credited with the mean over both orders of fitting.
    """
    pairs, scores = matrix.pairs, matrix.scores
    both = explained(scores, TwoWayMeans().fit(pairs, scores).predict(pairs))
    source, target = (explained(scores, _means(end, scores)) for end in (pairs.source, pairs.target))
    chance = [(len(np.unique(end)) - 1) / (len(pairs) - 1) for end in (pairs.source, pairs.target)]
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


def check_variance(case: Case) -> Finding:
    if case.matrix.info.ranks_only:
        return not_applicable(f"{case.matrix.name} holds ranks within each target, not scores")
    table = variance_shares(case.matrix)
    source, target, pair = table["share"]
    sentences = [
        f"Differences among targets make {target:.0%} of the variance, and among sources {source:.0%}.",
        f"The other {pair:.0%} is particular to the pair, or noise.",
    ]
    if (chance := 1 - table["share in pure noise"].iloc[2]) > 0.25:
        sentences.append(f"With so few pairs, the two would take {chance:.0%} even of pure noise.")
    elif pair < 0.5:
        sentences.append("So a method can correlate well by knowing each language's level and no more.")

    def illustrate(report: Report) -> None:
        report.table("audit-variance", table, "Shares of the variance of all measured scores.")
        _draw_matrices(case, report)

    rows = [Row(part, None, "share", share, headline=True) for part, share, _ in table.itertuples(False)]
    return Finding(sentences, rows, illustrate)


def _draw_matrices(case: Case, report: Report) -> None:
    matrix = case.matrix
    drawn = {"measured": (matrix.values, f"Measured: {matrix.name}", "The measured scores.")}
    if not case.ranks_only:
        trial = case.analyse(Trial.of)
        drawn["predicted"] = (
            matrix.to_units(trial.by_pair(case.outcome.predicted)),
            f"Predicted: {case.method.name}, {case.protocol.name}",
            "Held-out predictions, averaged over the folds that test a pair, in the same colours.",
        )
    low, high = matrix.values.min(), matrix.values.max()
    for name, (values, title, caption) in drawn.items():
        picture = heatmap(
            matrix,
            values,
            title=title,
            label=matrix.info.metric,
            diverging=low < 0 < high,
            limits=(low, high),
        )
        report.figure(f"audit-{name}", picture, caption)
