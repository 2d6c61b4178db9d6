"""The design [M_s, M_t, delta] as tables with a row a language, so that it is never built for pairs."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from xlbench import InputError, Ints, Pairs, listed

from .lanes import LANES


class Columns(NamedTuple):
    """The design, with columns that split all pairs alike merged into one, in chunks of `LANES`.

    table: chunk x language x lane. First M, as 0 or -1; then the states, which delta compares.
    by_column: the same as column x language, for reading one column at a time.
    n_code_chunks: the chunks of M. Merged columns run over [M_s, M_t, delta], so these count twice.
    copies: how many design columns each merged column stands for; 0 for padding.
    merged: for each design column, its merged column; -1 if it is constant.
    """

    table: Ints
    by_column: Ints
    n_code_chunks: int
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
    table = np.hstack([-codes, states]).astype(np.int32)
    chunks = table.reshape(len(codes), -1, LANES).swapaxes(0, 1)
    return Columns(
        aligned(chunks),
        aligned(table.T),
        width // LANES,
        aligned(copies.astype(np.int32)),
        merged.astype(np.int32),
    )


def same_columns(one: Columns, other: Columns) -> bool:
    return one is other or (
        np.array_equal(one.table, other.table) and np.array_equal(one.merged, other.merged)
    )


def aligned(values: Ints) -> Ints:
    """A copy that starts on a cache line, so that no load straddles two."""
    room = np.empty(values.size + 64, values.dtype)
    copy = room[-room.ctypes.data % 64 // values.itemsize :][: values.size].reshape(values.shape)
    copy[...] = values
    return copy


def _merge(table: Ints) -> tuple[Ints, Ints]:
    """The first column for each way of grouping the languages, and every column's position among those."""
    positions = np.full(table.shape[1], -1)
    seen: dict[tuple[int, ...], int] = {}
    kept: list[int] = []
    for index, column in enumerate(table.T.tolist()):
        groups: dict[int, int] = {}
        grouping = tuple([groups.setdefault(value, len(groups)) for value in column])
        if len(groups) > 1:
            if grouping not in seen:
                seen[grouping] = len(kept)
                kept.append(index)
            positions[index] = seen[grouping]
    padded = np.pad(table[:, kept], ((0, 0), (0, -len(kept) % LANES)))
    return padded.astype(np.int32), positions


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
        raise InputError(
            f"The forest uses categorical features only, but got numbers: {listed(numeric, 3)}. "
            "Select the categorical columns as provider:pattern, or use a scikit-learn regressor."
        )
    if not pairs.profiles.features:
        raise InputError("The forest needs categorical features, such as grambank or wals, and got none.")
