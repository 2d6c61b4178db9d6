"""What can be had without features."""

from typing import Self

import numpy as np

from xlbench import Floats, Pairs, Predictor


class Mean(Predictor):
    """The mean of the training scores."""

    name = "mean"
    control = True

    def fit(self, pairs: Pairs, scores: Floats) -> Self:
        self.mean_ = float(scores.mean())
        return self

    def predict(self, pairs: Pairs) -> Floats:
        return np.full(len(pairs), self.mean_)


class Random(Predictor):
    """A random training score for each pair."""

    name = "random"
    control = True
    needs_scores = False

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def fit(self, pairs: Pairs, scores: Floats) -> Self:
        self.scores_ = np.sort(scores) if len(scores) else np.linspace(0, 1, 2**16)
        return self

    def predict(self, pairs: Pairs) -> Floats:
        # A draw belongs to its pair, whichever other pairs are asked for.
        rng = np.random.default_rng(self.random_state)
        keys = rng.integers(0, 2**64, (3, len(pairs.languages)), dtype=np.uint64)
        mixed = keys[0, pairs.source] * keys[1, pairs.target] + keys[2, pairs.source]
        return np.asarray(self.scores_[(mixed >> np.uint64(32)) % np.uint64(len(self.scores_))])


class EnglishFirst(Predictor):
    """Ranks English first, then the other sources by the size of their Wikipedia."""

    name = "english-first"
    control = True
    ranks_only = True
    needs_scores = False

    def fit(self, pairs: Pairs, scores: Floats) -> Self:
        return self

    def predict(self, pairs: Pairs) -> Floats:
        sizes = np.log1p([language.wikipedia_articles or 0 for language in pairs.languages])
        english = np.array([language.key == "eng" for language in pairs.languages])
        return np.where(english, sizes.max() + 1, sizes)[pairs.source]
