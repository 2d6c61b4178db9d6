"""From grids of text to a Matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.options import option
from ..base.provenance import DataSource
from ..base.wording import counted, listed, quoted
from ..core.matrix import Matrix, MatrixInfo
from .cells import Cells
from .headed_table import Labels
from .layout import Layout, find_layout
from .lexicon import Lexicon
from .long import find_ends, find_score, read_long
from .own_features import own_features
from .read_options import Options
from .repeats import average, check_repeats, mixed_conditions
from .spellings import respellings
from .stated import as_stated
from .text_grid import TextGrid
from .vocabulary import is_lower_better, is_metric, is_perplexity, is_unnamed, metric_in_corner, words
from .wide import find_rows, read_wide


@dataclass(frozen=True)
class Reading:
    matrix: Matrix
    settled: Options  # the options with nothing left for the reader to work out
    direction: str
    averaging: str
    notes: Sequence[str]

    def described(self, matrix: Matrix) -> Matrix:
        """`matrix`, which is this one or a part of it, with the notes on how it was read."""
        options = self.settled
        sources, targets = (np.count_nonzero(np.bincount(end)) for end in (matrix.source, matrix.target))
        layout = [
            f"{matrix.name}: {counted(len(matrix), 'pair')} of {counted(len(matrix.languages), 'language')} "
            f"({counted(int(sources), 'source')} x {counted(int(targets), 'target')})",
            *([] if options.sheet is None else [f"sheet {options.sheet!r}"]),
            self.direction,
            *(f"only {column}={value}" for column, value in options.where.items()),
        ]
        scoring = [
            "Scores are the cells" if options.score is None else f"Scores are column {options.score!r}",
            "lower is better" if options.lower_is_better else "higher is better",
            "scored in logs" if options.transform == "log" else "no transform",
            self.averaging,
        ]
        return replace(matrix, notes=("; ".join(layout) + ".", "; ".join(scoring) + ".", *self.notes))


def read_grids(
    grids: list[TextGrid], options: Options, lexicon: Lexicon, name: str, sources: list[DataSource]
) -> Reading:
    cells, options, metric = as_stated(*_cells(find_layout(grids, lexicon, options), options))
    cells = cells.relabelled({})
    labels = {cell: lexicon.label(cell) for cell in cells.source.distinct}
    languages = lexicon.resolve(sorted(set(labels.values())))
    respelt = respellings(cells.relabelled(labels), languages, lexicon.pins)
    labels = {cell: respelt.get(label, label) for cell, label in labels.items()}
    languages = {label: languages[label] for label in labels.values()}

    cells = cells.relabelled(respelt)
    cells = cells.keep(cells.source.codes != cells.target.codes)
    source, target, values, averaging = _averaged(cells, labels, check_repeats(cells, options.repeats))

    notes = [*cells.notes, *mixed_conditions(cells)]
    if respelt:
        changes = listed(f"{label!r} as {usual!r}" for label, usual in respelt.items())
        notes.append(f"Read {changes}: one language, spelt two ways.")
    if options.lower_is_better is None:
        options = replace(options, lower_is_better=is_lower_better(metric))
        if not options.lower_is_better and (is_unnamed(metric) or not is_metric(metric)):
            _ask_if_lower_may_be_better(cells, name)
    logged = options.transform == "log" or (options.transform is None and is_perplexity(metric))
    info = MatrixInfo(
        metric=metric or "score",
        higher_is_better=not options.lower_is_better,
        transform="log" if logged else "none",
        ranks_only=words(metric) == ["rank"],
    )
    matrix = Matrix.from_pairs(name, _categorical(source), _categorical(target), values, info, languages)
    as_source, as_target = (frozenset(labels[x] for x in end.used) for end in (cells.source, cells.target))
    matrix = replace(matrix, listed=(as_source, as_target))
    if options.features:
        features = own_features(cells.relabelled(labels), options.features, matrix.labels)
        matrix = replace(matrix, features=features)
    settled = replace(options, sheet=cells.table.grid.sheet, transform=info.transform)
    return Reading(replace(matrix, sources=sources), settled, cells.direction, averaging, notes)


def _cells(layout: Layout, options: Options) -> tuple[Cells, Options, str]:
    """The cells, the options that find them again, and the name of the metric if the file gives it."""
    whole = layout.table
    table = whole.where(options.where)
    if layout.row_labels is not None:
        rows, reason = find_rows(whole, layout.row_labels, options)
        cells = read_wide(table, layout.row_labels, rows, reason, options)
        metric = metric_in_corner(table.names[layout.row_labels])
        options = replace(options, rows=rows)
    elif options.rows is not None:
        raise InputError(
            f"it has a row for each pair, so {option('rows')} does not apply. "
            f"Use {option('source')} and {option('target')}."
        )
    else:
        source, target = find_ends(whole, options)
        score = find_score(table, [source, target], options)
        cells, metric = read_long(table, source, target, score), table.names[score]
        options = replace(options, source=table.names[source], target=table.names[target], score=metric)
    if is_unnamed(metric):
        for column in {*table.matching("metric"), *table.matching("measure")} & set(cells.spare):
            stated = cells.table.labels(column).used
            metric = stated[0] if len(stated) == 1 else metric
    return cells, options, metric


def _averaged(
    cells: Cells, labels: Mapping[str, str], counters: list[str]
) -> tuple[Labels, Labels, Floats, str]:
    """The sources, targets and mean values, and a phrase on the averaging."""

    def ends(pair: Any, names: list[str]) -> list[Labels]:
        return [Labels(codes, names) for codes in np.divmod(pair, len(names))]

    names = cells.source.distinct
    pair, values, counts = average(cells.pair, cells.values)
    source, target = ends(pair, names)
    phrases = []
    if (most := counts.max(initial=1)) > 1:
        over = f" over {quoted(counters)}" if counters else ""
        phrases.append(f"{counted(int((counts > 1).sum()), 'pair')} averaged{over} (up to {most} rows each)")
    if (merged := [labels[name] for name in names]) != names:
        # A second mean, so that a treebank with more runs weighs no more than the others of its language.
        source, target = source.renamed(merged), target.renamed(merged)
        pair, values, counts = average(source.codes * len(source.distinct) + target.codes, values)
        source, target = ends(pair, source.distinct)
        if counts.max(initial=1) > 1:
            phrases.append("the data sets of each language averaged")
    return source, target, values, "; ".join(phrases) or "nothing averaged"


def _categorical(labels: Labels) -> Any:
    """A sequence of labels that costs no Python object for each of millions of pairs."""
    return pd.Categorical.from_codes(labels.codes, pd.Index(labels.distinct, dtype=object))


def _ask_if_lower_may_be_better(cells: Cells, name: str) -> None:
    grid = cells.table.grid
    titles = [cell for row in np.flatnonzero(grid.extents[: cells.table.top]) for cell in grid.row(int(row))]
    for text in (*titles, grid.sheet or "", name):
        if is_lower_better(text):
            raise InputError(
                f"{quoted([text])} suggests that lower is better, but the scores have no name that says so. "
                f"Add {option('lower_is_better', True)} (with {option('transform', 'log')} for perplexities) "
                f"or {option('lower_is_better', False)}."
            )
