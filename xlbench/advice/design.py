"""Choosing cells one at a time, each the one whose score removes most variance from all unmeasured cells.

This is greedy I-optimal design, or active learning by Cohn's criterion (Cohn, Ghahramani and Jordan, Active
Learning with Statistical Models, 1996). With Sigma and X as in gaussian.py, over the unmeasured cells,
measuring the cell with row x and noise variance d lowers the summed predictive variance by

    gain = (q - v^2) / (v + d) + v + d        v = x' Sigma x        q = x' Sigma X'X Sigma x

The first term is what the other cells lose, and the rest is the cell's own. Then Sigma becomes Sigma - u u',
with u = Sigma x / sqrt(v + d) (Sherman and Morrison), and v and q follow without another solve.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy.linalg.blas import dger

from ..base.arrays import Floats, Ints
from ..languages import Language
from ..languages.kinship import Kinship
from .gaussian import BayesianLinearModel, Cells

REVERSED = 0.4  # discounts a pair's gain once its reverse is known: the two tend to stray together
POOL = 20_000  # of more unmeasured cells than this, a sample stands for all
MOST_STEPS = 4_000
MOST_WORK = 2 * 10**9  # steps times the size of the covariance matrix


def design(
    languages: tuple[Language, ...], measured: Cells, scores: Floats, gaps: Cells, seed: int, budget: int
) -> tuple[Ints, Floats]:
    """`budget` positions in `gaps`, most useful first, and `BayesianLinearModel.noise_factors`."""
    ends = (np.union1d(measured[0], gaps[0]), np.union1d(measured[1], gaps[1]))
    model = BayesianLinearModel(Kinship.of(languages), ends, measured, scores)
    rng = np.random.default_rng(seed)
    pool = rng.permutation(len(gaps[0]))[:POOL]
    steps = min(budget, MOST_STEPS, MOST_WORK // model.covariance.size)
    picks = greedy(model, (gaps[0][pool], gaps[1][pool]), len(gaps[0]) / len(pool))
    chosen = pool[list(islice(picks, steps))]
    if budget > steps:
        rest = _evenly(gaps, ends, rng)
        chosen = np.append(chosen, rest[~np.isin(rest, chosen)][: budget - steps])
    return chosen, model.noise_factors


def greedy(model: BayesianLinearModel, cells: Cells, weight: float = 1.0) -> Iterator[int]:
    """Positions in `cells`, each of which stands for `weight` cells."""
    rows, noise = model.rows(cells), model.noise(cells)
    covariance, gram = np.asfortranarray(model.covariance.copy()), rows.gram(np.full(len(noise), weight))
    v, q = rows.quadratic(covariance), rows.quadratic(covariance @ gram @ covariance)
    n = len(model.kernel)
    forward, backward = cells[0] * n + cells[1], cells[1] * n + cells[0]
    discount = np.where(np.isin(backward, model.measured[0] * n + model.measured[1]), REVERSED, 1)
    taken = np.zeros(len(noise), bool)
    while not taken.all():
        gain = (q - v**2) / (v + noise) + v + noise
        best = int(np.argmax(np.where(taken, -np.inf, discount * gain)))
        yield best
        discount[forward == backward[best]] = REVERSED
        taken[best] = True
        row = rows[best]
        used = np.flatnonzero(row)
        predictive = v[best] + noise[best]
        u = covariance[:, used] @ row[used] / np.sqrt(predictive)
        gram[np.ix_(used, used)] -= np.outer(row[used], row[used])
        gram_u, xu = gram @ u, rows.times(u)
        q += xu * (xu * (u @ gram_u - predictive) - 2 * rows.times(covariance @ gram_u))
        v -= xu**2
        covariance = dger(-1.0, u, u, a=covariance, overwrite_a=True)


def _evenly(gaps: Cells, ends: Cells, rng: np.random.Generator) -> Ints:
    """All gaps along the diagonals of a shuffled grid, so that every language gets its share of any start."""
    source, target = (
        rng.permutation(len(members))[np.searchsorted(members, end)]
        for members, end in zip(ends, gaps, strict=True)
    )
    return np.argsort((source - target) % min(map(len, ends)), kind="stable")
