"""Which columns hold the scores."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..base.errors import InputError, unknown_name
from ..base.options import option
from ..base.wording import quoted
from .cells import Axis, Cells
from .headed_table import HeadedTable
from .label_parts import is_wrapped
from .questions import doubt, which
from .read_options import Options
from .vocabulary import (
    could_be_a_score,
    describes_rows,
    is_bookkeeping,
    is_metric,
    is_metric_or_task,
    is_repeat,
    is_side_metric,
    score_names,
    words,
)


def measurements(table: HeadedTable, taken: Sequence[int]) -> list[int]:
    """The columns that could hold a measured value, by content or by name."""
    return [
        column
        for column, name in enumerate(table.names)
        if not (column in taken or is_bookkeeping(name) or is_repeat(name))
        and (not table.holds_text(column) or (len(words(name)) == 1 and is_metric(name)))
    ]


def score_column(table: HeadedTable, taken: Sequence[int], options: Options) -> int:
    """Of a table with a row for each pair."""
    columns = measurements(table, [*taken, *table.reserved(options)])
    if options.score is not None:
        # f1 names f1/mean and eval_f1.
        columns = [c for c in columns if options.score in table.names[c].removeprefix("eval_").split("/")]
        if table.matching(options.score) or not columns:
            if (column := table.column(options.score, option("score"))) in taken:
                raise InputError(f"{option('score')} names {options.score!r}, which holds languages.")
            return column
    names = [table.names[column] for column in columns]
    if not score_names(names) and (given := [name for name in options.features if is_metric(name)]):
        raise InputError(f"{option('feature')} names {quoted(given)}, which leaves no column for the score.")
    return columns[names.index(_one_score(names, table.names))]


def _one_score(names: Sequence[str], among: Sequence[str]) -> str:
    """The one of `names` that is a score. `among` are all the names that the user could choose."""
    if len(choices := score_names(names)) > 1:
        raise which("score", sorted(choices, key=lambda name: "loss" in words(name)))
    if not choices:
        raise InputError(
            f"none of {quoted(filter(None, among), 12)} looks like a score. Add {option('score', 'COL')}."
        )
    rivals = [x for x in names if x not in choices and could_be_a_score(x) and words(x) != ["rank"]]
    if rivals and is_side_metric(choices[0]):
        doubt(which("score", [*rivals, *choices]))
    return choices[0]


def header_columns(
    table: HeadedTable, header: Axis, row_labels: int | None, taken: Sequence[int], options: Options
) -> list[int]:
    """The columns with a language over them, or with an unknown label, to be listed with the others."""
    names, aside = table.names, {*taken, *table.reserved(options), *table.language_columns}
    # Beside `eval/de_f1`, a name without a language is a setting. Beside `de`, it may be a misspelling.
    wrapped = is_wrapped(header.splits)

    def holds_scores(column: int, name: str) -> bool:
        # id, no, bs and run are also Indonesian, Norwegian, Bosnian and Rundi.
        if name == "bs" and len(sizes := table.sample(column)) > 1 and len(set(sizes)) == 1:
            return not sizes[0].isdecimal()
        if name.lower() in ("id", "no", "no.") and column == 0 < (row_labels or 0) < len(names) - 1:
            return False
        if name.lower() == "run" and len(table.labels(row_labels or 0).distinct) < len(table.body):
            return False
        if name in header.splits or wrapped:
            return name in header.splits
        if table.holds_text(column):
            return table.lexicon.find(name) is not None
        return not (describes_rows(name) or is_metric_or_task(name))

    columns = [c for c, name in enumerate(names) if c not in aside and holds_scores(c, name)]
    if not columns:
        raise InputError("its header names no language.")
    return columns


def one_metric(cells: Cells, header: Axis, score: str | None) -> tuple[Cells, str]:
    """The cells under those of the header's labels that hold the score, and its name if they give one."""
    table = cells.table
    heads = [table.names[column] for column in cells.columns]
    if score is not None and not any(header.split(label).parts for label in heads):
        raise InputError(f"its header names no metric, so {option('score')} does not apply.")
    metrics = {label: header.split(label).parts.get("metric", "score") for label in heads}
    if score is not None:
        asked = set(words(score))
        exact = [label for label in heads if set(words(metrics[label])) == asked]
        # `eval/f1` names `eval/de_f1`, and `acc` names `xnli_acc_de` unless there is an `acc_de`.
        wider = [label for label in heads if asked <= set(words(label))]
        if not (heads := exact or [x for x in wider if set(words(metrics[x])) <= asked] or wider):
            raise unknown_name(f"value of {option('score')}", score, set(metrics.values()))
    names = list({metrics[label].lower(): metrics[label] for label in heads}.values())
    metric = names[0] if len(names) == 1 else _one_score(names, names)
    chosen = Counter(label for label in heads if metrics[label].lower() == metric.lower())
    if twice := [label for label, count in chosen.items() if count > 1]:
        raise InputError(f"its header has {quoted(twice)} more than once. Keep one column for each language.")
    cells = cells.keep(np.array([name in chosen for name in table.names])[cells.column])
    first, last = cells.column.min(), cells.column.max()
    for column in (column for column in cells.spare if first < column < last):
        if not table.names[column] and table.holds_numbers(column):
            raise InputError(f"column {column + 1} has scores but no language over them.")
        if column in table.language_columns and not table.agree(column, table.language_columns[0]):
            raise InputError(f"column {column + 1} starts a second table. Put one below the other.")
    return cells, "" if metric == "score" else metric
