from typing import Any

import click

import xlbench

from .. import echo, echo_table, format_option, setup_options


@click.command("fetch")
@click.argument("names", nargs=-1, metavar="[MATRIX|SUITE|PROVIDER]...")
@format_option
@setup_options
def command(names: tuple[str, ...], format: str, setup: dict[str, Any]) -> None:
    """Download data now, for use without a network. By default, all of it."""
    table = xlbench.fetch(names, **setup)
    echo_table(table.drop(columns="reason") if format == "table" else table, format)
    for reason, group in table.groupby("reason", sort=False) if format == "table" else ():
        echo()
        echo(f"{', '.join(group['name'])}: {reason}")
    if (table["status"] != "ok").any():
        raise click.exceptions.Exit(1)
