"""Feature files with a row for each language."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..base.errors import InputError
from ..base.wording import counted, quoted
from ..core.features import Features
from ..languages import Language
from ..languages.stand_ins import closest_labels
from .feature_distances import between_vectors
from .headed_table import HeadedTable
from .header_rows import candidate_tables
from .lexicon import Lexicon
from .numbers import looks_numeric
from .own_features import column_values
from .text_grid import TextGrid
from .vocabulary import LANGUAGE, is_bookkeeping, mentions

# The features, the file's labels, and its label for each language.
Aligned = tuple[Features, list[str], list[str | None]]


def find_vectors(grid: TextGrid, lexicon: Lexicon) -> tuple[HeadedTable, int] | None:
    """The table and its column of labels. It may lack a header, or have its languages across the top."""
    tables = list(candidate_tables(grid, lexicon))
    return _labelled_rows(tables) or _labelled_columns(tables)


def _labelled_rows(tables: Sequence[HeadedTable]) -> tuple[HeadedTable, int] | None:
    labelled = [table for table in tables if table.language_columns]
    if not labelled:
        return None
    widest = max(labelled, key=lambda table: len(table.names))
    lexicon, headers = widest.lexicon, []

    def fitness(column: int) -> tuple[int, int]:
        known = {cell for cell in widest.sample(column) if lexicon.find(cell)}
        return len(known), -sum(map(len, known))  # codes rather than names

    column = max(widest.language_columns, key=fitness)
    for table in tables:
        cell = table.names[column] if column < len(table.names) else ""
        others = [name for name in table.names if name and name != cell]
        heads = mentions(cell, LANGUAGE) or (cell.lower() == "id" and _are_names(others))
        if lexicon.find(cell) and not heads:
            break
        if 2 * len(others) + 2 > len(widest.names) and (heads or _are_names(others)):
            headers.append(table)
    if headers:
        header = max(headers, key=lambda table: len(set(table.names) - {""}))
        return replace(header, names=header.names + [""] * (column + 1 - len(header.names))), column
    first = next(table for table in tables if 2 * len(table.names) > len(widest.names) + 1 or table is widest)
    names = [f"column {i + 1}" for i in range(len(widest.names))]
    return replace(first, names=names, body=np.append(first.top, first.body)), column


def _are_names(cells: Sequence[str]) -> bool:
    """Whether cells are words, or number the dimensions in order."""
    numbers = [cell for cell in cells if looks_numeric(cell)]
    steps = set(np.diff([int(cell) for cell in numbers])) if all(map(str.isdecimal, numbers)) else set()
    return 2 * len(numbers) <= len(cells) or steps in ({1}, {-1})


def _labelled_columns(tables: Sequence[HeadedTable]) -> tuple[HeadedTable, int] | None:
    for table in tables:
        if 2 * sum(table.lexicon.find(name) is not None for name in table.names[:50]) > len(table.names[:50]):
            rows = np.append(table.top, table.body)
            turned = TextGrid.from_rows(
                (table.grid.take(rows, [column]).to_pylist() for column in range(len(table.names))),
                unit="column",
            )
            return _labelled_rows(list(candidate_tables(turned, table.lexicon)))
    return None


def read_vectors(table: HeadedTable, column: int, languages: Sequence[Language]) -> Aligned:
    labels = table.labels(column).distinct
    labels = sorted(set(labels) - table.lexicon.left_out(labels))
    chosen = closest_labels(languages, {label: table.lexicon.find(label) for label in labels})
    frame, notes = _rows_of(table, column, {label for label in chosen if label})
    frame = frame.reindex(chosen).reset_index(drop=True).rename(columns={"distance": "distance (column)"})
    distance, kind = between_vectors(frame)
    summary = f"{counted(frame.shape[1], 'feature')} for each language, compared by {kind}"
    return Features(frame, {"distance": distance}, notes=[summary, *notes]), labels, chosen


def _rows_of(table: HeadedTable, column: int, wanted: set[str]) -> tuple[pd.DataFrame, list[str]]:
    """The rows of the wanted labels, indexed by label, and notes."""
    described = [c for c in range(len(table.names)) if c != column]
    ignored = [c for c in described if _is_not_a_feature(table, c, column)]
    text = [c for c in described if c not in ignored and table.holds_text(c)]
    numeric = [c for c in described if c not in ignored and c not in text]
    if not numeric and not text:
        raise InputError("it has languages but no column of features.")
    names = [table.names[c] for c in numeric + text]
    if len(set(names)) < len(names):
        raise InputError(f"its header has {quoted({name for name in names if names.count(name) > 1})} twice.")
    left_out = [table.names[c] for c in ignored if table.names[c]]
    labels = table.labels(column)
    table, labels = table.keep(labels.among(wanted)), labels[labels.among(wanted)]
    table.check_row_lengths()
    short = table.grid.widths[table.body] <= max(numeric + text)
    table.refuse(short, "has fewer cells than the header", "Give each row a cell for every column.")
    frame = pd.DataFrame(table.numbers(numeric), columns=names[: len(numeric)])
    categories = pd.DataFrame({table.names[c]: column_values(table, c) for c in text}, index=frame.index)
    frame = pd.concat([frame, categories], axis=1)
    frame.index = pd.Index(labels.tolist())
    repeated = frame.index.duplicated()
    for label in frame.index[repeated]:
        if len(frame.loc[[label]].drop_duplicates()) > 1:
            raise InputError(f"{label!r} has different features on {table.places(labels.among({label}))}.")
    return frame[~repeated], [f"Left out {quoted(left_out)}: not features."] if left_out else []


def _is_not_a_feature(table: HeadedTable, column: int, labels: int) -> bool:
    """Row numbers, remarks and other names of the language."""
    name = table.names[column]
    if not table.holds_text(column):
        return not name or name.lower() in ("id", "index", "#", "no", "no.", "unnamed: 0")
    sample = table.sample(column)
    unique = len(set(sample)) == len(sample) > 2
    return (
        unique or is_bookkeeping(name) or (column in table.language_columns and table.agree(column, labels))
    )
