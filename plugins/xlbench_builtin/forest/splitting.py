"""The choice of a node's column.

scikit-learn draws `max_features` columns, constant ones included, and takes the best. If all are constant it
draws on until one is not. A column that leaves a child too few rows counts as drawn, but cannot be taken.
"""

import numpy as np

from xlbench import Ints

from .chance import below, derive, uniform
from .columns import Columns
from .compiling import kernel
from .layout import COUNT, SCORE, WEIGHT, Workspace
from .settings import Growth

NO_SPLIT = -1
TOO_SMALL, CONSTANT = -1, -2  # in place of a gain
Totals = tuple[int, int, int]  # a node's WEIGHT, SCORE and COUNT


@kernel
def choose_column(
    columns: Columns, work: Workspace, sums: Ints, totals: Totals, growth: Growth, seed: int
) -> int:
    gains, copies = work.gains, columns.copies
    best = CONSTANT
    for column in range(len(gains)):
        gains[column] = _gain(sums, column, totals, growth.min_leaf)
        best = max(best, gains[column])
    if best < 0:
        return NO_SPLIT
    passed_over = _first_drawn(len(columns.merged), growth.n_candidates, uniform(derive(seed, 2)))
    gain = best
    while gain != CONSTANT:
        tied, following = 0, CONSTANT
        for column in range(len(gains)):
            tied += copies[column] if gains[column] == gain else 0
            following = max(following, gains[column] if gains[column] < gain else CONSTANT)
        if passed_over < tied:
            break
        passed_over -= tied
        gain = following
    low, high = (TOO_SMALL, best) if gain == CONSTANT else (gain, gain)
    tied = 0
    for column in range(len(gains)):
        tied += copies[column] if low <= gains[column] <= high else 0
    ticket = below(derive(seed, 3), tied)
    for column in range(len(gains)):
        ticket -= copies[column] if low <= gains[column] <= high else 0
        if ticket < 0:
            return column if gains[column] >= 0 else NO_SPLIT
    return NO_SPLIT


@kernel
def _first_drawn(n_columns: int, n_candidates: int, chance: float) -> int:
    """With the columns in any fixed order, how many come before the first one of a random subset."""
    position = 0
    none_yet = (n_columns - n_candidates) / n_columns
    while chance < none_yet:
        position += 1
        none_yet *= (n_columns - n_candidates - position) / (n_columns - position)
    return position


@kernel
def _gain(sums: Ints, column: int, totals: Totals, min_leaf: int) -> int:
    weight, score = sums[WEIGHT, column], sums[SCORE, column]
    left, right = np.float32(weight), np.float32(np.int32(totals[WEIGHT] - weight))
    contrast = np.float32(score) * right - np.float32(np.int32(totals[SCORE] - score)) * left
    gain = np.float32(contrast * contrast / (left * right)).view(np.int32)
    if min_leaf > 1 and min(sums[COUNT, column], totals[COUNT] - sums[COUNT, column]) < min_leaf:
        gain = np.int32(TOO_SMALL)
    return gain if left * right else np.int32(CONSTANT)
