"""How well predictions order each target's sources: regret, NDCG@3 and Spearman."""

import numpy as np

from ..base.arrays import Floats, Ints, Mask

FEWEST_SOURCES = 3
TOP = 3
DISCOUNTS = np.append(0, np.cumsum(1 / np.log2(np.arange(TOP) + 2)))  # summed over the first places
TIE = 1e-10  # predictions this close, relative to their size, differ only by rounding


class Rankings:
    """Lists of measured scores to be ranked, one list for each value of `group`.

    Lists with under three scores, or equal ones, cannot be ranked: they are in `skipped`, not `groups`.
    Given each score's `unit`, a list is also scored without each unit in it. The arrays `lists` and
    `without` say what each result is of: first every whole list, then these.
    """

    def __init__(self, group: Ints, truth: Floats, unit: Ints | None = None) -> None:
        names, group = np.unique(group, return_inverse=True)
        best, worst = np.full(len(names), -np.inf), np.full(len(names), np.inf)
        np.maximum.at(best, group, truth)
        np.minimum.at(worst, group, truth)
        sizes = np.bincount(group, minlength=len(names))
        usable = (sizes >= FEWEST_SOURCES) & (best > worst)
        self.groups, self.skipped = names[usable], names[~usable]
        self.kept = usable[group]
        self.group = (np.cumsum(usable) - 1)[group[self.kept]]
        self.sizes = sizes[usable]
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.shortfall = best[usable][self.group] - truth[self.kept]
        # By place in the sorted lists:
        self.list_of = np.repeat(np.arange(len(self.sizes)), self.sizes)
        self.place = np.arange(len(self.group)) - self.starts[self.list_of]
        self.centred_place = self.place - (self.sizes[self.list_of] - 1) / 2

        whole = np.arange(len(self.sizes))
        self.lists: Ints = whole
        self.without: Ints = whole[:0]
        self.left_out_of: Ints = whole[:0]  # for each score, the result that lacks it
        if unit is not None:
            n_units = unit.max(initial=0) + 1
            parts, part = np.unique(self.group * n_units + unit[self.kept], return_inverse=True)
            self.lists, self.without = np.append(whole, parts // n_units), parts % n_units
            self.left_out_of = part + len(whole)
        self.lacking = np.bincount(self.left_out_of, minlength=len(self.lists))
        self.count = self.sizes[self.lists] - self.lacking

        order, tie, first = self._sort(truth[self.kept], 0)
        self.gain, self.rank = np.empty(len(order)), np.empty(len(order))
        self.gain[order] = 2.0 ** np.maximum(10 - self.place[first][tie], 0) - 1
        self.rank[order] = _tie_means(self.centred_place, tie)
        self.least, self.ideal = self._top(order, tie)
        with np.errstate(all="ignore"):
            self.at_random = self._sums(self.shortfall) / self.count - self.least
            self.rank_spread = self._covariation(self.rank, self.rank)

    def _sort(self, values: Floats, tolerance: float) -> tuple[Ints, Ints, Mask]:
        """Best first within each list; each place's run of tied values; and where each run starts."""
        order = np.lexsort((-values, self.group))
        ordered = values[order]
        size = np.maximum(abs(ordered[self.starts]), abs(ordered[self.starts + self.sizes - 1]))
        first = (self.place == 0) | (-np.diff(ordered, prepend=0) > tolerance * size[self.list_of])
        return order, np.cumsum(first) - 1, first

    def _sums(self, values: Floats) -> Floats:
        sums = np.bincount(self.group, values, len(self.sizes))[self.lists].astype(float)
        return sums - np.bincount(self.left_out_of, values, len(sums)) if len(self.without) else sums

    def _covariation(self, one: Floats, other: Floats) -> Floats:
        return self._sums(one * other) - self._sums(one) * self._sums(other) / self.count

    def _top(self, order: Ints, tie: Ints) -> tuple[Floats, Floats]:
        """The shortfall of the first place and the discounted gain of the top three, expected over ties.

        Each result has a slot for each run of ties that could reach its top three.
        """
        first_run, last_run = tie[self.starts], tie[self.starts + self.sizes - 1]
        n_slots = np.minimum(self.lacking + TOP, (last_run - first_run + 1)[self.lists])
        first_slot, result = np.cumsum(n_slots) - n_slots, np.repeat(np.arange(len(n_slots)), n_slots)
        run = np.arange(len(result)) + (first_run[self.lists] - first_slot)[result]
        columns = [np.ones(len(order)), self.shortfall[order], self.gain[order]]
        slots = [np.bincount(tie, column)[run] for column in columns]
        if len(self.without):
            lacking, depth = self.left_out_of[order], tie - first_run[self.list_of]
            reaches = depth < n_slots[lacking]
            slot = (first_slot[lacking] + depth)[reaches]
            slots = [s - np.bincount(slot, c[reaches], len(run)) for s, c in zip(slots, columns, strict=True)]
        size, shortfall, gain = slots[0].astype(int), slots[1], slots[2]
        start = np.cumsum(size) - size
        start -= start[first_slot][result]
        discount = DISCOUNTS[np.minimum(start + size, TOP)] - DISCOUNTS[np.minimum(start, TOP)]
        weights = np.array([shortfall * ((start == 0) & (size > 0)), gain * discount]) / np.maximum(size, 1)
        first, top = (np.bincount(result, each, len(n_slots)).astype(float) for each in weights)
        return first, top

    def score(self, predicted: Floats) -> dict[str, Floats]:
        """Each metric for each of `lists`. Tied predictions get the expected value over their orders.

        Without a unit, the other scores keep their ranks and gains. If they cannot be ranked, the whole
        list's result stands.
        """
        order, tie, _ = self._sort(predicted[self.kept], TIE)
        rank = np.empty(len(order))
        rank[order] = _tie_means(self.centred_place, tie)
        chosen, gain = self._top(order, tie)
        with np.errstate(all="ignore"):
            spread = self._covariation(rank, rank) * self.rank_spread
            scores = {
                "regret": (chosen - self.least) / self.at_random,
                "ndcg@3": gain / self.ideal,
                "spearman": np.where(spread > 1e-3, self._covariation(rank, self.rank) / np.sqrt(spread), 0),
            }
        rankable = self.rank_spread > 1e-3  # unequal ranks are at least 1 apart
        return {name: np.where(rankable & np.isfinite(s), s, s[self.lists]) for name, s in scores.items()}


def _tie_means(values: Floats, tie: Ints) -> Floats:
    means: Floats = (np.bincount(tie, values) / np.bincount(tie))[tie]
    return means
