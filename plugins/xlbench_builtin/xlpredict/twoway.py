"""The training scores as a table of sources by targets, and its row and column levels."""

from dataclasses import dataclass

import numpy as np

from xlbench import Floats, Pairs

from .outliers import winsorised

SWEEPS = 12
LEAST_POPULATION = 20  # a pilot's few languages are a sample of those that it will be asked about


class TwoWayTable:
    """`scores` are winsorised and standardised, and 0 where `measured` is 0."""

    def __init__(self, pairs: Pairs, scores: Floats) -> None:
        self.sources, row = np.unique(pairs.source, return_inverse=True)
        self.targets, column = np.unique(pairs.target, return_inverse=True)
        self.cells = np.ix_(self.sources, self.targets)
        self.possible = self.sources[:, None] != self.targets
        shape, cell = self.possible.shape, row * len(self.targets) + column
        counts = np.bincount(cell, minlength=self.possible.size).reshape(shape)
        table = np.bincount(cell, scores, self.possible.size).reshape(shape) / np.maximum(counts, 1)
        table = np.nan_to_num(winsorised(np.where(counts > 0, table, np.nan)))
        self.measured = (counts > 0).astype(float)
        self.mean, self.unit = float(table[counts > 0].mean()), float(table[counts > 0].std())
        self.scores = (table - self.mean) / (self.unit or 1) * self.measured

    def seen(self, table: Floats) -> Floats:
        """The measured cells of a table over all languages."""
        return np.asarray(table[self.cells][self.measured > 0])

    def uncertainty(self, axis: int) -> Floats:
        """The variance of each mean along `axis`, in units of one cell's: 1 / sample - 1 / population."""
        counts = self.measured.sum(axis)
        population = np.maximum(self.possible.sum(axis), np.maximum(counts, LEAST_POPULATION))
        return np.asarray(1 / counts - 1 / population)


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
    measured = grid.measured
    by_source, by_target = measured.sum(axis=1), measured.sum(axis=0)
    scaled = scores * measured / scale
    source, mean = np.zeros(len(by_source)), 0.0
    source_variance = target_variance = residual = 1 / 3
    for _ in range(SWEEPS):
        raw_target = scale * (scaled.sum(axis=0) - source @ measured) / by_target
        target_error = residual * scale**2 / by_target
        target_reliability = target_variance / (target_variance + target_error)
        mean = np.average(raw_target, weights=target_reliability)
        target = mean + target_reliability * (raw_target - mean)
        raw_source = (scaled.sum(axis=1) - measured @ (target / scale)) / by_source
        raw_source -= raw_source.mean()
        source_reliability = source_variance / (source_variance + residual / by_source)
        source = source_reliability * raw_source

        target_variance = _pooled(np.sum((target - mean) ** 2), target_reliability.sum(), residual)
        source_variance = _pooled(np.sum(source**2), source_reliability.sum(), residual)
        left = (scaled - source[:, None] - target / scale) * measured
        freedom = measured.sum() - source_reliability.sum() - target_reliability.sum()
        residual = _pooled(np.vdot(left, left), freedom, 0.1)
    return Levels(raw_source, raw_target, residual)


def _pooled(squares: float, freedom: float, guess: float) -> float:
    """A variance, with `guess` as one more observation."""
    return float((squares + guess) / (max(freedom, 0) + 1))
