"""From grids of text to a Matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.provenance import DataSource
from ..base.wording import counted, listed, quoted
from ..core.matrix import Matrix, MatrixInfo
from ..languages import label_notes
from .cells import Cells
from .direction import find_axes
from .extraction import melted, read_cells
from .layout import find_layout
from .lexicon import Lexicon
from .own_features import own_features
from .questions import OpenQuestion, asking_once
from .read_options import Options
from .repeats import average, check_repeats
from .spellings import respellings
from .stated import RANKER_VALUES, as_stated
from .suspicions import check_direction, check_labels, check_pairs, check_placeholders, suspicions
from .text_grid import TextGrid
from .vocabulary import is_lower_better, is_perplexity, words


@dataclass(frozen=True)
class Reading:
    matrix: Matrix
    settled: Options  # the options with nothing left for the reader to work out
    direction: str
    averaging: str
    notes: Sequence[str]
    labels: Mapping[str, str]  # the matrix's label for one of the file's, where they may differ

    def described(self, matrix: Matrix) -> Matrix:
        """`matrix`, which is this one or a part of it, with the notes on how it was read."""
        options = self.settled
        sources, targets = (np.count_nonzero(np.bincount(end)) for end in (matrix.source, matrix.target))
        layout = [
            f"{matrix.name}: {counted(len(matrix), 'pair')} of {counted(len(matrix.languages), 'language')} "
            f"({counted(int(sources), 'source')} x {counted(int(targets), 'target')})",
            *([] if options.sheet is None else [f"sheet {options.sheet!r}"]),
            *([] if options.table is None else [f"table {options.table!r}"]),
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


class Opened(NamedTuple):
    """A file, a folder or a DataFrame, as text."""

    grids: list[TextGrid]
    name: str
    sources: Sequence[DataSource] = ()
    notes: Sequence[str] = ()

    def read(self, options: Options, lexicon: Lexicon) -> Reading:
        return asking_once(partial(_read, self, lexicon), options, lexicon.fixes)

    def choices(self, column: str, options: Options, lexicon: Lexicon) -> list[str]:
        """The values of a column, or of a part of the labels, in the rows that `options` keep."""

        def attempt(given: Options) -> list[str]:
            layout = find_layout(self.grids, lexicon, given)
            return sorted(melted(layout.table, *find_axes(layout, given)[:2])[0].choices(column))

        return asking_once(attempt, options, lexicon.fixes)


def _read(data: Opened, lexicon: Lexicon, options: Options) -> Reading:
    layout = find_layout(data.grids, lexicon, options)
    axes, options, direction = find_axes(layout, options)
    cells, options, metric = as_stated(*read_cells(layout.table, axes, options))
    labels = {cell: lexicon.label(cell) for cell in cells.source.distinct}
    try:
        languages, unknown = lexicon.resolve(sorted(set(labels.values()))), None
    except OpenQuestion as question:  # asked last, since the other answers need no languages
        languages, unknown = {}, question
    respelt = respellings(cells.relabelled(labels), languages, lexicon.pins)
    labels = {cell: respelt.get(label, label) for cell, label in labels.items()}

    cells = cells.relabelled(respelt)
    cells = cells.keep(cells.source.codes != cells.target.codes)
    source, target, values, averaging = _averaged(cells, labels, check_repeats(cells, options))
    if options.lower_is_better is None:
        check_direction(metric, [*layout.titles, data.name], [*layout.table.grid.captions, *cells.remarks])
        options = replace(options, lower_is_better=is_lower_better(metric))
    if unknown:
        raise unknown
    check_labels(languages, lexicon)
    check_placeholders(cells, metric)
    languages = {label: languages[label] for label in labels.values()}
    logged = options.transform == "log" or (options.transform is None and is_perplexity(metric))
    info = MatrixInfo(
        metric=metric or "score",
        higher_is_better=not options.lower_is_better,
        transform="log" if logged else "none",
        ranks_only=words(metric) == ["rank"] or metric == RANKER_VALUES,
    )
    matrix = Matrix.from_pairs(data.name, source, target, values, info, languages)
    as_source, as_target = (frozenset(labels[x] for x in end.used) for end in (cells.source, cells.target))
    matrix = replace(matrix, listed=(as_source, as_target), sources=list(data.sources))
    if options.features:
        features = own_features(cells.relabelled(labels), options.features, matrix.labels)
        matrix = replace(matrix, features=features)
    check_pairs(matrix, lexicon)
    notes = [*data.notes, *cells.notes, *suspicions(cells, matrix)]
    notes += label_notes(matrix.labels, {*lexicon.fixes, *lexicon.pins})
    if respelt:
        changes = listed(f"{label!r} as {usual!r}" for label, usual in respelt.items())
        notes.append(f"Read {changes}: one language, spelt two ways.")
    settled = replace(options, sheet=cells.table.grid.sheet, transform=info.transform)
    inner = {x: axis.split(x).languages[i] for axis in axes for i in axis.ends.values() for x in axis.splits}
    renamed = respelt | {label: respelt.get(language, language) for label, language in inner.items()}
    return Reading(matrix, settled, direction, averaging, notes, renamed)


def _averaged(cells: Cells, labels: Mapping[str, str], counters: list[str]) -> tuple[Any, Any, Floats, str]:
    """The sources, targets and mean values, and a phrase on the averaging."""
    pair, values, counts = average(cells.pair, cells.values)
    size, phrases = len(cells.source.distinct), []
    if (most := counts.max(initial=1)) > 1:
        over = f" over {quoted(counters)}" if counters else ""
        phrases.append(f"{counted(int((counts > 1).sum()), 'pair')} averaged{over} (up to {most} rows each)")
    merged, names = pd.Index([labels[name] for name in cells.source.distinct], dtype=object).factorize()
    if len(names) < size:
        # A second mean, so that a treebank with more runs weighs no more than the others of its language.
        pair, values, counts = average(merged[pair // size] * size + merged[pair % size], values)
        phrases += ["the data sets of each language averaged"] * bool(counts.max(initial=1) > 1)
    # Categories cost no Python object for each of millions of pairs.
    source, target = (pd.Categorical.from_codes(codes, pd.Index(names)) for codes in np.divmod(pair, size))
    return source, target, values, "; ".join(phrases) or "nothing averaged"
