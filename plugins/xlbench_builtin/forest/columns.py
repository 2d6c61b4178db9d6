"""The design [M_s, M_t, delta] as tables with a row a language, so that it is never built for pairs."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from xlbench import InputError, Ints, Pairs

PADDING = 32  # blocks are whole multiples of this, so that vector loops have no remainder


class Columns(NamedTuple):
    """The design, with columns that split all pairs alike merged into one.

    codes: the merged M, followed by a row of zeros.
    states: the merged features; delta is 1 where two languages' states differ.
    copies: how many design columns each merged column of [M_s, M_t, delta] stands for; 0 for padding.
    merged: for each design column, its merged column; -1 if it is constant.
    """

    codes: Ints
    states: Ints
    copies: Ints
    merged: Ints


def columns_of(pairs: Pairs) -> Columns:
    return pairs.derived("forest columns", lambda: _merge_design(pairs))


def _merge_design(pairs: Pairs) -> Columns:
    _require_categorical(pairs)
    profiles = pairs.profiles
    codes, code_column = _merge(profiles.onehot)
    states, state_column = _merge(profiles.states)
    width = codes.shape[1]
    blocks = [(code_column, 0), (code_column, width), (state_column, 2 * width)]
    merged = np.concatenate([np.where(column < 0, -1, column + start) for column, start in blocks])
    copies = np.bincount(merged[merged >= 0], minlength=2 * width + states.shape[1])
    return Columns(np.pad(codes, ((0, 1), (0, 0))), states, copies.astype(np.int32), merged.astype(np.int32))


def _merge(table: Ints) -> tuple[Ints, Ints]:
    """The first column for each way of grouping the languages, and every column's position among those."""
    positions = np.full(table.shape[1], -1)
    seen: dict[tuple[int, ...], int] = {}
    kept = []
    for index, column in enumerate(table.T.tolist()):
        groups: dict[int, int] = {}
        grouping = tuple([groups.setdefault(value, len(groups)) for value in column])
        if len(groups) > 1:
            if grouping not in seen:
                seen[grouping] = len(kept)
                kept.append(index)
            positions[index] = seen[grouping]
    padded = np.pad(table[:, kept], ((0, 0), (0, -len(kept) % PADDING)))
    return np.ascontiguousarray(padded, np.int16), positions


def _require_categorical(pairs: Pairs) -> None:
    numeric = [
        f"{provider}:{name}"
        for provider, features in pairs.features.items()
        for name in (
            *(
                name
                for name, kind in features.languages.dtypes.items()
                if pd.api.types.is_numeric_dtype(kind)
            ),
            *features.pairs,
        )
    ]
    if numeric:
        more = f" and {len(numeric) - 3} more" if len(numeric) > 3 else ""
        raise InputError(
            f"The forest uses categorical features only, but got numbers: {', '.join(numeric[:3])}{more}. "
            "Select the categorical columns as provider:pattern, or use a scikit-learn regressor."
        )
    if not pairs.profiles.features:
        raise InputError("The forest needs categorical features, such as grambank or wals, and got none.")
