"""A matrix's own feature columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..base.arrays import Floats, Ints
from ..base.errors import InputError
from ..base.options import option
from ..core.features import Features
from .cells import Cells
from .headed_table import HeadedTable
from .numbers import is_gap
from .repeats import average


def column_values(table: HeadedTable, column: int) -> NDArray[Any]:
    """A column as numbers or, if it holds text, as categories. Gaps are NaN."""
    if not table.holds_text(column):
        return table.numbers([column])[:, 0]
    labels = table.labels(column)
    known = [
        cell if cell.lower() in ("x", "none") or not is_gap(cell) else np.nan for cell in labels.distinct
    ]
    return np.array(known, object)[labels.codes]


def pair_table(source: Ints, target: Ints, values: Floats, size: int) -> Floats:
    pairs, means, _ = average(source * size + target, values)
    square = np.full(size * size, np.nan)
    square[pairs] = means
    return square.reshape(size, size)


def own_features(cells: Cells, names: Sequence[str], labels: Sequence[str]) -> Features:
    """The named columns: per language where one end decides the value, else per pair."""
    table = cells.table
    source, target = (end.renamed(end.distinct, labels).codes for end in (cells.source, cells.target))
    per_language, per_pair = {}, {}
    for name in names:
        column = table.column(name, option("feature"))
        if column not in cells.spare:
            raise InputError(f"{option('feature')} names {name!r}, which holds the score or a language.")
        name, values = table.names[column], column_values(table, column)[cells.row]
        for end, other in ((source, target), (target, source)):
            if (by_language := _decided_by(end, other, values, len(labels))) is not None:
                per_language[name] = by_language
                break
        else:
            if values.dtype == object:
                raise InputError(
                    f"the feature {name!r} is text that depends on both languages. Give numbers."
                )
            per_pair[name] = pair_table(source, target, values, len(labels))
    return Features(pd.DataFrame(per_language), per_pair)


def _decided_by(end: Ints, other: Ints, values: NDArray[Any], size: int) -> NDArray[Any] | None:
    """Each language's value, if all its pairs agree and it has enough of them for that to mean something."""
    known = pd.notna(values)
    pair: Ints = (end * size + other)[known]
    end, values = end[known], values[known]
    if values.dtype != object:  # a pair of languages can stand for several pairs of treebanks
        pair, values, _ = average(pair, values)
        end = pair // size
    by_language = np.full(size, np.nan, values.dtype)
    by_language[end] = values
    if values.dtype == object:
        constant = (by_language[end] == values).all()
    else:
        np.fmin.at(by_language, end, values)
        constant = np.allclose(by_language[end], values, rtol=1e-12, atol=0)
    return by_language if constant and len(np.unique(pair)) >= 2 * len(np.unique(end)) else None
