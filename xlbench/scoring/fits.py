"""What workers run for the analyses."""

import copy
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..base.arrays import Floats
from ..base.errors import MethodFailed
from ..core.interfaces import Predictor, clone
from ..core.pairs import Pairs
from .fitting import fit, in_fold, predict, predict_fold, seeded
from .isolation import isolated
from .splits import SplitFold

Settings = Mapping[str, Any]


def predict_folds(pairs: Pairs, item: tuple[Predictor, Floats, Sequence[SplitFold]]) -> Floats:
    predictor, scores, folds = item
    return np.concatenate([predict_fold(predictor, pairs, scores, fold)[0] for fold in folds])


def configured(predictor: Predictor, settings: Settings) -> Predictor:
    """A copy with `settings` changed. `params.alpha` is the entry `alpha` of the setting `params`."""
    changes: dict[str, Any] = {}
    for name, value in settings.items():
        outer, dot, inner = name.partition(".")
        if dot:
            value = {**(changes.get(outer) or predictor.get_params().get(outer) or {}), inner: value}
        changes[outer] = value
    return clone(predictor, **changes)


def predict_grid(
    predictor: Predictor, pairs: Pairs, scores: Floats, grid: Sequence[Settings], fold: SplitFold
) -> Floats:
    """A row of predictions for each entry of `grid`. A predictor's own `predict_grid` may share the work."""
    if not hasattr(predictor, "predict_grid"):
        return np.array([predict_fold(configured(predictor, each), pairs, scores, fold)[0] for each in grid])

    def work(train: Pairs, known: Floats, test: Pairs) -> Floats:
        fresh: Any = seeded(predictor, fold.seed)
        return np.asarray(fresh.predict_grid(train, known, test, copy.deepcopy(grid)), float)

    rows = in_fold(predictor, pairs, scores, fold, work)
    if rows.shape != (len(grid), len(fold.test)) or not np.isfinite(rows).all():
        raise MethodFailed("predict_grid must return a finite number for each entry of the grid and pair")
    return rows


def feature_names(pairs: Pairs) -> list[str]:
    """The names of the features of `pairs`, as `provider:column`."""
    return [f"{provider}:{name}" for provider, table in pairs.features.items() for name in table.names]


def keep_features(pairs: Pairs, names: Collection[str]) -> Pairs:
    """The same pairs with only these features, in their usual order."""
    wanted = set(names)
    return pairs.with_features(
        {
            provider: table.select([name for name in table.names if f"{provider}:{name}" in wanted])
            for provider, table in pairs.features.items()
        }
    )


def shuffle_features(pairs: Pairs, names: Collection[str], seed: int) -> Pairs:
    """The same pairs, each language having another's values, gaps included, for these features."""
    order, wanted = np.random.default_rng(seed).permutation(len(pairs.languages)), set(names)
    tables = dict(pairs.features)
    for provider, table in pairs.features.items():
        if chosen := [name for name in table.names if f"{provider}:{name}" in wanted]:
            moved = table.select(chosen).take(order)
            languages = table.languages.copy()
            if len(moved.languages.columns):
                languages[moved.languages.columns] = moved.languages
            tables[provider] = replace(table, languages=languages, pairs={**table.pairs, **moved.pairs})
    return pairs.with_features(tables)


def predict_shuffled(
    predictor: Predictor, pairs: Pairs, scores: Floats, item: tuple[Sequence[str], int, Sequence[SplitFold]]
) -> Floats:
    names, seed, folds = item
    return predict_folds(shuffle_features(pairs, names, seed), (predictor, scores, folds))


def predict_selected(
    predictor: Predictor, pairs: Pairs, scores: Floats, item: tuple[Sequence[str], Sequence[SplitFold]]
) -> Floats:
    names, folds = item
    return predict_folds(keep_features(pairs, names), (predictor, scores, folds))


def predict_own_rows(predictor: Predictor, pairs: Pairs, seed: int, scores: Floats) -> Floats:
    rows = isolated(predictor, pairs, scores, lambda p, y: predict(fit(predictor, p, y, seed), p))
    fitted: Floats = rows[0]
    return fitted
