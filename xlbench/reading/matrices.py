"""From a file or a DataFrame to a Matrix."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError
from ..features import DataSource
from ..matrix import Matrix, MatrixInfo
from .cells import Cells
from .columns import own_features
from .files import File
from .grid import Grid
from .layout import Layout, find_layout
from .lexicon import Lexicon
from .long import find_ends, find_score, read_long
from .messages import about, counted, listed, quoted
from .options import Options
from .repeats import average, check_repeats, mixed_conditions
from .spellings import respellings
from .table import Labels
from .vocabulary import METRICS, is_lower_better, is_perplexity, mentions, words
from .wide import find_rows, read_wide


def read_matrix(
    data: str | os.PathLike[str] | pd.DataFrame,
    *,
    rows: str | None = None,
    source: str | None = None,
    target: str | None = None,
    score: str | None = None,
    sheet: str | None = None,
    where: Mapping[str, object] | None = None,
    feature: Sequence[str] = (),
    lower_is_better: bool | None = None,
    label: Mapping[str, str] | None = None,
    transform: str | None = None,
    name: str | None = None,
) -> Matrix:
    """Read a long or wide table of transfer scores. The keywords are the command line's options.

    The first two of the matrix's `notes` say what was read. Raises `InputError` rather than guess.
    """
    features = [feature] if isinstance(feature, str) else list(feature)
    options = Options(rows, source, target, score, sheet, where or {}, features, lower_is_better, transform)
    return read(data, options, Lexicon(label), name).matrix


@dataclass(frozen=True)
class Reading:
    matrix: Matrix
    settled: Options  # the options with nothing left for the reader to work out
    layout: str  # for the first note
    scoring: str  # the second note
    notes: Sequence[str]

    def described(self, matrix: Matrix) -> Matrix:
        """`matrix`, which is this one or a part of it, with the notes on how it was read."""
        sources, targets = (np.count_nonzero(np.bincount(end)) for end in (matrix.source, matrix.target))
        size = f"{counted(sources, 'source')} x {counted(targets, 'target')}, {counted(len(matrix), 'pair')}"
        first = f"{matrix.name}: {size} measured among {counted(len(matrix.languages), 'language')}; {self.layout}."
        return replace(matrix, notes=(first, self.scoring, *self.notes))


def read(
    data: str | os.PathLike[str] | pd.DataFrame, options: Options, lexicon: Lexicon, name: str | None = None
) -> Reading:
    if isinstance(data, pd.DataFrame):
        with about(name or "DataFrame"):
            return _read([Grid.from_frame(data)], options, lexicon, name or "matrix", [])
    path = Path(data).expanduser()
    with about(str(path)):
        file = File.read(path)
        return _read(file.grids(options), options, lexicon, name or path.stem, [file.source])


def _read(
    grids: list[Grid], options: Options, lexicon: Lexicon, name: str, sources: list[DataSource]
) -> Reading:
    cells, options, metric = _cells(find_layout(grids, lexicon, options), options)
    cells = cells.relabelled({})
    names = {cell: lexicon.label(cell) for cell in cells.source.distinct}
    languages = lexicon.resolve(sorted(set(names.values())))
    respelt = respellings(cells.relabelled(names), languages, lexicon.pins)
    names = {cell: respelt.get(label, label) for cell, label in names.items()}
    languages = {label: languages[label] for label in names.values()}
    notes = [*cells.notes, *_spelling_notes(respelt)]

    if not options.label_pattern:
        cells = cells.relabelled(names)
    cells = cells.keep(cells.source.codes != cells.target.codes)
    counters = check_repeats(cells, options.repeats)
    notes += mixed_conditions(cells)
    pairs, averaging = _averaged(cells, names, counters)

    lower = is_lower_better(metric) if options.lower_is_better is None else options.lower_is_better
    logged = options.transform == "log" or (options.transform is None and is_perplexity(metric))
    info = MatrixInfo(
        metric=metric or "score",
        higher_is_better=not lower,
        transform="log" if logged else "none",
        ranks_only=words(metric) == ["rank"],
    )
    if options.lower_is_better is None and not lower:
        notes += _direction_hint(cells, name)
    matrix = Matrix.from_pairs(name, *pairs, info, languages)  # type: ignore[arg-type]
    features = (
        own_features(cells.relabelled(names), options.features, matrix.labels)
        if options.features
        else matrix.features
    )
    matrix = replace(matrix, features=features, sources=sources)

    sheet = cells.table.grid.sheet
    layout = [f"sheet {sheet!r}"] * (sheet is not None) + [cells.direction]
    layout += [f"only {column}={value}" for column, value in options.where.items()]
    scoring = [
        f"Scores are {f'column {options.score!r}' if options.score else 'the cells'}",
        f"{'lower' if lower else 'higher'} is better",
        "scored in logs" if logged else "no transform",
        averaging,
    ]
    settled = replace(options, sheet=sheet, lower_is_better=lower, transform=info.transform)
    reading = Reading(matrix, settled, "; ".join(layout), "; ".join(scoring) + ".", notes)
    return replace(reading, matrix=reading.described(matrix))


def _cells(layout: Layout, options: Options) -> tuple[Cells, Options, str]:
    """The cells, the options that find them again, and the name of the metric if the file gives it."""
    whole = layout.table
    table = whole.where(options.where)
    if layout.row_labels is not None:
        rows, reason = find_rows(whole, layout.row_labels, options)
        cells = read_wide(table, layout.row_labels, rows, reason, options)
        corner = table.names[layout.row_labels]
        metric = " ".join(
            word for word in words(corner) if mentions(word, METRICS | {"log", "gain", "delta"})
        )
        options = replace(options, rows=rows)
    else:
        if options.rows is not None:
            raise InputError(
                "it has a row for each pair, so --rows does not apply. Use --source and --target."
            )
        source, target = find_ends(whole, options)
        score = find_score(table, [source, target], options)
        cells, metric = read_long(table, source, target, score), table.names[score]
        options = replace(options, source=table.names[source], target=table.names[target], score=metric)
    if set(words(metric)) <= {"score", "value", "result", "mean"}:
        for column in {*table.matching("metric"), *table.matching("measure")} & set(cells.spare):
            stated = cells.table.labels(column).used
            metric = stated[0] if len(stated) == 1 else metric
    return cells, options, metric


def _averaged(cells: Cells, names: Mapping[str, str], counters: list[str]) -> tuple[tuple[object, ...], str]:
    """The sources, targets and mean values, and a phrase on the averaging."""
    labels = cells.source.distinct
    pair, values, counts = average(cells.pair, cells.values)
    ends = [Labels(codes, labels) for codes in np.divmod(pair, max(len(labels), 1))]
    phrases = []
    if counts.max(initial=1) > 1:
        over = f" over {quoted(counters)}" if counters else ""
        phrases.append(
            f"{counted(int((counts > 1).sum()), 'pair')} averaged{over} (up to {counts.max()} rows each)"
        )
    if any(names.get(label, label) != label for label in labels):
        # A second mean, so that a treebank with more runs weighs no more than the others of its language.
        merged = sorted(set(names.values()))
        source, target = (end.renamed([names[label] for label in labels], merged).codes for end in ends)
        pair, values, counts = average(source * len(merged) + target, values)
        ends = [Labels(codes, merged) for codes in np.divmod(pair, len(merged))]
        phrases += ["data sets of one language averaged"] * bool(counts.max(initial=1) > 1)
    sides = (pd.Categorical.from_codes(end.codes, pd.Index(end.distinct, dtype=object)) for end in ends)
    return (*sides, values), "; ".join(phrases) or "nothing averaged"


def _spelling_notes(respelt: Mapping[str, str]) -> list[str]:
    changes = [f"{label!r} as {usual!r}" for label, usual in respelt.items()]
    return [f"Read {listed(changes)}: one language, spelt two ways."] if changes else []


def _direction_hint(cells: Cells, name: str) -> list[str]:
    grid = cells.table.grid
    titles = [cell for row in range(cells.table.top) if grid.extents[row] for cell in grid.row(row)]
    for text in (*titles, grid.sheet or "", name):
        if is_lower_better(text):
            return [f"{text!r} suggests that lower is better. If so, add --lower-is-better."]
    return []
