"""Text with separators: CSV, TSV, Markdown, and columns aligned with spaces."""

import csv
import io
import re
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from ..base.errors import InputError
from .grid import TEXT, Grid

_WHOLE_CELL = re.compile(r"[^,;|\t]*|[-+−]?[\d.]+,\d+[^;|\t,]*(,\d+\)?%?)?")
_MARKDOWN_RULE = re.compile(r"^[ |:]*---[-: ]*\|[-|: ]*$", re.MULTILINE)
_SPACES = re.compile(r"(?<!±)\s+(?![\s±(%])")


def delimited_grid(text: str) -> Grid:
    sample = [line for line in islice(io.StringIO(text[:1_000_000]), 200) if line.strip()]
    try:
        separator = _separator(sample)
        if separator is None:
            spaced = ([cell.strip('"') for cell in _SPACES.split(line.strip())] for line in text.split("\n"))
            return Grid.from_rows(spaced, aligned=True)
        if '"' in text:
            rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
            return _with_closed_quotes(Grid.from_rows(rows), separator)
    except csv.Error as error:
        raise InputError(
            f"it is not a table ({error}). Look for a quotation mark that is not closed."
        ) from None
    lines = pc.split_pattern(pa.array([text], TEXT), "\n").flatten()
    return Grid.from_lists([pc.split_pattern(lines, separator)])


def _with_closed_quotes(grid: Grid, separator: str) -> Grid:
    """A stray quotation mark turns the rows after it into one cell."""
    swallowed_row = rf"\n[\w-]+[{separator}][^ \n]*[{separator}]"
    if (cell := pc.index(pc.match_substring_regex(grid.cells, swallowed_row), True).as_py()) >= 0:
        row = int(grid.starts.searchsorted(cell, "right")) - 1
        raise InputError(f"{grid.place(row)} has a quotation mark that is not closed.")
    return grid


def _separator(sample: list[str]) -> str | None:
    """The one that leaves the most whole cells: commas also occur in numbers and titles. None for spaces."""
    if _MARKDOWN_RULE.search("".join(sample)):
        return "|"

    def whole_cells(separator: str) -> int:
        rows = csv.reader(sample, delimiter=separator, skipinitialspace=True)
        return sum(bool(_WHOLE_CELL.fullmatch(cell)) for row in rows if len(row) > 1 for cell in row[:50])

    best = max("\t;,|", key=whole_cells)
    rare = 2 * sum(best in line for line in sample) < len(sample)
    return None if rare and whole_cells(" ") > 2 * whole_cells(best) else best
