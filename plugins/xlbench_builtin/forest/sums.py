"""A node's sums for every column. They are integers, so they do not depend on the order of adding."""

from numpy import uint64 as unsigned  # an unsigned index spares Numba's test for a negative one

from xlbench import Ints

from .compiling import Record, Records, inlined, kernel
from .lanes import LANES, Vector, keep_rolled, load, lowest_bit, marked, splat, store
from .language_tables import DELTA, Columns
from .strips import Layout, first_pair
from .workspace import LEVELS, PLANES, Terms, Workspace

NOWHERE = -1
PACKED_WEIGHT = 1024  # lighter nodes keep draws and units in one plane
FEWEST_UNITS = 256  # between a node's lowest score and its highest
COARSEST = 31  # a shift that leaves no units, so that the root chooses its own


@inlined
def update_sums(
    columns: Columns, training: Layout, rows: Records, work: Workspace, top: int, counting: bool
) -> bool:
    """Give the node on top its sums, unless all its scores are equal. Returns whether they differ.

    Only the lighter of two siblings is summed, and the other gets the rest. A node is summed anew if the
    unit that it inherits is too coarse, or if it has become light enough to save a plane.
    """
    node, members = work.pending[top], work.members[top]
    if (node.weight < PACKED_WEIGHT) != (node.weight_bits > 0):
        enough = LEVELS + 1
    else:
        enough = FEWEST_UNITS << node.shift if node.shift else 1
    lowest, span = _spread(training.strips, rows, members[: node.n_members], enough)
    if span == 0:
        return False
    if node.owes:
        into, out_of = NOWHERE, top
        if top and work.pending[top - 1].owes:
            sibling = work.pending[top - 1]
            sibling.owes = False
            into, out_of = top, top - 1 if sibling.n_queries else NOWHERE
        node.owes = False
        _add_terms(columns, work.terms, node.n_planes, work.sums, into, out_of)
    if span < enough:
        _choose_form(node, lowest, span, counting)
        list_terms(node, training, rows, members, work.terms)
        _add_terms(columns, work.terms, node.n_planes, work.sums, top, NOWHERE)
    return True


@inlined
def weight_of_ones(node: Record, sums: Ints, column: int) -> int:
    weight: int = sums[0, column] & ((1 << node.weight_bits) - 1) if node.weight_bits else sums[1, column]
    return weight


@inlined
def _spread(strips: Records, rows: Records, members: Records, enough: int) -> tuple[int, int]:
    """The lowest level and the span to the highest. It looks no further once the span is `enough`."""
    lowest, highest = LEVELS, 0
    for piece in members:
        strip, lanes = strips[piece.strip], piece.lanes
        while lanes:
            level = rows[first_pair(strip, lanes)].level
            lowest = level if level < lowest else lowest
            highest = level if level > highest else highest
            if highest - lowest >= enough:
                return lowest, highest - lowest
            lanes &= lanes - 1
    return lowest, highest - lowest


@kernel
def _choose_form(node: Record, lowest: int, span: int, counting: bool) -> None:
    """Take the finest unit with which no sum overflows."""
    packed = node.weight < PACKED_WEIGHT
    node.origin, node.shift, node.weight_bits = lowest, 0, 0
    node.n_planes = (1 if packed else 2) + counting
    while packed and node.weight >> node.weight_bits:
        node.weight_bits += 1
    while (span >> node.shift) * node.weight >> (32 - node.weight_bits if packed else 31):
        node.shift += 1


