from typing import Any

import click

import xlbench

from .. import echo_table, format_option, reading_options, setup_options
from ..flags import grid_options, method_options, sides_option


@click.command("fill")
@click.argument("matrix", metavar="MATRIX|FILE")
@grid_options
@click.option("--out", metavar="DIR", help="Save the table, and a heatmap that marks what was measured.")
@click.option("--features", metavar="FILE", multiple=True, help="Your own facts, such as data sizes.")
@sides_option
@method_options
@format_option
@reading_options
@setup_options
def command(format: str, setup: dict[str, Any], **options: Any) -> None:
    """Predict the missing scores of a matrix, with 90% intervals."""
    echo_table(xlbench.fill(**options, **setup), format)
