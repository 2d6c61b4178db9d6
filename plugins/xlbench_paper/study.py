"""The paper's data and models, with one seed for its forests and its resampling."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from xlbench import Floats, Harness, Ints, Matrix, Method, Pairs, Protocol, analysis

from .folds import PAPER_SEED, KeepLast, PaperUnseen, pooled
from .ridge_importance import fold_importance, global_importance, rank_by_inner_folds

LOLO = KeepLast()
Scores = dict[str, float]


class Data:
    """What no seed changes."""

    def __init__(self, harness: Harness) -> None:
        self.harness = harness
        self.matrix = harness.matrix("atlas-24-harmsen")

    @cached_property
    def atlas38(self) -> Matrix:
        """All 38 languages as the paper reads them: rows as sources, and features by exact code."""
        atlas = self.harness.matrix("atlas-38")
        cells = atlas.to_frame()
        languages = {each.label: replace(each, fallbacks=False) for each in atlas.languages}
        sources, targets = list(cells["target"]), list(cells["source"])
        return Matrix.from_pairs("atlas-38-harmsen", sources, targets, atlas.values, atlas.info, languages)

    @cached_property
    def wals22(self) -> Matrix:
        return analysis.well_covered(self.matrix, "wals", 0, harness=self.harness)

    @cached_property
    def wals_groups(self) -> pd.DataFrame:
        """Each language's WALS family and genus; "" where it has none."""
        return self.harness.features.table(self.matrix, "wals").languages[["family", "genus"]].fillna("")

    @cached_property
    def descriptors(self) -> pd.DataFrame:
        """Those of the bias layer, under the paper's names."""
        features = ["metadata:script_differs", "metadata:log_wikipedia"]
        columns = self.harness.pairs(self.matrix, [*features, "grambank:lineage_distance", "grambank:geo_km"])
        names = {
            "scr": "metadata:script_differs",
            "gene": "grambank:lineage_distance",
            "geo": "grambank:geo_km",
            "res_s": "metadata:log_wikipedia@source",
            "res_t": "metadata:log_wikipedia@target",
        }
        return pd.DataFrame({short: columns.numeric[name] for short, name in names.items()}, dtype=float)

    @cached_property
    def union(self) -> Pairs:
        return self.harness.pairs(self.matrix, ["grambank", "wals"])

    @cached_property
    def global_importance(self) -> Floats:
        scores = [self.matrix.scores]
        return self.harness.engine.map(global_importance, scores, self.union, label="importance")[0]

    @cached_property
    def fold_importance(self) -> Floats:
        scores = [self.matrix.scores]
        return self.harness.engine.map(fold_importance, scores, self.union, label="importance")[0]

    @cached_property
    def leak_free_rankings(self) -> dict[str, Sequence[str]]:
        """For each LOLO fold, the features by their importance among its training languages."""
        trial = analysis.Trial.of(self.matrix, "tuned-forest", LOLO, harness=self.harness)
        return analysis.fold_rankings(trial, rank_by_inner_folds)


@dataclass(frozen=True, eq=False)
class Study:
    data: Data
    seed: int = PAPER_SEED

    @property
    def harness(self) -> Harness:
        return self.data.harness

    @property
    def matrix(self) -> Matrix:
        return self.data.matrix

    @property
    def options(self) -> dict[str, Any]:
        """For the general analyses."""
        return {"seed": self.seed, "harness": self.harness}

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    def method(self, name: str = "tuned-forest", **params: Any) -> Method:
        """A forest has the same seed in every fold."""
        found = self.harness.method(name)
        seeded = {"random_state": self.seed} if "random_state" in found.predictor.get_params() else {}
        return found.with_params(**seeded | params)

    def trial(
        self, method: Method, protocol: Protocol = LOLO, matrix: Matrix | None = None
    ) -> analysis.Trial:
        return analysis.Trial.of(matrix or self.matrix, method, protocol, harness=self.harness)

    def lolo(self, method: Method, matrix: Matrix | None = None) -> Scores:
        return score_trials([self.trial(method, LOLO, matrix)])[0]

    def over_seeds(
        self, method: Method, protocol: Protocol, count: int, matrix: Matrix | None = None
    ) -> Scores:
        """Mean scores over `count` forest seeds, from this study's up."""
        trial = self.trial(method, protocol, matrix)
        forests = [method.with_params(random_state=self.seed + step).predictor for step in range(count)]
        return mean_scores(score_trials([replace(trial, predictor=forest) for forest in forests]))

    def unseen(self, method: Method, matrix: Matrix | None = None) -> Scores:
        return self.over_seeds(method, PaperUnseen(), 3, matrix)

    def leave_k(self, method: Method, partitions: Sequence[Ints]) -> Floats:
        """The Pearson of each partition, given as a row of languages for each fold."""
        trial = self.trial(method)
        splits = [self.harness.split(self.matrix, KeepLast(groups)) for groups in partitions]
        return np.array([each["pearson"] for each in score_trials([replace(trial, split=s) for s in splits])])


def score_trials(trials: Sequence[analysis.Trial]) -> list[Scores]:
    """Against each matrix's own scores."""
    predictions = zip(trials, analysis.predict_trials(trials), strict=True)
    return [pooled(trial.matrix.scores[trial.split.rows], predicted) for trial, predicted in predictions]


def mean_scores(scores: Sequence[Scores]) -> Scores:
    return {name: float(np.mean([each[name] for each in scores])) for name in scores[0]}
