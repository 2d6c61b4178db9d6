"""The rows that could head a table. A header of several rows becomes one, with names such as `de/f1`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from ..base.errors import InputError
from ..base.wording import listed
from .headed_table import HeadedTable
from .lexicon import Lexicon
from .numbers import is_gap, looks_numeric
from .read_options import NO_ROWS
from .text_grid import TextGrid
from .vocabulary import NOT_LANGUAGES, TASKS_AND_SPLITS, describes_rows, heading_role, words

HEADER_WITHIN = 50  # rows that are not empty


def candidate_tables(grid: TextGrid, lexicon: Lexicon) -> Iterator[HeadedTable]:
    """The table that each of the first rows would head."""
    filled = np.flatnonzero(grid.extents)
    for position, top in enumerate(filled[:-1][:HEADER_WITHIN].tolist()):
        body, names = filled[position + 1 :], grid.row(top)
        if len(names) < 2:
            continue
        width = int(np.median(grid.extents[body[:200]]))
        # R, and pandas when it prints, give the row names no header cell.
        if (grid.widths[body[:200]] == grid.widths[top] + 1).all() and width > len(names) and names[0]:
            shifted = HeadedTable(grid, top, ["", *names], body, lexicon)
            if grid.aligned or (shifted.labels(0).at(0) == "1" and "id" not in words(names[0])):
                names = shifted.names
        yield with_stacked_header(HeadedTable(grid, top, names + [""] * (width - len(names)), body, lexicon))


def tables_with(grids: Sequence[TextGrid], names: Sequence[str], remedy: str) -> list[HeadedTable]:
    """Of each sheet, the first table that has all these columns."""
    tables = [table for grid in grids for table in candidate_tables(grid, Lexicon())]
    if not tables:
        raise InputError(NO_ROWS)
    lacking = [[name for name in names if not table.matching(name)] for table in tables]
    if fewest := min(lacking, key=len):
        raise InputError(f"it has no column {listed(fewest)}. {remedy}")
    whole = [table for table, missing in zip(tables, lacking, strict=True) if not missing]
    return [next(found) for _, found in groupby(whole, lambda table: table.grid)]


def with_stacked_header(table: HeadedTable) -> HeadedTable:
    """With the rows of words below its header, if they tell columns apart or name a metric, task or split."""
    rows = [table.names]
    for row in map(table.grid.row, table.body[:-1][:4].tolist()):
        if row[0] and describes_rows(row[0]) and all(map(str.isdecimal, row[1:])):
            row = [row[0], *(row[0] + cell for cell in row[1:])]  # seed,1,2,1,2
        is_data = any(looks_numeric(cell) or (is_gap(cell) and cell not in ("", "nan")) for cell in row)
        if is_data or (table.lexicon.find(row[0]) and not heading_role(row[0])):
            break
        rows.append(row)
    if len(rows) == 1 or table.grid.aligned:
        return table
    width = max(map(len, rows))
    rows = [row + [""] * (width - len(row)) for row in rows]
    below = replace(table, names=rows[0], body=table.body[len(rows) - 1 :])
    numeric = [c for c in range(1, width) if below.holds_numbers(c) or not below.sample(c)]
    levels = [cells for row in rows if any(cells := [row[column] for column in numeric])]
    if len(levels) < 2 or not any(rows[0][column] for column in numeric) or _is_heading(levels[0]):
        return table
    # A cell that spans several columns is saved in the first of them.
    for level in levels[:-1]:
        for i in range(1, len(level)):
            level[i] = level[i] or level[i - 1]
    names = {c: "/".join(filter(None, cells)) for c, *cells in zip(numeric, *levels, strict=True)}
    if len(set(names.values())) < len(names) or not _says_more(levels, rows, table.lexicon):
        return table
    lowest = [next(filter(None, cells[::-1]), "") for cells in zip(*rows, strict=True)]
    return replace(below, names=[names.get(column, name) for column, name in enumerate(lowest)])


def _is_heading(level: list[str]) -> bool:
    """Such as `Target language`, which says what the whole header is."""
    return len(cells := set(level) - {""}) == 1 and heading_role(*cells) is not None


def _says_more(levels: list[list[str]], rows: list[list[str]], lexicon: Lexicon) -> bool:
    """Than the row of languages does alone or, in a table without one, than any one row."""
    cells = [set(level) - {""} for level in levels]
    known = [sum(x.lower() not in NOT_LANGUAGES and bool(lexicon.find(x)) for x in level) for level in cells]
    if not (languages := [i for i, level in enumerate(cells) if 2 * known[i] > len(level)]):
        named = [column for column, texts in enumerate(zip(*rows, strict=True)) if any(texts)]
        return all(len({row[column] for column in named} - {""}) < len(named) for row in rows)
    main = languages[0]
    terms, others = NOT_LANGUAGES | TASKS_AND_SPLITS, cells[:main] + cells[main + 1 :]
    telling = any(all(words(x) and terms.issuperset(words(x)) for x in level) for level in others)
    return not languages[1:] and (telling or len(cells[main]) < sum(map(bool, levels[main])))
