"""Tables with a row for each pair."""

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Mask
from ..base.errors import InputError
from ..base.options import option
from ..base.wording import quoted
from . import vocabulary
from .cells import Cells, check_row_lengths, refuse_rows
from .headed_table import HeadedTable, Labels
from .layout import ends
from .read_options import Options, check_language_count
from .vocabulary import is_bookkeeping, is_metric, is_repeat, mentions, role, words


def find_ends(table: HeadedTable, options: Options) -> tuple[int, int]:
    """The columns of the source and the target."""
    found = ends(table, options)
    for end, name in {"source": options.source, "target": options.target}.items():
        if name is not None:
            found[end] = [table.column(name, option(end))]
            rest = [column for column in table.language_columns if not table.agree(column, found[end][0])]
            if len(rest) == 1:
                found.setdefault(vocabulary.other_end(end), rest)
    for end in ("source", "target"):
        by_name = [
            c for c, name in enumerate(table.names) if role(name) == end and not table.holds_numbers(c)
        ]
        columns = sorted(found.get(end, by_name), key=lambda column: table.names[column].lower())
        if not columns:
            names = quoted(table.names[column] for column in table.language_columns)
            raise InputError(
                "its column names do not say which language is trained on and which is evaluated. "
                f"Add {option('source', 'COL')} and {option('target', 'COL')}; languages are in {names}."
            )
        if not all(table.agree(columns[0], column) for column in columns[1:]):
            names = quoted(table.names[column] for column in columns)
            raise InputError(f"any of {names} could be the {end}. Choose one with {option(end, 'COL')}.")
        # A code and a name of the same language: the column that tells more varieties apart.
        found[end] = [max(columns, key=lambda column: len(set(table.sample(column))))]
    (source,), (target,) = found["source"], found["target"]
    if source == target:
        raise InputError(f"{option('source')} and {option('target')} name the same column.")
    return source, target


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
    metrics = [column for column in columns if is_metric(table.names[column])]
    derived = [column for column in metrics if mentions(table.names[column], frozenset({"rank"}))]
    describing = vocabulary.SIZES | vocabulary.CONDITIONS | vocabulary.SPREADS
    unknown = [column for column in columns if not mentions(table.names[column], describing)]
    choices = [column for column in metrics if column not in derived] or unknown
    if len(choices) == 1:
        return choices[0]
    if choices:
        names = quoted((table.names[column] for column in choices), 12)
        raise InputError(f"any of {names} could be the score. Choose one with {option('score', 'COL')}.")
    if given := [name for name in options.features if is_metric(name)]:
        raise InputError(f"{option('feature')} names {quoted(given)}, which leaves no column for the score.")
    raise InputError(
        f"none of {quoted(filter(None, table.names), 12)} looks like a score. Add {option('score', 'COL')}."
    )


def read_long(table: HeadedTable, source: int, target: int, score: int) -> Cells:
    sources, targets = table.labels(source), table.labels(target)
    notes = []
    keep = ~(sources.among({table.names[source]}) & targets.among({table.names[target]}))  # files joined
    for labels, side in ((sources, "sources"), (targets, "targets")):
        if left_out := table.lexicon.left_out(labels.distinct):
            keep &= ~labels.among(left_out)
            notes.append(f"Left out the rows of {quoted(sorted(left_out))}.")
        check_language_count(len(set(map(table.lexicon.label, labels[keep].used)) - {""}), side)
    unnamed = sources.among({""}) | targets.among({""})
    doubtful = keep & (unnamed | (_unknown(table, sources) & _unknown(table, targets)))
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
    direction = f"source {table.names[source]!r}, target {table.names[target]!r}"
    values = table.numbers([score])[:, 0]
    rows = np.arange(len(values))
    return Cells(
        table, sources[keep], targets[keep], values, rows, spare, direction, list(dict.fromkeys(notes))
    )


def _unknown(table: HeadedTable, labels: Labels) -> Mask:
    return labels.among({label for label in labels.distinct if table.lexicon.find(label) is None})


def skipped_note(table: HeadedTable, rows: Mask) -> list[str]:
    """The note on rows that hold no scores. Rules and fences are not worth one."""
    worded = rows.copy()
    for row in np.flatnonzero(rows).tolist():
        worded[row] = any(character.isalnum() for character in "".join(table.grid.row(int(table.body[row]))))
    return [f"Skipped {table.places(worded)}: not part of the table."] if worded.any() else []
