"""From a table of any layout to its cells, each with a source, a target and a value."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..base.options import option
from ..base.wording import quoted
from .cells import Axis, Cells
from .data_rows import check_rows, data_rows, left_out
from .headed_table import HeadedTable
from .label_parts import is_wrapped
from .questions import which_value
from .read_options import Options
from .score_columns import header_columns, one_metric, score_column
from .vocabulary import is_metric, is_repeat, is_unnamed, metric_in_corner


def melted(table: HeadedTable, axes: Sequence[Axis], options: Options) -> tuple[Cells, Options]:
    """The cells that `where` keeps, and the options that find them again."""
    taken, last = [axis.column for axis in axes if axis.column is not None], axes[-1]
    if last.column is None:
        unwanted = left_out(table.lexicon, last, [x for c, x in enumerate(table.names) if c not in taken])
        taken += [column for column, name in enumerate(table.names) if name in unwanted]
        columns = header_columns(table, last, axes[0].column, taken, options)
    else:
        has_metrics = table.matching("metric") or any("metric" in x.parts for x in last.splits.values())
        if options.score and has_metrics and not table.matching(options.score):
            options = replace(options, score=None, where={**options.where, "metric": options.score})
        columns = [score_column(table, taken, options)]
        options = replace(options, score=table.names[columns[0]])
    spare = sorted(set(range(len(table.names))).difference(taken, columns))
    cells = data_rows(table, axes, columns, spare)
    for name, value in options.where.items():
        cells = cells.where(name, value)
    return cells, options


def read_cells(table: HeadedTable, axes: Sequence[Axis], options: Options) -> tuple[Cells, Options, str]:
    """The cells with their values, the options that find them again, and the metric if it is named."""
    cells, options = melted(table, axes, options)
    metric, corner = options.score or "", axes[0].column
    if axes[-1].column is None:
        cells, metric = one_metric(cells, axes[-1], options.score)
        options = replace(options, score=options.score or metric or None)
        metric = metric or ("" if corner is None else metric_in_corner(table.names[corner]))
    cells = cells.relabelled({})
    check_rows(cells, axes)
    values = cells.table.numbers(cells.columns, ignorable=cells.source.codes == cells.target.codes)
    cells = replace(cells, values=values.ravel())
    # Two tasks or metrics can have other languages, or spell them differently, so that no pair would clash.
    for name, labels in cells.parts:
        chosen = name in map(str.lower, options.where)
        if name in ("task", "metric") and not chosen and len(used := labels.folded().used) > 1:
            joining = f" {option('where', {name: '*'})} joins them." if name == "task" else ""
            raise which_value("its labels", {name: used}, joining)
    if is_unnamed(metric):  # sacreBLEU has {"name": "TER", "score": 58.1}
        for name, labels in cells.described(lambda name: name.lower() in ("metric", "measure", "name")):
            if len(labels.used) == 1 and (name.lower() != "name" or is_metric(labels.used[0])):
                metric = labels.used[0]
    return cells.noting(*_notes(cells, axes, options)), options, metric


def _notes(cells: Cells, axes: Sequence[Axis], options: Options) -> Iterator[str]:
    table, columns, across = cells.table, cells.columns, axes[-1].column is None
    if across:
        used = {*columns, *table.reserved(options), axes[0].column}
        unused = [
            name or f"(unnamed, number {c + 1})"
            for c, name in enumerate(table.names)
            if c not in used and not is_repeat(name) and table.sample(c)
            if name or (c > columns[-1] and table.holds_numbers(c))
        ]
        if unused:
            yield f"Left out the column{'s' * (len(unused) > 1)} {quoted(unused)}."
    if table.grid.origins or (across and is_wrapped(axes[-1].splits)):  # a row is a run
        runs = pd.Index(table.grid.origins).factorize()[0][table.body] if table.grid.origins else table.body
        if (empty := ~np.isin(runs, runs[cells.row[~np.isnan(cells.values)]])).any():
            yield f"No score was found in {table.places(empty)}."
    examples = {}
    for axis in (axis for axis in axes if len(axis.ends) == 1):
        [position] = axis.ends.values()
        for label in axis.labels(table, cells.row, cells.column).used:
            if (language := axis.split(label).languages[position]) != label:
                examples[label] = language
                break
    if examples:
        pairs = " and ".join(f"{label!r} as {language!r}" for label, language in examples.items())
        yield f"Read {pairs}, and the other labels likewise."
