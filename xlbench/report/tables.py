"""A DataFrame in each output format. Users' text stays text in all of them."""

import io
import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
from anyascii import anyascii

FORMULA_START = re.compile(r"^(?=[=+\-@\t\r']|\s+[=+\-@])")
LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}"}
LATEX |= {character: "\\" + character for character in "&%$#_{}"}
# Click letters, by their look: a transliteration would give Zulu's q, c and x.
LATEX |= {"\u01c0": LATEX["|"], "\u01c1": 2 * LATEX["|"], "\u01c2": r"$\neq$", "\u01c3": "!"}
# What pdflatex sets with no package: most of Latin-1 and Latin Extended-A, and some punctuation.
PDFLATEX = frozenset(map(chr, range(0x180))) - set("«»ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ") | set("ȘșȚț–—‘’“”…")


def render(frame: pd.DataFrame, format: str = "table") -> str:
    """A DataFrame as text, in the format table, json, csv, markdown or latex."""
    return {"table": to_text, "json": to_json, "csv": to_csv, "markdown": to_markdown, "latex": to_latex}[
        format
    ](frame)


def to_json(frame: pd.DataFrame) -> str:
    """A list of flat records, one a line, with null for unknown."""
    columns = [column.replace([float("inf"), float("-inf")], float("nan")) for _, column in frame.items()]
    rows = zip(
        *(column.astype(object).where(column.notna(), None).tolist() for column in columns), strict=True
    )
    names, encode = [str(name) for name in frame.columns], json.JSONEncoder(default=_plain).encode
    return "[" + ",".join("\n" + encode(dict(zip(names, row, strict=True))) for row in rows) + "\n]\n"


def _plain(value: Any) -> Any:
    return value.item() if hasattr(value, "item") else str(value)


def to_csv(frame: pd.DataFrame) -> str:
    return _without_formulas(frame).to_csv(index=False, lineterminator="\n")


def to_large_csv(parts: Iterable[pd.DataFrame]) -> bytes:
    """One table from its parts, many times quicker than `to_csv`. It quotes all text."""
    import pyarrow.csv

    file = io.BytesIO()
    for part in parts:
        table = pyarrow.Table.from_pandas(_without_formulas(part), preserve_index=False)
        pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=not file.tell()))
    return file.getvalue()


def _without_formulas(frame: pd.DataFrame) -> pd.DataFrame:
    """Text that a spreadsheet would run gets a leading apostrophe, as does text that has one."""

    def guard(cell: Any) -> Any:
        return FORMULA_START.sub("'", cell) if isinstance(cell, str) else cell

    safe = frame.copy(deep=False)
    for position, (_, column) in enumerate(frame.items()):
        if not _is_numeric(column) and any(isinstance(c, str) and guard(c) != c for c in column.unique()):
            safe.isetitem(position, column.map(guard).to_numpy())
    return safe.rename(columns=guard)


def to_text(frame: pd.DataFrame) -> str:
    header, *rows = _cells(frame)
    return "".join(line + "\n" for line in align([header, *rows], _right(frame)))


def to_markdown(frame: pd.DataFrame) -> str:
    header, *rows = [[escape_markdown(cell) for cell in row] for row in _cells(frame)]
    rule = ["---:" if right else ":---" for right in _right(frame)]
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *rows])


def to_latex(frame: pd.DataFrame) -> str:
    """For the booktabs package."""
    header, *rows = [" & ".join(map(escape_latex, row)) + r" \\" for row in _cells(frame)]
    columns = "".join("r" if right else "l" for right in _right(frame))
    lines = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
    return "\n".join([*lines, r"\end{tabular}", ""])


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


def printable(text: str) -> str:
    """Without line breaks and terminal escapes."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)


def number(value: Any) -> str:
    """Three decimals, or three digits for what those would hide; nothing for unknown."""
    if pd.isna(value):
        return ""
    if not isinstance(value, float):
        return str(value)
    return f"{value:.2e}" if 1e-10 < abs(value) < 5e-4 else f"{value:z.3f}"


def align(rows: Sequence[Sequence[str]], right: Sequence[bool]) -> list[str]:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def pad(cell: str, width: int, right: bool) -> str:
        gap = " " * (width - _width(cell))
        return gap + cell if right else cell + gap

    return ["  ".join(map(pad, row, widths, right)).rstrip() for row in rows]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _cells(frame: pd.DataFrame) -> list[list[str]]:
    rows = [list(frame.columns), *frame.astype(object).to_numpy().tolist()]
    return [[printable(number(cell)) for cell in row] for row in rows]


def _is_numeric(column: "pd.Series[Any]") -> bool:
    return pd.api.types.is_numeric_dtype(column)


def _right(frame: pd.DataFrame) -> list[bool]:
    return [_is_numeric(column) for _, column in frame.items()]
