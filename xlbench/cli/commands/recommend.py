from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import xlbench

from .. import echo, echo_table, format_option, reading_options, setup_options
from ..flags import method_options

if TYPE_CHECKING:
    import pandas as pd

WIDTH = 100


@click.command("recommend")
@click.argument("language", metavar="TARGET")
@click.option("--task", help="Picks the matrix: pretraining (the default), pos, ner, parsing, mt and others.")
@click.option("--matrix", metavar="MATRIX|FILE", help="The scores to learn from, in place of a task's.")
@click.option(
    "--candidates",
    metavar="LANG,...",
    multiple=True,
    help="The sources to choose among, in the matrix or not.",
)
@click.option(
    "--top", type=click.IntRange(1), metavar="K", help="How many to show. [default: 10, or all candidates]"
)
@method_options
@format_option
@reading_options
@setup_options
def command(language: str, format: str, setup: dict[str, Any], **options: Any) -> None:
    """Which source language to train on for TARGET, and why."""
    if format != "table":
        echo_table(xlbench.recommend(language, **options, **setup), format)
        return
    found = xlbench.recommendation(language, **options, **setup)
    for paragraph in found.heading:
        echo(paragraph)
    echo()
    _echo_sources(found.table)
    for paragraph in found.remarks:
        echo()
        echo(paragraph)


def _echo_sources(table: pd.DataFrame) -> None:
    """Reasons that do not fit go on in the next line."""
    import textwrap

    from ...report.tables import number

    intervals = [
        "" if not low <= high else f"{number(low)} to {number(high)}"
        for low, high in zip(table["low"], table["high"], strict=True)
    ]
    names = [textwrap.shorten(name, 24, placeholder="...") for name in table["name"]]
    shown = table[["rank", "source"]].assign(name=names, score=table["predicted"], interval=intervals)
    shown.loc[table["measured"].notna(), "interval"] = "measured"
    empty = [name for name in ("score", "interval") if not shown[name].map(number).any()]
    shown = shown.drop(columns=empty).astype({"rank": "Int64"}).reset_index(drop=True)
    room = max(WIDTH - 2 - max(map(len, xlbench.render(shown).splitlines())), 24)
    reasons = table["reasons"].map(lambda text: textwrap.wrap(text, room)).to_numpy()
    lines = shown.assign(reasons=reasons).explode("reasons")
    lines.loc[lines.index.duplicated(), shown.columns] = None
    echo_table(lines)
