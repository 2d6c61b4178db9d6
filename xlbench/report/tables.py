"""A DataFrame in each output format. Users' text stays text in all of them."""

import functools
import io
import itertools
import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from anyascii import anyascii
from pandas.api.types import infer_dtype, is_float_dtype, is_numeric_dtype

from ..base.arrays import Ints
from ..base.errors import unknown_name
from ..base.terminal import GAP, align, cells_in, printable

FORMULA_START = re.compile(r"^(?=[=+\-@\t\r']|\s+[=+\-@])")
LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}"}
LATEX |= {character: "\\" + character for character in "&%$#_{}"}
# Click letters, by their look: a transliteration would give Zulu's q, c and x.
LATEX |= {"\u01c0": LATEX["|"], "\u01c1": 2 * LATEX["|"], "\u01c2": r"$\neq$", "\u01c3": "!"}
# What pdflatex sets with no package: most of Latin-1 and Latin Extended-A, and some punctuation.
PDFLATEX = frozenset(map(chr, range(0x180))) - set("«»ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ") | set("ȘșȚț–—‘’“”…")
# Around a tabular: with graphicx, it shrinks to the line's width.
SHRINK = (
    "{\\providecommand{\\resizebox}[3]{#3}\\noindent\n"
    r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
    "}}",
)
LONG = 100_000  # rows, from which a table is written a column at a time
LINES_A_PAGE = 38
LETTERS_A_CELL = 44  # longer text is set as a paragraph, 20 em wide


def render(frame: pd.DataFrame, format: str = "table") -> str:
    """A DataFrame as text, in the format table, json, csv, markdown or latex."""
    return "".join(render_in_pieces(frame, format))


def render_in_pieces(frame: pd.DataFrame, format: str) -> Iterable[str]:
    """JSON names every column in every row, so a long table's would fill the memory."""
    if format == "json":
        return _json_pieces(frame)
    writers: dict[str, Callable[[pd.DataFrame], str]] = {"table": to_text, "csv": to_csv}
    writers |= {"markdown": to_markdown, "latex": to_latex}
    if format not in writers:
        raise unknown_name("format", format, [*writers, "json"])
    return [writers[format](frame)]


def _json_pieces(frame: pd.DataFrame) -> Iterator[str]:
    """A list of records, one a line, with null for unknown."""
    keys = (json.dumps(str(name)).replace("%", "%%") for name in frame.columns)
    record = "\n{" + ", ".join(f"{key}: %s" for key in keys) + "}"
    yield "["
    for start in range(0, len(frame), LONG):
        columns = (_json_cells(column) for _, column in frame.iloc[start : start + LONG].items())
        yield "," * bool(start) + ",".join(map(record.__mod__, zip(*columns, strict=True)))
    yield "\n]\n"


def _json_cells(column: "pd.Series[Any]") -> list[str]:
    encode = json.JSONEncoder(default=_plain).encode
    if infer_dtype(column) == "string":
        codes, distinct = pd.factorize(column)
        return list(np.array([*map(encode, distinct), "null"], object)[codes])
    unknown = column.isna() | column.isin([np.inf, -np.inf])
    cells = np.where(unknown, np.array(None), column.to_numpy(object)).tolist()
    return encode(cells)[1:-1].split(", ") if is_numeric_dtype(column) else list(map(encode, cells))


def _plain(value: Any) -> Any:
    return value.item() if hasattr(value, "item") else str(value)


def to_csv(frame: pd.DataFrame) -> str:
    if len(frame) >= LONG:
        return to_large_csv([frame]).decode()
    return _without_formulas(frame).to_csv(index=False, lineterminator="\n")


def to_large_csv(parts: Iterable[pd.DataFrame]) -> bytes:
    """One table from its parts, many times quicker than `to_csv`. It quotes all text."""
    import pyarrow.csv

    file = io.BytesIO()
    for part in parts:
        table = pyarrow.Table.from_pandas(_without_formulas(part), preserve_index=False)
        pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=not file.tell()))
    return file.getvalue()


def to_parquet(parts: Iterable[pd.DataFrame]) -> bytes:
    """The cells of `to_large_csv`, in a small part of the space."""
    from pyarrow import Table, null, parquet, schema, string

    tables = (Table.from_pandas(_without_formulas(part), preserve_index=False) for part in parts)
    first, file = next(tables), io.BytesIO()
    columns = schema([field.with_type(string()) if field.type == null() else field for field in first.schema])
    with parquet.ParquetWriter(file, columns, compression="zstd") as writer:
        for table in itertools.chain([first], tables):
            writer.write_table(table.cast(columns))
    return file.getvalue()


def _without_formulas(frame: pd.DataFrame) -> pd.DataFrame:
    """Text that a spreadsheet would run gets a leading apostrophe, as does text that has one."""

    def guard(cell: Any) -> Any:
        cell = number(cell) if isinstance(cell, tuple) else cell
        return FORMULA_START.sub("'", cell) if isinstance(cell, str) else cell

    safe = frame.copy(deep=False)
    for position, (_, column) in enumerate(frame.items()):
        if not is_numeric_dtype(column) and any(
            isinstance(c, str | tuple) and guard(c) != c for c in column.unique()
        ):
            safe.isetitem(position, column.map(guard).to_numpy())
    return safe.rename(columns=guard)


