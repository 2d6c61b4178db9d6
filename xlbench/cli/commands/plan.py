from typing import Any

import click

import xlbench

from .. import echo_table, format_option, reading_options, seed_option, setup_options
from ..flags import grid_options, sides_option


@click.command("plan")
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
def command(format: str, setup: dict[str, Any], for_target: tuple[str, ...], **options: Any) -> None:
    """Which pairs to measure next, to fill a matrix or find a best source.

    FILE is a partly measured matrix, or a list with one language a line.
    """
    targets = for_target[0] if len(for_target) == 1 else for_target or None
    table = xlbench.plan(for_target=targets, **options, **setup)
    echo_table(
        table.drop(columns=["score", "task", "among"], errors="ignore") if format == "table" else table,
        format,
    )
