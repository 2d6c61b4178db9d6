"""Growing the branches that the pairs to predict pass through."""

import numpy as np

from xlbench import Floats, Ints

from .chance import below, derive, uniform
from .columns import Columns
from .compiling import entry_point, kernel
from .layout import LEVELS, Rows, Workspace
from .settings import Growth
from .splitting import NO_SPLIT, choose_column
from .sums import subtract, sum_rows

UNSUMMED = -1


@entry_point
def grow_forest(
    columns: Columns,
    rows: Rows,
    source: Ints,
    target: Ints,
    growth: Growth,
    depths: Ints,
    work: Workspace,
    totals: Floats,
) -> None:
    """Add each tree's level for each (source, target) to `totals`, a row for each ascending depth limit."""
    n_planes = 3 if growth.min_leaf > 1 else 2
    for tree in range(growth.n_trees):
        tree_seed = derive(derive(growth.seed, 0), tree)
        n_members = _bootstrap(rows, work, growth.n_draws, derive(tree_seed, 0))
        _put(work.pending[0], (0, n_members, 0, len(source), 0, derive(tree_seed, 1), UNSUMMED))
        top = 0
        while top >= 0:
            node = work.pending[top]
            start, stop, first, last, depth, seed, shift = (
                node[0],
                node[1],
                node[2],
                node[3],
                node[4],
                node[5],
                node[6],
            )
            if first == last:
                top -= 1
                continue
            members, queries = work.members[start:stop], work.queries[first:last]
            sums = work.sums[top, :n_planes]
            weight, total, score, lowest, highest = 0, 0, 0, LEVELS, 0
            for row in members:
                weight += work.draws[row]
                total += work.draws[row] * rows.level[row]
                score += work.draws[row] * work.quantised[row]
                lowest, highest = min(lowest, rows.level[row]), max(highest, rows.level[row])
            column = NO_SPLIT
            if lowest < highest and len(members) >= 2 * growth.min_leaf and depth < depths[-1]:
                finest = 0
                while ((highest - lowest) >> finest) * weight >= 2**31:
                    finest += 1
                if shift == UNSUMMED or (finest < shift and (highest - lowest) >> shift < 256):
                    shift, score = finest, 0
                    for row in members:
                        work.quantised[row] = (rows.level[row] - lowest) >> shift
                        score += work.draws[row] * work.quantised[row]
                    sum_rows(columns, rows, work, members, sums)
                column = choose_column(columns, work, sums, (weight, score, len(members)), growth, seed)
            for limit in range(len(depths)):
                if depths[limit] == depth or (column == NO_SPLIT and depths[limit] > depth):
                    for query in queries:
                        totals[limit, query] += total / weight
            if column == NO_SPLIT:
                top -= 1
                continue
            middle = start + _partition(columns, column, rows.source, rows.target, members, work.spill)
            between = first + _partition(columns, column, source, target, queries, work.spill)
            small = (start, middle, first, between, depth + 1, derive(seed, 0), shift)
            large = (middle, stop, between, last, depth + 1, derive(seed, 1), shift)
            if middle - start > stop - middle:
                small, large = large, small
            part = work.sums[top + 1, :n_planes]
            sum_rows(columns, rows, work, work.members[small[0] : small[1]], part)
            subtract(sums, part)
            _put(work.pending[top], large)
            _put(work.pending[top + 1], small)
            top += 1


@kernel
def _put(slot: Ints, node: tuple[int, ...]) -> None:
    for field in range(len(node)):
        slot[field] = node[field]


@kernel
def _bootstrap(rows: Rows, work: Workspace, n_draws: int, seed: int) -> int:
    """Fill `draws` and `members`, and return the number of members."""
    n_rows, cumulative = len(work.draws), rows.cumulative_weight
    for row in range(n_rows):
        work.draws[row] = 0
    for draw in range(n_draws):
        bits = derive(seed, draw)
        if len(cumulative):
            point = uniform(bits) * cumulative[-1]
            row, size = 0, n_rows
            while size > 1:
                half = size >> 1
                row += half if cumulative[row + half - 1] <= point else 0
                size -= half
        else:
            row = below(bits, n_rows)
        work.draws[row] += 1
    n_members = 0
    for row in range(n_rows):
        work.members[n_members] = row
        n_members += work.draws[row] > 0
    return n_members


@kernel
def _partition(columns: Columns, column: int, source: Ints, target: Ints, items: Ints, spill: Ints) -> int:
    """Move the pairs whose column is 0 to the front of `items`, and return their number."""
    width = columns.codes.shape[1]
    languages = source if column < width else target
    n_zeros = n_ones = 0
    for item in items:
        if column < 2 * width:
            one = columns.codes[languages[item], column % width] != 0
        else:
            one = (
                columns.states[source[item], column - 2 * width]
                != columns.states[target[item], column - 2 * width]
            )
        items[n_zeros] = spill[n_ones] = item
        n_ones += one
        n_zeros += not one
    for index in range(n_ones):
        items[n_zeros + index] = spill[index]
    return n_zeros
