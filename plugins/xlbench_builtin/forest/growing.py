"""Growing the branches that the pairs to predict pass through."""

from numpy import uint64 as unsigned

from xlbench import Floats, Ints

from .chance import below, derive, uniform
from .compiling import Record, Records, entry_point, inlined, kernel
from .lanes import keep_rolled, lowest_bit
from .language_tables import Columns, column_at_ends
from .settings import Growth
from .splitting import NO_SPLIT, choose_column
from .strips import Layout, divide, first_pair
from .sums import COARSEST, list_terms, update_sums, weight_of_ones
from .workspace import Workspace


@entry_point
def grow_forest(
    columns: Columns,
    training: Layout,
    rows: Records,
    cumulative_weight: Floats,
    asked: Layout,
    growth: Growth,
    depths: Ints,
    work: Workspace,
    totals: Floats,
) -> None:
    """Add each tree's level to `totals`: a row for each ascending depth limit, a column a pair asked."""
    for tree in range(growth.n_trees):
        tree_seed = derive(derive(growth.seed, 0), tree)
        _bootstrap(cumulative_weight, growth.n_draws, derive(tree_seed, 0), work.draws)
        _plant(training, rows, asked, derive(tree_seed, 1), work)
        top = 0
        while top >= 0:
            node, column = work.pending[top], NO_SPLIT
            may_split = node.n_queries > 0 and node.n_rows >= 2 * growth.min_leaf and node.depth < depths[-1]
            if may_split and update_sums(columns, training, rows, work, top, growth.min_leaf > 1):
                column = choose_column(columns, work, top, growth)
            for limit in range(len(depths)):
                if depths[limit] == node.depth or (column == NO_SPLIT and depths[limit] > node.depth):
                    _answer(node, asked, work.queries[top], totals[limit])
            if column == NO_SPLIT:
                top -= 1
            else:
                _split(columns, column, training, rows, asked, work, top)
                top += 1


@kernel
def _bootstrap(cumulative: Floats, n_draws: int, seed: int, draws: Ints) -> None:
    """Count how often each row is drawn. Without cumulative weights, all have the same chance."""
    for index in range(len(draws)):
        draws[index] = 0
    for draw in range(n_draws):
        keep_rolled()
        bits = derive(seed, draw)
        if len(cumulative):
            point = uniform(bits) * cumulative[-1]
            index, size = 0, len(draws)
            while size > 1:
                half = size >> 1
                index += half if cumulative[index + half - 1] <= point else 0
                size -= half
        else:
            index = below(bits, len(draws))
        draws[unsigned(index)] += 1


@inlined
def _plant(training: Layout, rows: Records, asked: Layout, seed: int, work: Workspace) -> None:
    """Make the root, with the rows drawn and all the pairs asked."""
    root = work.pending[0]
    root.n_members = root.weight = root.levels = root.n_rows = root.depth = root.owes = 0
    root.n_queries, root.seed, root.shift = len(asked.strips), seed, COARSEST
    for index in range(len(training.strips)):
        strip = training.strips[index]
        lanes, number = strip.lanes, unsigned(strip.first)
        drawn = n_rows = weight = levels = 0
        while lanes:
            row, draws = rows[number], work.draws[training.order[number]]
            row.draws = draws
            drawn |= (draws > 0) << lowest_bit(lanes)
            n_rows += draws > 0
            weight += draws
            levels += draws * row.level
            lanes &= lanes - 1
            number += unsigned(1)
        piece = work.members[0, root.n_members]
        piece.strip, piece.lanes = index, drawn
        root.n_members += drawn != 0
        root.n_rows += n_rows
        root.weight += weight
        root.levels += levels
    for index in range(len(asked.strips)):
        keep_rolled()
        piece = work.queries[0, index]
        piece.strip, piece.lanes = index, asked.strips[index].lanes


@inlined
def _split(
    columns: Columns, column: int, training: Layout, rows: Records, asked: Layout, work: Workspace, top: int
) -> None:
    """The heavier child takes over the place and sums of the node on top. The lighter goes on top of it."""
    heavy, members, queries = work.pending[top], work.members, work.queries
    leaving = int(2 * weight_of_ones(heavy, work.sums[top], column) <= heavy.weight)
    heavy.depth += 1
    heavy.owes = True
    work.pending[top + 1] = heavy
    light = work.pending[top + 1]
    heavy.seed, light.seed = derive(heavy.seed, 1 - leaving), derive(heavy.seed, leaving)
    at_source, at_target = column_at_ends(columns, column)
    heavy.n_members, light.n_members = divide(
        training, at_source, at_target, leaving, members[top, : heavy.n_members], members[top + 1]
    )
    heavy.n_queries, light.n_queries = divide(
        asked, at_source, at_target, leaving, queries[top, : heavy.n_queries], queries[top + 1]
    )
    list_terms(light, training, rows, members[top + 1], work.terms)
    heavy.n_rows -= light.n_rows
    heavy.weight -= light.weight
    heavy.levels -= light.levels
    heavy.units -= light.units


@inlined
def _answer(node: Record, asked: Layout, queries: Records, totals: Floats) -> None:
    mean = node.levels / node.weight
    for piece in queries[: node.n_queries]:
        strip, lanes = asked.strips[piece.strip], piece.lanes
        while lanes:
            totals[asked.order[first_pair(strip, lanes)]] += mean
            lanes &= lanes - 1
