"""Intervals and p-values, from a score's values as each language in turn is left out.

A row of `Values` is the score, then the score without each unit: a language, or a group (see units.py).
Rows over the same units can be subtracted, which pairs them.
"""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats
from .metrics import SAME, metric_named, tolerance
from .student import critical_t, two_sided_p

Values = Floats
LEVEL = 0.05
FEWEST_UNANIMOUS = 6  # fewer units can all agree by chance: 2 / 2^5 is over the level


class Estimate(NamedTuple):
    """A value, its 95% interval, and the p for a true value of 0. NaN where none can be had."""

    value: float
    low: float
    high: float
    p: float

    @property
    def sign(self) -> int:
        """Of the value if it is significant, else 0."""
        return int(np.sign(self.value)) if self.p <= LEVEL else 0

    def as_lead(self, metric: str) -> "Estimate":
        """A difference, signed so that above 0 is better."""
        if metric_named(metric).better < 0:
            return Estimate(0 - self.value, 0 - self.high, 0 - self.low, self.p)
        return self


def without_each(n: int) -> Floats:
    """How often each of `n` units counts in each item of a row of `Values`."""
    return np.vstack([np.ones(n), 1 - np.eye(n)])


def estimates(rows: Values) -> Floats:
    """A row of value, low, high and p for each row of values."""
    value, shifts = rows[:, 0], rows[:, 1:] - rows[:, :1]
    with np.errstate(all="ignore"):
        shifts[abs(shifts) < 1e-12 * abs(rows[:, :1])] = 0
        n = np.maximum(np.count_nonzero(shifts, axis=1), 2)
        squares = (shifts**2).sum(axis=1)
        # A unit whose absence raises the value is weak evidence that the value is too high. So for the lower
        # bound it counts no more than all the others together; and likewise for the upper.
        greatest = np.array([shifts.max(axis=1, initial=0), shifts.min(axis=1, initial=0)])
        greatest *= n >= FEWEST_UNANIMOUS  # fewer others are too often all small by chance
        errors = np.sqrt(np.minimum(squares, 2 * (squares - greatest**2)) * (n - 1) / n)
        # Satterthwaite's degrees of freedom: few when a few units carry most of the variance.
        unevenness = ((shifts**2 / squares[:, None]) ** 2).sum(axis=1) - 1 / n
        freedom = np.fmin(n - 1, 2 / np.maximum(unevenness, 1e-12))
        if shifts.shape[1] < FEWEST_UNANIMOUS:
            errors[:, (errors == 0).any(axis=0) & (value != 0)] = np.nan
        towards_zero = np.where(value > 0, *errors)
        t = np.where((value == 0) & (towards_zero == 0), 0, value / towards_zero)
    below, above = critical_t(LEVEL, freedom) * errors
    return np.column_stack([value, value - below, value + above, two_sided_p(t, freedom)])


def estimate(values: Values) -> Estimate:
    return Estimate(*estimates(values[None])[0].tolist())


def intervals(rows: Values, *metrics: str) -> Floats:
    """A row of value, low and high for each row of values, in range. Name one metric, or one a row."""
    found = estimates(rows)[:, :3]
    bounds = np.array([metric_named(metric).bounds for metric in metrics])
    found[:, 1:] = found[:, 1:].clip(bounds[:, :1], bounds[:, 1:])
    return found


def differences(ones: Values, others: Values, metric: str) -> list[Estimate]:
    """`ones` less `others`, paired. Either is a row of values or several."""
    ones, others = np.atleast_2d(ones, others)
    gaps, about = ones - others, metric_named(metric)
    gaps[abs(gaps) <= tolerance(metric, ones[:, :1], others[:, :1])] = 0
    found, widest = estimates(gaps), np.ptp(about.bounds)
    found[:, 1:3] = found[:, 1:3].clip(-widest, widest)
    if not about.testable:
        found[:, 1:] = np.nan
    elif about.chance is not None:
        # A fit to noise leans away from what it holds out, so it can rank far worse than chance.
        # To be ahead of that shows nothing.
        one, other = (estimates((each - about.chance) * about.better) for each in (ones, others))
        beats_chance = (one[:, 1] > 0) | (other[:, 1] > 0)
        found[(np.minimum(one[:, 0], other[:, 0]) < -SAME) & ~beats_chance, 1:] = np.nan
    return [Estimate(*row) for row in found.tolist()]