def to_text(frame: pd.DataFrame, width: int | None = None) -> str:
    if len(frame) >= LONG:
        columns = [_padded(column) for _, column in frame.items()]
        return "".join(GAP.join(row).rstrip() + "\n" for row in zip(*columns, strict=True))
    return "".join(line + "\n" for line in align(text_rows(frame), numeric_columns(frame), width))


def _distinct_texts(column: "pd.Series[Any]") -> tuple[list[str], Ints]:
    """Each distinct value spelt once, and where the header and each cell stand among those texts."""
    if is_float_dtype(column):
        column = column.where(column.abs() < 1e-3, column.round(3))
    codes, distinct = pd.factorize(column)
    return [printable(number(cell)) for cell in (*distinct.tolist(), column.name, None)], np.append(-2, codes)


def _padded(column: "pd.Series[Any]") -> list[str]:
    """The header and cells, all of one width."""
    texts, places = _distinct_texts(column)
    width, right = max(map(cells_in, texts)), is_numeric_dtype(column)
    spaces = [" " * (width - cells_in(text)) for text in texts]
    padded = [space + text if right else text + space for text, space in zip(texts, spaces, strict=True)]
    return list(np.array(padded, object)[places])


def to_markdown(frame: pd.DataFrame) -> str:
    escape = functools.cache(escape_markdown)
    rows = [list(map(escape, row)) for row in text_rows(_in_words(frame))]
    return markdown_table(rows, numeric_columns(frame))


def markdown_table(rows: Sequence[Sequence[str]], right: Sequence[bool]) -> str:
    rule = ["---:" if each else ":---" for each in right]
    return "".join(f"| {' | '.join(row)} |\n" for row in [rows[0], rule, *rows[1:]])


def to_latex(frame: pd.DataFrame) -> str:
    """For the booktabs package. Rows that would run off the page go on in another tabular."""
    header, *rows = text_rows(_in_words(frame))
    right, cell = numeric_columns(frame), functools.cache(latex_cell)
    return "\n".join(
        tabular(
            "".join("r" if each else "l" for each in right),
            list(map(escape_latex, header)),
            [[list(map(cell, row, right)) for row in page]],
        )
        for page in _pages(rows)
    )


def _pages(rows: Sequence[list[str]]) -> Iterator[list[list[str]]]:
    page: list[list[str]] = []
    used = 0
    for row in rows:
        lines = 1 + max(map(len, row)) // (LETTERS_A_CELL - 4)
        if page and used + lines > LINES_A_PAGE:
            yield page
            page, used = [], 0
        page.append(row)
        used += lines
    yield page


def latex_cell(text: str, is_number: bool = False) -> str:
    if is_number:
        return latex_number(text)
    if len(text) > LETTERS_A_CELL:
        return rf"\parbox[t]{{20em}}{{\raggedright\strut {escape_latex(text)}\strut}}"
    return escape_latex(text)


def latex_number(text: str) -> str:
    return re.sub(r"(?<![\w.])-", "$-$", escape_latex(text))


def tabular(columns: str, header: Sequence[str], groups: Iterable[Sequence[Sequence[str]]]) -> str:
    """Cells of LaTeX, with a rule above each group of rows."""
    lines = [SHRINK[0], rf"\begin{{tabular}}{{{columns}}}"]
    for number, rows in enumerate([[header], *groups]):
        lines += [r"\midrule" if number else r"\toprule", *(" & ".join(row) + r" \\" for row in rows)]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}" + SHRINK[1], ""])


def _in_words(frame: pd.DataFrame) -> pd.DataFrame:
    words = frame.copy(deep=False)
    for position, (_, column) in enumerate(frame.items()):
        if infer_dtype(column) == "boolean":
            words.isetitem(position, column.astype(object).map({True: "yes", False: "no"}).to_numpy())
    return words


def escape_markdown(text: str) -> str:
    escaped = re.sub(r"([\\`*_\[\]|~$])", r"\\\1", printable(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def escape_latex(text: str) -> str:
    """Characters that pdflatex rejects are transliterated."""
    return "".join(map(_latex_character, unicodedata.normalize("NFC", printable(text))))


def latex_spellings(text: str) -> dict[str, str]:
    """What `escape_latex` makes of each character of `text` that it changes."""
    characters = sorted({*unicodedata.normalize("NFC", text), *LATEX})
    return {each: spelt for each in characters if (spelt := _latex_character(each)) != each}


def _latex_character(character: str) -> str:
    spelt = character if character in PDFLATEX or character in LATEX else anyascii(character)
    return "".join(LATEX.get(letter, letter) for letter in spelt)


def number(value: Any) -> str:
    """Three decimals, or three digits for what those would hide; nothing for unknown."""
    if isinstance(value, tuple):
        return " ".join(value)
    if pd.isna(value):
        return ""
    if not isinstance(value, float):
        return str(value)
    return f"{value:.2e}" if 1e-10 < abs(value) < 5e-4 else f"{value:z.3f}"


def text_rows(frame: pd.DataFrame) -> list[list[str]]:
    """The header, then the rows."""
    if len(frame) >= LONG:
        columns = (_distinct_texts(column) for _, column in frame.items())
        return list(np.column_stack([np.array(texts, object)[places] for texts, places in columns]).tolist())
    rows = [list(frame.columns), *frame.astype(object).to_numpy().tolist()]
    return [[printable(number(cell)) for cell in row] for row in rows]


def numeric_columns(frame: pd.DataFrame) -> list[bool]:
    return [is_numeric_dtype(column) for _, column in frame.items()]
