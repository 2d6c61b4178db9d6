"""A matrix's own feature columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..errors import InputError
from ..features import Features
from .cells import Cells
from .numbers import is_gap
from .repeats import average
from .table import Table


def column_values(table: Table, column: int) -> "np.ndarray[Any, Any]":
    """A column as numbers or, if it holds text, as categories. Gaps are NaN."""
    if not table.holds_text(column):
        return table.numbers([column])[:, 0]
    labels = table.labels(column)
    return np.array([np.nan if is_gap(cell) else cell for cell in labels.distinct], object)[labels.codes]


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
        column = table.column(name, "--feature")
        if column not in cells.spare:
            raise InputError(f"--feature names {name!r}, which holds the score or a language.")
        name, values = table.names[column], column_values(table, column)[cells.row]
        for end, other in ((source, target), (target, source)):
            if (by_language := _decided_by(end, other, values)) is not None:
                per_language[name] = by_language.reindex(range(len(labels)))
                break
        else:
            if values.dtype == object:
                raise InputError(f"--feature {name!r} is text that depends on both languages. Give numbers.")
            per_pair[name] = pair_table(source, target, values, len(labels))
    return Features(pd.DataFrame(per_language), per_pair)


def _decided_by(end: Ints, other: Ints, values: "np.ndarray[Any, Any]") -> "pd.Series[Any] | None":
    """Each language's value, if all its rows agree and it has enough partners for that to mean something."""
    rows = pd.DataFrame({"end": end, "other": other, "value": values}).dropna()
    if values.dtype != object:  # a pair of languages can stand for several pairs of treebanks
        rows = rows.groupby(["end", "other"], as_index=False)["value"].mean()
    groups = rows.groupby("end")
    if values.dtype == object:
        constant = (groups["value"].nunique() == 1).all()
    else:
        constant = np.allclose(groups["value"].min(), groups["value"].max(), rtol=1e-12, atol=0)
    return groups["value"].min() if constant and len(rows) >= 2 * groups.ngroups else None
