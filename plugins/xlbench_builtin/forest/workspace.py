"""The arrays that the kernels share. Kernels allocate nothing, so Numba counts no references in them."""

from typing import NamedTuple

import numpy as np

from xlbench import Ints

from .compiling import Records
from .lanes import LANES
from .language_tables import Columns, aligned
from .strips import PIECE, Layout

LEVELS = 2**30  # the highest score's level; the lowest's is 0

# A training pair. `draws` is how often the current tree drew it.
ROW = np.dtype([("level", "i4"), ("draws", "i4")], align=True)

# A node's sums have up to three planes. Each has a number for every column, over the rows where that is 1:
#   1. draws x units, where a row's units are (level - origin) >> shift. In a node of few draws, the lowest
#      `weight_bits` bits hold the draws as well, which halves the work.
#   2. The draws, unless they are in the first plane.
#   3. The number of rows, if leaves have a least size.
PLANES = 3

# What all the rows of one language add to each plane, or the one row between a language and a partner.
TERM = np.dtype([("language", "u4"), ("partner", "u4"), ("amounts", "i4", PLANES)], align=True)

NODE_FIELDS = (
    *("n_members", "n_queries"),  # how many pieces hold its rows, and its pairs to predict
    "owes",  # whether the terms listed at its parent's split have yet to reach its sums
    *("origin", "shift", "weight_bits", "n_planes"),  # the form of its sums
    *("n_rows", "weight", "levels", "units"),  # sums over its rows: 1, draws, draws x level, draws x units
    *("depth", "seed"),
)
NODE = np.dtype([(name, "i8") for name in NODE_FIELDS], align=True)


class Terms(NamedTuple):
    """One node's rows, ready to be summed."""

    of_ends: Records  # a list for M_s, with a term a source, and one for M_t
    of_rows: Records  # the list for delta
    counts: Ints  # how long the three lists are
    running: Records  # a term for every language; all zeros between uses


class Workspace(NamedTuple):
    draws: Ints  # for each training row
    pending: Records  # a stack of nodes
    members: Records  # for each of them: the pieces that hold its rows
    queries: Records  # the pieces that hold its pairs to predict
    sums: Ints  # and plane x merged column
    terms: Terms
    gains: Ints  # for each merged column
    peaks: Ints  # for each chunk, its highest gain not yet passed over
    drawn: Ints  # for each design column, the seed of the last node that drew it
    shortlist: Ints  # room for a list of columns or chunks


def new_workspace(columns: Columns, training: Layout, asked: Layout, n_draws: int) -> Workspace:
    n_languages, n_rows, width = columns.codes.shape[1], len(training.order), len(columns.copies)
    n_pending = n_draws.bit_length() + 2  # the lighter child is always visited first
    return Workspace(
        draws=np.empty(n_rows, np.int32),
        pending=np.zeros(n_pending, NODE),
        members=np.empty((n_pending, len(training.strips)), PIECE),
        queries=np.empty((n_pending, len(asked.strips)), PIECE),
        sums=aligned(np.zeros((n_pending, PLANES, width), np.int32)),
        terms=Terms(
            of_ends=np.empty((2, n_languages + 1), TERM),  # a term is written before it is known to be new
            of_rows=np.empty(n_rows, TERM),
            counts=np.zeros(3, np.int64),
            running=np.zeros(n_languages, TERM),
        ),
        gains=aligned(np.zeros(width, np.int32)),
        peaks=aligned(np.full((width // LANES**2 + 1) * LANES, -(2**31), np.int32)),
        drawn=np.zeros(len(columns.merged), np.int64),
        shortlist=np.zeros(width, np.uint32),
    )
