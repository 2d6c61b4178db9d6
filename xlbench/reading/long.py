"""Tables with a row for each pair."""

from collections.abc import Sequence

import numpy as np

from ..base.errors import InputError
from ..base.options import option
from ..base.wording import quoted
from .axes import Axis, one_score
from .cells import Cells, check_row_lengths, left_out, refuse_rows, skipped_note
from .headed_table import HeadedTable
from .label_parts import Splits, split_labels
from .layout import ends
from .questions import Question
from .read_options import Options, check_language_count
from .vocabulary import (
    is_bookkeeping,
    is_metric,
    is_plain_role,
    is_repeat,
    other_end,
    role,
    score_names,
    words,
)


def find_ends(table: HeadedTable, options: Options) -> tuple[int, int]:
    """The columns of the source and the target."""
    found = ends(table, options)
    for end, name in {"source": options.source, "target": options.target}.items():
        if name is not None:
            found[end] = [table.column(name, option(end))]
            rest = [column for column in table.language_columns if not table.agree(column, found[end][0])]
            if len(rest) == 1:
                found.setdefault(other_end(end), rest)
    for end in ("source", "target"):
        by_name = [
            c
            for c, name in enumerate(table.names)
            if role(name) == end and not (table.holds_numbers(c) or table.holds_tasks(c))
            if is_plain_role(name) or len(table.language_columns) < 2
        ]
        columns = sorted(found.get(end, by_name), key=lambda column: table.names[column].lower())
        if not columns:
            names = [table.names[column] for column in table.language_columns]
            known = {one: table.names[columns[0]] for one, columns in found.items()}
            unused = (name for name in names if name not in known.values())
            raise Question(
                "its column names do not say which language is trained on and which is evaluated. "
                f"Add {option('source', 'COL')} and {option('target', 'COL')}; "
                f"languages are in {quoted(names)}.",
                **{one: known.get(one) or next(unused, "COL") for one in ("source", "target")},
            )
        if not all(table.agree(columns[0], column) for column in columns[1:]):
            names = [table.names[column] for column in columns]
            message = f"any of {quoted(names)} could be the {end}. Choose one with {option(end, 'COL')}."
            raise Question(message, **{end: names[0]})
        # A code and a name of the same language: the column that tells more varieties apart.
        found[end] = [max(columns, key=lambda column: len(set(table.sample(column))))]
    (source,), (target,) = found["source"], found["target"]
    if source == target:
        raise InputError(f"{option('source')} and {option('target')} name the same column.")
    return source, target


def end_axis(table: HeadedTable, end: str, column: int, other: int) -> Axis:
    """One end's labels. If they are pairs that repeat the other end, as `en-de` beside `en`, the new half."""
    labels = table.labels(column)
    if table.splits(column, 2) and not table.splits(other, 2):
        pairs, beside = split_labels(labels.distinct, table.lexicon, 2), table.labels(other)
        rows = [
            row for row in range(0, len(table.body), len(table.body) // 200 + 1) if labels.at(row) in pairs
        ]
        for half in (0, 1):
            if all(pairs[labels.at(row)].languages[half].lower() == beside.at(row).lower() for row in rows):
                return Axis(column, pairs, {end: 1 - half})
    return Axis(column, split_labels(labels.distinct, table.lexicon), {end: 0})


def measurements(table: HeadedTable, taken: Sequence[int]) -> list[int]:
    """The columns that could hold a measured value, by content or by name."""
    free = [(column, name) for column, name in enumerate(table.names) if column not in taken]
    return [
        column
        for column, name in free
        if not (is_bookkeeping(name) or is_repeat(name))
        and (not table.holds_text(column) or (len(words(name)) == 1 and is_metric(name)))
    ]


def find_score(table: HeadedTable, taken: Sequence[int], options: Options) -> int:
    if options.score is not None:
        if (column := table.column(options.score, option("score"))) in taken:
            raise InputError(f"{option('score')} names {options.score!r}, which holds languages.")
        return column
    named = [column for name in [*options.features, *options.where] for column in table.matching(name)]
    columns = measurements(table, [*taken, *named])
    names = [table.names[column] for column in columns]
    if not score_names(names) and (given := [name for name in options.features if is_metric(name)]):
        raise InputError(f"{option('feature')} names {quoted(given)}, which leaves no column for the score.")
    return columns[names.index(one_score(names, table.names))]


def read_long(table: HeadedTable, source: int, target: int, score: int, splits: Splits) -> Cells:
    sources, targets = table.labels(source), table.labels(target)
    notes = []
    keep = ~(sources.among({table.names[source]}) & targets.among({table.names[target]}))  # files joined
    for labels, side in ((sources, "sources"), (targets, "targets")):
        if unwanted := left_out(table.lexicon, labels.distinct, splits):
            keep &= ~labels.among(unwanted)
            notes.append(f"Left out the rows of {quoted(sorted(unwanted))}.")
        used = (splits[x].languages[0] if x in splits else x for x in labels[keep].used)
        check_language_count(len(set(map(table.lexicon.label, used)) - {""}), side)
    unnamed = sources.among({""}) | targets.among({""})
    doubtful = keep & (unnamed | ~(sources.among(set(splits)) | targets.among(set(splits))))
    remarks = np.zeros(len(keep), bool)
    last_pair = np.flatnonzero(keep & ~doubtful).max(initial=-1)
    for row in np.flatnonzero(doubtful)[:1000].tolist():
        closing_total = row > last_pair and not sources.at(row) and not targets.at(row)
        remarks[row] = closing_total or not table.has_number(row, [score])
    if last_pair >= 0:
        keep &= ~remarks
        notes += skipped_note(table, remarks)
    if not keep.any():
        raise InputError("it has no rows of data below its header.")
    for labels, column in ((sources, source), (targets, target)):
        fault = f"has nothing under {table.names[column]!r}"
        refuse_rows(table, keep & labels.among({""}), fault, "Every row needs a source and a target.")
    table = table.keep(keep)
    check_row_lengths(table)
    spare = [column for column in range(len(table.names)) if column not in (source, target, score)]
    values = table.numbers([score])[:, 0]
    rows = np.arange(len(values))
    return Cells(table, sources[keep], targets[keep], values, rows, spare, list(dict.fromkeys(notes)))
