"""Side matrices: a regression on their scores comes first, and the model is fitted to what it leaves."""

from dataclasses import dataclass

import numpy as np

from xlbench import Floats, Ints, Pairs

from .added import Added
from .model import TransferModel
from .outliers import winsorised
from .priors import Shifts
from .twoway import TwoWayTable, backfit

GROUP = "side matrices"
SLOPE, SLOPE_SPREAD = 0.5, 0.3  # the prior of the slopes' sum and of each one, in standard deviations
SHRINKAGE = 0.5  # the variance of a cell over that of an effect
ODDS = 10  # effects may follow a side's more closely than single cells do, which are noisy


@dataclass(frozen=True, eq=False)
class Side:
    """By [source, target]: standard scores, with the gaps predicted; and those predictions' variance."""

    table: Floats
    variance: Floats
    added: Added

    @classmethod
    def of(cls, pairs: Pairs, table: Floats, shifts: Shifts) -> "Side":
        table, known = winsorised(table), np.isfinite(table)
        table, variance = (table - np.nanmean(table)) / np.nanstd(table), np.zeros(table.shape)
        model, gaps = (
            TransferModel(pairs.between(*np.nonzero(known)), table[known], [], shifts),
            np.nonzero(~known),
        )
        table[gaps], variance[gaps] = sum(model.parts(*gaps).values()), model.errors(*gaps)["deviation"] ** 2
        effects = np.column_stack([model.source.mean, model.target.mean, np.log(model.scale)])
        return cls(table, variance, Added(GROUP, effects, [table], [], ODDS))


def sides_of(pairs: Pairs, shifts: Shifts) -> list[Side]:
    tables = [side.table for side in pairs.evidence.sides]
    return [
        Side.of(pairs, table, shifts) for table in tables if len(np.unique(table[np.isfinite(table)])) > 1
    ]


class SideRegression:
    """Bayesian generalised least squares, allowing for a random effect of each source and target."""

    def __init__(self, pairs: Pairs, scores: Floats, sides: list[Side]) -> None:
        self.sides, self.slopes = sides, np.zeros(0)
        if not sides:
            return
        grid = TwoWayTable(pairs, scores)
        tables = [side.table[grid.cells] for side in sides]
        x = np.array([table - grid.on_measured(table).mean() for table in tables]) * grid.measured
        whitened = np.array([_less_effects(grid, table).ravel() for table in x])
        x, y = x.reshape(len(sides), -1), grid.scores.ravel()
        noise = (_less_effects(grid, grid.scores).ravel() @ y + 1) / (grid.measured.sum() + 1)
        ridge = noise / SLOPE_SPREAD**2
        gram = whitened @ x.T + ridge * np.eye(len(sides))
        self.slopes = grid.unit * np.linalg.solve(gram, whitened @ y + ridge * SLOPE / len(sides))

    def mean(self, source: Ints, target: Ints) -> Floats:
        each = zip(self.slopes, self.sides, strict=True)
        return sum((slope * side.table[source, target] for slope, side in each), np.zeros(len(source)))

    def variance(self, source: Ints, target: Ints) -> Floats:
        each = zip(self.slopes, self.sides, strict=True)
        return sum((slope**2 * side.variance[source, target] for slope, side in each), np.zeros(len(source)))


def _less_effects(grid: TwoWayTable, table: Floats) -> Floats:
    """V^-1 table, where V is the covariance of cells with random effects: backfitting's residuals."""
    rows, columns = table.sum(axis=1)[:, None], table.sum(axis=0)[:, None]
    source, target = backfit(grid.measured, rows, columns, np.full(2, SHRINKAGE))
    return np.asarray((table - source - target.T) * grid.measured)
