"""Categorical features as 0/1 columns: the M and delta of the design [M_s, M_t, delta]."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from ..base.arrays import Bits, Floats, Ints
from .features import Features


@dataclass(frozen=True, eq=False)
class Profiles:
    """Every language's categorical features.

    features: their names, as `provider:column`.
    columns: `provider:column=code` for each code met; features in order, codes sorted as text.
    column_feature: for each column, the position of its feature.
    onehot: M, languages x columns. Missing is all zeros.
    states: languages x features; equal where two languages have the same set of codes, 0 where missing.
    """

    features: tuple[str, ...]
    columns: tuple[str, ...]
    column_feature: Ints
    onehot: Bits
    states: Ints

    @classmethod
    def encode(cls, tables: Mapping[str, Features], n_languages: int) -> "Profiles":
        categorical: dict[str, Any] = {}
        for provider, table in tables.items():
            frame = table.languages.loc[:, [not is_numeric_dtype(kind) for kind in table.languages.dtypes]]
            values = frame.to_numpy(object).T
            texts = np.where(pd.isna(values), None, np.frompyfunc(str, 1, 1)(values))
            categorical |= zip((f"{provider}:{name}" for name in frame.columns), texts, strict=True)
        columns: list[str] = []
        column_feature: list[int] = []
        onehot = [np.zeros((n_languages, 0), np.uint8)]
        states = np.zeros((n_languages, len(categorical)), np.int32)
        for position, (name, column) in enumerate(categorical.items()):
            which, distinct = pd.factorize(column)
            # A missing cell has the number -1, and so the last of these.
            cells = [*(tuple(sorted(set(cell.split("|")))) for cell in distinct), ()]
            state_of = {cell: state for state, cell in enumerate(sorted(set(cells)))}
            states[:, position] = np.array([state_of[cell] for cell in cells])[which]
            codes = sorted({code for cell in cells for code in cell})
            columns += [f"{name}={code}" for code in codes]
            column_feature += [position] * len(codes)
            onehot.append(np.array([[code in cell for code in codes] for cell in cells], np.uint8)[which])
        bits, features = np.hstack(onehot), np.array(column_feature, np.intp)
        for shared in (features, bits, states):  # all folds read them
            shared.flags.writeable = False
        return cls(tuple(categorical), tuple(columns), features, bits, states)

    def design(self, source: Ints, target: Ints) -> Bits:
        """[M_s, M_t, delta], a row a pair. Delta is 1 where the two sets of codes differ."""
        differs = (self.states[source] != self.states[target]).view(np.uint8)
        return np.hstack([self.onehot[source], self.onehot[target], differs])

    def similarity(self) -> Floats:
        """Among the features that two languages both have, the share whose codes intersect; NaN if none."""
        known = (self.states > 0).astype(np.float32)
        onehot = self.onehot.astype(np.float32)
        agreeing = onehot @ onehot.T
        # A feature on which two languages share several codes must still count once.
        for feature in range(len(self.features)):
            block = onehot[:, self.column_feature == feature]
            several = np.flatnonzero(block.sum(axis=1) > 1)
            agreeing[np.ix_(several, several)] -= np.maximum(block[several] @ block[several].T - 1, 0)
        with np.errstate(invalid="ignore"):
            return np.asarray(agreeing.astype(float) / (known @ known.T))
