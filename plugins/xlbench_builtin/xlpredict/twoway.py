"""The training scores as a table of sources by targets, and its row and column levels."""

from dataclasses import dataclass

import numpy as np

from xlbench import Floats, Ints, Pairs

from .outliers import winsorised

SWEEPS = 12
RANK = 256  # of the pairs' kernel between languages: with more of them, it is approximated


class TwoWayTable:
    """`scores` are winsorised and standardised, and 0 where `measured` is 0.

    large: the kernels are approximated, so the slow steps may as well run in single `precision`.
    """

    def __init__(self, pairs: Pairs, scores: Floats) -> None:
        (self.sources, row), (self.targets, column) = distinct(pairs.source), distinct(pairs.target)
        self.cells = np.ix_(self.sources, self.targets)
        shape, cell = (len(self.sources), len(self.targets)), row * len(self.targets) + column
        self.large = max(shape) > RANK
        self.precision: type[np.floating] = np.float32 if self.large else np.float64
        counts = np.bincount(cell, minlength=shape[0] * shape[1]).reshape(shape)
        with np.errstate(invalid="ignore"):
            table = winsorised(np.bincount(cell, scores, counts.size).reshape(shape) / counts)
        self.measured, self._filled = (counts > 0).astype(float), np.flatnonzero(counts)
        self.by_source, self.by_target = self.measured.sum(axis=1), self.measured.sum(axis=0)
        self.mean, self.unit = float(self.on_measured(table).mean()), float(self.on_measured(table).std())
        self.scores = np.where(counts, (table - self.mean) / (self.unit or 1), 0)

    def on_measured(self, table: Floats) -> Floats:
        """The measured cells of a table of the grid's shape."""
        return table.take(self._filled)


def distinct(languages: Ints) -> tuple[Ints, Ints]:
    """`np.unique` with its inverse, without sorting."""
    present = np.bincount(languages) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[languages]


@dataclass(frozen=True)
class Levels:
    """Each source's and target's mean, net of the other's effects; and the variance that both leave."""

    source: Floats
    target: Floats
    residual: float


def levels(grid: TwoWayTable, scores: Floats, scale: Floats) -> Levels:
    """Fits score = target + scale * (source + noise), with random effects so that few cells are enough.

    Backfitting: each effect is its raw mean times its reliability, variance / (variance + error variance).
    """
    measured, by_source, by_target = grid.measured, grid.by_source, grid.by_target
    scaled = scores * measured / scale
    rows, columns, squares = scaled.sum(axis=1), scaled.sum(axis=0), np.vdot(scaled, scaled)
    source, from_sources = np.zeros(len(by_source)), np.zeros(len(by_target))
    source_variance = target_variance = residual = 1 / 3
    for _ in range(SWEEPS):
        raw_target = scale * (columns - from_sources) / by_target
        target_error = residual * scale**2 / by_target
        target_reliability = target_variance / (target_variance + target_error)
        mean = raw_target @ target_reliability / target_reliability.sum()
        target = mean + target_reliability * (raw_target - mean)
        raw_source = (rows - measured @ (target / scale)) / by_source
        raw_source -= raw_source.mean()
        source_reliability = source_variance / (source_variance + residual / by_source)
        source = source_reliability * raw_source
        from_sources = source @ measured

        target_variance = _pooled(np.sum((target - mean) ** 2), target_reliability.sum(), residual)
        source_variance = _pooled(np.sum(source**2), source_reliability.sum(), residual)
        # The sum of (scaled - source - level)^2 over the measured cells, multiplied out.
        level = target / scale
        left = squares + source @ (by_source * source - 2 * rows)
        left += level @ (by_target * level - 2 * (columns - from_sources))
        freedom = by_source.sum() - source_reliability.sum() - target_reliability.sum()
        residual = _pooled(left, freedom, 0.1)
    return Levels(raw_source, raw_target, residual)


def backfit(measured: Floats, rows: Floats, columns: Floats, shrinkage: Floats) -> tuple[Floats, Floats]:
    """The random row and column effects of tables, from their sums along each; a column for each table.

    shrinkage: the variance of a cell over that of a row's effect, and over that of a column's.
    """
    by_row, by_column = (measured.sum(axis=1 - end)[:, None] + shrinkage[end] for end in (0, 1))
    column = np.zeros(columns.shape)
    for _ in range(SWEEPS):
        row = (rows - measured @ column) / by_row
        column = (columns - measured.T @ row) / by_column
    return row, column


def _pooled(squares: float, freedom: float, guess: float) -> float:
    """A variance, with `guess` as one more observation."""
    return float((squares + guess) / (max(freedom, 0) + 1))
