"""A file's cells as text, before anything is known about them."""

import html
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..base.arrays import Ints
from .read_options import check_cell_count

TextArray = Any  # pyarrow has no type stubs
TEXT = pa.large_string()
_DECORATION = re.compile(r"\x1b\[[0-9;]*m|</?[a-zA-Z]+ ?/?>|[\x00\xad\u200b-\u200f\ufeff*`†‡]|\\(?=[_\\|])")


def clean(cell: str) -> str:
    """A name or label without emphasis, footnote marks, invisible characters and extra spaces."""
    return " ".join(unicodedata.normalize("NFKC", html.unescape(_DECORATION.sub("", cell))).split())


@dataclass(frozen=True, eq=False)
class TextGrid:
    """Rows of any length, laid end to end in one array, so that millions of cells cost no Python objects."""

    cells: TextArray
    widths: Ints
    unit: str = "line"  # what the user calls a row
    first: int = 1  # and the number of the first
    sheet: str | None = None
    aligned: bool = False  # split at spaces, so an empty cell leaves no trace
    origins: Sequence[str] = ()  # in a table of runs, each row's file

    @classmethod
    def from_lists(cls, chunks: Sequence[TextArray], **details: Any) -> "TextGrid":
        cells = pa.concat_arrays([pa.array([], TEXT), *(chunk.flatten().cast(TEXT) for chunk in chunks)])
        widths = [np.diff(chunk.offsets.to_numpy()) for chunk in chunks]
        return cls(pc.utf8_trim_whitespace(cells), np.concatenate([np.zeros(0, int), *widths]), **details)

    @classmethod
    def from_rows(cls, rows: Iterable[Sequence[str]], **details: Any) -> "TextGrid":
        remaining = iter(rows)
        batches = iter(lambda: list(islice(remaining, 500)), [])
        return cls.from_lists([pa.array(batch, pa.list_(TEXT)) for batch in batches], **details)

    @classmethod
    def from_records(cls, records: Sequence[Mapping[str, str]], **details: Any) -> "TextGrid":
        names = {name: i for i, name in enumerate(dict.fromkeys(chain.from_iterable(records)))}
        check_cell_count(len(records) * len(names))
        given = pa.array([*names, *chain.from_iterable(record.values() for record in records), ""], TEXT)
        row = np.repeat(np.arange(len(records) + 1), [len(names), *map(len, records)])
        column = np.fromiter(map(names.__getitem__, chain(names, *records)), np.intp)
        order = np.full((len(records) + 1, len(names)), len(given) - 1, np.int32)
        order[row, column] = np.arange(len(row))
        cells = pc.utf8_trim_whitespace(given).take(order.ravel())
        return cls(cells, np.full(len(order), len(names)), unit="row", first=0, **details)

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> "TextGrid":
        check_cell_count(frame.size)
        across = frame.columns
        head = [list(map(str, across.get_level_values(i))) for i in range(across.nlevels)]
        for name, row in zip(across.names, head, strict=True):
            if name and head[1:] and all(map(str.isdecimal, row)):
                row[:] = [f"{name}{cell}" for cell in row]  # seed1, since a bare number looks like a score
        columns = [column for _, column in frame.items()]
        if not pd.api.types.is_integer_dtype(frame.index) or frame.index.name:
            names = [str(name or "") for name in frame.index.names]
            names[-1] = names[-1] or (f"{across.names[-1]} →" if across.names[-1] else "")
            head = [names + row for row in head]
            columns = [frame.index.get_level_values(i).to_series() for i in range(len(names))] + columns
        by_column = pa.chunked_array(list(chain.from_iterable(map(_as_text, columns))), TEXT)
        order = np.arange(len(by_column)).reshape(len(columns), len(frame)).T.ravel()
        body = by_column.combine_chunks().fill_null("").take(order)
        cells = pc.utf8_trim_whitespace(pa.concat_arrays([pa.array(chain(*head), TEXT), body]))
        return cls(cells, np.full(len(head) + len(frame), len(columns)), unit="row", first=1 - len(head))

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.widths) - self.widths

    @cached_property
    def extents(self) -> Ints:
        """Each row's length without its trailing empty cells."""
        filled = np.append(-1, np.flatnonzero(pc.binary_length(self.cells).to_numpy()))
        last = filled[np.searchsorted(filled, self.starts + self.widths) - 1]
        return np.asarray(np.maximum(last + 1 - self.starts, 0))

    def row(self, index: int) -> list[str]:
        start = self.starts[index]
        return [clean(cell) for cell in self.cells[start : start + self.extents[index]].to_pylist()]

    def take(self, rows: Ints, columns: Sequence[int]) -> TextArray:
        """A block of cells, row by row. Beyond the end of a row they are empty."""
        across = np.asarray(columns, np.intp)
        positions = (self.starts[rows, None] + across).ravel()
        beyond = (across >= self.widths[rows, None]).ravel()
        return self.cells.take(pa.array(positions, mask=beyond)).fill_null("")

    def place(self, index: int) -> str:
        return self.origins[index] if self.origins else f"{self.unit} {index + self.first}"


def _as_text(column: "pd.Series[Any]") -> list[TextArray]:
    if column.dtype.kind in "iuf" or isinstance(column.dtype, pd.StringDtype):
        return list(pa.chunked_array(pa.array(column, from_pandas=True)).cast(TEXT).chunks)
    return [pa.array(list(map(str, column)), TEXT, mask=column.isna().to_numpy())]
