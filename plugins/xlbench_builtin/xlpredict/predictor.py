"""The predictor as the harness sees it. The numerical modules load at the first fit."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Self

import xlbench

if TYPE_CHECKING:
    import pandas as pd

    from xlbench import Floats, Ints, Pairs

    from .model import Model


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
        from .model import Model

        if not len(pairs):
            raise xlbench.InputError("xlpredict needs at least one measured pair.")
        self.training_ = (pairs, scores.copy())
        self.model_ = Model(pairs, scores, own=True)
        self.without_own_: Model | None = None
        return self

    def predict(self, pairs: Pairs) -> Floats:
        import numpy as np

        return np.asarray(np.sum(list(self._ask(pairs, type(self.model_).parts).values()), axis=0))

    def predict_interval(self, pairs: Pairs, level: float = 0.9) -> tuple[Floats, Floats]:
        """Bounds that hold the measured score with probability `level`."""
        from scipy.special import stdtrit

        if not 0 < level < 1:
            raise xlbench.InputError(f"An interval's level lies between 0 and 1, such as 0.9; got {level}.")
        errors, centre = self._ask(pairs, type(self.model_).errors), self.predict(pairs)
        half = stdtrit(errors["freedom"], (1 + level) / 2) * errors["deviation"]
        return centre - half, centre + half

    def explain(self, pairs: Pairs) -> pd.DataFrame:
        """A row a pair, with contributions on the scale of the scores that add up to the prediction."""
        import pandas as pd

        return pd.DataFrame(self._ask(pairs, type(self.model_).parts))

    def _ask(
        self, pairs: Pairs, question: Callable[[Model, Ints, Ints], dict[str, Floats]]
    ) -> dict[str, Floats]:
        """Where the matrix's own columns are unknown, a fit that never leaned on them answers."""
        from .model import Model

        answers = question(self.model_, pairs.source, pairs.target)
        if (lacking := self.model_.lacks_own(pairs.source, pairs.target)).any():
            self.without_own_ = self.without_own_ or Model(*self.training_, own=False)
            for name, values in question(
                self.without_own_, pairs.source[lacking], pairs.target[lacking]
            ).items():
                answers[name][lacking] = values
        return answers
