"""A paper's tables in LaTeX, Markdown and HTML."""

import html
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import pandas as pd
from anyascii import anyascii

from ..base.errors import unknown_name
from ..base.terminal import wrap
from ..display.notebook import html_block
from ..scoring.metrics import IN_UNITS
from .board import score_text
from .paper_tables import DAGGER, Column, PaperTable, Run, paper_tables
from .tables import escape_latex, escape_markdown, latex_cell, latex_number, markdown_table, tabular


@dataclass(frozen=True)
class Markup:
    text: Callable[[str], str]
    number: Callable[[str], str]
    bold: str
    raised: str
    tie: str


LATEX = Markup(latex_cell, latex_number, r"\textbf{%s}", r"\textsuperscript{%s}", r"\rlap{$^\dagger$}")
MARKDOWN = Markup(escape_markdown, str, "**%s**", " (%s)", DAGGER)
HTML = Markup(html.escape, str, "<b>%s</b>", "<sup>%s</sup>", DAGGER)


def paper_table(
    scores: pd.DataFrame,
    format: str = "latex",
    *,
    rank_by: str = "skill",
    view: str = "all",
    across: str | None = None,
    suite: str | None = None,
) -> str:
    """What `Results.table` gives, from the scores of `run` or `load_results`.

    `suite` is the name under which `scores` has a suite's means.
    """
    return typeset(paper_tables(Run(scores, suite), rank_by, view, across), format)


def typeset(tables: Sequence[PaperTable], format: str) -> str:
    writers = {"latex": _latex, "markdown": _markdown, "html": _html}
    if format not in writers:
        raise unknown_name("format", format, writers)
    return "\n".join(map(writers[format], tables))


def _header(table: PaperTable, spell: Callable[[str], str]) -> list[str]:
    header = ["Method"]
    for column in table.columns:
        header += [spell(column.heading), *[spell("95% CI")] * _intervals(column)]
    return header


def _intervals(column: Column) -> bool:
    return column.has_intervals and any(pd.notna(cell.low) for cell in column.cells.values())


def _row(table: PaperTable, method: str, markup: Markup) -> list[str]:
    marks = table.marks(method)
    row = [markup.text(method) + (markup.raised % marks if marks else "")]
    for column in table.columns:
        score, interval = "–", ""
        if cell := column.cells.get(method):
            value, low, high = (
                markup.number(score_text(number, decimals, column.metric in IN_UNITS))
                for number, decimals in ((cell.value, 3), (cell.low, 2), (cell.high, 2))
            )
            score = markup.bold % value if cell.best else value + markup.tie * bool(cell.tied)
            interval = f"[{low}, {high}]" if pd.notna(cell.low) else ""
        row += [score, *[interval] * _intervals(column)]
    return row


def _latex(whole: PaperTable) -> str:
    slug = "-".join(re.findall(r"[a-z0-9]+", anyascii(whole.subject).lower()))
    floats = []
    for number, table in enumerate(whole.pages(), 1):
        header = _header(table, _stacked if len(table.columns) > 4 else escape_latex)
        groups = [
            [[r"\emph{Controls}", *[""] * (len(header) - 1)]] * controls
            + [_row(table, method, LATEX) for method in methods]
            for controls, methods in table.groups
        ]
        caption = r"$\dagger$".join(map(escape_latex, table.caption().split(DAGGER)))
        wide = "*" * (len(header) > 3)
        lines = [
            "% Needs \\usepackage{booktabs,graphicx}",
            rf"\begin{{table{wide}}}[tp]",
            r"\centering\small\setlength{\tabcolsep}{5pt}",
            tabular("l" + "r" * (len(header) - 1), header, groups).rstrip(),
            rf"\caption{{{'Continued. ' * (number > 1)}{caption}}}",
            rf"\label{{tab:{slug}{f'-{number}' * (number > 1)}}}",
            rf"\end{{table{wide}}}",
        ]
        floats.append("\n".join(lines) + "\n")
    return "\n".join(floats)


def _stacked(heading: str) -> str:
    """A long heading in lines, so that its column stays narrow."""
    lines = wrap(heading, max(8, *map(len, re.findall(r"[^-_ ]*.?", heading))))
    stack = r"\\".join(escape_latex(line) + r"\strut" for line in lines)
    return rf"\shortstack[r]{{{stack}}}" if len(lines) > 1 else escape_latex(heading)


def _markdown(table: PaperTable) -> str:
    rows = [_header(table, escape_markdown)]
    for controls, methods in table.groups:
        rows += [["*Controls*", *[""] * (len(rows[0]) - 1)]] * controls
        rows += [_row(table, method, MARKDOWN) for method in methods]
    right = [False, *[True] * (len(rows[0]) - 1)]
    return f"{markdown_table(rows, right)}\n{escape_markdown(table.caption())}\n"


def _html(table: PaperTable) -> str:
    def line(cells: Iterable[str], tag: str = "td") -> str:
        first, *rest = cells
        others = "".join(f'<{tag} style="text-align:right">{cell}</{tag}>' for cell in rest)
        return f'<tr><{tag} style="text-align:left">{first}</{tag}>{others}</tr>'

    rows = [line(_header(table, html.escape), "th")]
    for controls, methods in table.groups:
        rows += [line(["<i>Controls</i>"])] * controls
        rows += [line(_row(table, method, HTML)) for method in methods]
    return html_block(f"<table>{''.join(rows)}</table><p>{html.escape(table.caption())}</p>")
