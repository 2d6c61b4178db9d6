"""Growing the branches that the pairs to predict pass through."""

from numpy import uint64 as unsigned

from xlbench import Floats, Ints

from .chance import below, derive, uniform
from .compiling import entry_point, kernel
from .lanes import LANES, keep_rolled
from .language_tables import Columns
from .settings import Growth
from .splitting import NO_SPLIT, choose_column
from .sums import measure, measure_siblings, update_sums
from .workspace import Records, Workspace

COARSEST = 31  # a shift that leaves no units, so that the root chooses its own
LONG = 4096  # nodes this large mostly lose a few languages at a split, so the CPU can guess each row's side


@entry_point
def grow_forest(
    columns: Columns,
    rows: Records,
    cumulative_weight: Floats,
    ends: Ints,
    pairs: Ints,
    growth: Growth,
    depths: Ints,
    work: Workspace,
    totals: Floats,
) -> None:
    """Add each tree's level for each pair to `totals`, which has a row for each ascending depth limit.

    `ends` has the rows' sources, then their targets, and `pairs` those of the pairs to predict.
    """
    table, width = columns.by_column, columns.n_code_chunks * LANES
    members, queries, spill, pending = work.members, work.queries, work.spill, work.pending
    for tree in range(growth.n_trees):
        tree_seed = derive(derive(growth.seed, 0), tree)
        node = pending[0]
        node.start = node.first = node.depth = node.owed_start = node.owed_stop = node.origin = 0
        node.stop = _bootstrap(rows, cumulative_weight, growth.n_draws, derive(tree_seed, 0), members)
        node.last, node.seed, node.shift = len(queries), derive(tree_seed, 1), COARSEST
        measure(node, rows, members[: node.stop])
        top = 0
        while top >= 0:
            node = pending[top]
            if node.first == node.last:
                top -= 1
                continue
            own, asked = members[node.start : node.stop], queries[node.first : node.last]
            mean = node.levels / node.weight
            column = NO_SPLIT
            if node.lowest < node.highest and len(own) >= 2 * growth.min_leaf and node.depth < depths[-1]:
                update_sums(columns, rows, work, top, growth.min_leaf > 1)
                column = choose_column(columns, work, top, growth)
            for limit in range(len(depths)):
                if depths[limit] == node.depth or (column == NO_SPLIT and depths[limit] > node.depth):
                    for query in asked:
                        keep_rolled()
                        totals[limit, query] += mean
            if column == NO_SPLIT:
                top -= 1
                continue
            middle = node.start + _partition(table, width, column, ends, own, spill)
            between = node.first + _partition(table, width, column, pairs, asked, spill)
            # The larger child takes over this node's place and sums; the smaller goes on top of it.
            node.depth += 1
            pending[top + 1] = node
            top += 1
            small = pending[top]
            zeros, ones = (small, node) if middle - node.start <= node.stop - middle else (node, small)
            zeros.stop, zeros.last, zeros.seed = middle, between, derive(zeros.seed, 0)
            ones.start, ones.first, ones.seed = middle, between, derive(ones.seed, 1)
            node.owed_start = small.owed_start = small.start
            node.owed_stop = small.owed_stop = small.stop
            measure_siblings(small, node, rows, members)


@kernel
def _bootstrap(rows: Records, cumulative: Floats, n_draws: int, seed: int, members: Ints) -> int:
    """Set every row's draws, list the rows drawn in `members`, and return their number."""
    for row in rows:
        keep_rolled()
        row.draws = 0
    for draw in range(n_draws):
        keep_rolled()
        bits = derive(seed, draw)
        if len(cumulative):
            point = uniform(bits) * cumulative[-1]
            index, size = 0, len(rows)
            while size > 1:
                half = size >> 1
                index += half if cumulative[index + half - 1] <= point else 0
                size -= half
        else:
            index = below(bits, len(rows))
        rows[unsigned(index)].draws += 1
    n_members = 0
    for index in range(len(rows)):
        keep_rolled()
        members[unsigned(n_members)] = index
        n_members += rows[index].draws > 0
    return n_members


@kernel
def _partition(table: Ints, width: int, column: int, ends: Ints, items: Ints, spill: Ints) -> int:
    """Move the items whose pair has a 0 in the column to the front, and return their number."""
    values = table[column - width if column >= width else column]
    first, second, delta = ends[int(column >= width)], ends[0], column >= 2 * width
    n_zeros = n_ones = 0
    for position in range(len(items)):
        keep_rolled()
        item = items[unsigned(position)]
        # A code is compared with 0, and for delta the two ends' states with each other.
        one = values[first[item]] != (values[second[item]] if delta else 0)
        if len(items) < LONG:
            items[unsigned(n_zeros)] = spill[unsigned(n_ones)] = item
            n_ones += one
            n_zeros += not one
        elif one:
            keep_rolled()  # and keeps the branch
            spill[unsigned(n_ones)] = item
            n_ones += 1
        else:
            items[unsigned(n_zeros)] = item
            n_zeros += 1
    for index in range(n_ones):
        keep_rolled()
        items[unsigned(n_zeros + index)] = spill[index]
    return n_zeros
