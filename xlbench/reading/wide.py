"""Tables with languages down the side and across the top."""

import re
from collections import Counter

import numpy as np

from ..base.arrays import Mask
from ..base.errors import InputError
from ..base.options import option
from ..base.wording import quoted
from .cells import Cells, check_row_lengths, left_out, refuse_rows, skipped_note
from .headed_table import HeadedTable, Labels
from .label_parts import Splits, is_wrapped
from .layout import Layout
from .numbers import is_gap
from .questions import Question
from .read_options import Options, check_language_count
from .text_grid import clean
from .vocabulary import describes_rows, heading_role, is_metric_or_task, is_repeat, other_end, rows_in_corner

_CODE = re.compile(r"[a-z]{2,3}([-_]\w+)?|[a-z]{4}\d{4}")


def stated_rows(table: HeadedTable, row_labels: int) -> tuple[str, str] | None:
    """What the file says that its rows are, and where it says so."""
    grid, corner = table.grid, table.names[row_labels]
    below = [cell for cell in grid.row(int(table.body[0])) if cell]
    if len(below) == 1 and (end := heading_role(below[0])):  # as pandas prints a pivot table
        return end, f"the heading {below[0]!r}"
    above = grid.row(table.top - 1) if table.top else []
    spanning = {(end, cell) for cell in above[row_labels + 1 :] if (end := heading_role(cell))}
    by_corner = rows_in_corner(corner)
    if len(spanning) == 1:
        end, cell = spanning.pop()
        return None if by_corner == end else (other_end(end), f"the heading {cell!r}")
    return (by_corner, f"the corner cell {corner!r}") if by_corner else None


def find_rows(table: HeadedTable, row_labels: int, options: Options) -> tuple[str, str]:
    """Whether the rows are sources or targets, and on whose word."""
    for end, name in {"source": options.source, "target": options.target}.items():
        if name is not None and row_labels not in table.matching(name):
            raise InputError(
                f"it is a wide table, so {option(end, name)} does not apply. Use {option('rows')}."
            )
        if name is not None:
            return end, "as given"
    stated = stated_rows(table, row_labels)
    if options.rows is not None:
        against = f", against {stated[1]}" if stated and stated[0] != options.rows else ""
        return options.rows, f"as given{against}"
    if stated is None:
        raise Question(
            "nothing says whether its rows are the languages trained on or those evaluated. Add "
            f"{option('rows', 'source')} or {option('rows', 'target')}, "
            "or write source\\target or target\\source in the corner cell.",
            rows="source",
        )
    return stated[0], f"by {stated[1]}"


def read_wide(layout: Layout, down: Splits, across: Splits, options: Options) -> Cells:
    """`across` are those of the layout's heads that are wanted. With no row labels, they are pairs."""
    table, row_labels = layout.table, layout.row_labels
    columns, spare, notes = _columns(layout, across, options)
    heads = [table.names[column] for column in columns]
    if row_labels is None:
        check_row_lengths(table)
        table = table.keep(np.array([table.has_number(i, columns) for i in range(len(table.body))], bool))
        row, column = np.divmod(np.arange(len(table.body) * len(columns)), len(columns))
        pairs = Labels(column, heads)
        return Cells(table, pairs, pairs, table.numbers(columns).ravel(), row, spare, notes)
    labels = table.labels(row_labels)
    unwanted = left_out(table.lexicon, labels.distinct, down)
    inner = {label: split.languages[0] for label, split in (down | across).items()}
    check_language_count(len({inner.get(x, x) for x in labels.distinct} - unwanted - {""}), "row labels")
    if unwanted:
        notes.append(f"Left out the row{'s' * (len(unwanted) > 1)} {quoted(sorted(unwanted))}.")
    remarks = _remarks(table, labels, columns, ~labels.among(unwanted), set(down))
    notes += skipped_note(table, remarks)
    keep = ~labels.among(unwanted) & ~remarks
    table, labels = table.keep(keep), labels[keep]
    if not keep.any():
        raise InputError("it has no rows of data below its header.")
    refuse_rows(table, labels.among({""}), "has scores but no language", "Label the row, or delete it.")
    check_row_lengths(table)
    inside = [inner.get(label, label) for label in labels.distinct + heads]
    codes = np.unique(inside, return_inverse=True)[1]
    diagonal = codes[labels.codes, None] == codes[len(labels.distinct) :]
    _check_short_rows(table, columns, diagonal)
    _check_repeated_rows(table, labels, spare)
    values = table.numbers(columns, ignorable=diagonal.ravel()).ravel()
    row, column = np.divmod(np.arange(len(values)), len(columns))
    source, target = (labels[row], Labels(column, heads))[:: -1 if options.rows == "target" else 1]
    return Cells(table, source, target, values, row, spare, notes)


