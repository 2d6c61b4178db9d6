"""Finding the table in a file: its sheet, its header row, and whether it is long or wide."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

import numpy as np

from ..base.errors import InputError
from ..base.options import option
from ..base.wording import quoted
from .headed_table import HeadedTable
from .header_rows import candidate_tables
from .label_parts import Splits, is_wrapped, split_labels
from .lexicon import Lexicon
from .numbers import looks_numeric
from .questions import which
from .read_options import NO_ROWS, Options
from .table_choice import choose_table
from .text_grid import TextGrid
from .vocabulary import (
    LANGUAGE,
    describes_rows,
    is_metric,
    is_plain_role,
    mentions,
    role,
    rows_in_corner,
    summaries,
)

Found = TypeVar("Found")


@dataclass(frozen=True)
class Layout:
    table: HeadedTable
    row_labels: int | None = None  # the column of a wide table's row labels; None for a long table
    pair_column: int | None = None  # the column of a table with a whole pair in each cell
    header_pairs: Splits = field(default_factory=dict)  # of a table with a whole pair over each column
    titles: Sequence[str] = ()


def in_one_sheet(grids: Sequence[TextGrid], find: Callable[[TextGrid], Found | None]) -> Found | None:
    """What is found in the one sheet that holds a table."""
    found = {grid.sheet or "": table for grid in grids if (table := find(grid)) is not None}
    if len(found) > 1:
        raise which("sheet", list(found), "NAME")
    return next(iter(found.values()), None)


def find_layout(grids: Sequence[TextGrid], lexicon: Lexicon, options: Options) -> Layout:
    def first(recognise: Callable[[HeadedTable, Options], Layout | None], grid: TextGrid) -> Layout | None:
        return next(filter(None, (recognise(x, options) for x in candidate_tables(grid, lexicon))), None)

    for recognise in (by_labels, _by_column_names):
        if layout := in_one_sheet(grids, partial(first, recognise)):
            return _wanted_table(layout, options)
    tables = [table for grid in grids for table in candidate_tables(grid, lexicon)]
    if not tables:
        raise InputError(NO_ROWS)
    seen = max(tables, key=lambda table: len(table.names)).names
    raise InputError(
        f"no table of languages was found; its widest row starts {quoted(seen)}. A long table has columns "
        f"for source, target and score (name them with {option('source')}, {option('target')} and "
        f"{option('score')}); a wide one has "
        f"languages down its first column and across its header (say which with {option('rows')})."
    )


def _wanted_table(first: Layout, options: Options) -> Layout:
    grid, names = first.table.grid, set(first.table.names) - {""}

    def is_header(table: HeadedTable) -> bool:
        """A remark under a long table is a row of words too, and so are the best sources under a wide one."""
        corner, found = table.names[0], by_labels(table, options)
        alike = len(names.intersection(table.names)) > 1 or len(end_candidates(table, options)) == 2
        ranks = summaries([corner]) or re.fullmatch(r"(?i)(top|rank)?\W*\d+\w*\W*", corner)
        return found is not None and not ranks and (alike or found.row_labels is not None)

    table, title = choose_table(first.table, is_header, options.table)
    layout = first if table.top == first.table.top else by_labels(table, options) or first
    above = [cell for row in np.flatnonzero(grid.extents[: first.table.top]) for cell in grid.row(int(row))]
    titles = [title, *above, grid.sheet or ""]
    return replace(layout, table=replace(layout.table, body=table.body), titles=titles)


def _by_languages(table: HeadedTable, options: Options) -> Layout | None:
    """The layout, if the table's languages show it."""
    if not (columns := table.language_columns):
        return None
    if len(found := end_candidates(table, options)) == 2 and not _is_export(table, found["target"], options):
        return Layout(table)
    if wide := _as_wide(table, options):
        return wide
    named = sum(map(bool, table.names)) > 2 and all(table.names[column] for column in columns)
    distinct = any(not table.agree(columns[0], column) for column in columns[1:])
    if named and distinct and not (table.header_has_numbers or _heads_another(table, options)):
        return Layout(table)
    return None


def by_labels(table: HeadedTable, options: Options) -> Layout | None:
    """The same, or else that of a table with whole pairs in its header or in one column."""
    if (layout := _by_languages(table, options)) or table.header_has_numbers:
        return layout
    if len(heads := split_labels(table.measured_names, table.lexicon, 2)) > 1:
        return Layout(table, header_pairs=heads)
    columns = table.matching(options.source or "") or range(len(table.names))
    column = next((column for column in columns if table.splits(column, 2)), None)
    return None if column is None or _heads_another(table, options) else Layout(table, pair_column=column)


