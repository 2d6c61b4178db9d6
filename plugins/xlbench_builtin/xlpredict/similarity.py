"""A Bayesian linear regression of a pair's score on its similarities: x(s, t) . beta."""

from collections.abc import Callable, Iterator

import numpy as np

from xlbench import Floats, Ints

from .added import Added
from .known_features import GROUPS, LEAST_SPREADS, KnownFeatures
from .moments import FARTHEST, mean_towards, spread
from .twoway import TwoWayTable

# Slopes are in standard deviations. Those of the similarities have a common, positive part.
COMMON_SLOPE, COMMON_SPREAD, SLOPE_SPREAD, ADDED_SPREAD = 0.3, 0.3, 0.04, 0.06
MODEL_SPREAD = 0.12  # the encoder's similarity is nearly all in some studies, and nothing in others
TAIL, REWEIGHTINGS = 12, 10


class _Term:
    """A pair table in its `unit`, without the row and column means, which belong to the effects."""

    def __init__(self, grid: TwoWayTable, table: Floats, unit: float, group: str) -> None:
        self.table, self.unit, self.group = table, unit, group
        self.by_target = mean_towards(table.T, grid.sources)
        self.by_source = mean_towards(table, grid.targets, less=self.by_target)

    def standardise(self, values: Floats, source: Ints, target: Ints) -> Floats:
        """In place, the table's `values` at these pairs; 0 where unknown."""
        values -= self.by_source[source]
        values -= self.by_target[target]
        values /= self.unit
        values[np.isnan(values)] = 0
        return values


def _within_reach(table: Floats, seen: Floats, unit: float) -> Floats:
    """Similarities lie between 0 and 1, but nothing bounds an added table."""
    return np.asarray(np.clip(table, np.nanmin(seen) - FARTHEST * unit, np.nanmax(seen) + FARTHEST * unit))


class Similarity:
    """`design` is X: a table of the grid's shape for each term, with 0 where nothing is measured."""

    def __init__(self, grid: TwoWayTable, known: KnownFeatures, added: list[Added]) -> None:
        tables = [(x, LEAST_SPREADS[name], GROUPS[name], True) for name, x in known.similarities.items()]
        for each in added:
            own = zip(each.tables + each.likenesses, each.least_units, strict=True)
            tables += [(table, least, each.group, False) for table, least in own]
        self.terms: list[_Term] = []
        design = np.empty((len(tables), *grid.measured.shape), grid.precision)
        cells = np.ravel_multi_index(grid.cells, known.similarities["script"].shape)
        for table, least, group, bounded in tables:
            values = table.take(cells)
            if np.isfinite(unit := spread(seen := grid.on_measured(values), least)):
                term = _Term(grid, table if bounded else _within_reach(table, seen, unit), unit, group)
                design[len(self.terms)] = term.standardise(values, *grid.cells) * grid.measured
                self.terms.append(term)
        self.design = design[: len(self.terms)]

        common = (np.arange(len(self.terms)) < len(GROUPS)) / 6  # their sum has a deviation of about 6
        self.prior_mean = COMMON_SLOPE * common
        self.common = COMMON_SPREAD**2 * np.outer(common, common)
        self.spreads = np.where(common, SLOPE_SPREAD, ADDED_SPREAD)
        self.spreads[list(GROUPS).index("model")] = MODEL_SPREAD

    def slopes(self, y: Floats, noise: float = 1, whiten: Callable[[Floats], Floats] | None = None) -> Floats:
        """The posterior mean of beta.

        whiten: makes the errors of a table independent, for generalised least squares.
        """
        design, y = self.design, y.astype(self.design.dtype) - self.fitted(self.prior_mean)
        if whiten:
            y = whiten(y)
            design = np.fromiter(map(whiten, design), (y.dtype, y.shape), len(design))
        x = design.reshape(len(design), -1)
        return self.posterior(x @ x.T, x @ y.ravel(), noise)[0]

    def posterior(self, gram: Floats, moments: Floats, noise: float = 1) -> tuple[Floats, Floats]:
        """The mean and covariance of beta ~ N(m, P), given X'X and X'(y - X m). With A = X'X P + noise I:

        mean = m + P A^-1 X'(y - X m)        covariance = noise P A^-1
        """
        variances = self.spreads**2
        # Heavy-tailed priors, by reweighting: a table that clearly matters escapes the shrinkage.
        for _ in range(REWEIGHTINGS):
            prior = self.common + np.diag(variances)
            system = gram @ prior + noise * np.eye(len(gram))
            solved = np.linalg.solve(system, moments)
            variances = self.spreads**2 + (variances * solved) ** 2 / TAIL
        return self.prior_mean + prior @ solved, noise * prior @ np.linalg.inv(system)

    def fitted(self, slopes: Floats) -> Floats:
        """X beta"""
        return np.tensordot(slopes.astype(self.design.dtype), self.design, 1)

    def at(self, source: Ints, target: Ints) -> Floats:
        """x for any pairs, with a row for each term."""
        return np.fromiter(self._each(source, target), (self.design.dtype, source.shape), len(self.terms))

    def _each(self, source: Ints, target: Ints) -> Iterator[Floats]:
        cells = np.ravel_multi_index((source, target), self.terms[0].table.shape)
        return (term.standardise(term.table.take(cells), source, target) for term in self.terms)

    def parts(self, slopes: Floats, source: Ints, target: Ints) -> dict[str, Floats]:
        """x . beta for any pairs, by group of terms."""
        parts: dict[str, Floats] = {term.group: np.zeros(len(source)) for term in self.terms}
        for term, slope, values in zip(self.terms, slopes, self._each(source, target), strict=True):
            parts[term.group] += slope * values
        return parts
