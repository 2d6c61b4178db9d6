"""The forest as a predictor. Numba waits until the first fit."""

import copy
import random
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

import xlbench
from xlbench import Floats, Pairs

from .settings import Growth, resolve


class Forest(xlbench.Predictor):
    """A random forest on categorical features, statistically the same as scikit-learn's.

    `fit` keeps the training rows; `predict` grows the branches that its pairs pass through.
    """

    name = "forest"
    default = False
    features = ("uriel-grambank",)

    def __init__(
        self,
        n_estimators: int = 200,
        max_features: float | str | None = 1.0,
        max_depth: int | None = None,
        min_samples_leaf: float = 1,
        max_samples: float | None = None,
        random_state: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.max_samples = max_samples
        self.random_state = random_state

    def fit(self, pairs: Pairs, scores: Floats, sample_weight: ArrayLike | None = None) -> Self:
        """Weights are the relative probabilities of each tree's bootstrap draws."""
        from .training import Training

        self.training_ = Training(pairs, scores, sample_weight)
        self.spare_seed_ = random.SystemRandom().getrandbits(63)
        self.growth_, self.depth_ = self._resolve(self.get_params())
        return self

    def predict(self, pairs: Pairs) -> Floats:
        if not hasattr(self, "training_"):
            raise xlbench.InputError("The forest is not fitted. Call fit(pairs, scores) first.")
        predictions: Floats = self.training_.predict(pairs, self.growth_, [self.depth_])[0]
        return predictions

    def predict_grid(
        self, train_pairs: Pairs, scores: Floats, test_pairs: Pairs, grid: Sequence[Mapping[str, Any]]
    ) -> Floats:
        """A row of predictions for each entry of `grid`, whose settings override this forest's.

        The result equals that of separate fits. Entries that differ only in `max_depth` share their trees.
        """
        fitted = copy.copy(self).fit(train_pairs, scores)
        settings = self.get_params()
        shared: dict[Growth, dict[int, list[int]]] = {}
        for position, changes in enumerate(grid):
            if not changes.keys() <= settings.keys():
                fitted.set_params(**changes)  # raises, naming the closest setting
            growth, depth = fitted._resolve({**settings, **changes})
            shared.setdefault(growth, {}).setdefault(depth, []).append(position)
        predictions = np.empty((len(grid), len(test_pairs)))
        for growth, positions in shared.items():
            depths = sorted(positions)
            for depth, row in zip(depths, fitted.training_.predict(test_pairs, growth, depths), strict=True):
                predictions[positions[depth]] = row
        return predictions

    def _resolve(self, settings: Mapping[str, Any]) -> tuple[Growth, int]:
        training = self.training_
        return resolve(settings, training.n_columns, len(training), training.total_weight, self.spare_seed_)