@inlined
def list_terms(node: Record, training: Layout, rows: Records, members: Records, terms: Terms) -> None:
    """List a term for each of the node's sources, targets and rows, and fill in its totals."""
    origin, shift, weight_bits = node.origin, node.shift, node.weight_bits
    of_anchors, of_others = terms.of_ends[training.anchor_end], terms.of_ends[1 - training.anchor_end]
    n_anchors = n_others = n_rows = weight = levels = units = 0
    anchor, subtotal = -1, (0, 0, 0)
    for piece in members[: node.n_members]:
        strip, lanes = training.strips[piece.strip], piece.lanes
        if strip.anchor != anchor:  # an anchor's strips are neighbours
            anchor, subtotal = strip.anchor, (0, 0, 0)
            n_anchors += 1
        while lanes:
            row, other = rows[first_pair(strip, lanes)], unsigned(strip.chunk * LANES + lowest_bit(lanes))
            lanes &= lanes - 1
            draws, own_units = row.draws, (row.level - origin) >> shift
            weight += draws
            levels += draws * row.level
            units += draws * own_units
            amounts = (draws * (own_units << weight_bits | (weight_bits > 0)), 1 if weight_bits else draws, 1)
            subtotal = (subtotal[0] + amounts[0], subtotal[1] + amounts[1], subtotal[2] + 1)
            term, running = terms.of_rows[unsigned(n_rows)], terms.running[other]
            term.language, term.partner = anchor, other
            n_rows += 1
            of_others[unsigned(n_others)].language = other
            n_others += running.amounts[2] == 0
            for plane in range(PLANES):
                term.amounts[plane] = amounts[plane]
                running.amounts[plane] += amounts[plane]
        term = of_anchors[unsigned(n_anchors - 1)]
        term.language = anchor
        for plane in range(PLANES):
            term.amounts[plane] = subtotal[plane]
    for term in of_others[:n_others]:
        keep_rolled()
        running = terms.running[term.language]
        for plane in range(PLANES):
            term.amounts[plane] = running.amounts[plane]
            running.amounts[plane] = 0
    terms.counts[training.anchor_end], terms.counts[1 - training.anchor_end] = n_anchors, n_others
    terms.counts[DELTA] = n_rows
    node.n_rows, node.weight, node.levels, node.units = n_rows, weight, levels, units


@inlined
def _add_terms(columns: Columns, terms: Terms, n_planes: int, sums: Ints, into: int, out_of: int) -> None:
    """Sum the terms for every column. Write that to sums[into], and subtract it from sums[out_of]."""
    n_code_chunks, n_chunks = len(columns.codes), sums.shape[2] // LANES
    for block in range(3):
        listed = (terms.of_rows if block == DELTA else terms.of_ends[block])[: terms.counts[block]]
        for chunk in range(len(columns.states) if block == DELTA else n_code_chunks):
            for plane in range(0, n_planes, 2):  # two planes' totals fill the registers
                both = plane + 1 < n_planes
                # Constant flags give each case a loop of its own. One loop is 3x slower on some CPUs.
                if block == DELTA and both:
                    lower, upper = _totals(columns, listed, chunk, plane, delta=True, both=True)
                elif block == DELTA:
                    lower, upper = _totals(columns, listed, chunk, plane, delta=True, both=False)
                elif both:
                    lower, upper = _totals(columns, listed, chunk, plane, delta=False, both=True)
                else:
                    lower, upper = _totals(columns, listed, chunk, plane, delta=False, both=False)
                at = plane * n_chunks + block * n_code_chunks + chunk
                for _ in range(1 + both):
                    if into != NOWHERE:
                        store(sums, into * PLANES * n_chunks + at, lower)
                    if out_of != NOWHERE:
                        whole = out_of * PLANES * n_chunks + at
                        store(sums, whole, load(sums, whole) - lower)
                    at, lower = at + n_chunks, upper


@inlined
def _totals(
    columns: Columns, terms: Records, chunk: int, plane: int, delta: bool, both: bool
) -> tuple[Vector, Vector]:
    """The sums for one chunk of M or of delta, in `plane` and, if `both`, in the next."""
    states, start = columns.states, chunk * columns.states.shape[1]
    lower = upper = splat(0)
    for term in terms:
        keep_rolled()
        if delta:
            ones = load(states, start + term.language) != load(states, start + term.partner)
        else:
            ones = marked(columns.codes[chunk, term.language])
        lower = lower + (ones & splat(term.amounts[plane]))
        if both:
            upper = upper + (ones & splat(term.amounts[plane + 1]))
    return lower, upper
