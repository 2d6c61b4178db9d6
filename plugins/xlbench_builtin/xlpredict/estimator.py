"""The predictor as the harness sees it."""

from collections.abc import Callable
from typing import Self

import numpy as np
import pandas as pd

import xlbench
from xlbench import Floats, Ints, Pairs

from .model import TransferModel


class XLPredict(xlbench.Predictor):
    """Gaussian processes over languages and pairs, with a regression on similarities."""

    name = "xlpredict"
    features = (
        "matrix",
        "metadata",
        "uriel:syntactic",
        "uriel:inventory",
        "ngram-overlap:trigram_cosine",
        "vocab-overlap",
    )

    def fit(self, pairs: Pairs, scores: Floats) -> Self:
        if not len(pairs):
            raise xlbench.InputError("xlpredict needs at least one measured pair.")
        self.training_ = (pairs, scores.copy())
        self.model_ = TransferModel(pairs, scores, own=True)
        self.without_own_: TransferModel | None = None
        return self

    def predict(self, pairs: Pairs) -> Floats:
        return np.asarray(np.sum(list(self._ask(pairs, TransferModel.parts).values()), axis=0))

    def predict_interval(self, pairs: Pairs, level: float = 0.9) -> tuple[Floats, Floats]:
        """Bounds that hold the measured score with probability `level`."""
        from scipy.special import stdtrit  # commands that only list methods never load SciPy

        if not 0 < level < 1:
            raise xlbench.InputError(f"An interval's level lies between 0 and 1, such as 0.9; got {level}.")
        errors, centre = self._ask(pairs, TransferModel.errors), self.predict(pairs)
        half = stdtrit(errors["freedom"], (1 + level) / 2) * errors["deviation"]
        return centre - half, centre + half

    def explain(self, pairs: Pairs) -> pd.DataFrame:
        """A row a pair, with contributions on the scale of the scores that add up to the prediction."""
        return pd.DataFrame(self._ask(pairs, TransferModel.parts))

    def _ask(
        self, pairs: Pairs, question: Callable[[TransferModel, Ints, Ints], dict[str, Floats]]
    ) -> dict[str, Floats]:
        """Where the matrix's own columns are unknown, a fit that never leaned on them answers."""
        answers = question(self.model_, pairs.source, pairs.target)
        if (lacking := self.model_.lacks_own(pairs.source, pairs.target)).any():
            self.without_own_ = self.without_own_ or TransferModel(*self.training_, own=False)
            for name, values in question(
                self.without_own_, pairs.source[lacking], pairs.target[lacking]
            ).items():
                answers[name][lacking] = values
        return answers