def _columns(layout: Layout, across: Splits, options: Options) -> tuple[list[int], list[int], list[str]]:
    """The columns of scores, those that describe the rows, and notes."""
    table, row_labels, names = layout.table, layout.row_labels or 0, layout.table.names
    heads = [name for column, name in enumerate(names) if name and column != layout.row_labels]
    unwanted = left_out(table.lexicon, heads, layout.heads) | layout.heads.keys() - across.keys()
    # Beside `eval/de_f1`, a name without a language is a setting. Beside `de`, it may be a misspelling.
    wrapped = is_wrapped(across)
    asked = [
        c for name in [*options.features, *options.where, *options.repeats] for c in table.matching(name)
    ]
    columns, spare = [], []
    for column, name in enumerate(names):
        if column == layout.row_labels or name in unwanted:
            continue
        # id, no and run are also Indonesian, Norwegian and Rundi.
        counts_rows = name.lower() in ("id", "no", "no.") and column == 0 < row_labels < len(names) - 1
        counts_runs = name.lower() == "run" and len(table.labels(row_labels).distinct) < len(table.body)
        if column in asked or counts_rows or counts_runs or column in table.language_columns:
            spare.append(column)
        elif name in across or (not wrapped and table.lexicon.find(name) and table.holds_text(column)):
            columns.append(column)
        elif wrapped or table.holds_text(column) or describes_rows(name) or is_metric_or_task(name):
            spare.append(column)
        else:
            columns.append(column)  # an unknown label, to be listed with the others
    if not columns:
        raise InputError("its header names no language.")
    languages = {
        across[name].languages[0] if name in across else name for name in (names[c] for c in columns)
    }
    check_language_count(len(languages), "columns")
    if twice := [name for name, count in Counter(names[column] for column in columns).items() if count > 1]:
        raise InputError(f"its header has {quoted(twice)} more than once. Keep one column for each language.")
    for column in spare:
        if not names[column] and columns[0] < column < columns[-1] and table.holds_numbers(column):
            raise InputError(
                f"column {column + 1} has scores but no language in {table.grid.place(table.top)}."
            )
    shown = [c for c in spare if names[c] or (c > columns[-1] and table.holds_numbers(c))]
    shown = [c for c in shown if not is_repeat(names[c])]
    ignored = [names[c] or f"(unnamed, number {c + 1})" for c in shown if c not in asked and table.sample(c)]
    dropped = sorted(unwanted) + ignored
    notes = [f"Left out the column{'s' * (len(dropped) > 1)} {quoted(dropped)}."] if dropped else []
    return columns, spare, notes


def _remarks(
    table: HeadedTable, labels: Labels, columns: list[int], candidates: Mask, languages: set[str]
) -> Mask:
    """The rows that are not data: units, headings, footnotes, and blocks of statistics under the table."""
    known = candidates & labels.among(languages)
    last_known = np.flatnonzero(known).max(initial=-1)
    heads = [table.names[column] for column in columns]
    remarks = np.zeros(len(known), bool)
    for row in np.flatnonzero(candidates & ~known).tolist():
        label = labels.at(row)
        if table.has_number(row, columns):
            if any(map(str.isalpha, label)) or not known[:row].any():
                continue
            remarks[row] = row > last_known
            after_a_break = table.body[row] - table.body[row - 1] > 1
            if label and after_a_break and np.isin(labels.codes[known], labels.codes[:row]).all():
                remarks[row:] = candidates[row:]  # as `#1`, `#2`: what follows is about the table above
                break
            continue
        cells = [clean(cell) for cell in table.grid.take(table.body[row : row + 1], columns).to_pylist()]
        across = sum(not is_gap(cell) and table.lexicon.find(cell) is not None for cell in cells[:50])
        if across > 1 and row < last_known and cells != heads:
            raise InputError(f"{table.place(row)} starts a second table. Keep one table in a file.")
        misspelt = label in heads or (_CODE.fullmatch(label) and all(map(is_gap, cells)))
        remarks[row] = not misspelt or heading_role(label) is not None
    return remarks


def _check_short_rows(table: HeadedTable, columns: list[int], diagonal: Mask) -> None:
    """A row that lacks a cell has shifted the rest, unless it stops at the diagonal, as in a triangle."""
    present = np.searchsorted(columns, table.grid.widths[table.body])
    own = np.where(diagonal.any(axis=1), diagonal.argmax(axis=1), -2)
    short = (present > 0) & (present < len(columns))
    at_diagonal = (present == own) | (present == own + 1)
    if not at_diagonal[short].all():
        remedy = "Give each row a cell for every column, the diagonal too; an empty cell or a dash is a gap."
        refuse_rows(table, short, "has fewer cells than the header", remedy)


def _check_repeated_rows(table: HeadedTable, labels: Labels, spare: list[int]) -> None:
    """Without a column to tell them apart, repeated rows are more likely two tables than two runs."""
    counts = np.bincount(labels.codes)
    if counts.max() > 1 and not any(table.names[column] and table.sample(column) for column in spare):
        code = int(counts.argmax())
        raise InputError(
            f"{labels.distinct[code]!r} heads {table.places(labels.codes == code)}. "
            "Keep one table in a file, or add a seed column if these are repeats."
        )
