"""Which labels are the sources and which the targets."""

import re
from dataclasses import replace

from ..base.errors import InputError
from ..base.options import option
from ..base.wording import quoted
from .cells import Axis
from .headed_table import HeadedTable
from .label_parts import split_labels
from .layout import Layout, end_candidates
from .questions import OpenQuestion, which
from .read_options import Options
from .vocabulary import first_of_pair, heading_role, is_plain_role, other_end, role, rows_in_corner, words


def find_axes(layout: Layout, options: Options) -> tuple[list[Axis], Options, str]:
    """The axes, the options that find them again, and a phrase on the direction."""
    table, column = layout.table, layout.row_labels
    if column is not None:
        rows, reason = _rows(table, column, options)
        down = Axis(column, split_labels(table.labels(column).distinct, table.lexicon), {rows: 0})
        axes = [down, Axis(None, table.header_splits, {other_end(rows): 0})]
        return axes, replace(options, rows=rows), f"rows are {rows}s and columns {other_end(rows)}s, {reason}"
    if (column := layout.pair_column) is not None or (splits := layout.header_pairs):
        if column is not None:
            splits = split_labels(table.labels(column).used, table.lexicon, 2)
        name, example = "" if column is None else table.names[column], next(iter(splits))
        stated = {first_of_pair(*split.frame) for split in splits.values()}
        by_name = rows_in_corner(re.sub("[-_]", "/", name)) if len(words(name)) > 1 else None
        if not (first := options.rows or by_name or (stated.pop() if len(stated) == 1 else None)):
            raise _which_end(f"the first language of {example!r} is trained on or evaluated")
        axes = [Axis(column, splits, {first: 0, other_end(first): 1})]
        return axes, options, f"pairs such as {example!r} have the {first} first"
    if options.rows is not None:
        raise InputError(
            f"it has a row for each pair, so {option('rows')} does not apply. "
            f"Use {option('source')} and {option('target')}."
        )
    source, target = _end_columns(table, options)
    options = replace(options, source=table.names[source], target=table.names[target])
    axes = [end_axis(table, "source", source, target), end_axis(table, "target", target, source)]
    return axes, options, f"source {options.source!r}, target {options.target!r}"


def _which_end(doubt: str, remedy: str = "") -> OpenQuestion:
    choice = f"{option('rows', 'source')} or {option('rows', 'target')}"
    return OpenQuestion(f"nothing says whether {doubt}. Add {choice}{remedy}.", rows="source")


def _stated_rows(table: HeadedTable, row_labels: int) -> tuple[str, str] | None:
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
    place = "the column" if grid.origins else "the corner cell"
    return (by_corner, f"{place} {corner!r}") if by_corner else None


def _rows(table: HeadedTable, row_labels: int, options: Options) -> tuple[str, str]:
    """Whether the rows are sources or targets, and on whose word."""
    for end, name in options.ends.items():
        if row_labels in table.matching(name):
            return end, "as given"
        raise InputError(f"it is a wide table, so {option(end, name)} does not apply. Use {option('rows')}.")
    stated = _stated_rows(table, row_labels)
    if options.rows is not None:
        against = f", against {stated[1]}" if stated and stated[0] != options.rows else ""
        return options.rows, f"as given{against}"
    if stated is None:
        remedy = ", or write source\\target or target\\source in the corner cell"
        raise _which_end("its rows are the languages trained on or those evaluated", remedy)
    return stated[0], f"by {stated[1]}"


def _end_columns(table: HeadedTable, options: Options) -> tuple[int, int]:
    found, names = end_candidates(table, options), table.names
    for end, name in options.ends.items():
        found[end] = [table.column(name, option(end))]
        rest = [column for column in table.language_columns if not table.agree(column, found[end][0])]
        if len(rest) == 1:
            found.setdefault(other_end(end), rest)
    for end in ("source", "target"):
        by_name = [
            c
            for c, name in enumerate(names)
            if role(name) == end and not (table.holds_numbers(c) or table.holds_tasks(c))
            if is_plain_role(name) or len(table.language_columns) < 2
        ]
        columns = sorted(found.get(end, by_name), key=lambda column: names[column].lower())
        if not columns:
            offered = [names[column] for column in table.language_columns]
            known = {one: names[columns[0]] for one, columns in found.items()}
            unused = (name for name in offered if name not in known.values())
            raise OpenQuestion(
                "its column names do not say which language is trained on and which is evaluated. "
                f"Add {option('source', 'COL')} and {option('target', 'COL')}; "
                f"languages are in {quoted(offered)}.",
                **{one: known.get(one) or next(unused, "COL") for one in ("source", "target")},
            )
        if not all(table.agree(columns[0], column) for column in columns[1:]):
            raise which(end, [names[column] for column in columns])
        # A code and a name of the same language: the column that tells more varieties apart.
        found[end] = [max(columns, key=lambda column: len(set(table.sample(column))))]
    if found["source"] == found["target"]:
        raise InputError(f"{option('source')} and {option('target')} name the same column.")
    return found["source"][0], found["target"][0]


def end_axis(table: HeadedTable, end: str, column: int, other: int) -> Axis:
    """One end's labels. If they are pairs that repeat the other end, as `en-de` beside `en`, the new half."""
    labels = table.labels(column)
    if table.splits(column, 2) and not table.splits(other, 2):
        pairs, beside = split_labels(labels.distinct, table.lexicon, 2), table.labels(other)
        rows = [i for i in range(0, len(table.body), len(table.body) // 200 + 1) if labels.at(i) in pairs]
        for half in (0, 1):
            if all(pairs[labels.at(row)].languages[half].lower() == beside.at(row).lower() for row in rows):
                return Axis(column, pairs, {end: 1 - half})
    return Axis(column, split_labels(labels.distinct, table.lexicon), {end: 0})
