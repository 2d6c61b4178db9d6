"""The arrays that the kernels share. Kernels allocate nothing, so Numba counts no references in them."""

from typing import Any, NamedTuple

import numpy as np

from xlbench import Ints

from .lanes import LANES
from .language_tables import Columns, aligned

Record = Any
Records = Any

LEVELS = 2**30  # the highest score's level; the lowest's is 0

# A training pair. `draws` is how often the current tree drew it.
ROW = np.dtype([("source", "u4"), ("target", "u4"), ("level", "i4"), ("draws", "i4")], align=True)

# A node's sums have up to three planes. Each has a number for every column, over the rows where that is 1:
#   1. draws x units, where a row's units are (level - origin) >> shift. In a node of few draws, the lowest
#      `weight_bits` bits hold the draws as well, which halves the work.
#   2. The draws, unless they are in the first plane.
#   3. The number of rows, if leaves have a least size.
PLANES = 3

# What one row, or all the rows of one language, add to each plane.
TERM = np.dtype([("source", "u4"), ("target", "u4"), ("amounts", "i4", PLANES)], align=True)

NODE_FIELDS = (
    *("start", "stop"),  # its range of the drawn rows
    *("first", "last"),  # its range of the pairs to predict
    *("owed_start", "owed_stop"),  # the smaller sibling's rows, until their sums have left the parent's
    *("origin", "shift", "weight_bits", "n_planes"),  # the form of its sums
    *("weight", "levels", "units"),  # sums over its rows: draws, draws x level, and draws x units
    *("lowest", "highest"),  # its extreme levels
    *("depth", "seed"),
)
NODE = np.dtype([(name, "i8") for name in NODE_FIELDS], align=True)


class Workspace(NamedTuple):
    members: Ints  # the rows that the tree drew
    queries: Ints  # the pairs to predict
    spill: Ints  # room for a list of rows, pairs or chunks
    pending: Records  # a stack of nodes
    sums: Ints  # for each of them: plane x merged column
    by_language: Records  # a term for each source, then for each target; all zeros between uses
    terms: Records
    gains: Ints  # for each merged column
    peaks: Ints  # for each chunk, its highest gain not yet passed over
    drawn: Ints  # for each design column, the seed of the last node that drew it


def new_workspace(columns: Columns, n_rows: int, n_queries: int) -> Workspace:
    n_languages, width = columns.table.shape[1], len(columns.copies)
    n_pending = n_rows.bit_length() + 2  # the smaller child is always visited first
    return Workspace(
        members=np.zeros(n_rows, np.uint32),
        queries=np.arange(n_queries, dtype=np.uint32),
        spill=np.zeros(max(n_rows, n_queries, width), np.uint32),
        pending=np.zeros(n_pending, NODE),
        sums=aligned(np.zeros((n_pending, PLANES, width), np.int32)),
        by_language=np.zeros(2 * n_languages, TERM),
        terms=np.zeros(2 * (n_languages + 1) + n_rows, TERM),
        gains=aligned(np.zeros(width, np.int32)),
        peaks=aligned(np.full((width // LANES**2 + 1) * LANES, -(2**31), np.int32)),
        drawn=np.zeros(len(columns.merged), np.int64),
    )
