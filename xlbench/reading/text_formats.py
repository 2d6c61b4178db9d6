"""Tables as text: CSV, TSV, Markdown, columns aligned with spaces, and LaTeX pasted from a paper."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from ..base.errors import InputError
from .read_options import check_cell_count
from .text_grid import TEXT, TextGrid

_WHOLE_CELL = re.compile(r"[^,;|\t]*|[-+−]?[\d.]+,\d+[^;|\t,]*(,\d+\)?%?)?")
_MARKDOWN_RULE = re.compile(r"^[ |:]*---[-: ]*\|[-|: ]*$", re.MULTILINE)
_SPACES = re.compile(r"(?<!±)\s+(?![\s±(%])")

# LaTeX
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_OPTION = r"(?:\[[^\]]*\])?"
_TABULAR = re.compile(
    rf"\\begin\{{(?:tabular[*xy]\}}\s*{_GROUP}|(?:tabular|longtable|tblr|array)\}}){_OPTION}\s*{_GROUP}"
    r"(.*?)(?:\\end\{(?:tabular|longtable|tblr|array)|\Z)",
    re.DOTALL,
)
_ROW_END = re.compile(rf"\\\\\*?{_OPTION}|\\tabularnewline")
_SPAN = re.compile(rf"\\multicolumn\s*\{{(\d{{1,4}})\}}\s*{_GROUP}")
_DEPTH = re.compile(rf"\\multirow{_OPTION}\s*\{{(\d+)\}}\s*(?:{_GROUP}|\*)")
_DIAGONAL = re.compile(rf"\\(?:diagbox|backslashbox|slashbox){_OPTION}\s*({_GROUP})\s*({_GROUP})")
_STYLE = re.compile(  # commands whose first argument is not content
    r"\\(?:(?:cell|row|text)?color|colorbox|rotatebox|c(?:midrule|line)|[hv]?phantom|[hv]space|cite[pt]?"
    rf"|footnote|tnote|textsuperscript|caption|label){_OPTION}(?:\([a-z]*\))?\s*{_GROUP}"
    rf"|\^(?:{_GROUP}|\\[a-z]+|.)"
)
_SYMBOLS = {"pm": "±", "textpm": "±", "textbackslash": "/", "backslash": "/", "setminus": "/"}
_SYMBOLS |= {"downarrow": "↓", "uparrow": "↑", "rightarrow": "→", "to": "→", "textminus": "-"}


def delimited_grid(text: str) -> TextGrid:
    try:
        separator = separator_of(text)
        check_cell_count(text.count(separator or " ") + text.count("\n"))
        if separator is None:
            spaced = ([cell.strip('"') for cell in _SPACES.split(line.strip())] for line in text.split("\n"))
            return TextGrid.from_rows(spaced, aligned=True)
        grid = _split_at(text, separator)
        if grid is None:
            rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
            grid = _with_closed_quotes(TextGrid.from_rows(rows), separator)
        return grid
    except csv.Error as error:
        raise InputError(
            f"it is not a table ({error}). Look for a quotation mark that is not closed."
        ) from None


def _split_at(text: str, separator: str) -> TextGrid | None:
    """Several times quicker than `csv`, but only for text whose quotation marks hide no separator."""
    lines = pc.split_pattern(pa.array([text], TEXT), "\n").flatten()
    grid = TextGrid.from_lists(pc.split_pattern(lines, separator))
    if not (marks := text.count('"')):
        return grid
    cells = grid.cells
    closed = pc.and_(pc.and_(pc.starts_with(cells, '"'), pc.ends_with(cells, '"')), pc.not_equal(cells, '"'))
    if 2 * closed.true_count != marks:
        return None
    return replace(grid, cells=pc.utf8_trim_whitespace(pc.ascii_trim(cells, '"')))


def _with_closed_quotes(grid: TextGrid, separator: str) -> TextGrid:
    """A stray quotation mark turns the rows after it into one cell."""
    swallowed_row = rf"\n[\w-]+[{separator}][^ \n]*[{separator}]"
    if (cell := pc.index(pc.match_substring_regex(grid.cells, swallowed_row), True).as_py()) >= 0:
        row = int(grid.starts.searchsorted(cell, "right")) - 1
        raise InputError(f"{grid.place(row)} has a quotation mark that is not closed.")
    return grid


def separator_of(text: str) -> str | None:
    """The one that leaves the most whole cells: commas also occur in numbers and titles. None for spaces."""
    sample = [line for line in islice(io.StringIO(text[:1_000_000]), 200) if line.strip()]
    if _MARKDOWN_RULE.search("".join(sample)):
        return "|"

    def whole_cells(separator: str) -> int:
        rows = csv.reader(sample, delimiter=separator, skipinitialspace=True)
        return sum(bool(_WHOLE_CELL.fullmatch(cell)) for row in rows if len(row) > 1 for cell in row[:50])

    best = max("\t;,|", key=whole_cells)
    rare = 2 * sum(best in line for line in sample) < len(sample)
    return None if rare and whole_cells(" ") > 2 * whole_cells(best) else best


def is_latex(text: str) -> bool:
    return (
        re.search(r"\\begin\{(tabular|longtable|tblr|array)|&.*\\\\\s*(\\\w+\s*)?$", text, re.M) is not None
    )


def latex_grid(text: str) -> TextGrid:
    # A percent sign straight after a digit is a unit that its author forgot to escape.
    text = re.sub(r"(?<![\\\d])%.*", "", text)
    captions = [_plain(caption) for caption in re.findall(rf"\\caption{_OPTION}\s*({_GROUP})", text)]
    return TextGrid.from_rows(_latex_rows(text), unit="row", captions=captions)


def _latex_rows(text: str) -> Iterator[list[str]]:
    for body in _TABULAR.findall(text) or [text]:
        spanning: dict[int, tuple[int, str]] = {}
        for number, line in enumerate(_ROW_END.split(body)):
            row: list[str] = []
            for cell in re.split(r"(?<!\\)&", line):
                last, above = spanning.get(len(row), (-1, ""))
                if depth := _DEPTH.search(cell):
                    spanning[len(row)] = (number + int(depth[1]) - 1, _plain(cell))
                row.append(_plain(cell) or (above if number <= last else ""))
                if span := _SPAN.search(cell):
                    row += [""] * (int(span[1]) - 1)
            yield row


def _plain(cell: str) -> str:
    for markup in (_SPAN, _DEPTH, _STYLE):
        cell = markup.sub("", cell)
    cell = _DIAGONAL.sub(r"\1/\2", cell)
    cell = re.sub(rf"(?<=[\d}}$])_({_GROUP})", lambda m: f" ({m[1]})", cell)  # a spread, as a subscript
    cell = re.sub(rf"\\([a-zA-Z]+)(?:(?<=space){_OPTION})?", lambda m: _SYMBOLS.get(m[1], ""), cell)
    cell = re.sub(r"\\[,;:! ]|~", " ", cell)
    return re.sub(r"[{}$\\]", "", cell).strip()
