"""Catching a method that carries a copy of the scores.

Source and target effects, kinship and the method's own features are what an honest method can know of a
held-out pair, whatever it was trained on. What is left of the score is mostly noise. A method whose
predictions account for nearly all of that has seen it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..base.arrays import Floats
from ..catalog.methods import Method
from ..core.features import OWN_COLUMNS, Features
from ..core.interfaces import Fold, Protocol
from ..core.matrix import Matrix
from ..core.pairs import Pairs
from ..engine.jobs import Job
from ..harness.results import Results
from ..harness.session import Harness
from ..languages.kinship import Kinship
from ..scoring.fitting import predict_fold

KNOWN_UNTRAINED = 0.8  # the share of what is left that betrays a copy, without the true training scores
KNOWN_TRAINED = 0.95  # and with them
LEAST_FREEDOM = 12  # held-out pairs beyond the number of terms fitted; with fewer, chance reaches that
MOST_HELD_OUT = 20


class OneGroup(Protocol):
    """Holds out a quarter of the languages, but at least three."""

    name = "one-group"

    def folds(self, pairs: Pairs, rng: np.random.Generator) -> Iterator[Fold]:
        held = np.zeros(len(pairs.languages), bool)
        for end in (pairs.source, pairs.target):
            languages = rng.permutation(np.unique(end))
            wanted = np.clip(len(languages) // 4, min(3, len(languages) - 3), MOST_HELD_OUT)
            held[languages[~held[languages]][: max(wanted - held[languages].sum(), 0)]] = True
        test = held[pairs.source] | held[pairs.target]
        yield Fold("held out", ~test, test)


def carried_copies(harness: Harness, results: Results) -> dict[str, str]:
    """For each method of `results` that knows held-out scores, what was seen."""
    ran: dict[Matrix, dict[str, Method]] = {}
    for outcome in results.outcomes:
        if outcome.status == "ok":
            ran.setdefault(outcome.matrix, {})[outcome.method.name] = outcome.method
    found: dict[str, str] = {}
    for matrix, methods in ran.items():
        for name, evidence, share, limit in shares_known(harness, matrix, list(methods.values())):
            if share >= limit:
                found.setdefault(
                    name,
                    f"it carries a copy of the scores of {matrix.name}: {evidence} for {share:.0%} of what "
                    "effects, kinship and other features leave of held-out scores",
                )
    return found


def shares_known(
    harness: Harness, matrix: Matrix, methods: Sequence[Method]
) -> Iterator[tuple[str, str, float, float]]:
    """The method, what was tried, the share that it knew, and the limit. It takes three fits a method."""
    folds, scores = harness.split(matrix, OneGroup()).folds, matrix.scores
    if not folds or not np.ptp(scores):
        return
    held = HeldOut.of(matrix.pairs[folds[0].test], scores[folds[0].test])
    flat = scores.mean() + 1e-3 * scores.std() * np.random.default_rng(0).normal(size=len(scores))
    versions = (scores, scores.min() + scores.max() - scores, flat)
    with harness.evidence.officially():
        given = [harness.pairs(matrix, method) for method in methods]
    jobs = [
        Job(
            predict_fold,
            folds,
            (method.predictor, pairs, each),
            f"{matrix.name}: {method.name}, altered scores",
        )
        for method, pairs in zip(methods, given, strict=True)
        for each in versions
    ]
    # A method may fail on scores unlike any real ones, which shows nothing.
    rows = [np.zeros(len(held.pairs)) if d.error else d.values[0][0] for d in harness.engine.run(jobs)]
    for method, pairs, (true, mirrored, unlearnt) in zip(
        methods, given, np.reshape(rows, (len(methods), len(versions), -1)), strict=True
    ):
        tables = {name: held.columns(table) for name, table in pairs.features.items()}
        features = [column for columns in tables.values() for column in columns]
        for evidence, predicted, limit in [
            ("trained on nearly equal scores, its predictions still account", unlearnt, KNOWN_UNTRAINED),
            # What an honest part learns from the two cancels, and a copy stays.
            ("trained on reversed scores, its predictions still account", true + mirrored, KNOWN_UNTRAINED),
            ("its predictions account", true, KNOWN_TRAINED),
        ]:
            yield method.name, evidence, held.share([predicted, held.ranks(predicted)], features), limit
        for name, columns in tables.items():
            if columns and name != OWN_COLUMNS:
                others = [column for other in tables if other != name for column in tables[other]]
                yield (
                    method.name,
                    f"the features of {name} account",
                    held.share(columns, others),
                    KNOWN_UNTRAINED,
                )


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Test pairs, and least squares on them with an effect for each source and each target."""

    pairs: Pairs
    scores: Floats
    kinship: Sequence[Floats]
    effects: Any  # sparse: a row per pair, a column per source and per target
    inverse: Floats
    freedom: int

    @classmethod
    def of(cls, pairs: Pairs, scores: Floats) -> "HeldOut":
        kin, n = Kinship.of(pairs.languages), len(pairs.languages)
        tables = (kin.same_script, kin.descent, kin.descent > 0, np.exp(-kin.km / 3000))
        ends = np.unique(np.column_stack([pairs.source, pairs.target + n]).ravel(), return_inverse=True)[1]
        effects: Any = csr_array((np.ones(len(ends)), ends, np.arange(0, len(ends) + 1, 2)))
        inverse = np.linalg.pinv((effects.T @ effects).toarray(), 1e-10, hermitian=True)
        kinship = [table[pairs.source, pairs.target].astype(float) for table in tables]
        return cls(pairs, scores, kinship, effects, inverse, len(pairs) - len(inverse))

    def columns(self, features: Features) -> list[Floats]:
        """Each pair table, with its mean where it is unknown."""
        columns = [
            table[self.pairs.source, self.pairs.target].astype(float) for table in features.pairs.values()
        ]
        return [
            np.where(np.isfinite(c), c, c[np.isfinite(c)].mean()) for c in columns if np.isfinite(c).any()
        ]

    def ranks(self, values: Floats) -> Floats:
        """Within each target, from 0 to 1: all that a ranker's copy need keep."""
        return pd.Series(values).groupby(self.pairs.target).rank(pct=True).to_numpy()

    def share(self, suspects: Sequence[Floats], allowed: Sequence[Floats]) -> float:
        """The adjusted partial R2 of `suspects`, for the scores or their ranks, whichever is higher."""
        by_source = np.bincount(self.pairs.source, self.ranks(self.scores))[self.pairs.source]
        usual_order = self.ranks(by_source / np.bincount(self.pairs.source)[self.pairs.source])
        known = [*self.kinship, usual_order, *allowed]
        if self.freedom - len(known) - len(suspects) < LEAST_FREEDOM:
            return 0.0
        table = np.column_stack([self.scores, self.ranks(self.scores), *known, *suspects])
        table = (table - table.mean(axis=0)) / np.where(np.ptp(table, axis=0) > 0, table.std(axis=0), np.inf)
        table -= self.effects @ (self.inverse @ (self.effects.T @ table))
        table[:, table.std(axis=0) < 1e-6] = 0  # only rounding was left
        truth, errors = table[:, :2], []
        for terms in (table[:, 2 : 2 + len(known)], table[:, 2:]):
            weights, _, rank, _ = np.linalg.lstsq(terms, truth, 1e-8)
            errors.append(np.sum((truth - terms @ weights) ** 2, axis=0) / (self.freedom - rank))
        left = errors[0] > 1e-4  # a made-up matrix may leave nothing to know
        return float(np.max(1 - errors[1][left] / errors[0][left], initial=0))
