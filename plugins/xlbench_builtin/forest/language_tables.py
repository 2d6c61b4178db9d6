"""The design [M_s, M_t, delta] as tables with a row a language, so that it is never built for pairs."""

from typing import NamedTuple

import numpy as np
from pandas.api.types import is_numeric_dtype

from xlbench import InputError, Ints, Pairs, listed

from .compiling import inlined
from .lanes import LANES

SOURCE, TARGET, DELTA = range(3)  # the blocks of the design


class Columns(NamedTuple):
    """The design, with columns that split all pairs alike merged into one, in chunks of `LANES`.

    Merged columns run over [M_s, M_t, delta], so each column of M makes two.

    places: where each language stands in the tables. Those alike are near, which keeps strips full.
    codes: M, as chunk x language, with a bit for each lane.
    states: what delta compares, as chunk x language x lane.
    by_column: both as column x language, for reading one column at a time. A last row is all zeros.
    copies: how many design columns each merged column stands for; 0 for padding.
    merged: for each design column, its merged column; -1 if it is constant.
    """

    places: Ints
    codes: Ints
    states: Ints
    by_column: Ints
    copies: Ints
    merged: Ints


def columns_of(pairs: Pairs) -> Columns:
    return pairs.derived("forest columns", lambda: _merge_design(pairs))


@inlined
def column_at_ends(columns: Columns, column: int) -> tuple[Ints, Ints]:
    """A value for each source and one for each target. The merged column is 1 where a pair's two differ."""
    width, zeros = len(columns.codes) * LANES, len(columns.by_column) - 1
    of_source, of_target = column < width, width <= column < 2 * width
    row = column if of_source else column - width
    return columns.by_column[zeros if of_target else row], columns.by_column[zeros if of_source else row]


def _merge_design(pairs: Pairs) -> Columns:
    _require_categorical(pairs)
    profiles = pairs.profiles
    codes, code_column = _merge(profiles.onehot)
    states, state_column = _merge(profiles.states)
    width = codes.shape[1]
    blocks = [(code_column, 0), (code_column, width), (state_column, 2 * width)]
    merged = np.concatenate([np.where(column < 0, -1, column + start) for column, start in blocks])
    copies = np.bincount(merged[merged >= 0], minlength=2 * width + states.shape[1])
    narrow = np.uint16 if states.max(initial=0) < 2**16 else np.uint32
    order = _alike_together(codes)
    codes, states = codes[order], states[order]
    by_column = np.pad(np.hstack([codes, states]).T, ((0, 1), (0, -len(codes) % LANES)))
    return Columns(
        np.argsort(order),
        aligned((_in_chunks(codes) @ (1 << np.arange(LANES))).astype(np.uint32)),
        aligned(_in_chunks(states).astype(narrow)),
        aligned(by_column.astype(narrow)),
        aligned(copies.astype(np.int32)),
        merged.astype(np.int32),
    )


def _alike_together(codes: Ints) -> Ints:
    """The languages sorted by M, with the columns that halve them most evenly as the first keys."""
    ones = codes.sum(axis=0)
    keys = codes.T[np.argsort(ones * (len(codes) - ones), kind="stable")]
    return np.lexsort([np.arange(len(codes)), *keys])


def _in_chunks(table: Ints) -> Ints:
    return table.reshape(len(table), -1, LANES).swapaxes(0, 1)


def same_columns(one: Columns, other: Columns) -> bool:
    return one is other or all(map(np.array_equal, one, other))


def aligned(values: Ints) -> Ints:
    """A copy that starts on a cache line, so that no load straddles two."""
    room = np.empty(values.size + 64, values.dtype)
    copy = room[-room.ctypes.data % 64 // values.itemsize :][: values.size].reshape(values.shape)
    copy[...] = values
    return copy


def _merge(table: Ints) -> tuple[Ints, Ints]:
    """The first column for each way of grouping the languages, and every column's position among those."""
    languages, columns = np.arange(len(table))[:, None], np.arange(table.shape[1])
    first_with = np.full((int(table.max(initial=0)) + 1, table.shape[1]), len(table))  # each value
    np.minimum.at(first_with, (table, columns), languages)
    positions = np.full(table.shape[1], -1)
    seen: dict[bytes, int] = {}
    kept: list[int] = []
    for index, firsts in enumerate(first_with[table, columns].T):
        if firsts.any():
            grouping = firsts.tobytes()
            if grouping not in seen:
                seen[grouping] = len(kept)
                kept.append(index)
            positions[index] = seen[grouping]
    padded = np.pad(table[:, kept], ((0, 0), (0, -len(kept) % LANES)))
    return padded.astype(np.int32), positions


def _require_categorical(pairs: Pairs) -> None:
    numeric = []
    for provider, features in pairs.features.items():
        columns = [name for name, kind in features.languages.dtypes.items() if is_numeric_dtype(kind)]
        numeric += [f"{provider}:{name}" for name in (*columns, *features.pairs)]
    if numeric:
        raise InputError(
            f"The forest uses categorical features only, but got numbers: {listed(numeric, 3)}. "
            "Select the categorical columns as provider:pattern, or use a scikit-learn regressor."
        )
    if not pairs.profiles.features:
        raise InputError("The forest needs categorical features, such as grambank or wals, and got none.")
