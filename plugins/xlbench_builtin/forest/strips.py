"""Sets of pairs as bits, so that a split moves up to `LANES` pairs in one step.

A strip is some pairs that share a language, the anchor, and whose other ends lie in one chunk of the
languages. A node holds a piece of each strip that reaches it. Trees mostly peel a few languages off a large
node, so going through its pairs one by one would cost far more than all else.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64 as unsigned

from xlbench import Ints, Pairs

from .compiling import Record, Records, inlined
from .lanes import LANES, count_bits, keep_rolled, lane_bits, load, lowest_bit, splat
from .language_tables import SOURCE, TARGET

# `lanes` has a bit for each pair. A strip's pairs are numbered from `first`.
STRIP = np.dtype([("anchor", "u4"), ("chunk", "u4"), ("lanes", "u4"), ("first", "u4")], align=True)
PIECE = np.dtype([("strip", "u4"), ("lanes", "u4")], align=True)


class Layout(NamedTuple):
    anchor_end: int  # SOURCE or TARGET
    strips: Records
    order: Ints  # for each pair of the strips, its position among those laid out


def lay_out(pairs: Pairs, places: Ints) -> Layout:
    """Anchors are on the side with fewer languages, which makes the strips fuller."""
    ends = places[pairs.source], places[pairs.target]  # this checks the bounds, which kernels do not
    n_sources, n_targets = (np.count_nonzero(np.bincount(end)) for end in ends)
    anchor_end = SOURCE if n_sources <= n_targets else TARGET
    order = np.argsort(ends[anchor_end] * len(places) + ends[1 - anchor_end], kind="stable")
    anchor, other = ends[anchor_end][order], ends[1 - anchor_end][order]
    chunk, lane = np.divmod(other, LANES)
    goes_on = (np.diff(anchor) == 0) & (np.diff(chunk) == 0) & (np.diff(lane) > 0)  # a repeat starts anew
    first = np.flatnonzero(np.append(True, ~goes_on))
    strips = np.empty(len(first), STRIP)
    strips["anchor"], strips["chunk"], strips["first"] = anchor[first], chunk[first], first
    strips["lanes"] = np.bitwise_or.reduceat(1 << lane, first)
    return Layout(anchor_end, strips, order.astype(np.uint32))


@inlined
def first_pair(strip: Record, lanes: int) -> int:
    """The number of the strip's pair in the lowest of these lanes."""
    before = strip.lanes & ((1 << lowest_bit(lanes)) - 1)
    return unsigned(strip.first + count_bits(before))  # type: ignore[return-value]


@inlined
def divide(
    layout: Layout, at_source: Ints, at_target: Ints, leaving: int, pieces: Records, moved: Records
) -> tuple[int, int]:
    """Move the pairs whose value in a column is `leaving`. Returns how many pieces stay, and how many go.

    The column is 1 where the source's entry in `at_source` differs from the target's in `at_target`.
    """
    at_anchor, at_other = (at_source, at_target) if layout.anchor_end == SOURCE else (at_target, at_source)
    n_kept = n_moved = 0
    for piece in pieces:
        keep_rolled()
        index, lanes = piece.strip, piece.lanes
        strip = layout.strips[index]
        ones = lane_bits(load(at_other, strip.chunk) != splat(at_anchor[strip.anchor]))
        going = lanes & (ones if leaving else ~ones)
        kept, gone = pieces[unsigned(n_kept)], moved[unsigned(n_moved)]
        kept.strip, kept.lanes, gone.strip, gone.lanes = index, lanes ^ going, index, going
        n_kept += going != lanes
        n_moved += going != 0
    return n_kept, n_moved
