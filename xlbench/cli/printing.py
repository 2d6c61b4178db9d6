"""Results go to standard output, and all else to standard error. On a terminal, both fit its width."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import click

from ..base.terminal import READABLE, fit, printable, terminal_width, wrap

if TYPE_CHECKING:
    import pandas as pd

    from ..report.board import Board


def echo(text: str = "", indent: str = "", *, bold: bool = False) -> None:
    """Print a paragraph, wrapped to the terminal's width or to 100 columns."""
    if width := terminal_width(sys.stdout):
        text = fit(indent + printable(text), min(width, READABLE))
    else:  # in a pipe, a long path stays whole
        lines = wrap(printable(text), READABLE - len(indent), break_words=False)
        text = "\n".join(indent + line for line in lines)
    click.secho(text.rstrip(), bold=bold or None)


def echo_lines(text: str, *, err: bool = False, **style: Any) -> None:
    """Lines that a program may read: only a terminal gets them wrapped."""
    click.secho(fit(text, terminal_width(sys.stderr if err else sys.stdout)), err=err, **style)


def echo_data(text: str) -> None:
    """Never wrapped, and UTF-8 in every locale, so that no name is lost on its way to a file."""
    click.echo(text.encode(), nl=False)


def echo_table(frame: pd.DataFrame, format: str = "table") -> None:
    """Print a DataFrame in one of the formats of `format_option`."""
    from ..report.tables import render_in_pieces, to_text

    usual = {"better": "higher", "scale": "linear"}
    if format not in ("json", "csv") and all(
        name in frame and (frame[name] == usual[name]).all() for name in usual
    ):
        frame = frame.drop(columns=["metric", *usual], errors="ignore")
    if format == "table":
        click.echo(to_text(frame, terminal_width(sys.stdout)), nl=False)
    else:
        for piece in render_in_pieces(frame, format):
            echo_data(piece)


def echo_boards(boards: Iterable[Board], suite: str | None = None) -> None:
    from ..report.board import board_heading, board_text

    for board in boards:
        echo()
        echo(board_heading(board, suite), bold=True)
        click.echo("\n" + board_text(board, terminal_width(sys.stdout) or READABLE))
