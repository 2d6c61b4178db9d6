"""Where each source stands in a study, for one target and overall."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from ..core.matrix import Matrix
from ..languages import Language

Places = dict[object, int]


class Standings:
    """Places from 1, by `Language.variety`. A language's several data sets count as one."""

    def __init__(self, matrix: Matrix) -> None:
        self.matrix, self.name, self.task = matrix, matrix.name, matrix.info.task
        self.varieties = list(dict.fromkeys(each.variety for each in matrix.languages))
        self._number = {variety: number for number, variety in enumerate(self.varieties)}
        numbers = np.array([self._number[each.variety] for each in matrix.languages], int)
        self._source, self._target, self._scores = (
            numbers[matrix.source],
            numbers[matrix.target],
            matrix.scores,
        )
        self._by_target: dict[object, Places] = {}

    def for_target(self, target: Language) -> Places:
        if target.variety not in self._by_target:
            number = self._number.get(target.variety, -1)
            rows = (self._target == number) & (self._source != number)
            self._by_target[target.variety] = self._places(self._source[rows], self._scores[rows])
        return self._by_target[target.variety]

    @cached_property
    def overall(self) -> Places:
        scores = pd.Series(self._scores)
        return self._places(
            self._source, (scores - scores.groupby(self._target).transform("mean")).to_numpy()
        )

    def _places(self, sources: np.ndarray, scores: np.ndarray) -> Places:
        distinct, row = np.unique(sources, return_inverse=True)
        means = np.bincount(row, scores) / np.bincount(row)
        places = np.searchsorted(np.sort(-means), -means) + 1
        return {self.varieties[distinct[i]]: int(places[i]) for i in np.argsort(places, kind="stable")}

    def best_for(self, target: Language, count: int) -> list[str]:
        names = {each.variety: each.name for each in self.matrix.languages}
        return [names[variety] for variety in list(self.for_target(target))[:count]]  # type: ignore[index]

    def place(self, source: Language, places: Places) -> str:
        """As in "2nd of 41 in masakhaner2"; empty if the source has no place."""
        if not (place := places.get(source.variety)):
            return ""
        ending = "th" if 10 < place % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
        return f"{place}{ending} of {len(places)} in {self.name}"


def one_a_study(standings: Sequence[Standings]) -> list[Standings]:
    """The first of each study and task: twins would say the same twice."""
    first: dict[tuple[str, str], Standings] = {}
    for each in standings:
        first.setdefault((each.matrix.study, each.task), each)
    return list(first.values())
