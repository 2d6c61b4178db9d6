from typing import Any

import click

import xlbench

from .. import echo_table, format_option, reading_options, seed_option, setup_options
from ..flags import grid_options


@click.command("plan")
@click.argument("matrix", metavar="MATRIX|FILE")
@click.option(
    "--budget", type=click.IntRange(1), metavar="N", required=True, help="How many pairs to measure."
)
@grid_options
@seed_option
@format_option
@reading_options
@setup_options
def command(format: str, setup: dict[str, Any], **options: Any) -> None:
    """Which pairs to measure next, so that `fill` errs least.

    FILE is a partly measured matrix, or a list with one language a line.
    """
    echo_table(xlbench.plan(**options, **setup), format)
