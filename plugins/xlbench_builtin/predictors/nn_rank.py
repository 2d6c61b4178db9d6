"""NN-Rank. The votes are counted here; the optional package xlbench-models runs the model."""

import importlib
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Self

import numpy as np

from xlbench import Floats, InputError, Ints, Pairs, Predictor, Unavailable

from ..corpora import open_corpus


class NnRank(Predictor):
    """Ranks sources by how many of the target's subwords have their nearest neighbours there, in a model."""

    name = "nn-rank"
    default = False
    ranks_only = True
    needs_scores = False
    uses = ("model",)
    citation = (
        "Ebrahimi, Wiemerslage and von der Wense 2025, "
        "Model-Based Ranking of Source Languages for Zero-Shot Cross-Lingual Transfer"
    )

    def __init__(
        self,
        model: str | Path = "google-bert/bert-base-multilingual-cased",
        layer: int = 8,
        corpus: str | Path = "udhr",
        subwords: int = 256,
        neighbours: int = 5,
    ) -> None:
        self.model = model
        self.layer = layer
        self.corpus = corpus
        self.subwords = subwords
        self.neighbours = neighbours

    def fingerprint(self) -> object:
        try:
            return [_models().model_version(self.model), open_corpus(self.corpus).fingerprint()]
        except (Unavailable, InputError):
            return None  # `predict` reports it

    def fit(self, pairs: Pairs, scores: Floats) -> Self:
        if not isinstance(self.neighbours, int) or self.neighbours < 1:
            raise InputError(f"neighbours must be a whole number from 1 up, not {self.neighbours!r}.")
        self.sources_ = np.unique(pairs.source)
        return self

    def predict(self, pairs: Pairs) -> Floats:
        settings = (self.model, self.layer, self.corpus, self.subwords)
        search = pairs.derived(
            ("nn-rank", *settings, self.neighbours),
            lambda: Search(_models().subword_vectors(pairs.languages, *settings), self.neighbours),
        )
        keys = np.array([language.key for language in pairs.languages])
        pool = self.sources_ if len(self.sources_) else np.unique(pairs.source)
        shares = np.zeros(len(pairs))
        for target in np.unique(pairs.target):
            rows = pairs.target == target
            rivals = pool[keys[pool] != keys[target]]
            shares[rows] = search.shares(target, pairs.source[rows], rivals)
        return shares


class Search:
    """Nearest neighbours among languages' unit vectors. A language without text has None."""

    def __init__(self, vectors: Sequence[Floats | None], neighbours: int) -> None:
        self.vectors = vectors
        self.neighbours = neighbours
        self._nearest: dict[tuple[int, int], Floats] = {}

    def shares(self, target: int, sources: Ints, rivals: Ints) -> Floats:
        """Each source's share of the target's votes, when it stands against the rivals.

        Ties go to the higher mean cosine of the nearest subwords, which is added as less than a vote.
        """
        own, k = self.vectors[target], self.neighbours
        if own is None:
            return np.zeros(len(sources))
        pool = np.hstack([np.full((len(own), k), -2.0), *(self.nearest(target, rival) for rival in rivals)])
        best = np.sort(pool, axis=1)[:, -k:]  # the k-th nearest comes first
        shares = np.empty(len(sources))
        for i, source in enumerate(sources):
            near = self.nearest(target, source)
            # An outsider's j-th nearest subword has to displace the pool's j-th last.
            votes = (near > -2) & (near >= best[:, :1] if source in rivals else near >= best)
            shares[i] = (votes.sum() + (near[:, 0].mean() + 2) / 4) / votes.size
        return shares

    def nearest(self, target: int, source: int) -> Floats:
        """For each subword of the target, its k highest cosines in the source, falling; -2 for none."""
        if (target, source) not in self._nearest:
            own, other, k = self.vectors[target], self.vectors[source], self.neighbours
            assert own is not None
            found = np.full((len(own), k), -2, np.float32)
            if other is not None:
                found[:, : len(other)] = np.sort(own @ other.T, axis=1)[:, : -k - 1 : -1]
            self._nearest[target, source] = found
        return self._nearest[target, source]


def _models() -> ModuleType:
    try:
        return importlib.import_module("xlbench_models.subwords")
    except ModuleNotFoundError:
        raise Unavailable(
            "needs the package xlbench-models, which brings torch. "
            "Run `pip install ./plugins/xlbench_models` in a clone of xlbench."
        ) from None
