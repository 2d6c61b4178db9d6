"""The oldest rule in the field: take the closest language."""

from typing import Self

import numpy as np

from xlbench import Floats, InputError, Pairs, Predictor


class Nearest(Predictor):
    """Ranks sources by one distance, nearest first and unknown last. It fits nothing."""

    name = "nearest"
    default = False
    ranks_only = True
    needs_scores = False
    features = ("metadata:lineage_distance",)

    def __init__(self, similarity: bool = False) -> None:
        self.similarity = similarity  # in the table, higher is nearer

    def fit(self, pairs: Pairs, scores: Floats) -> Self:
        return self

    def predict(self, pairs: Pairs) -> Floats:
        tables = [table for features in pairs.features.values() for table in features.pairs.values()]
        if len(tables) != 1:
            raise InputError(f"`nearest` needs one table of distances, but its features have {len(tables)}.")
        values = tables[0][pairs.source, pairs.target].astype(float)
        distances: Floats = -values if self.similarity else values
        farthest = pairs.derived("farthest", lambda: np.abs(tables[0][np.isfinite(tables[0])]).max(initial=1))
        return -np.where(np.isfinite(distances), distances, 2 * farthest)
