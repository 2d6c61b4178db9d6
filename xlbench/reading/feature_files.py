"""A researcher's own features: a vector for each language, or a distance for each pair."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.options import option, spelling
from ..base.wording import about, counted, listed, quoted
from ..core.features import Features
from ..languages import Language
from ..languages.stand_ins import closest_labels
from .cells import Cells
from .direction import end_axis, find_axes, stated_rows
from .extraction import read_cells
from .feature_distances import between_vectors, combined, turned_round
from .files import File
from .headed_table import HeadedTable
from .header_rows import candidates
from .layout import Layout, by_languages, choose_sheet, ends
from .lexicon import Lexicon
from .npz import is_npz, npz_frame
from .own_features import pair_table
from .read_options import Options
from .repeats import check_repeats
from .score_columns import measurements
from .spellings import respellings
from .text_grid import TextGrid
from .vectors import find_vectors, read_vectors
from .vocabulary import LANGUAGE, is_similarity, mentions, names_a_distance, role


@spelling("keywords")
def read_features(
    path: str | os.PathLike[str],
    languages: Sequence[Language],
    *,
    label: Mapping[str, str] | None = None,
    sheet: str | None = None,
    rows: str | None = None,
) -> Features:
    """Read a file of vectors or distances as features of `languages`, with a pair table `distance`."""
    path, lexicon, options = (
        Path(path).expanduser(),
        Lexicon(label, unwrap=False),
        Options(rows=rows, sheet=sheet),
    )
    with about(str(path)):
        file = File.read(path)
        grids = [TextGrid.from_frame(npz_frame(file, lexicon))] if is_npz(file) else file.grids(options)
        found = choose_sheet(
            {x: _find_pairs(x, lexicon, languages) or find_vectors(x, lexicon) for x in grids}
        )
        if found is None:
            raise InputError(
                "no table of languages was found. Give a row for each language, starting with its code, "
                "or the columns source, target and distance."
            )
        if isinstance(found, Layout):
            features, labels, chosen = _from_pairs(found, languages, options, path.stem)
        else:
            features, labels, chosen = _from_vectors(*found, languages)
    covered = np.isfinite(features.pairs["distance"]) & ~np.eye(len(languages), dtype=bool)
    lacking = [one.label for i, one in enumerate(languages) if not (covered[i].any() or covered[:, i].any())]
    coverage = f"covers {len(languages) - len(lacking)} of {counted(len(languages), 'language')}"
    coverage += f" (lacks {listed(lacking)})" if lacking else ""
    notes = [f"{path.name}: {features.notes[0]}; {coverage}.", *features.notes[1:]]
    unknown = [cell for cell in labels if cell and cell not in chosen and not lexicon.find(cell)]
    if lacking and unknown:
        notes.append(
            f"Unknown labels in it: {quoted(unknown)}. "
            f"{option('label', {'LABEL': 'CODE'})} gives their codes."
        )
    return replace(
        features, notes=notes, fallbacks=_stand_ins(languages, chosen, lexicon), sources=[file.source]
    )


# With the file's labels, and the one for each language.
Aligned = tuple[Features, list[str], list[str | None]]


def _from_vectors(table: HeadedTable, column: int, languages: Sequence[Language]) -> Aligned:
    labels = table.labels(column).distinct
    labels = sorted(set(labels) - table.lexicon.left_out(labels))
    chosen = closest_labels(languages, {label: table.lexicon.find(label) for label in labels})
    frame, notes = read_vectors(table, column, {label for label in chosen if label})
    frame = frame.reindex(chosen).reset_index(drop=True).rename(columns={"distance": "distance (column)"})
    distance, kind = between_vectors(frame)
    summary = f"{counted(frame.shape[1], 'feature')} for each language, compared by {kind}"
    return Features(frame, {"distance": distance}, notes=[summary, *notes]), labels, chosen


def _find_pairs(grid: TextGrid, lexicon: Lexicon, languages: Sequence[Language]) -> Layout | None:
    """The layout of a table of pairs, told from vectors whose columns happen to be language codes."""
    for table in candidates(grid, lexicon):
        if not (layout := by_languages(table, Options())):
            continue
        if layout.row_labels is not None:
            keys = {*(one.key for one in languages), *table.languages(layout.row_labels)} - {None}
            heads = [name for column, name in enumerate(table.names) if column != layout.row_labels]
            return None if keys.isdisjoint(map(lexicon.key, heads)) else layout
        columns = table.language_columns
        repeating = all(len(table.labels(column).distinct) < len(table.body) for column in columns)
        named = all(mentions(table.names[c], LANGUAGE) or role(table.names[c]) for c in columns)
        valued = any(names_a_distance(name) or is_similarity(name) for name in table.names)
        return layout if repeating or named or valued else None
    return None


def _from_pairs(layout: Layout, languages: Sequence[Language], options: Options, stem: str) -> Aligned:
    cells, columns, directed = _pair_cells(layout, options)
    lexicon = cells.table.lexicon
    known = {label: found for label in cells.source.distinct if (found := lexicon.find(label))}
    cells = cells.relabelled(respellings(cells, known, ()))
    check_repeats(cells, ())
    labels = cells.source.distinct
    chosen = closest_labels(languages, {label: lexicon.find(label) for label in labels})
    position = {label: i for i, label in enumerate(labels)}
    # The last position is a language with no data.
    order = [position.get(label or "", len(labels)) for label in chosen]
    tables, as_distances, turned = {}, [], []
    for name, values in columns.items():
        square = _mirrored(
            pair_table(cells.source.codes, cells.target.codes, values, len(labels) + 1), directed
        )
        similar = _is_similarity(square, name, stem)
        turned += [name if layout.row_labels is None else "the cells"] * similar
        tables[name] = square[np.ix_(order, order)]
        distance = turned_round(square) if similar else square.copy()
        distance[np.diag_indices(len(labels))] = 0
        as_distances.append(distance[np.ix_(order, order)])
    plain = [table for name, table in zip(columns, as_distances, strict=True) if name.lower() == "distance"]
    if len(columns) == 1:
        tables, summary = {"distance": as_distances[0]}, "a distance for each pair"
    else:
        tables = {name: table for name, table in tables.items() if name.lower() != "distance"}
        tables["distance"] = plain[0] if plain else combined(as_distances)
        summary = f"{len(columns)} values for each pair" + (
            "" if plain else ", whose scaled mean is the distance"
        )
    summary += f" (similarities turned round: {listed(turned)})" if turned else ""
    return Features(pd.DataFrame(), tables, notes=[summary, *cells.notes]), labels, chosen


def _pair_cells(layout: Layout, options: Options) -> tuple[Cells, dict[str, Floats], bool]:
    """The pairs, their values by name, and whether the file or the user says which end is the source."""
    table = layout.table
    if layout.row_labels is not None:
        rows = options.rows or (stated_rows(table, layout.row_labels) or [None])[0]
        axes, options, _ = find_axes(layout, replace(options, rows=rows or "source"))
        cells = read_cells(table, axes, options)[0]
        return cells, {table.names[layout.row_labels]: cells.values}, rows is not None
    if directed := len(ends(table, options)) == 2:
        axes = find_axes(layout, Options())[0]
    else:
        source, *others = table.language_columns
        target = next(column for column in others if not table.agree(source, column))
        axes = [end_axis(table, "source", source, target), end_axis(table, "target", target, source)]
    columns = [column for column in measurements(table, []) if table.holds_numbers(column)]
    if not columns:
        raise InputError("it has pairs of languages but no column of numbers.")
    cells = read_cells(table, axes, Options(score=table.names[columns[0]]))[0]
    cells = replace(cells, spare=[column for column in cells.spare if column not in columns])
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


def _stand_ins(
    languages: Sequence[Language], chosen: Sequence[str | None], lexicon: Lexicon
) -> dict[str, str]:
    """The labels that took the data of another language or script."""
    return {
        language.label: label
        for language, label in zip(languages, chosen, strict=True)
        if label and label != language.label and (found := lexicon.find(label))
        if (found.key, found.script_group) != (language.key, language.script_group)
    }
