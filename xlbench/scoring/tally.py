"""Per-language sums of a method's errors: all that metrics, intervals and ties need."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Ints
from .metrics import MACRO_METRICS, METRICS, NEGLIGIBLE, RANKING_VIEW
from .ranking import Rankings
from .splits import Split

Sums = Mapping[str, Floats]


@dataclass(frozen=True, eq=False)
class Tally:
    """views: for each view, sums by name, with an item for each of `languages`.
    groups: the same for each held-out group, under protocols with macro metrics.
    """

    languages: tuple[str, ...]
    views: Mapping[str, Sums]
    groups: Mapping[str, Sums] = field(default_factory=dict)

    def metrics(self, counts: Floats | None = None) -> dict[tuple[str, str], Floats]:
        """Each (view, metric) that the sums allow, for each row of `counts`: how often each language counts.

        By default every language counts once. The identity matrix gives each language's own scores.
        """
        counts = np.ones((1, len(self.languages))) if counts is None else counts
        values: dict[tuple[str, str], Floats] = {}
        for view, sums in self.views.items():
            totals = _totals(sums, counts)
            values |= {(view, name): m(totals) for name, m in METRICS.items() if set(m.sums) <= set(sums)}
        groups = [_totals(sums, counts) for sums in self.groups.values()]
        for name, pooled in MACRO_METRICS.items() if groups else ():
            each = np.array([METRICS[pooled](totals) for totals in groups])
            with np.errstate(invalid="ignore"):
                values["all", name] = np.nansum(each, axis=0) / np.isfinite(each).sum(axis=0)
        return values

    def group_score(self, group: str, metric: str) -> float:
        return float(METRICS[metric]({name: each.sum() for name, each in self.groups[group].items()}))


def _totals(sums: Sums, counts: Floats) -> Sums:
    table = np.array(list(sums.values()))
    present = table.any(axis=0)  # a group has few of the languages
    totals = table @ counts.T if present.all() else table[:, present] @ counts[:, present].T
    return dict(zip(sums, totals, strict=True))


class Scorer:
    """Tallies predictions for one split. `control` has those of two-way means; if None, only ranks count."""

    def __init__(self, split: Split, scores: Floats, control: Floats | None) -> None:
        self.split = split
        self.centre = scores.mean()  # sums of squares stay accurate whatever the scores' offset
        self.measured = scores[split.rows]
        self.truth = self.measured - self.centre
        self.control_error = None if control is None else control - self.measured
        self.tiny = NEGLIGIBLE**2 * np.mean(scores**2) * 1e4
        keys, self.key_of = np.unique(
            [language.key for language in split.pairs.languages], return_inverse=True
        )
        # A prediction belongs to its held-out language; half to each end if both or neither are.
        self.source_share = 0.5 + (split.new_source.astype(float) - split.new_target) / 2
        self.source_key, self.target_key = self.key_of[split.source], self.key_of[split.target]
        self.n_keys = len(keys)
        self.owners = np.flatnonzero(self._by_key(np.ones(len(self.truth)), slice(None)))
        self.languages = tuple(map(str, keys[self.owners]))
        self.list_id = split.fold * len(self.key_of) + split.target  # one list for each fold and target
        self.list_index = np.unique(self.list_id, return_inverse=True)[1]
        self.weights = {view: split.weights(view) for view in split.protocol.views}

    def tally(self, values: Floats, ranks_only: bool = False) -> Tally:
        """`values` is a row of predictions, or that and rows of lower and upper bounds."""
        values = np.atleast_2d(values)
        views: dict[str, dict[str, Floats]] = {}
        groups = {}
        if not ranks_only and self.control_error is not None:
            terms = self.terms(values, self.control_error)
            for view, weights in self.weights.items():
                if len(rows := np.flatnonzero(weights)):
                    within = {
                        "within_se": self._within(values[0] - self.measured, weights, rows),
                        "control_within_se": self._within(self.control_error, weights, rows),
                    }
                    in_view = {name: term[rows] for name, term in terms.items()} | within
                    views[view] = {
                        name: self._sums(term * weights[rows], rows) for name, term in in_view.items()
                    }
            if self.split.protocol.macro_metrics:
                needed = [name for metric in MACRO_METRICS.values() for name in METRICS[metric].sums]
                for position, fold in enumerate(self.split.folds):
                    rows = np.arange(*np.searchsorted(self.split.fold, [position, position + 1]))
                    groups[fold.name] = {name: self._sums(terms[name][rows], rows) for name in needed}
        if self.split.protocol.ranking_metrics and len(self.rankings.groups):
            views.setdefault(RANKING_VIEW, {}).update(self._ranking_sums(values[0]))
        return Tally(self.languages, views, groups)

    def terms(self, values: Floats, control_error: Floats) -> dict[str, Floats]:
        y, p, error = self.truth, values[0] - self.centre, values[0] - self.measured
        terms = {"weight": np.ones(len(y)), "y": y, "yy": y * y, "p": p, "pp": p * p, "yp": y * p}
        terms |= {"se": self._squared(error), "ae": abs(error), "control_se": self._squared(control_error)}
        if len(values) == 3:
            low, high = values[1:]
            terms |= {
                "covered": ((low <= self.measured) & (self.measured <= high)) * 1.0,
                "width": high - low,
            }
        return terms

    def _squared(self, error: Floats) -> Floats:
        """Rounding noise is no error: skill against a control that is exact must be undefined, not huge."""
        return np.where(error * error > self.tiny, error * error, 0)

    def _within(self, error: Floats, weights: Floats, rows: Ints) -> Floats:
        lists, weights, error = self.list_index[rows], weights[rows], error[rows]
        return self._squared(
            error - np.bincount(lists, weights * error)[lists] / np.bincount(lists, weights)[lists]
        )

    def _by_key(self, terms: Floats, rows: Ints | slice) -> Floats:
        to_source = terms * self.source_share[rows]
        as_source = np.bincount(self.source_key[rows], to_source, self.n_keys)
        return (as_source + np.bincount(self.target_key[rows], terms - to_source, self.n_keys)).astype(float)

    def _sums(self, terms: Floats, rows: Ints) -> Floats:
        return self._by_key(terms, rows)[self.owners]

    @cached_property
    def rankings(self) -> Rankings:
        return Rankings(self.list_id[self.split.new_target], self.measured[self.split.new_target])

    @property
    def unranked_targets(self) -> list[str]:
        """Held-out targets with under three sources, or constant scores, in every fold."""
        n = len(self.key_of)
        never = np.setdiff1d(self.rankings.skipped % n, self.rankings.groups % n)
        return [self.split.pairs.languages[position].label for position in never]

    def _ranking_sums(self, predicted: Floats) -> dict[str, Floats]:
        """Averaged over the folds of each target first, so that every target counts once."""
        target = self.rankings.groups % len(self.key_of)
        share = 1 / np.bincount(target)[target]
        per_list = {"targets": np.ones(len(target))} | self.rankings.score(predicted[self.split.new_target])
        return {
            name: np.bincount(self.key_of[target], values * share, self.n_keys)[self.owners].astype(float)
            for name, values in per_list.items()
        }
