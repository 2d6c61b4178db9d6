"""A node's sums for every column. They are integers, so they do not depend on the order of adding."""

from numpy import uint64 as unsigned  # an unsigned index spares Numba's test for a negative one

from xlbench import Ints

from .compiling import inlined, kernel
from .lanes import LANES, keep_rolled, load, splat, store
from .language_tables import Columns
from .workspace import LEVELS, PLANES, Record, Records, Workspace

NOWHERE = -1
DELTA = 2  # the blocks are M_s, M_t and delta
PACKED_WEIGHT = 1024  # lighter nodes keep draws and units in one plane
FEWEST_UNITS = 256  # between a node's lowest score and its highest


@kernel
def measure(node: Record, rows: Records, members: Ints) -> None:
    """Fill in the node's totals."""
    weight, levels, units, lowest, highest = 0, 0, 0, LEVELS, 0
    for member in members:
        keep_rolled()
        row = rows[member]
        weight += row.draws
        levels += row.draws * row.level
        units += row.draws * ((row.level - node.origin) >> node.shift)
        lowest = row.level if row.level < lowest else lowest
        highest = row.level if row.level > highest else highest
    node.weight, node.levels, node.units, node.lowest, node.highest = weight, levels, units, lowest, highest


@kernel
def measure_siblings(small: Record, large: Record, rows: Records, members: Ints) -> None:
    """`large` holds their parent's totals. It keeps the rest of them, unless an extreme may have left."""
    measure(small, rows, members[small.start : small.stop])
    if large.lowest < small.lowest and small.highest < large.highest:
        large.weight -= small.weight
        large.levels -= small.levels
        large.units -= small.units
    elif large.first < large.last:
        measure(large, rows, members[large.start : large.stop])


@inlined
def update_sums(columns: Columns, rows: Records, work: Workspace, top: int, counting: bool) -> None:
    """Give the node on top its sums. Only the smaller of two siblings is summed; the other gets the rest."""
    table, n_codes, terms, by_language = columns.table, columns.n_code_chunks, work.terms, work.by_language
    node = work.pending[top]
    if node.owed_start < node.owed_stop:
        into, out_of = NOWHERE, top
        if node.owed_start == node.start:
            sibling = work.pending[top - 1]
            sibling.owed_stop = sibling.owed_start
            into, out_of = top, top - 1 if sibling.first < sibling.last else NOWHERE
        owed = work.members[node.owed_start : node.owed_stop]
        _sum_rows(table, n_codes, rows, owed, node, terms, by_language, work.sums, into, out_of)
    if _reform(node, counting):
        own = work.members[node.start : node.stop]
        measure(node, rows, own)
        _sum_rows(table, n_codes, rows, own, node, terms, by_language, work.sums, top, NOWHERE)


@kernel
def _reform(node: Record, counting: bool) -> bool:
    """Choose the finest unit that fits, if the inherited one is too coarse or wastes a plane."""
    span, packed = node.highest - node.lowest, node.weight < PACKED_WEIGHT
    if (node.shift == 0 or span >> node.shift >= FEWEST_UNITS) and packed == (node.weight_bits > 0):
        return False
    node.origin, node.shift, node.weight_bits = node.lowest, 0, 0
    node.n_planes = (1 if packed else 2) + counting
    while packed and node.weight >> node.weight_bits:
        node.weight_bits += 1
    while (span >> node.shift) * node.weight >> (32 - node.weight_bits if packed else 31):
        node.shift += 1
    return True


@kernel
def _sum_rows(
    table: Ints,
    n_code_chunks: int,
    rows: Records,
    members: Ints,
    node: Record,
    terms: Records,
    by_language: Records,
    sums: Ints,
    into: int,
    out_of: int,
) -> None:
    """Sum `members` in the node's form. Write that to sums[into], and subtract it from sums[out_of]."""
    n_languages, n_chunks = table.shape[1], sums.shape[2] // LANES
    stops = _list_terms(rows, members, node, terms, by_language)
    for block in range(3):
        start, stop = block * (n_languages + 1), stops[block]
        first, last = (n_code_chunks, len(table)) if block == DELTA else (0, n_code_chunks)
        for chunk in range(first, last):
            for plane in range(0, node.n_planes, 2):  # two planes' totals fill the registers
                both = plane + 1 < node.n_planes
                lower = upper = splat(0)
                for index in range(start, stop):
                    keep_rolled()
                    term = terms[unsigned(index)]
                    ones = load(table, chunk * n_languages + term.source)
                    if block == DELTA:
                        ones = ones != load(table, chunk * n_languages + term.target)
                    lower = lower + (ones & splat(term.amounts[plane]))
                    if both:
                        upper = upper + (ones & splat(term.amounts[plane + 1]))
                at = plane * n_chunks + chunk + (n_code_chunks if block else 0)
                for _ in range(1 + both):
                    if into != NOWHERE:
                        store(sums, into * PLANES * n_chunks + at, lower)
                    if out_of != NOWHERE:
                        whole = out_of * PLANES * n_chunks + at
                        store(sums, whole, load(sums, whole) - lower)
                    at, lower = at + n_chunks, upper


@kernel
def _list_terms(
    rows: Records, members: Ints, node: Record, terms: Records, by_language: Records
) -> tuple[int, int, int]:
    """List a term for each source, for each target and for each row. Returns where the three lists stop."""
    origin, shift, weight_bits = node.origin, node.shift, node.weight_bits
    n_languages = len(by_language) // 2
    sources, targets, pairs = 0, n_languages + 1, 2 * (n_languages + 1)
    for member in members:
        keep_rolled()
        row = rows[member]
        source, target, term = row.source, row.target, terms[unsigned(pairs)]
        units = row.draws * ((row.level - origin) >> shift << weight_bits | (weight_bits > 0))
        amounts = (units, 1 if weight_bits else row.draws, 1)
        of_source, of_target = by_language[source], by_language[unsigned(n_languages + target)]
        term.source = terms[unsigned(sources)].source = source
        term.target = terms[unsigned(targets)].source = target
        sources += of_source.amounts[2] == 0
        targets += of_target.amounts[2] == 0
        pairs += 1
        for plane in range(PLANES):
            term.amounts[plane] = amounts[plane]
            of_source.amounts[plane] += amounts[plane]
            of_target.amounts[plane] += amounts[plane]
    for block in range(2):
        for index in range(block * (n_languages + 1), targets if block else sources):
            keep_rolled()
            term = terms[unsigned(index)]
            summed = by_language[unsigned(block * n_languages + term.source)]
            for plane in range(PLANES):
                term.amounts[plane] = summed.amounts[plane]
                summed.amounts[plane] = 0
    return sources, targets, pairs
