"""Choosing cells one at a time, each the one whose score removes most variance from all unmeasured cells."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy.linalg.blas import dger

from ..base.arrays import Floats, Ints
from ..languages import Language
from ..languages.kinship import Kinship
from .gaussian import Cells, Model

REVERSED = 0.4  # what a pair is worth once its reverse is known: the two tend to stray together
POOL = 20_000  # of more unmeasured cells than this, a sample stands for all
MOST_STEPS = 4_000
MOST_WORK = 2 * 10**9  # steps times the size of the covariance matrix


def design(
    languages: tuple[Language, ...], measured: Cells, scores: Floats, gaps: Cells, seed: int, budget: int
) -> tuple[Ints, Floats]:
    """`budget` positions in `gaps`, most useful first, and `Model.erratic`."""
    ends = (np.union1d(measured[0], gaps[0]), np.union1d(measured[1], gaps[1]))
    model = Model(Kinship.of(languages), ends, measured, scores)
    rng = np.random.default_rng(seed)
    pool = rng.permutation(len(gaps[0]))[:POOL]
    steps = min(budget, MOST_STEPS, MOST_WORK // model.covariance.size)
    picks = greedy(model, (gaps[0][pool], gaps[1][pool]), len(gaps[0]) / len(pool))
    chosen = pool[list(islice(picks, steps))]
    if budget > steps:
        rest = _evenly(gaps, ends, rng)
        chosen = np.append(chosen, rest[~np.isin(rest, chosen)][: budget - steps])
    return chosen, model.erratic


def greedy(model: Model, cells: Cells, weight: float = 1.0) -> Iterator[int]:
    """Positions in `cells`, each of which stands for `weight` cells."""
    rows, noise = model.rows(cells), model.noise(cells)
    covariance, gram = np.asfortranarray(model.covariance.copy()), rows.gram(np.full(len(noise), weight))
    # A cell's reach is the sum of its squared covariances with all unmeasured cells.
    variance, reach = rows.quadratic(covariance), rows.quadratic(covariance @ gram @ covariance)
    n = len(model.alike)
    forward, backward = cells[0] * n + cells[1], cells[1] * n + cells[0]
    worth = np.where(np.isin(backward, model.measured[0] * n + model.measured[1]), REVERSED, 1)
    taken = np.zeros(len(noise), bool)
    while not taken.all():
        gain = (reach - variance**2) / (variance + noise) + variance + noise
        best = int(np.argmax(np.where(taken, -np.inf, worth * gain)))
        yield best
        worth[forward == backward[best]] = REVERSED
        taken[best] = True
        row = rows[best]
        used = np.flatnonzero(row)
        total = variance[best] + noise[best]
        step = covariance[:, used] @ row[used] / np.sqrt(total)
        gram[np.ix_(used, used)] -= np.outer(row[used], row[used])
        pull, change = gram @ step, rows.times(step)
        reach += change * (change * (step @ pull - total) - 2 * rows.times(covariance @ pull))
        variance -= change**2
        covariance = dger(-1.0, step, step, a=covariance, overwrite_a=True)


def _evenly(gaps: Cells, ends: Cells, rng: np.random.Generator) -> Ints:
    """All gaps along the diagonals of a shuffled grid, so that every language gets its share of any start."""
    source, target = (
        rng.permutation(len(members))[np.searchsorted(members, end)]
        for members, end in zip(ends, gaps, strict=True)
    )
    return np.argsort((source - target) % min(map(len, ends)), kind="stable")
