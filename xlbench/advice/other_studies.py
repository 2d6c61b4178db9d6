"""Advice from every registered study, for a model and data set that none of them measured."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.sealing import scores_sealed
from ..catalog.methods import Method
from ..core.interfaces import Predictor
from ..core.matrix import Matrix, MatrixInfo
from ..core.pairs import Pairs
from ..harness.session import Harness
from ..scoring.fitting import fit, predict
from .estimates import FEWEST_CELLS, estimate
from .outlook import REACH, Outlook
from .question import Question
from .wanted_pairs import measured_scores

Value = TypeVar("Value")


def weighs_studies(method: Method) -> bool:
    """Whether it can rank with no scores at hand, and says how far off it may be."""
    predictor = method.predictor
    return not predictor.needs_scores and predictor.portable and hasattr(predictor, "covariance")


def unmeasured(task: str) -> Matrix:
    """The user's own study of a task, before its first run."""
    nothing = np.zeros(0, np.intp)
    return Matrix(f"your {task}", (), nothing, nothing, np.zeros(0), MatrixInfo(task=task))


def compares_sources(matrix: Matrix) -> bool:
    """Whether it has scores enough to predict from, and any target's differ."""
    return len(matrix) >= FEWEST_CELLS and pd.Series(matrix.scores).groupby(matrix.target).nunique().max() > 1


def ranker_for(harness: Harness, method: Method, task: str, without: Sequence[Matrix]) -> Predictor:
    """`method`, fitted for a new study of `task` on all studies but those of the matrices `without`."""
    studies = harness.evidence.studies.load()[0]
    theirs = {study for each in without for study in harness.evidence.about(each, False).withheld}
    withheld = sorted(theirs & {each.study for each in studies})

    def fitted() -> Predictor:
        # Any languages will do, since the fit is portable. These have their features already.
        new = replace(unmeasured(task), languages=min((each.languages for each in studies), key=len))
        with harness.evidence.withholding(withheld):
            return fit(method.predictor, harness.pairs(new, method), np.zeros(0), 0)

    return remembered(harness, method, ["fit", task, withheld], fitted)


def remembered(
    harness: Harness,
    method: Method,
    what: object,
    compute: Callable[[], Value],
    studies: Sequence[Matrix] = (),
) -> Value:
    """`compute()`, which rests on `method` and `studies`, by default all. A hit loads no features."""
    providers = harness.features.providers_of(method.features, method.options)
    scores = [(each.name, each.info, each.digest) for each in studies or harness.evidence.studies.load()[0]]
    return harness.engine.remembered([what, method.predictor, providers, scores], compute)


def outlooks_from_studies(
    harness: Harness, method: Method, pairs: Pairs, question: Question, seed: int
) -> list[Outlook]:
    """On the scale of the question's matrix or, if that has no scores, in standard deviations."""
    matrix, asked = question.matrix, question.pools
    fitted: Any = ranker_for(harness, method, matrix.info.task, matrix.sides)
    cells = pairs.between(*question.cells)
    means = predict(fitted, cells)[0]
    scales = _scales(harness, matrix, list(asked), seed) if len(matrix) else None
    outlooks = []
    with scores_sealed():
        parts = pd.DataFrame(fitted.explain(cells)) if hasattr(fitted, "explain") else None
        for place, (target, sources) in enumerate(asked.items()):
            rows = cells.target == target
            mean, covariance = means[rows], fitted.covariance(cells[rows], means[rows])
            values = np.full((3, len(sources)), np.nan)
            if scales is not None:
                level, doubt, spread = scales[place]
                usual = np.isin(sources, matrix.source)
                lead = mean - (mean[usual] if usual.any() else mean).mean()
                # Scores bunch near the top, and the usual spread could put a source above any on record.
                spread = np.clip((matrix.scores.max() - level) / max(lead.max(), 1e-9), spread / 4, spread)
                mean, covariance = level + spread * lead, spread**2 * covariance
                reach = REACH * np.sqrt(doubt**2 + covariance.diagonal())
                values = np.vstack(
                    [matrix.to_units(mean), np.sort(matrix.to_units(mean + np.outer([-1, 1], reach)), 0)]
                )
            order = np.argsort(-means[rows], kind="stable")
            outlooks.append(
                Outlook(
                    target, sources, order, mean, covariance, values, None if parts is None else parts[rows]
                )
            )
    return outlooks


def _scales(harness: Harness, matrix: Matrix, targets: list[int], seed: int) -> Floats:
    """A row a target: the mean score of the matrix's sources, that mean's deviation, and their spread."""
    sources = np.unique(matrix.source)
    cells = np.tile(sources, len(targets)), np.repeat(targets, len(sources))
    measured = measured_scores(matrix, *cells)
    frame = pd.DataFrame({"measured": measured, "score": measured, "doubt": 0.0}, index=cells[1])
    if (gaps := np.isnan(measured) & (cells[0] != cells[1])).any():
        advisor = harness.method(harness.catalog.defaults.advisor)
        values = estimate(
            harness, replace(matrix, sides=()), advisor, (cells[0][gaps], cells[1][gaps]), seed
        ).values
        frame.loc[gaps, "score"], frame.loc[gaps, "doubt"] = values[0], np.ptp(values, axis=0) / (2 * REACH)
    by_target = frame.groupby(level=0, sort=False)
    usual = pd.Series(matrix.scores).groupby(matrix.target).var().fillna(0).mean()
    runs = by_target["measured"].count()
    variance = (runs * by_target["measured"].var().fillna(usual) + usual) / (runs + 1)
    return np.column_stack([by_target["score"].mean(), by_target["doubt"].mean(), np.sqrt(variance)])
