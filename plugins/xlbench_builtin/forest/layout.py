"""The arrays that the kernels share. Kernels allocate nothing, so Numba counts no references in them."""

from typing import NamedTuple

import numpy as np

from xlbench import Floats, Ints

from .columns import Columns

LEVELS = 2**30  # the highest score's level; the lowest's is 0
WEIGHT, SCORE, COUNT = range(3)  # what is summed over rows: draws, draws x quantised score, distinct rows
FIRST, SECOND = 3, 4  # with those three, a term: it counts where two rows of a table differ
BATCH = 4  # terms added in one pass


class Rows(NamedTuple):
    """Training rows. `cumulative_weight` is empty if all are equally likely."""

    source: Ints
    target: Ints
    level: Ints
    cumulative_weight: Floats


class Workspace(NamedTuple):
    draws: Ints  # how often the tree drew each row
    quantised: Ints  # each row's level, coarse enough for 32-bit sums
    members: Ints  # the drawn rows; each node owns a range
    queries: Ints  # the pairs to predict; each node owns a range
    spill: Ints  # room for partitioning either
    pending: Ints  # the nodes still to visit
    sums: Ints  # pending node x (WEIGHT, SCORE, COUNT) x merged column, over rows where the column is 1
    by_language: Ints  # language x (WEIGHT, SCORE, COUNT); all zeros between uses
    terms: Ints
    gains: Ints  # for each merged column
    drawn: Ints  # for each design column, the last node that drew it


def new_workspace(columns: Columns, n_rows: int, n_queries: int) -> Workspace:
    n_languages, width = len(columns.states), len(columns.copies)
    n_pending = n_rows.bit_length() + 2  # the smaller child is always visited first
    return Workspace(
        draws=np.zeros(n_rows, np.int32),
        quantised=np.zeros(n_rows, np.int32),
        members=np.zeros(n_rows, np.uint32),
        queries=np.arange(n_queries, dtype=np.uint32),
        spill=np.zeros(max(n_rows, n_queries), np.uint32),
        pending=np.zeros((n_pending, 8), np.int64),
        sums=np.zeros((n_pending, 3, width), np.int32),
        by_language=np.zeros((n_languages, 3), np.int32),
        terms=np.zeros((max(n_rows, n_languages) + BATCH, 5), np.int32),
        gains=np.zeros(width, np.int32),
        drawn=np.zeros(len(columns.merged), np.int64),
    )
