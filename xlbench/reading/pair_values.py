"""Feature files with a distance, or other values, for each pair of languages."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.wording import listed
from ..core.features import Features
from ..languages import Language
from ..languages.stand_ins import closest_labels
from .cells import Cells
from .direction import end_axis, find_axes
from .extraction import read_cells
from .feature_distances import combined, turned_round
from .header_rows import candidate_tables
from .layout import Layout, by_labels, end_candidates
from .lexicon import Lexicon
from .own_features import pair_table
from .questions import OpenQuestion
from .read_options import Options
from .repeats import check_repeats
from .score_columns import measurements
from .spellings import respellings
from .text_grid import TextGrid
from .vectors import Aligned
from .vocabulary import CONDITIONS, LANGUAGE, is_similarity, mentions, names_a_distance, role, words


def find_pair_values(grid: TextGrid, lexicon: Lexicon, languages: Sequence[Language]) -> Layout | None:
    """The layout of a table of pairs, told from vectors whose columns happen to be language codes."""
    for table in candidate_tables(grid, lexicon):
        layout = by_labels(table, Options())
        valued = any(names_a_distance(name) or is_similarity(name) for name in table.names)
        # `de_de` and `fr_fr` would pass for pairs.
        if not layout or layout.header_pairs or (layout.pair_column is not None and not valued):
            continue
        if layout.row_labels is not None:
            keys = {*(one.key for one in languages), *table.languages(layout.row_labels)} - {None}
            heads = [name for column, name in enumerate(table.names) if column != layout.row_labels]
            return None if keys.isdisjoint(map(lexicon.key, heads)) else layout
        columns = table.language_columns
        repeating = all(len(table.labels(column).distinct) < len(table.body) for column in columns)
        named = all(mentions(table.names[c], LANGUAGE) or role(table.names[c]) for c in columns)
        return layout if repeating or named or valued else None
    return None


def read_pair_values(layout: Layout, languages: Sequence[Language], options: Options, stem: str) -> Aligned:
    cells, columns, directed = _pair_cells(layout, options)
    lexicon = cells.table.lexicon
    known = {label: found for label in cells.source.distinct if (found := lexicon.find(label))}
    cells = cells.relabelled(respellings(cells, known, ()))
    check_repeats(cells, options)
    labels = cells.source.distinct
    chosen = closest_labels(languages, {label: lexicon.find(label) for label in labels})
    position = {label: i for i, label in enumerate(labels)}
    # The last position is a language with no data.
    order = [position.get(label or "", len(labels)) for label in chosen]
    tables, distances, turned = {}, {}, []
    for name, values in columns.items():
        given = pair_table(cells.source.codes, cells.target.codes, values, len(labels) + 1)
        square = _mirrored(given, directed)
        tables[name] = square[np.ix_(order, order)]
        if _is_similarity(square, name, stem):
            turned.append(name if layout.row_labels is None else "the cells")
            square = turned_round(square)
        square[np.diag_indices(len(labels))] = 0
        distances[name] = square[np.ix_(order, order)]
    summary = "a distance for each pair" if len(columns) == 1 else f"{len(columns)} values for each pair"
    if own := [name for name in columns if len(columns) == 1 or name.lower() == "distance"]:
        tables = {name: tables[name] for name in tables if name not in own} | {"distance": distances[own[0]]}
    else:
        tables["distance"] = combined(list(distances.values()))
        summary += ", whose scaled mean is the distance"
    summary += f" (similarities turned round: {listed(turned)})" if turned else ""
    return Features(pd.DataFrame(), tables, notes=[summary, *cells.notes]), labels, chosen


def _pair_cells(layout: Layout, options: Options) -> tuple[Cells, dict[str, Floats], bool]:
    """The pairs, their values by name, and whether the file or the user says which end is the source."""
    table = layout.table
    if layout.row_labels is not None or layout.pair_column is not None:
        try:
            axes, directed = find_axes(layout, options)[0], True
        except OpenQuestion:
            axes, directed = find_axes(layout, Options(rows="source"))[0], False
    elif directed := len(end_candidates(table, options)) == 2:
        axes = find_axes(layout, Options())[0]
    else:
        source, *others = table.language_columns
        target = next(column for column in others if not table.agree(source, column))
        axes = [end_axis(table, "source", source, target), end_axis(table, "target", target, source)]
    if layout.row_labels is not None:
        cells = read_cells(table, axes, options)[0]
        return cells, {table.names[layout.row_labels]: cells.values}, directed
    columns = [column for column in measurements(table, []) if table.holds_numbers(column)]
    if not columns:
        raise InputError("it has pairs of languages but no column of numbers.")
    cells = read_cells(table, axes, Options(score=table.names[columns[0]]))[0]
    # A `layer` that tells a pair's rows apart is a setting, though it holds numbers.
    settings = [column for column in columns if CONDITIONS.issuperset(words(table.names[column]))]
    cells = replace(cells, spare=[column for column in cells.spare if column not in columns] + settings)
    values = cells.table.numbers(columns)
    return cells, {table.names[column]: values[:, i] for i, column in enumerate(columns)}, directed


def _mirrored(square: Floats, directed: bool) -> Floats:
    """With each pair that is given one way round filled in the other way, unless direction matters."""
    both = ~np.isnan(square) & ~np.isnan(square.T)
    if np.allclose(square[both], square.T[both], rtol=1e-4, atol=1e-6):
        return np.where(np.isnan(square), square.T, square)
    if not directed:
        raise InputError(
            "its values differ by direction, and nothing says which language is the source. Name the columns "
            "source and target, or write source\\target or target\\source in the corner cell."
        )
    return square


def _is_similarity(square: Floats, name: str, file_name: str) -> bool:
    """By its name, else by a diagonal at one extreme of the values, else by the file's name."""
    if names_a_distance(name) or is_similarity(name):
        return is_similarity(name)
    own, rest = np.diag(square), square[~np.eye(len(square), dtype=bool)]
    own, rest = own[~np.isnan(own)], rest[~np.isnan(rest)]
    if own.size and rest.size and (own.min() >= rest.max()) != (own.max() <= rest.min()):
        return bool(own.min() >= rest.max())
    return is_similarity(file_name)
