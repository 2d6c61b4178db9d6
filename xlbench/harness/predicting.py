"""Fitting methods in the folds of splits, as jobs of the engine."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..base.errors import ExpectedError
from ..base.provenance import DataSource
from ..catalog.methods import Method
from ..core.matrix import Matrix
from ..core.pairs import Pairs
from ..engine.jobs import Done, Job
from ..scoring.fitting import predict_fold
from ..scoring.splits import Split, SplitFold
from .outcomes import Outcome

if TYPE_CHECKING:
    from .session import Harness


def predict_all(
    harness: "Harness", boards: Mapping[Matrix, Sequence[Split]], methods: Sequence[Method], advice: str = ""
) -> list[Outcome]:
    """By matrix, method and split. All share one queue, whose length can be foretold."""
    outcomes, jobs = [], {}
    for matrix, splits in boards.items():
        harness.features.prepare((matrix, method.features, method.options) for method in methods)
        scores = matrix.scores
        for method in methods:
            try:
                pairs = harness.pairs(matrix, method)
            except ExpectedError as error:
                outcomes += [Outcome(matrix, method, split, error=error) for split in splits]
                continue
            common, sources = (method.predictor, pairs, scores), _sources(pairs)
            for split in splits:
                label = f"{matrix.name}: {method.name}, {split.protocol.name}"
                job = Job(predict_fold, split.folds, common, label, method.name, SplitFold.identity)
                jobs[len(outcomes)] = job
                outcomes.append(Outcome(matrix, method, split, sources=sources))
    for position, done in zip(jobs, harness.engine.run(list(jobs.values()), advice=advice), strict=True):
        outcomes[position] = _completed(outcomes[position], done)
    return outcomes


def _sources(pairs: Pairs) -> tuple[DataSource, ...]:
    others = (*pairs.evidence.sides, *pairs.evidence.others)
    found = [source for table in pairs.features.values() for source in table.sources]
    return tuple(dict.fromkeys([*found, *(source for other in others for source in other.sources)]))


def _completed(outcome: Outcome, done: Done) -> Outcome:
    if error := done.error:
        fold = done.failed_item
        return replace(outcome, error=error.at(f"fold {fold.name.removeprefix('fold ')}") if fold else error)
    rows = min(map(len, done.values))  # intervals count only if every fold has them
    return replace(outcome, values=np.hstack([value[:rows] for value in done.values]), seconds=done.seconds)
