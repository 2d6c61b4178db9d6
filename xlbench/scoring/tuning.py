"""Nested tuning: a predictor that chooses another's settings on its training pairs alone."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, Self

import numpy as np

from ..base.arrays import Floats
from ..base.errors import InputError
from ..core.evidence import Evidence, OtherMatrix
from ..core.interfaces import Predictor, Protocol, clone
from ..core.pairs import Pairs
from .fits import Settings, configured, predict_grid
from .fitting import fit, in_fold, predict, seeded
from .judging import Judge, metrics_for, require_metrics
from .metrics import better
from .splits import Split, SplitFold, split

Grid = Mapping[str, Sequence[Any]] | Sequence[Settings]
MOST_CANDIDATES = 10_000


def candidates_of(grid: Grid) -> list[dict[str, Any]]:
    """Each combination of {setting: values}, the last setting varying fastest. A list is taken as it is."""
    if isinstance(grid, Mapping):
        size = 1
        for name, values in grid.items():
            if isinstance(values, str | Mapping) or not hasattr(values, "__len__") or not len(values):
                raise InputError(f"The grid needs a list of values for {name}; got {values!r}.")
            size *= len(values)
        if size > MOST_CANDIDATES:
            raise InputError(f"The grid has {size:,} combinations; the most is {MOST_CANDIDATES:,}.")
        grid = [dict(zip(grid, values, strict=True)) for values in product(*grid.values()) if values]
    if not grid:
        raise InputError("The grid is empty. Give at least one setting and its values.")
    return [dict(settings) for settings in grid]


class Tuned(Predictor):
    """`predictor` with the entry of `grid` that scores best under `protocols` on the training pairs.

    metric: by default `rmse`, or `ndcg@3` for a ranker. With several protocols, the lowest sum of ranks
    wins. Ties go to the earlier entry.
    """

    default = False

    def __init__(
        self,
        predictor: Predictor,
        grid: Grid,
        protocols: Sequence[Protocol],
        metric: str | None = None,
        random_state: int | None = None,
    ) -> None:
        self.predictor = predictor
        self.grid = grid
        self.protocols = protocols
        self.metric = metric
        self.random_state = random_state
        self.name = f"{predictor.name or type(predictor).__name__}-tuned"
        self.features, self.ranks_only = predictor.features, predictor.ranks_only
        self.control, self.citation = predictor.control, predictor.citation
        self.wants, self.uses = predictor.wants, predictor.uses
        self.optional, self.portable = predictor.optional, predictor.portable

    def fitted_on(self, evidence: Evidence) -> Sequence[OtherMatrix]:
        return self.predictor.fitted_on(evidence)

    @property
    def description(self) -> str:
        return f"{self.predictor.description} Tuned inside each fold.".strip()

    @property
    def criterion(self) -> str:
        return metrics_for(self.ranks_only, self.metric or ("ndcg@3" if self.ranks_only else "rmse"))[0]

    def get_params(self, deep: bool = False) -> dict[str, Any]:
        """Its own settings, and those of `predictor` that the grid leaves alone."""
        searched = self.grid if isinstance(self.grid, Mapping) else ChainMap(*map(dict, self.grid))
        fixed = {name: value for name, value in self.predictor.get_params().items() if name not in searched}
        return fixed | super().get_params()

    def set_params(self, **params: Any) -> Self:
        inner = params.keys() & (self.get_params().keys() - super().get_params().keys())
        self.predictor = clone(self.predictor, **{name: params.pop(name) for name in inner})
        return super().set_params(**params)

    def checked(self) -> Self:
        """Itself, if the grid names settings that exist and the protocols have the metric."""
        configured(self.predictor, ChainMap(*candidates_of(self.grid)))
        for protocol in self.protocols:
            require_metrics(protocol, [self.criterion])
        return self

    def inner_splits(self, pairs: Pairs) -> list[Split]:
        splits = [split(pairs, protocol, self.random_state or 0) for protocol in self.protocols]
        if not all(each.folds for each in splits):
            raise InputError("Too few training languages to hold some out for tuning.")
        # With one seed, outer folds that need the same inner fit can share it.
        return [replace(each, folds=[replace(fold, seed=0) for fold in each.folds]) for each in splits]

    def choose(self, splits: Sequence[Split], scores: Floats, predictions: Sequence[Floats]) -> int:
        """The winner's position. `predictions` has, for each split, a row for each candidate."""
        ranks = []
        for each, rows in zip(splits, predictions, strict=True):
            judge = Judge(each, scores, [self.criterion])
            merit = np.array([judge(row)[self.criterion] for row in rows]) * better(self.criterion)
            merit = np.nan_to_num(merit, nan=-np.inf)
            ranks.append(np.searchsorted(np.sort(-merit), -merit))
        return int(np.argmin(np.sum(ranks, axis=0)))

    def fit(self, pairs: Pairs, scores: Floats, inner_predictions: Sequence[Floats] | None = None) -> Self:
        """`inner_predictions`, as `choose` takes them, saves the inner fits."""
        candidates, splits = candidates_of(self.grid), self.inner_splits(pairs)
        predictions = inner_predictions or [
            np.hstack([predict_grid(self.predictor, pairs, scores, candidates, fold) for fold in each.folds])
            for each in splits
        ]
        self.chosen_ = candidates[self.choose(splits, scores, predictions)]
        self.fitted_ = fit(configured(self.predictor, self.chosen_), pairs, scores, self.random_state or 0)
        if interval := getattr(self.fitted_, "predict_interval", None):
            self.predict_interval = interval
        return self

    def predict(self, pairs: Pairs) -> Floats:
        return self.fitted_.predict(pairs)


def finish_fold(
    tuned: Tuned, pairs: Pairs, scores: Floats, item: tuple[SplitFold, Sequence[Floats]]
) -> tuple[Settings, Floats]:
    fold, inner_predictions = item

    def work(train: Pairs, known: Floats, test: Pairs) -> tuple[Settings, Floats]:
        fitted = seeded(tuned, fold.seed).fit(train, known, inner_predictions)
        return fitted.chosen_, predict(fitted, test)

    return in_fold(tuned, pairs, scores, fold, work)
