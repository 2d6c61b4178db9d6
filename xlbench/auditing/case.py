"""What is audited, and how much work each check may do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..analysis.nulls import first_known
from ..base.errors import InputError
from ..catalog.methods import Method
from ..core.interfaces import Protocol
from ..core.matrix import Matrix
from ..harness.outcomes import Outcome
from ..harness.running import evaluate
from ..harness.session import Harness
from ..scoring.control import TwoWayMeans
from ..scoring.table import Record
from ..scoring.tally import Key


@dataclass(frozen=True)
class Effort:
    """Counted in evaluations of the method. It follows from the matrix's size, never from a clock."""

    score_shuffles: int
    language_shuffles: int
    stop_after: int | None
    feature_shuffles: int

    @classmethod
    def of(cls, folds: int, pairs: int, replicates: int | None, blocks: int | None) -> "Effort":
        work = folds * pairs
        languages, features = (99, 24) if work <= 20_000 else (39, 24) if work <= 200_000 else (19, 12)
        if replicates:
            return cls(replicates, replicates, None, blocks or features)
        return cls(19, languages, 10 if languages == 99 else 5, blocks or features)


@dataclass(frozen=True, eq=False)
class Case:
    """`key` is the score on trial, as (view, metric)."""

    harness: Harness
    outcome: Outcome
    record: Record
    controls: Sequence[Record]
    key: Key
    seed: int
    effort: Effort

    @property
    def matrix(self) -> Matrix:
        return self.outcome.matrix

    @property
    def method(self) -> Method:
        return self.outcome.method

    @property
    def protocol(self) -> Protocol:
        return self.outcome.split.protocol

    @property
    def metric(self) -> str:
        return self.key[1]

    @property
    def score(self) -> float:
        return float(self.record.tally.values[self.key][0])

    @property
    def ranks_only(self) -> bool:
        return self.method.ranks_only or self.matrix.info.ranks_only

    @property
    def in_logs(self) -> str:
        return ", in logs" * (self.matrix.info.transform == "log")

    @property
    def shuffled(self) -> str:
        """What moves when languages are shuffled. A method with no features may read `pairs.languages`."""
        return "features" if self.method.features else "identities"

    def analyse(self, function: Any, **options: Any) -> Any:
        """Call one of `xlbench.analysis` on this case."""
        return function(
            self.matrix, self.method, self.protocol, seed=self.seed, harness=self.harness, **options
        )


def open_case(
    harness: Harness,
    matrix: Matrix,
    method: Method,
    protocol: Protocol,
    *,
    metric: str | None,
    seed: int,
    replicates: int | None,
    blocks: int | None,
) -> Case:
    """Runs the method and every control."""
    if len(matrix) and not np.ptp(matrix.scores):
        raise InputError(f"All scores of {matrix.name} are equal, so there is nothing to audit.")
    registered = [each for each in harness.catalog.methods.values() if each.control and each.default]
    controls = {each.name: each for each in [Method.of(TwoWayMeans()), *registered]}
    is_control = controls.pop(method.name, None) and method.control
    results = evaluate(matrix, [method, *controls.values()], protocol, seed=seed, harness=harness)
    outcome = results.outcomes[0]
    _ = outcome.predicted  # raises if the method failed or is unavailable
    record, *others = results.records
    known = [key for key, values in record.tally.values.items() if np.isfinite(values[0])]
    wanted = [metric] if metric else ["skill", "pearson", "spearman"]
    key = first_known(wanted, known, f"{method.name} on {matrix.name} under {protocol.name}")
    effort = Effort.of(len(outcome.split.folds), len(matrix), replicates, blocks)
    # A control stays among the controls, or the best of them would show a gain over the second best.
    return Case(harness, outcome, record, [*others, record] if is_control else others, key, seed, effort)
