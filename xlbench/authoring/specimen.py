"""The made-up matrix on which plugins are tried, with features that need no download."""

import contextlib
import itertools
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..base.arrays import Ints
from ..core.evidence import Evidence, OtherMatrix
from ..core.features import Features
from ..core.matrix import Matrix, MatrixInfo
from ..core.pairs import Pairs

LABELS = ("eng", "nld", "fra", "ita", "fin", "tur", "rus", "ukr", "hin", "mar", "arb", "kor")


def specimen() -> Matrix:
    """Source and target effects, a bonus within a script, and noise."""
    source, target = zip(*itertools.permutations(LABELS, 2), strict=True)
    matrix = Matrix.from_pairs("specimen", source, target, np.zeros(len(source)))
    rng = np.random.default_rng(0)
    gives, takes = rng.uniform(0, 15, (2, len(LABELS)))
    scripts = np.array([language.script for language in matrix.languages])
    bonus = 8 * (scripts[matrix.source] == scripts[matrix.target])
    values = 40 + gives[matrix.source] + takes[matrix.target] + bonus + rng.normal(0, 1, len(matrix))
    return replace(matrix, values=values)


def stand_in(patterns: Sequence[str], categorical: bool) -> Features:
    """Random tables under the names asked for, for a provider whose data is not here."""
    rng, n = np.random.default_rng(1), len(LABELS)
    names = [name for pattern in patterns for name in ([pattern] if pattern else "ABCDEF")]
    if categorical:
        return Features(pd.DataFrame({name: rng.choice(["a", "b", "c"], n) for name in names}))
    return Features(pairs={name: rng.random((n, n)) for name in names})


def made_up_evidence(pairs: Pairs) -> Evidence:
    """A side matrix and another study, with random scores and a gap, for a predictor that wants some."""
    rng, fewer = np.random.default_rng(2), pairs[pairs.target > 0]
    side, other = (
        OtherMatrix(
            name, MatrixInfo(study=name), fewer, rng.random(len(fewer)), np.eye(len(LABELS), dtype=bool)
        )
        for name in ("side", "other")
    )
    return Evidence(study="specimen", withheld=("specimen",), sides=(side,), others=(other,))


def with_gaps(pairs: Pairs, unknown: Ints) -> Pairs:
    """The same pairs, with nothing known about some languages."""
    gap = np.isin(np.arange(len(pairs.languages)), unknown)
    blanked = {}
    for name, features in pairs.features.items():
        table = features.languages
        flags = [column for column, kind in table.dtypes.items() if pd.api.types.is_bool_dtype(kind)]
        table = table.astype(dict.fromkeys(flags, float)) if flags else table
        blanked[name] = replace(
            features,
            languages=table[~gap].reindex(table.index) if len(table.columns) else table,
            pairs={key: np.where(gap[:, None] | gap, np.nan, v) for key, v in features.pairs.items()},
        )
    return pairs.with_features(blanked)


@contextlib.contextmanager
def offline() -> Iterator[None]:
    """Downloads raise `Unavailable` in this process, and in workers that start meanwhile."""
    before = os.environ.get("XLBENCH_OFFLINE")
    os.environ["XLBENCH_OFFLINE"] = "1"
    try:
        yield
    finally:
        del os.environ["XLBENCH_OFFLINE"]
        os.environ.update({} if before is None else {"XLBENCH_OFFLINE": before})