def _is_export(table: HeadedTable, targets: list[int], options: Options) -> bool:
    """Of runs with scores like `eval/de_f1`, whose `eval_lang` is the one language that they are tuned on."""
    if options.target or table.matching(options.score or "") or len(set(table.sample(targets[0]))) > 1:
        return False
    metrics = [split.parts.get("metric", "") for split in table.header_splits.values()]
    return any(
        is_metric(name) and metrics.count(name) > 1 and not table.matching(name) for name in set(metrics)
    )


def _heads_another(table: HeadedTable, options: Options) -> bool:
    """Whether the next row is the true header, and this one only groups its columns."""
    below = table.grid.row(int(table.body[0]))
    return not any(map(looks_numeric, below)) and (
        any(role(name) or mentions(name, LANGUAGE | {"pair"}) or is_metric(name) for name in below)
        or any(name in below for name in options.ends.values())
    )


def end_candidates(table: HeadedTable, options: Options) -> dict[str, list[int]]:
    """The columns that could be the source and the target: by an option, else by name and content."""
    found = {end: table.matching(name) for end, name in options.ends.items()}
    taken = [column for columns in found.values() for column in columns]
    for end in {"source", "target"} - found.keys():
        columns = [c for c in table.language_columns if role(table.names[c]) == end and c not in taken]
        # `source` rather than `source_script`, and `target` rather than `test_set`.
        found[end] = [column for column in columns if is_plain_role(table.names[column])] or columns
    return {end: columns for end, columns in found.items() if columns}


def _as_wide(table: HeadedTable, options: Options) -> Layout | None:
    find, columns, splits = table.lexicon.find, table.language_columns, table.header_splits
    heads = {table.lexicon.key(split.languages[0]) for split in splits.values()} - {None}
    others = [x for x in table.measured_names if not (x in splits or summaries([x]) or describes_rows(x))]
    wrapped, count = is_wrapped(splits), len(splits)
    if not heads or sum(map(looks_numeric, others)) >= count or (len(others) > count and not wrapped):
        return None
    given = table.matching_any(options.ends.values())

    def fitness(column: int) -> tuple[bool, bool, int, int, bool]:
        languages = [language for cell in dict.fromkeys(table.sample(column)) if (language := find(cell))]
        stated = rows_in_corner(table.names[column])
        shared = len(heads.intersection(table.languages(column)))
        return column in given, wrapped and stated == "source", len(languages), shared, bool(stated)

    best = max(columns, key=fitness)
    sample, one_a_row = table.sample(best), all(table.agree(best, column) for column in columns)
    if wrapped and len(heads) == 1 and (not one_a_row or _heads_another(table, options)):
        return None  # a long table with a feature such as `overlap_en`, or a title
    repeating = len(set(sample)) < len(sample)
    if repeating and not (wrapped or one_a_row) and heads.isdisjoint(table.languages(best)):
        return None  # a long table whose other columns, such as gen and geo, happen to be codes
    unnamed_last = not table.names[-1] and table.holds_numbers(len(table.names) - 1)
    first = find(table.names[0]) if best == 0 and unnamed_last and not role(table.names[0]) else None
    if first and first.key not in heads:  # the header has no corner cell
        table = replace(table, names=["", *table.names[:-1]])
    return Layout(table, best)


def _by_column_names(table: HeadedTable, options: Options) -> Layout | None:
    """The layout of a table with few known labels, so that the error can list the unknown ones."""
    text = [column for column in range(len(table.names)) if not table.holds_numbers(column)]
    given = table.matching_any(options.ends.values())
    roles = {role(table.names[column]) for column in text if not table.holds_tasks(column)}
    if len(set(given)) == 2 or roles >= {"source", "target"}:
        return Layout(table)
    headed = table.grid.extents[: table.top].max(initial=0) >= len(table.names)
    if len(table.language_columns) > 1 and table.header_has_numbers and not headed:
        names = dict(zip(table.language_columns, ["source", "target"], strict=False))
        names |= dict.fromkeys([c for c in range(len(table.names)) if c not in text][:1], "score")
        header = [names.get(column, f"column{column + 1}") for column in range(len(table.names))]
        raise InputError(
            f"{table.grid.place(table.top)} holds data. Add a header above it that names each column, "
            f"such as {','.join(header)}."
        )
    labelled = [column for column in text if table.holds_text(column)]
    if labelled and sum(map(bool, table.names)) > 1 and not table.header_has_numbers:
        first = labelled[0]
        mirrored = len(set(table.sample(first)) & set(table.names)) > 1
        if mirrored or ((options.rows or rows_in_corner(table.names[first])) and len(table.names) > 3):
            return Layout(table, first)
    return None
