"""The field's standard predictors, on LightGBM."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from xlbench import Floats, Ints, Pairs, Predictor, Unavailable

URIEL_DISTANCES = ("genetic", "syntactic", "featural", "phonological", "inventory", "geographic")
OWN = "matrix"


class Boosted(Predictor):
    """Uses the matrix's own columns alone if any describes pairs; otherwise ours, with any sizes it has."""

    features: Sequence[str] = (
        OWN,
        *(f"uriel:{name}" for name in URIEL_DISTANCES),
        "vocab-overlap",
        "metadata:log_wikipedia",
    )

    def __init__(
        self, n_estimators: int, learning_rate: float, num_leaves: int, min_samples_leaf: int
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.num_leaves = num_leaves
        self.min_samples_leaf = min_samples_leaf

    def columns(self, pairs: Pairs) -> Floats:
        own_only = OWN in pairs.features and pairs.features[OWN].pairs
        columns = [
            values for name, values in pairs.numeric.items() if name.startswith(f"{OWN}:") or not own_only
        ]
        return np.column_stack(columns).astype(float)

    def train(self, columns: Floats, labels: Any, group: Any = None, **settings: Any) -> None:
        try:
            import lightgbm
        except OSError as error:  # its wheels do not bring OpenMP with them
            raise Unavailable(
                "LightGBM does not load. It needs the OpenMP library: `brew install libomp` on macOS, "
                f"`apt install libgomp1` on Debian or Ubuntu. The loader said: {str(error).splitlines()[0]}"
            ) from error

        settings |= {
            "learning_rate": self.learning_rate,
            "num_leaves": self.num_leaves,
            "min_data_in_leaf": self.min_samples_leaf,
        }
        settings |= {"num_threads": 1, "deterministic": True, "force_row_wise": True, "verbosity": -1}
        data = lightgbm.Dataset(columns, labels, group=group)
        # Otherwise LightGBM writes the trees out as text and reads them back.
        self.booster_ = lightgbm.train(settings, data, self.n_estimators, keep_training_booster=True)
        self.booster_.free_dataset()

    def predict(self, pairs: Pairs) -> Floats:
        return np.asarray(self.booster_.predict(self.columns(pairs), num_threads=1))


class LangRank(Boosted):
    """LambdaRank on distances, overlap and sizes, with each target as a query."""

    name = "langrank"
    ranks_only = True
    citation = "Lin et al. 2019, Choosing Transfer Languages for Cross-Lingual Learning (ACL)"

    def __init__(
        self,
        n_estimators: int = 100,
        learning_rate: float = 0.1,
        num_leaves: int = 16,
        min_samples_leaf: int = 5,
    ) -> None:
        super().__init__(n_estimators, learning_rate, num_leaves, min_samples_leaf)

    def fit(self, pairs: Pairs, scores: Floats) -> Self:
        order, labels, queries = relevance(pairs, scores)
        self.train(self.columns(pairs[order]), labels, queries, objective="lambdarank")
        return self


def relevance(pairs: Pairs, scores: Floats) -> tuple[Ints, Floats, Ints]:
    """The pairs' order by target; in it, 10 for a target's best source down to 0; each target's count."""
    order = np.lexsort((pairs.source, pairs.target))
    rank = pd.Series(scores[order]).groupby(pairs.target[order]).rank(method="min", ascending=False)
    return order, np.maximum(11 - rank.to_numpy(), 0), np.unique(pairs.target, return_counts=True)[1]


class NLPerf(Boosted):
    """Boosted regression trees on distances, overlap and sizes."""

    name = "nlperf"
    citation = "Xia et al. 2020, Predicting Performance for Natural Language Processing Tasks (ACL)"

    def __init__(
        self,
        n_estimators: int = 100,
        learning_rate: float = 0.1,
        num_leaves: int = 64,
        min_samples_leaf: int = 3,
    ) -> None:
        super().__init__(n_estimators, learning_rate, num_leaves, min_samples_leaf)

    def fit(self, pairs: Pairs, scores: Floats) -> Self:
        order = np.lexsort((pairs.source, pairs.target))
        scores = scores[order]
        # LightGBM holds labels as float32, so the scores' unit would otherwise change the trees.
        self.mean_, self.scale_ = float(scores.mean()), float(scores.std()) or 1.0
        labels = (scores - self.mean_) / self.scale_
        self.train(self.columns(pairs[order]), labels, objective="regression", max_depth=10, lambda_l2=1.0)
        return self

    def predict(self, pairs: Pairs) -> Floats:
        return self.mean_ + self.scale_ * super().predict(pairs)


class ProxyLM(NLPerf):
    """NLPerf's trees, with each side matrix's score of the pair as one more column."""

    name = "proxylm"
    wants = ("side-matrix",)
    default = False
    citation = (
        "Anugraha et al. 2025, ProxyLM: Predicting Language Model Performance on Multilingual Tasks "
        "via Proxy Models (Findings of NAACL)"
    )

    def columns(self, pairs: Pairs) -> Floats:
        return np.column_stack([super().columns(pairs), *(side.at(pairs) for side in pairs.evidence.sides)])
