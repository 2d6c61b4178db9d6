"""A method's scores on one split: overall, without each language, and for each language alone."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Ints
from .jackknife import Values
from .metrics import MACRO_METRICS, METRICS, NEGLIGIBLE, RANKING_METRICS, RANKING_VIEW
from .ranking import Rankings
from .splits import Split
from .units import Partition, partitions

Key = tuple[str, str]  # a view and a metric
Sums = Mapping[str, Floats]
# Without a top source the next takes its place, and such a swap varies twice as much as either of the two.
# That would make this 0.71, which is slightly too little in benchmarks/calibration.py.
SWAP_WEIGHT = 0.8
FEWEST_RANKED_TARGETS = 6  # for an interval; the results of fewer often agree by chance


@dataclass(frozen=True, eq=False)
class Tally:
    """values: each score, then that score without each of `units`.
    by_language: each score on the predictions made while each of `languages` was held out.
    groups: the scores of each held-out group, under protocols with macro metrics.
    """

    units: tuple[str, ...] = ()
    values: Mapping[Key, Values] = field(default_factory=dict)
    languages: tuple[str, ...] = ()
    by_language: Mapping[Key, Floats] = field(default_factory=dict)
    groups: Mapping[str, Mapping[str, float]] = field(default_factory=dict)


class Scorer:
    """Tallies predictions for one split. `control` has those of two-way means; if None, only ranks count."""

    swap_weight = SWAP_WEIGHT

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
        self.owners = np.flatnonzero(self._by_key(np.ones((1, len(self.truth))), slice(None)))
        self.languages = tuple(map(str, keys[self.owners]))
        self.partitions = partitions(split)
        self.units = tuple(name for partition in self.partitions for name in partition.names)
        self.grouped = not set(self.units) <= set(keys)
        self.singly = all(len(set(self.key_of[list(fold.held_out)])) == 1 for fold in split.folds)
        self.list_id = split.fold * len(self.key_of) + split.target  # one list for each fold and target
        self.list_index = np.unique(self.list_id, return_inverse=True)[1]
        self.weights = {view: split.weights(view) for view in split.protocol.views}

    def scores(self, values: Floats, ranks_only: bool = False) -> dict[Key, float]:
        """The scores of `tally` alone, which is quicker."""
        found, _ = self._metrics(np.atleast_2d(values), ranks_only, in_full=False)
        return {key: float(each[0]) for key, each in found.items()}

    def tally(self, values: Floats, ranks_only: bool = False) -> Tally:
        """`values` is a row of predictions, or that and rows of lower and upper bounds."""
        found, groups = self._metrics(np.atleast_2d(values), ranks_only, in_full=True)
        cut = 1 + len(self.units)
        overall = {key: each[:cut] for key, each in found.items()}
        by_language = {key: each[cut:] for key, each in found.items() if key[1] in METRICS}
        return Tally(self.units, overall, self.languages, by_language, groups)

    def _metrics(
        self, values: Floats, ranks_only: bool, in_full: bool
    ) -> tuple[dict[Key, Floats], dict[str, dict[str, float]]]:
        """Each metric of the sums of `_sums`; and each group's scores."""
        found: dict[Key, Floats] = {}
        groups: dict[str, dict[str, float]] = {}
        if not ranks_only and self.control_error is not None:
            terms = self.terms(values, self.control_error)
            for view, sums in self._views(values[0] - self.measured, self.control_error, terms, in_full):
                found |= {(view, name): m(sums) for name, m in METRICS.items() if set(m.sums) <= set(sums)}
            for name, pooled in MACRO_METRICS.items() if self.split.protocol.macro_metrics else ():
                each = np.array(
                    [self._on_fold(pooled, terms, f, in_full) for f in range(len(self.split.folds))]
                )
                with np.errstate(invalid="ignore"):
                    found["all", name] = np.nansum(each, axis=0) / np.isfinite(each).sum(axis=0)
                for fold, score in zip(self.split.folds, each[:, 0].tolist(), strict=True):
                    groups.setdefault(fold.name, {})[pooled] = score
        if self.split.protocol.ranking_metrics and len(self.rankings.groups):
            sums = self._ranking_sums(values[0], in_full)
            found |= {(RANKING_VIEW, name): METRICS[name](sums) for name in RANKING_METRICS}
        return found, groups

    def _views(
        self, error: Floats, control_error: Floats, terms: Sums, in_full: bool
    ) -> Iterator[tuple[str, Sums]]:
        for view, weights in self.weights.items():
            if len(rows := np.flatnonzero(weights)):
                within = {"within_se": error, "control_within_se": control_error}
                within = {name: self._within(each, weights, rows) for name, each in within.items()}
                in_view = {name: term[rows] for name, term in terms.items()}
                in_view |= {name: self._squared(each) for name, each in within.items()}
                sums = self._sums({n: term * weights[rows] for n, term in in_view.items()}, rows, in_full)
                if in_full:
                    self._recentre(sums, within, weights, rows)
                # The largest group, or the few languages with varieties, have nearly all of these pairs.
                if view == "both-new" and (self.grouped or self.singly):
                    for each in sums.values():
                        each[1 : 1 + len(self.units)] = np.nan
                if view == "new-source" and self.singly:  # only varieties give a target two new sources
                    sums["within_se"][1 : 1 + len(self.units)] = np.nan
                yield view, sums

    def _on_fold(self, metric: str, terms: Sums, fold: int, in_full: bool) -> Floats:
        rows = np.arange(*np.searchsorted(self.split.fold, [fold, fold + 1]))
        return METRICS[metric](self._sums({n: terms[n][rows] for n in METRICS[metric].sums}, rows, in_full))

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
        means = np.bincount(lists, weights * error)[lists] / np.bincount(lists, weights)[lists]
        return np.asarray(error - means)

    def _recentre(self, sums: Sums, within: Sums, weights: Floats, rows: Ints) -> None:
        """Without a source, a list's other errors have a new mean. In a list of two, no error is left."""
        errors = np.array(list(within.values()))
        drifts = np.hstack([self._drifts(each, errors, weights[rows], rows) for each in self.partitions])
        for name, drift in zip(within, drifts, strict=True):
            left = sums[name][1 : 1 + len(self.units)]
            left -= drift
            left[left < NEGLIGIBLE * sums[name][0]] = 0

    def _drifts(self, partition: Partition, errors: Floats, weights: Floats, rows: Ints) -> Floats:
        """The squared error that those new means remove, without each unit."""
        (source, target), lists = self._ends(partition, rows), self.list_index[rows]
        n = len(partition.names) + 1
        parts, part = np.unique(lists * n + source, return_inverse=True)
        rest = np.bincount(lists, weights)[parts // n] - np.bincount(part, weights)
        lost = _by(part, weights * errors * (source != target), len(parts))
        return _by(parts % n, lost**2 / np.where(rest > 1e-9, rest, np.inf), n - 1)

    def _ends(self, partition: Partition, rows: Ints) -> tuple[Ints, Ints]:
        return partition.unit_of[self.split.source[rows]], partition.unit_of[self.split.target[rows]]

    def _sums(self, terms: Sums, rows: Ints, in_full: bool) -> Sums:
        """Each term's total. In full: then the total without each unit's pairs, then each language's own."""
        table = np.array(list(terms.values()))
        sums = table.sum(axis=1, keepdims=True)
        if in_full:
            left = sums - np.hstack([self._by_unit(each, table, rows) for each in self.partitions])
            left[abs(left) < NEGLIGIBLE * abs(table).sum(axis=1, keepdims=True)] = 0
            sums = np.hstack([sums, left, self._by_key(table, rows)[:, self.owners]])
        return dict(zip(terms, sums, strict=True))

    def _by_unit(self, partition: Partition, table: Floats, rows: Ints) -> Floats:
        n, (source, target) = len(partition.names), self._ends(partition, rows)
        other_end = np.where(source == target, n, target)  # a pair inside a unit leaves once
        return _by(source, table, n) + _by(other_end, table, n)

    def _by_key(self, table: Floats, rows: Ints | slice) -> Floats:
        to_source = table * self.source_share[rows]
        as_source = _by(self.source_key[rows], to_source, self.n_keys)
        return as_source + _by(self.target_key[rows], table - to_source, self.n_keys)

    @cached_property
    def rankings(self) -> Rankings:
        return Rankings(self.list_id[self.split.new_target], self.measured[self.split.new_target])

    @cached_property
    def _rankings_in_full(self) -> list[Rankings]:
        rows = self.split.new_target
        lists, measured, source = self.list_id[rows], self.measured[rows], self.split.source[rows]
        return [Rankings(lists, measured, partition.unit_of[source]) for partition in self.partitions]

    @property
    def unranked_targets(self) -> list[str]:
        """Held-out targets with under three sources, or constant scores, in every fold."""
        n = len(self.key_of)
        never = np.setdiff1d(self.rankings.skipped % n, self.rankings.groups % n)
        return [self.split.pairs.languages[position].label for position in never]

    def _ranking_sums(self, predicted: Floats, in_full: bool) -> Sums:
        """As `_sums`. They are averaged over the folds of each target first, so every target counts once."""
        target, names = self.rankings.groups % len(self.key_of), ("targets", *RANKING_METRICS)
        tables = []
        for rankings in self._rankings_in_full if in_full else [self.rankings]:
            results = rankings.score(predicted[self.split.new_target])
            table = np.array([np.ones(len(rankings.lists)), *(results[name] for name in RANKING_METRICS)])
            tables.append(table / np.bincount(target)[target][rankings.lists])
        whole = tables[0][:, : len(target)]
        sums = whole.sum(axis=1, keepdims=True)
        if in_full:
            shifts = []
            for partition, rankings, table in zip(
                self.partitions, self._rankings_in_full, tables, strict=True
            ):
                n, unit, of_list = (
                    len(partition.names),
                    partition.unit_of[target],
                    rankings.lists[len(target) :],
                )
                # A unit takes away its own lists, and its sources from the other lists.
                moves = (table[:, len(target) :] - whole[:, of_list]) * (rankings.without != unit[of_list])
                moves[np.isin(names, ["regret", "ndcg@3"])] *= self.swap_weight
                shifts.append(_by(rankings.without, moves, n) - _by(unit, whole, n))
            left = sums + np.hstack(shifts)
            left[:, (left[0] < 0.5) | (len(set(target)) < FEWEST_RANKED_TARGETS)] = np.nan
            sums = np.hstack([sums, left, _by(self.key_of[target], whole, self.n_keys)[:, self.owners]])
        return dict(zip(names, sums, strict=True))


def _by(group: Ints, table: Floats, n_groups: int) -> Floats:
    """The sums of each row of `table` by the group of each column. Groups from `n_groups` up are dropped."""
    return np.array([np.bincount(group, row, n_groups)[:n_groups] for row in table], float)
