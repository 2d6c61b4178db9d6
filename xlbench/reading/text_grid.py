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

from ..base.arrays import Ints, Mask
from ..base.errors import InputError
from .read_options import check_cell_count

TextArray = Any  # pyarrow has no type stubs
TEXT = pa.large_string()
_DECORATION = re.compile(r"\x1b\[[0-9;]*m|</?[a-zA-Z]+ ?/?>|[\x00\xad\u200b-\u200f\ufeff*`†‡]|\\(?=[_\\|])")


def clean(cell: str) -> str:
    """A name or label without emphasis, footnote marks, invisible characters and extra spaces."""
    return " ".join(unicodedata.normalize("NFKC", html.unescape(_DECORATION.sub("", cell))).split())


def unguarded(cell: str) -> str:
    """Without the apostrophe that xlbench writes before `=`, `-` or `'`, so that no spreadsheet runs it."""
    return re.sub(r"^'(?=\W)", "", cell)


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
    captions: Sequence[str] = ()

    @classmethod
    def from_lists(cls, lists: Any, **details: Any) -> "TextGrid":
        """From a pyarrow array with a list for each row."""
        widths = np.diff(lists.offsets.to_numpy()).astype(np.intp)
        return cls(pc.utf8_trim_whitespace(lists.flatten()), widths, **details)

    @classmethod
    def from_rows(cls, rows: Iterable[Sequence[str]], **details: Any) -> "TextGrid":
        remaining = iter(rows)
        batches = iter(lambda: list(islice(remaining, 500)), [])
        chunks = pa.chunked_array([pa.array(batch, pa.list_(TEXT)) for batch in batches], pa.list_(TEXT))
        return cls.from_lists(chunks.combine_chunks(), **details)

    @classmethod
    def from_records(cls, records: Sequence[Mapping[str, str]], **details: Any) -> "TextGrid":
        names = {name: i for i, name in enumerate(dict.fromkeys(chain.from_iterable(records)))}
        check_cell_count(len(records) * len(names))
        given = _array([*names, *chain.from_iterable(record.values() for record in records), ""])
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
        cells = pc.utf8_trim_whitespace(pa.concat_arrays([_array([*chain(*head)]), body]))
        return cls(cells, np.full(len(head) + len(frame), len(columns)), unit="row", first=1 - len(head))

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.widths) - self.widths

    @cached_property
    def extents(self) -> Ints:
        """Each row's length without its trailing empty cells."""
        empty, extents = np.asarray(pc.equal(self.cells, "")), self.widths.copy()
        rows = np.flatnonzero(extents)
        while (rows := rows[empty[self.starts[rows] + extents[rows] - 1]]).size:
            extents[rows] -= 1
            rows = rows[extents[rows] > 0]
        return extents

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


def _array(texts: Sequence[str], mask: Mask | None = None) -> TextArray:
    try:
        return pa.array(texts, TEXT, mask=mask)
    except UnicodeEncodeError as error:  # half an emoji in JSON, or a file name in another encoding
        raise InputError(f"{error.object[:60]!a} is not valid Unicode.") from None


def _as_text(column: "pd.Series[Any]") -> list[TextArray]:
    is_sparse = isinstance(column.dtype, pd.SparseDtype)
    if (column.dtype.kind in "iuf" and not is_sparse) or isinstance(column.dtype, pd.StringDtype):
        return list(pa.chunked_array(pa.array(column, from_pandas=True)).cast(TEXT).chunks)
    return [_array(list(map(str, column)), column.isna().to_numpy())]
