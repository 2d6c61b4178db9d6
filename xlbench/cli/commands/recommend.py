import sys
from typing import Any

import click

import xlbench

from ...base.terminal import READABLE, terminal_width
from .. import echo_table, format_option, reading_options, setup_options
from ..flags import method_options, sides_option


@click.command("recommend")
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
@click.option("--features", metavar="FILE", multiple=True, help="Your own facts, such as data sizes.")
@sides_option
@method_options
@format_option
@reading_options
@setup_options
def command(language: str, format: str, setup: dict[str, Any], **options: Any) -> None:
    """Which source language to train on for TARGET, and why."""
    if format != "table":
        echo_table(xlbench.recommend(language, **options, **setup), format)
        return
    found, width = xlbench.recommendation(language, **options, **setup), terminal_width(sys.stdout)
    click.echo(found.text(min(width, READABLE)) if width else found.text())
