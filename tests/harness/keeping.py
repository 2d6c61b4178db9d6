"""Target means that outlive their fold in many ways. Each is `Honest` if no fold sees another's."""

import functools
from typing import ClassVar

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

import xlbench


def target_means(pairs, scores):
    counts = np.bincount(pairs.target, minlength=len(pairs.languages))
    totals = np.bincount(pairs.target, scores, len(counts))
    return np.where(counts > 0, totals / np.maximum(counts, 1), scores.mean())


class Honest(xlbench.Predictor):
    name = "honest"

    def fit(self, pairs, scores):
        self.means_ = self.means(pairs, scores)
        return self

    def means(self, pairs, scores):
        return target_means(pairs, scores)

    def predict(self, pairs):
        return self.means_[pairs.target]


class Derived(Honest):
    name = "derived"

    def means(self, pairs, scores):
        return pairs.derived("means", lambda: target_means(pairs, scores))


class DerivedDict(Honest):
    name = "derived-dict"

    def means(self, pairs, scores):
        return pairs.derived("box", dict).setdefault("means", target_means(pairs, scores))


class Attribute(Honest):
    name = "attribute"
    kept = None

    def means(self, pairs, scores):
        if Attribute.kept is None:
            Attribute.kept = target_means(pairs, scores)
        return Attribute.kept


LATEST = None
BY_TARGET = {"means": {}}
ARRAY = np.full(50, np.nan)
SERIES = pd.Series(dtype=float)


class Global(Honest):
    name = "global"

    def means(self, pairs, scores):
        global LATEST
        LATEST = target_means(pairs, scores) if LATEST is None else LATEST
        return LATEST


class ByTarget(Honest):
    name = "by-target"

    def means(self, pairs, scores):
        means = target_means(pairs, scores)
        BY_TARGET["means"].update({target: means[target] for target in pairs.target})
        return np.array([BY_TARGET["means"].get(target, mean) for target, mean in enumerate(means)])


class InArray(Honest):
    name = "array"

    def means(self, pairs, scores):
        means = target_means(pairs, scores)
        ARRAY[pairs.target] = means[pairs.target]
        return np.where(np.isnan(ARRAY[: len(means)]), means, ARRAY[: len(means)])


class InSeries(Honest):
    name = "series"

    def means(self, pairs, scores):
        means = pd.Series(target_means(pairs, scores))
        for target in set(pairs.target):
            SERIES.loc[target] = means[target]
        return SERIES.reindex(means.index).fillna(means).to_numpy()


class Default(Honest):
    name = "default"

    def means(self, pairs, scores, kept=[]):  # noqa: B006
        kept.append(target_means(pairs, scores))
        return kept[0]


class InList(Honest):
    name = "list"
    history: ClassVar = []

    def means(self, pairs, scores):
        self.history.append(target_means(pairs, scores))
        return self.history[0]


def remembered(function):
    result = None

    def wrapper(*arguments):
        nonlocal result
        result = function(*arguments) if result is None else result
        return result

    return wrapper


class Closure(Honest):
    name = "closure"
    means = remembered(Honest.means)


@functools.cache
def box(name):
    return {}


class Cached(Honest):
    name = "cached"

    def means(self, pairs, scores):
        return box("mine").setdefault("means", target_means(pairs, scores))


class CachedMethod(Honest):
    name = "cached-method"

    def __hash__(self):
        return 0

    def __eq__(self, other):
        return True

    def means(self, pairs, scores):
        self.data_ = pairs, scores
        return self.once()

    @functools.lru_cache(4)  # noqa: B019
    def once(self):
        return target_means(*self.data_)


class SharedModel(Honest):
    name = "model"
    model: ClassVar = Ridge()

    def means(self, pairs, scores):
        if not hasattr(self.model, "coef_"):
            self.model.coef_ = target_means(pairs, scores)
        return self.model.coef_


CAUSES = {
    Derived: "pairs.derived('means')",
    DerivedDict: "pairs.derived('box')",
    Attribute: "Attribute.kept",
    Global: "LATEST",
    ByTarget: "BY_TARGET",
    InArray: "ARRAY",
    InSeries: "SERIES",
    Default: "a default argument of means",
    InList: "InList.history",
    Closure: "result",
    Cached: "the cache of box",
    CachedMethod: "the cache of once",
    SharedModel: "SharedModel.model.coef_",
}


@xlbench.hookimpl
def xlbench_predictors():
    return [Honest, *CAUSES]
