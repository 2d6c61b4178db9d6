"""The training scores as a table of sources by targets, and its row and column levels."""

from dataclasses import dataclass

import numpy as np

from xlbench import Floats, Pairs

from .outliers import winsorised

SWEEPS = 12


class TwoWayTable:
    """`scores` are winsorised and standardised, and 0 where `measured` is 0."""

    def __init__(self, pairs: Pairs, scores: Floats) -> None:
        self.sources, row = np.unique(pairs.source, return_inverse=True)
        self.targets, column = np.unique(pairs.target, return_inverse=True)
        self.cells = np.ix_(self.sources, self.targets)
        shape, cell = (len(self.sources), len(self.targets)), row * len(self.targets) + column
        counts = np.bincount(cell, minlength=shape[0] * shape[1]).reshape(shape)
        table = np.bincount(cell, scores, counts.size).reshape(shape) / np.maximum(counts, 1)
        table = np.nan_to_num(winsorised(np.where(counts > 0, table, np.nan)))
        self.measured = (counts > 0).astype(float)
        self.by_source, self.by_target = self.measured.sum(axis=1), self.measured.sum(axis=0)
        self.mean, self.unit = float(table[counts > 0].mean()), float(table[counts > 0].std())
        self.scores = (table - self.mean) / (self.unit or 1) * self.measured

    def seen(self, table: Floats) -> Floats:
        """The measured cells of a table over all languages."""
        return np.asarray(table[self.cells][self.measured > 0])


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
