"""The choice of a node's column.

scikit-learn draws `max_features` columns, constant ones included, and takes the best. If all are constant it
draws on until one is not. A column that leaves a child too few rows counts as drawn, but cannot be taken.
`_best_of_few` does just that. `_best_of_many` gives each column the same chance without drawing the subset.
"""

from numpy import uint64 as unsigned

from xlbench import Ints

from .chance import below, derive, uniform
from .compiling import Record, inlined, kernel
from .lanes import (
    LANES,
    as_bits,
    as_reals,
    keep_rolled,
    lane_bits,
    lane_max,
    lane_sum,
    load,
    lowest_bit,
    splat,
    store,
    where,
)
from .language_tables import Columns
from .settings import Growth
from .workspace import Workspace

NO_SPLIT, ALL_CONSTANT = -1, -2  # in place of a column
TOO_SMALL, CONSTANT = -1, -2  # in place of a gain
SUBSET, TIES = 2, 3  # a node's random streams; 0 and 1 seed its children


@inlined
def choose_column(columns: Columns, work: Workspace, top: int, growth: Growth) -> int:
    """The merged column on which the node on top splits, or NO_SPLIT."""
    node, sums, gains, copies = work.pending[top], work.sums[top], work.gains, columns.copies
    n_columns, n_candidates, min_leaf = len(columns.merged), growth.n_candidates, growth.min_leaf
    few = n_candidates**2 <= 2 * n_columns and n_candidates < len(copies)
    column = ALL_CONSTANT
    if few:
        spare = work.sums[top + 1]
        column = _best_of_few(
            sums, columns.merged, node, n_candidates, min_leaf, work.drawn, work.shortlist, spare, gains
        )
    if column == ALL_CONSTANT:
        _find_gains(sums, len(copies), node, min_leaf, gains)
    if not few:
        column = _best_of_many(gains, copies, n_columns, n_candidates, node.seed, work.peaks, work.shortlist)
    return _any_varying(gains, copies, node.seed) if column == ALL_CONSTANT else column


