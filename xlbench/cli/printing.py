"""Results go to standard output."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    import pandas as pd


def echo(text: str = "", indent: str = "") -> None:
    """Print a paragraph, wrapped to 100 columns."""
    from ..report.tables import printable

    wrapper = textwrap.TextWrapper(100, indent, indent, break_on_hyphens=False, break_long_words=False)
    click.echo(wrapper.fill(printable(text)))


def echo_table(frame: pd.DataFrame, format: str = "table") -> None:
    """Print a DataFrame in one of the formats of `format_option`."""
    from ..report.tables import render

    usual = {"better": "higher", "scale": "linear"}
    if format not in ("json", "csv") and all(
        name in frame and (frame[name] == usual[name]).all() for name in usual
    ):
        frame = frame.drop(columns=["metric", *usual], errors="ignore")
    text = render(frame, format)
    # Data formats are UTF-8 in every locale, so that no name is lost on its way to a file.
    click.echo(text if format == "table" else text.encode(), nl=False)
