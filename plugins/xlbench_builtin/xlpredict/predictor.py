"""The predictor as the harness sees it. The numerical modules load at the first fit."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self

import xlbench

if TYPE_CHECKING:
    import pandas as pd

    from xlbench import Floats, Pairs


class XLPredict(xlbench.Predictor):
    """Gaussian processes over languages on top of a regression on similarities."""

    name = "xlpredict"
    features = (
        "matrix",
        "metadata",
        *(
            f"uriel:{name}"
            for name in ("syntactic", "phonological", "inventory", "genetic", "observed_syntax")
        ),
        "ngram-overlap:trigram_cosine",
        "ngram-overlap:jaccard",
        "vocab-overlap",
    )

    def fit(self, pairs: Pairs, scores: Floats) -> Self:
        from .model import Model

        self.model_ = Model(pairs, scores)
        return self

    def predict(self, pairs: Pairs) -> Floats:
        return self.explain(pairs).to_numpy().sum(axis=1)

    def predict_interval(self, pairs: Pairs, level: float = 0.9) -> tuple[Floats, Floats]:
        from statistics import NormalDist

        half = NormalDist().inv_cdf(0.5 + level / 2) * self.model_.variance(pairs) ** 0.5
        centre = self.predict(pairs)
        return centre - half, centre + half

    def explain(self, pairs: Pairs) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self.model_.parts(pairs))
