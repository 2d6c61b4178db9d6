"""Matching the rows of a table of predictions to the test pairs of a run, one to one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..base.arrays import Ints
from ..base.errors import InputError
from ..base.notes import note
from ..base.options import option
from ..base.wording import counted, listed
from ..core.matrix import Matrix
from ..reading.prediction_files import PredictionTable
from ..reading.text_grid import clean
from ..scoring.splits import Split, fold_name

Boards = Sequence[tuple[Matrix, Split]]
KEY = ("matrix", "protocol", "fold", "source", "target")
LISTED = 8


def matched(rows: PredictionTable, boards: Boards) -> tuple[PredictionTable, Ints]:
    """The rows that belong to these boards, and the position among them of each test pair in turn."""
    wanted = pd.concat([_test_rows(*board) for board in boards], ignore_index=True)
    for column in ("matrix", "protocol"):
        rows = _in_this_run(rows, column, wanted[column].unique().tolist())
    return rows, _order(rows, wanted, [column for column in KEY if column in rows.columns])


def name_key(text: str) -> str:
    """pandas reads `nan`, which is Min Nan, as an empty cell. A table's labels lose a first apostrophe."""
    key = clean(text).casefold().lstrip("'")
    return "" if key == "nan" else key


def _test_rows(matrix: Matrix, split: Split) -> pd.DataFrame:
    labels, folds = np.array(matrix.labels, object), np.array([fold.name for fold in split.folds], object)
    columns = [
        matrix.name,
        split.protocol.name,
        folds[split.fold],
        labels[split.source],
        labels[split.target],
    ]
    return pd.DataFrame(dict(zip(KEY, columns, strict=True)))


def _in_this_run(rows: PredictionTable, column: str, names: list[str]) -> PredictionTable:
    given, keys = rows.named(column), set(map(name_key, names))
    if not (others := [name for name in given if name_key(name) not in keys]):
        return rows
    if others == given:
        raise InputError(f"its {column} is {listed(given)}, but this run's is {listed(names)}.")
    note(f"Left out the predictions whose {column} is not in this run: {listed(others)}.")
    return rows.where(column, set(given) - set(others))


def _order(rows: PredictionTable, wanted: pd.DataFrame, columns: list[str]) -> Ints:
    """The table's row for each wanted one."""
    n, texts = len(wanted), {column: rows.texts(column) for column in columns}
    ids = np.zeros(n + len(rows.table.body), np.int64)
    for column, labels in texts.items():
        codes, names = pd.factorize(wanted[column])
        known = {name_key(name): i for i, name in enumerate(names)}
        known |= {name: i for i, name in enumerate(names)}
        spelt = [fold_name(text) if column == "fold" and text else text for text in labels.distinct]
        theirs = [known.get(text, known.get(name_key(text), len(names) + i)) for i, text in enumerate(spelt)]
        both = np.append(codes, np.array(theirs)[labels.codes])
        ids = pd.factorize(ids * (both.max() + 1) + both)[0]
    if ids[n - 1] != n - 1:  # so two wanted rows are alike
        lacking = [column for column in KEY if column not in columns and wanted[column].nunique() > 1]
        raise InputError(
            f"this run's folds cannot be told apart without the column {' and '.join(lacking)}. "
            "Keep it from `xlbench folds`, or run one at a time."
        )
    found = ids[n:]

    def given(row: int) -> str:
        return f"{rows.table.place(row)}: {_pair([labels.at(row) for labels in texts.values()])}"

    def absent(row: int) -> str:
        return _pair([str(wanted[column].iloc[row]) for column in columns])

    faults = {
        "missing": (np.setdiff1d(np.arange(n), found), absent),
        "surplus": (np.flatnonzero(found >= n), given),
        "repeated": (np.flatnonzero(pd.Series(found).duplicated() & (found < n)), given),
    }
    lines = []
    for fault, (bad, describe) in faults.items():
        if len(bad):
            lines += [
                f"  {counted(len(bad), f'{fault} row')}:",
                *(f"    {describe(i)}" for i in bad[:LISTED]),
            ]
            lines += [f"    and {len(bad) - LISTED:,} more"] * (len(bad) > LISTED)
    if lines:
        first = f"it must have one row for each test pair of {listed(wanted['protocol'].unique())}."
        same = ", ".join(option(name) for name in ("protocols", "seed", "repeats"))
        raise InputError("\n".join([first, *lines, f"Run with the {same} that `xlbench folds` had."]))
    return np.argsort(found)


def _pair(parts: Sequence[str]) -> str:
    *where, fold, source, target = parts
    return ", ".join([*where, f"{source} -> {target} in {fold!r}"])