@kernel
def _find_gains(sums: Ints, n_columns: int, node: Record, min_leaf: int, gains: Ints) -> None:
    """How much each of the first `n_columns` lowers the squared error, times the node's weight.

    Gains are float32 bits, which order as integers do. The formula is symmetric,
    so a column and its complement tie exactly.
    """
    stride = sums.shape[1] // LANES
    weight_bits, counts_at = node.weight_bits, (node.n_planes - 1) * stride
    all_weight, all_units = as_reals(splat(node.weight)), splat(node.units)
    fewest, most = splat(min_leaf), splat(node.n_rows - min_leaf)
    for chunk in range((n_columns + LANES - 1) // LANES):
        keep_rolled()
        packed = load(sums, chunk)
        units = packed >> splat(weight_bits)
        ones = as_reals(packed & splat((1 << weight_bits) - 1) if weight_bits else load(sums, stride + chunk))
        zeros = all_weight - ones
        contrast, spread = as_reals(units) * zeros - as_reals(all_units - units) * ones, ones * zeros
        gain = as_bits(contrast * contrast / spread)
        if min_leaf > 1:
            count = load(sums, counts_at + chunk)
            gain = gain | (count < fewest) | (most < count)  # all bits set is TOO_SMALL
        store(gains, chunk, where(as_bits(spread) == splat(0), splat(CONSTANT), gain))


@kernel
def _best_of_few(
    sums: Ints,
    merged: Ints,
    node: Record,
    n_candidates: int,
    min_leaf: int,
    drawn: Ints,
    candidates: Ints,
    candidate_sums: Ints,
    gains: Ints,
) -> int:
    """Draw the subset, and find gains for it alone."""
    stream, n_drawn, n_varying, attempt = derive(node.seed, SUBSET), 0, 0, 0
    while n_drawn < n_candidates:
        index = unsigned(below(derive(stream, attempt), len(merged)))
        attempt += 1
        if drawn[index] != stream:
            drawn[index] = stream
            n_drawn += 1
            candidates[unsigned(n_varying)] = merged[index]
            n_varying += merged[index] >= 0
    for plane in range(node.n_planes):
        for position in range(n_varying):
            keep_rolled()
            candidate_sums[plane, position] = sums[plane, candidates[position]]
    _find_gains(candidate_sums, n_varying, node, min_leaf, gains)
    best, winner = CONSTANT, 0
    for position in range(n_varying):
        keep_rolled()
        if gains[position] > best:
            best, winner = gains[position], position
    if best < 0:
        return NO_SPLIT if best == TOO_SMALL else ALL_CONSTANT
    column: int = candidates[winner]
    return column


@kernel
def _best_of_many(
    gains: Ints, copies: Ints, n_columns: int, n_candidates: int, seed: int, peaks: Ints, tied: Ints
) -> int:
    """Walk down the gains to the first column that a random subset would hold.

    `tied` lists the chunks that hold the current gain, each followed by the running count of its copies.
    """
    n_chunks = len(gains) // LANES
    for chunk in range(n_chunks):
        keep_rolled()
        peaks[chunk] = lane_max(load(gains, chunk))
    skip = _first_drawn(n_columns, n_candidates, uniform(derive(seed, SUBSET)))
    while True:
        best = CONSTANT
        for group in range(len(peaks) // LANES):
            keep_rolled()
            peak = lane_max(load(peaks, group))
            best = peak if peak > best else best
        if best == CONSTANT:
            return ALL_CONSTANT
        n_tied = n_copies = 0
        for group in range(len(peaks) // LANES):
            bits = lane_bits(load(peaks, group) == splat(best))
            while bits:
                chunk = group * LANES + lowest_bit(bits)
                bits &= bits - 1
                gain = load(gains, chunk)
                n_copies += lane_sum(load(copies, chunk) & (gain == splat(best)))
                peaks[chunk] = lane_max(where(gain < splat(best), gain, splat(CONSTANT)))
                tied[n_tied], tied[n_tied + 1] = chunk, n_copies
                n_tied += 2
        if skip < n_copies:
            break
        skip -= n_copies
    if best == TOO_SMALL:
        return NO_SPLIT
    ticket = below(derive(seed, TIES), n_copies)
    at = 0
    while tied[at + 1] <= ticket:
        at += 2
    return _holder(
        copies, tied[at], lane_bits(load(gains, tied[at]) == splat(best)), tied[at + 1] - 1 - ticket
    )


@kernel
def _any_varying(gains: Ints, copies: Ints, seed: int) -> int:
    """The first column that varies, in a random order."""
    n_varying = 0
    for chunk in range(len(gains) // LANES):
        keep_rolled()
        n_varying += lane_sum(load(copies, chunk) & (splat(CONSTANT) < load(gains, chunk)))
    ticket = below(derive(seed, TIES), n_varying)
    for chunk in range(len(gains) // LANES):
        keep_rolled()
        varying = splat(CONSTANT) < load(gains, chunk)
        here = lane_sum(load(copies, chunk) & varying)
        if ticket < here:
            column = _holder(copies, chunk, lane_bits(varying), ticket)
            return NO_SPLIT if gains[column] == TOO_SMALL else column
        ticket -= here
    return NO_SPLIT


@kernel
def _holder(copies: Ints, chunk: int, lanes: int, ticket: int) -> int:
    """The column with this ticket, if those in the marked lanes hold one for each of their copies."""
    while True:
        column: int = chunk * LANES + lowest_bit(lanes)
        lanes &= lanes - 1
        ticket -= copies[column]
        if ticket < 0:
            return column


@kernel
def _first_drawn(n_columns: int, n_candidates: int, chance: float) -> int:
    """With the columns in any fixed order, how many come before the first one of a random subset."""
    position = 0
    none_yet = (n_columns - n_candidates) / n_columns
    while chance < none_yet:
        position += 1
        none_yet *= (n_columns - n_candidates - position) / (n_columns - position)
    return position
