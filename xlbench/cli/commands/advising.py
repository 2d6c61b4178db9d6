"""Choosing a source, and what to measure."""

import sys
from typing import Any

import click

import xlbench

from ...base.terminal import READABLE, terminal_width
from .. import echo_table, format_option, reading_options, seed_option, setup_options
from ..flags import grid_options, method_options, sides_option

facts_option = click.option(
    "--features", metavar="FILE", multiple=True, help="Your own facts, such as data sizes."
)


@click.command()
@click.argument("language", metavar="TARGET[,TARGET...]")
@click.option(
    "--task", help="What you train for: pretraining (the default), pos, ner, parsing, mt and others."
)
@click.option("--matrix", metavar="MATRIX|FILE", help="Learn from these scores alone, not from all studies.")
@click.option(
    "--candidates",
    metavar="LANG,...",
    multiple=True,
    help="The sources to choose among, in a study or not.",
)
@click.option(
    "--top", type=click.IntRange(1), metavar="K", help="How many to show. [default: 10, or all candidates]"
)
@click.option(
    "--pick", type=click.IntRange(1), metavar="K", help="The K sources that serve all targets best."
)
@facts_option
@sides_option
@method_options
@format_option
@reading_options
@setup_options
def recommend(language: str, format: str, setup: dict[str, Any], **options: Any) -> None:
    """Which source language to train on for TARGET, and why."""
    if format != "table":
        echo_table(xlbench.recommend(language, **options, **setup), format)
        return
    found, width = xlbench.recommendation(language, **options, **setup), terminal_width(sys.stdout)
    click.echo(found.text(min(width, READABLE)) if width else found.text())


@click.command()
@click.argument("matrix", metavar="MATRIX|FILE")
@grid_options
@click.option("--out", metavar="DIR", help="Save the table, and a heatmap that marks what was measured.")
@facts_option
@sides_option
@method_options
@format_option
@reading_options
@setup_options
def fill(format: str, setup: dict[str, Any], **options: Any) -> None:
    """Predict the missing scores of a matrix, with 90% intervals."""
    echo_table(xlbench.fill(**options, **setup), format)


@click.command()
@click.argument("matrix", metavar="[MATRIX|FILE]", required=False)
@click.option(
    "--budget", type=click.IntRange(1), metavar="N", help="How many pairs to measure. [with --for: 5]"
)
@click.option(
    "--for", "for_target", metavar="TARGET", multiple=True, help="Look for this target's best source."
)
@click.option("--task", help="With --for: what you train for, such as ner.")
@click.option(
    "--candidates", metavar="LANG,...|FILE", multiple=True, help="With --for: the sources to choose among."
)
@click.option(
    "--features", metavar="FILE", multiple=True, help="With --for: your own facts, such as data sizes."
)
@sides_option
@grid_options
@seed_option
@format_option
@reading_options
@setup_options
def plan(format: str, setup: dict[str, Any], for_target: tuple[str, ...], **options: Any) -> None:
    """What to measure next, to fill a matrix or find a best source.

    FILE is a partly measured matrix, or a list with one language a line.
    """
    targets = for_target[0] if len(for_target) == 1 else for_target or None
    table = xlbench.plan(for_target=targets, **options, **setup)
    echo_table(
        table.drop(columns=["score", "task", "among"], errors="ignore") if format == "table" else table,
        format,
    )
