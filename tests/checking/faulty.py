"""A plugin in which everything has one fault, and is named after it."""

import os
import threading
from typing import ClassVar

import numpy as np
import pandas as pd

import xlbench


class Sound(xlbench.Predictor):
    name = "sound"

    def fit(self, pairs, scores):
        self.mean_ = scores.mean()
        return self

    def predict(self, pairs):
        return self.mean_ + 0.1 * pairs.source


class WrongShape(Sound):
    name = "wrong shape"

    def predict(self, pairs):
        return super().predict(pairs)[:, None]


class Nan(Sound):
    name = "NaN"

    def predict(self, pairs):
        return np.where(pairs.source == 0, np.nan, self.mean_)


class Raises(Sound):
    name = "raises"

    def fit(self, pairs, scores):
        return 1 / 0


class Unseeded(Sound):
    name = "not deterministic"

    def predict(self, pairs):
        return np.random.default_rng().random(len(pairs))


class ByProcess(Sound):
    name = "not deterministic, across processes"

    def predict(self, pairs):
        return super().predict(pairs) + os.getpid() % 1000


class Positional(Sound):
    name = "depends on row order"

    def predict(self, pairs):
        return self.mean_ + np.arange(len(pairs))


class LastRowWins(Sound):
    name = "depends on row order, in training"

    def fit(self, pairs, scores):
        self.mean_ = scores[-1]
        return self


class Centred(Sound):
    name = "depends on other test rows"

    def predict(self, pairs):
        return self.mean_ + pairs.source - pairs.source.mean()


class GuessesUnseen(Sound):
    name = "not deterministic, for unseen languages"

    def fit(self, pairs, scores):
        self.seen_ = pairs.source
        return super().fit(pairs, scores)

    def predict(self, pairs):
        return np.where(np.isin(pairs.source, self.seen_), self.mean_, np.random.default_rng().random())


class BorrowsForUnseen(Sound):
    name = "depends on other test rows, for unseen languages"

    def fit(self, pairs, scores):
        self.seen_ = pairs.source
        return super().fit(pairs, scores)

    def predict(self, pairs):
        return super().predict(pairs) + (~np.isin(pairs.source, self.seen_)).sum()


class CentresScores(Sound):
    name = "changes its input"

    def fit(self, pairs, scores):
        super().fit(pairs, scores)
        scores -= self.mean_
        return self


class ScalesFeatures(Sound):
    name = "changes its input, the features"
    features = ("metadata:geo_km",)

    def fit(self, pairs, scores):
        pairs.features["metadata"].pairs["geo_km"][:] /= 1000
        return super().fit(pairs, scores)


class Accumulates(Sound):
    name = "keeps state between folds"
    seen: ClassVar = []

    def fit(self, pairs, scores):
        self.seen.extend(scores)
        self.mean_ = np.mean(self.seen)
        return self


MEMO = {}


class Memoises(Sound):
    name = "keeps state between folds, from the first"

    def fit(self, pairs, scores):
        self.mean_ = MEMO.setdefault("mean", scores.mean())
        return self


class Locked(Sound):
    name = "cannot be pickled"

    def __init__(self):
        self.lock = threading.Lock()


class LockedOnceFitted(Sound):
    name = "cannot be pickled, once fitted"

    def fit(self, pairs, scores):
        self.lock_ = threading.Lock()
        return super().fit(pairs, scores)


class Lookup(Sound):
    name = "fails on unseen languages"

    def fit(self, pairs, scores):
        self.means_ = {source: scores[pairs.source == source].mean() for source in set(pairs.source)}
        return self

    def predict(self, pairs):
        return np.array([self.means_[source] for source in pairs.source])


class NoImputer(Sound):
    name = "fails on missing features"
    features = ("metadata:geo_km",)

    def predict(self, pairs):
        return self.mean_ - pairs.frame["metadata:geo_km"].to_numpy() / 1000


def provider(name, column):
    class Provider(xlbench.FeatureProvider):
        def compute(self, languages):
            return xlbench.Features(pd.DataFrame({"x": column(languages)}))

    Provider.name = name
    return Provider


def protocol(name, train):
    class Protocol(xlbench.Protocol):
        def folds(self, pairs, rng):
            yield xlbench.Fold("only", train(pairs), pairs.source == 0)

    Protocol.name = name
    return Protocol


class Frame(xlbench.MatrixSource):
    name = "wrong shape"

    def load(self):
        return pd.DataFrame()


class Noisy(xlbench.MatrixSource):
    name = "not deterministic"

    def load(self):
        return xlbench.Matrix.from_pairs("noisy", ["en"], ["de"], np.random.default_rng().random(1))


@xlbench.hookimpl
def xlbench_predictors():
    return [Sound, *Sound.__subclasses__()]


@xlbench.hookimpl
def xlbench_features():
    return [
        provider("wrong shape", lambda languages: [1.0]),
        provider("NaN", lambda languages: np.full(len(languages), np.inf)),
        provider("not deterministic", lambda languages: np.random.default_rng().random(len(languages))),
        provider("depends on row order", lambda languages: range(len(languages))),
        provider("changes its input", lambda languages: languages.reverse() or range(len(languages))),
        provider("fails on missing features", lambda languages: [len(x.glottocode) for x in languages]),
    ]


@xlbench.hookimpl
def xlbench_protocols():
    rng = np.random.default_rng
    return [
        protocol("bad folds", lambda pairs: pairs.source >= 0),
        protocol("not deterministic", lambda pairs: (pairs.source > 0) & (rng().random(len(pairs)) < 0.8)),
    ]


@xlbench.hookimpl
def xlbench_matrices():
    return [Frame, Noisy]
