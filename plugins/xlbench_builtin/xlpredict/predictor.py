"""The predictor as the harness sees it."""

from collections.abc import Callable
from itertools import compress
from typing import Self

import numpy as np
import pandas as pd

import xlbench
from xlbench import Floats, Ints, Pairs

from .added import added_features
from .known_features import KNOWN
from .model import TransferModel
from .priors import shifts_without
from .sides import GROUP, SideRegression, sides_of


class XLPredict(xlbench.Predictor):
    """Gaussian processes over languages and pairs, with a regression on similarities."""

    name = "xlpredict"
    wants = ("study", "side-matrix")
    uses = ("other-studies",)  # its priors were learnt from them
    features = ("matrix", *(f"{provider}:{name}" for provider, names in KNOWN.items() for name in names))

    def fit(self, pairs: Pairs, scores: Floats) -> Self:
        if not len(pairs):
            raise xlbench.InputError("xlpredict needs at least one measured pair.")
        self.shifts_ = shifts_without(pairs.evidence.withheld)
        sides = pairs.derived("xlpredict sides", lambda: sides_of(pairs, self.shifts_))
        self.added_ = pairs.derived(
            "xlpredict added", lambda: added_features(pairs) + [side.added for side in sides]
        )
        self.sides_ = SideRegression(pairs, scores, sides)
        self.training_ = (pairs, scores - self.sides_.mean(pairs.source, pairs.target))
        self.models_ = {(True,) * len(self.added_): TransferModel(*self.training_, self.added_, self.shifts_)}
        return self

    def predict(self, pairs: Pairs) -> Floats:
        return sum(self._parts(pairs).values(), np.zeros(len(pairs)))

    def predict_interval(self, pairs: Pairs, level: float = 0.9) -> tuple[Floats, Floats]:
        """Bounds that hold the measured score with probability `level`."""
        from scipy.special import stdtrit  # commands that only list methods never load SciPy

        if not 0 < level < 1:
            raise xlbench.InputError(f"An interval's level lies between 0 and 1, such as 0.9; got {level}.")
        errors, centre = self._ask(pairs, TransferModel.errors), self.predict(pairs)
        variance = errors["deviation"] ** 2 + self.sides_.variance(pairs.source, pairs.target)
        half = stdtrit(errors["freedom"], (1 + level) / 2) * np.sqrt(variance)
        return centre - half, centre + half

    def explain(self, pairs: Pairs) -> pd.DataFrame:
        """A row a pair, with contributions on the scale of the scores that add up to the prediction."""
        return pd.DataFrame(self._parts(pairs))

    def _parts(self, pairs: Pairs) -> dict[str, Floats]:
        parts = self._ask(pairs, TransferModel.parts)
        if self.sides_.sides:
            parts[GROUP] = parts.get(GROUP, 0) + self.sides_.mean(pairs.source, pairs.target)
        return parts

    def _ask(
        self, pairs: Pairs, question: Callable[[TransferModel, Ints, Ints], dict[str, Floats]]
    ) -> dict[str, Floats]:
        """A new language of which a provider knows nothing is answered by a fit without that provider."""
        whole = self.models_[(True,) * len(self.added_)]
        answers = question(whole, pairs.source, pairs.target)
        usable = np.ones((len(pairs), len(self.added_)), bool)
        for i, each in enumerate(self.added_):
            for described, process, end in zip(
                each.describes, whole.effects, (pairs.source, pairs.target), strict=True
            ):
                usable[:, i] &= (described | np.isin(process.everyone, process.seen))[end]
        if usable.all():
            return answers
        for kept in map(tuple, np.unique(usable[~usable.all(axis=1)], axis=0)):
            if kept not in self.models_:
                self.models_[kept] = TransferModel(
                    *self.training_, list(compress(self.added_, kept)), self.shifts_
                )
            rows = (usable == kept).all(axis=1)
            without = question(self.models_[kept], pairs.source[rows], pairs.target[rows])
            for name, values in answers.items():
                values[rows] = without.get(name, 0)
        return answers
