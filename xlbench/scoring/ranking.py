"""How well predictions order each target's sources: regret, NDCG@3 and Spearman."""

import numpy as np

from ..base.arrays import Floats, Ints, Mask

FEWEST_SOURCES = 3
TIE = 1e-10  # predictions this close, relative to their size, differ only by rounding


class Rankings:
    """Lists of measured scores to be ranked, one list for each value of `group`.

    Lists with under three scores, or equal ones, cannot be ranked: they are in `skipped`, not `groups`.
    """

    def __init__(self, group: Ints, truth: Floats) -> None:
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
        self.discount = (self.place < 3) / np.log2(self.place + 2)

        order, tie, first = self._sort(truth[self.kept], 0)
        self.gain, self.rank = np.empty(len(order)), np.empty(len(order))
        self.gain[order] = 2.0 ** np.maximum(10 - self.place[first][tie], 0) - 1
        self.rank[order] = _tie_means(self.centred_place, tie)
        self.ideal = self._sums(self.gain[order] * self.discount)

    def _sort(self, values: Floats, tolerance: float) -> tuple[Ints, Ints, Mask]:
        """Best first within each list; each place's run of tied values; and where each run starts."""
        order = np.lexsort((-values, self.group))
        ordered = values[order]
        size = np.maximum(abs(ordered[self.starts]), abs(ordered[self.starts + self.sizes - 1]))
        first = (self.place == 0) | (-np.diff(ordered, prepend=0) > tolerance * size[self.list_of])
        return order, np.cumsum(first) - 1, first

    def _sums(self, by_place: Floats) -> Floats:
        return np.bincount(self.list_of, by_place, len(self.sizes)).astype(float)

    def score(self, predicted: Floats) -> dict[str, Floats]:
        """Each metric for each list. Tied predictions get the expected value over their orders."""
        order, tie, _ = self._sort(predicted[self.kept], TIE)
        shortfall, true_rank = self.shortfall[order], self.rank[order]
        rank = _tie_means(self.centred_place, tie)
        spread = np.sqrt(self._sums(rank**2) * self._sums(true_rank**2))
        return {
            "regret": _tie_means(shortfall, tie)[self.starts] / (self._sums(shortfall) / self.sizes),
            "ndcg@3": self._sums(_tie_means(self.gain[order], tie) * self.discount) / self.ideal,
            "spearman": self._sums(rank * true_rank) / np.where(spread > 0, spread, 1),
        }


def _tie_means(values: Floats, tie: Ints) -> Floats:
    means: Floats = (np.bincount(tie, values) / np.bincount(tie))[tie]
    return means
