"""From a table of any layout to its cells, each with a source and a target."""

from dataclasses import replace

from ..base.errors import InputError
from ..base.options import option
from .axes import Axis, Selection, pair_order, scored_columns
from .cells import Cells
from .label_parts import split_labels
from .layout import Layout
from .long import end_axis, find_ends, find_score, read_long
from .read_options import Options
from .vocabulary import is_unnamed, metric_in_corner, other_end
from .wide import find_rows, read_wide


def select(layout: Layout, options: Options) -> tuple[Selection, Options, str]:
    """What `where` keeps, the options that settle the direction, and a phrase on it."""
    table, column = layout.table, layout.row_labels
    if column is not None:
        rows, reason = find_rows(table, column, options)
        down = Axis(column, split_labels(table.labels(column).distinct, table.lexicon), {rows: 0})
        axes, options = [down, Axis(None, layout.heads, {other_end(rows): 0})], replace(options, rows=rows)
        direction = f"rows are {rows}s and columns {other_end(rows)}s, {reason}"
    elif (pairs := layout.pairs) is not None:
        splits = split_labels(table.labels(pairs).distinct, table.lexicon, 2)
        ends, direction = pair_order(splits, table.names[pairs], options)
        axes = [Axis(pairs, splits, ends)]
    elif layout.heads:
        ends, direction = pair_order(layout.heads, "", options)
        axes = [Axis(None, layout.heads, ends)]
    elif options.rows is not None:
        raise InputError(
            f"it has a row for each pair, so {option('rows')} does not apply. "
            f"Use {option('source')} and {option('target')}."
        )
    else:
        source, target = find_ends(table, options)
        axes = [end_axis(table, "source", source, target), end_axis(table, "target", target, source)]
        options = replace(options, source=table.names[source], target=table.names[target])
        direction = f"source {options.source!r}, target {options.target!r}"
    selection = Selection(table, axes)
    for name, value in options.where.items():
        selection = selection.where(name, value)
    return selection, options, direction


def read_cells(layout: Layout, options: Options) -> tuple[Cells, Options, str, dict[str, str]]:
    """The cells, the options that find them again, the metric if it is named, and each label's language."""
    selection, options, direction = select(layout, options)
    first, last = selection.axes[0], selection.axes[-1]
    if last.column is None:
        header, metric = scored_columns(last, options.score)
        selection = replace(selection, axes=[*selection.axes[:-1], header])
        options = replace(options, score=options.score or metric or None)
        cells = read_wide(replace(layout, table=selection.table), first.splits, header.splits, options)
        metric = metric or ("" if first.column is None else metric_in_corner(cells.table.names[first.column]))
    else:
        table, score = selection.table, options.score
        if score and not table.matching(score) and (table.matching("metric") or last.part("metric")):
            options = replace(options, score=None, where={**options.where, "metric": score})
            return read_cells(layout, options)
        source, target = first.column or 0, last.column
        column = find_score(table, [source, target], options)
        cells, metric = (
            read_long(table, source, target, column, first.splits | last.splits),
            table.names[column],
        )
        options = replace(options, score=metric)
    if "task" not in map(str.lower, options.where):
        selection.check_one_task()
    cells = selection.unwrapped(replace(cells, direction=direction))
    if is_unnamed(metric):
        stated = [labels.used for _, labels in cells.described(lambda x: x.lower() in ("metric", "measure"))]
        metric = next((names[0] for names in stated if len(names) == 1), metric)
    singles = (axis for axis in selection.axes if len(axis.ends) == 1)
    return (
        cells,
        options,
        metric,
        {x: split.languages[0] for axis in singles for x, split in axis.splits.items()},
    )
