from typing import Any

import click

import xlbench

from .. import echo, echo_table, format_option, reading_options, seed_option, setup_options
from ..flags import repeats_option, sides_option


@click.command("compare")
@click.argument("method")
@click.argument("rival", metavar="METHOD")
@click.argument("matrices", nargs=-1, metavar="[MATRIX|FILE]...")
@click.option("--suite", metavar="NAME", help="Compare on a suite, and across it.")
@click.option("-p", "--protocol", "protocols", metavar="PROTOCOL", multiple=True)
@sides_option
@repeats_option
@seed_option
@format_option
@reading_options
@setup_options
def command(format: str, setup: dict[str, Any], **options: Any) -> None:
    """The paired difference of two methods, with its interval and p."""
    from ...report.board import BESIDE, select

    table = xlbench.compare(**options, **setup)
    if format not in ("json", "csv"):
        if format == "table":
            echo(f"{table['method'].iloc[0]} (value) against {table['rival'].iloc[0]} (rival)")
            echo()
        shown = [index for metric in BESIDE for index in select(table, metric, "all").index]
        table = table.loc[sorted(shown) or table.index[table["view"] == "all"]].drop(
            columns=["view", "method", "rival"]
        )
        table = table.rename(columns={"rival_value": "rival"})
        table["better"] = table["better"].where(table["p"].notna(), "not tested")
    echo_table(table, format)
