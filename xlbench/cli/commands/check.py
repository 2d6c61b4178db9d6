from typing import Any

import click

import xlbench

from .. import echo, echo_table, format_option
from ..flags import worker_options


@click.command("check")
@click.argument("plugin", required=False)
@format_option
@worker_options
def command(plugin: str | None, format: str, setup: dict[str, Any]) -> None:
    """Try plugins on a small made-up matrix, with no network, and explain each fault.

    PLUGIN is the name of a plugin, method, provider, protocol or matrix, a Python or TOML file, or a
    package folder. By default everything is checked.
    """
    table = xlbench.check(plugin, **setup)
    if format != "table":
        echo_table(table, format)
    else:
        for (status, kind), rows in table[table["status"] == "ok"].groupby(["status", "kind"], sort=False):
            echo(f"{status}: {kind} {', '.join(rows['name'])}")
        for detail, rows in table[table["status"] == "unavailable"].groupby("detail", sort=False):
            echo(f"not checked: {', '.join(rows['name'])}")
            echo(str(detail), "  ")
        for row in table[table["status"] == "failed"].to_dict("records"):
            echo(f"FAILED: {row['kind']} {row['name']}: {row['fault']}")
            echo(f"{row['detail']}.", "  ")
            echo(row["advice"], "  ")
    nothing_ran = (table["status"] == "unavailable").all()
    if nothing_ran or (table["status"] == "failed").any():
        raise click.exceptions.Exit(1)
