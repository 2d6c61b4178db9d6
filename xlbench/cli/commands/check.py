from typing import Any

import click

import xlbench

from .. import echo, echo_table, format_option, registry_options


@click.command("check")
@click.argument("plugin", required=False)
@click.option("-j", "--jobs", type=click.IntRange(-1), metavar="N", help="Worker processes; 0 to debug.")
@click.option("--timeout", type=click.FloatRange(0, 1e7, min_open=True), metavar="SECONDS", help="For each.")
@format_option
@registry_options
def command(plugin: str | None, format: str, setup: dict[str, Any], **options: Any) -> None:
    """Try plugins on a small made-up matrix, with no network, and explain each fault.

    PLUGIN is the name of a plugin, method, provider, protocol or matrix, a Python or TOML file, or a
    package folder. By default everything is checked.
    """
    table = xlbench.check(plugin, progress=True, **options, **setup)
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
