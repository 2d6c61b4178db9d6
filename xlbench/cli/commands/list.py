from typing import Any

import click

import xlbench

from .. import echo, echo_table, format_option, registry_options

# What fits a terminal; the other formats have every column.
SHOWN = {
    "matrices": ["name", "suite", "study", "task", "model", "metric"],
    "features": ["name", "description"],
    "methods": ["name", "default", "description"],
    "protocols": ["name", "default", "description"],
    "suites": ["name", "protocols", "description"],
    "plugins": ["name", "package", "version", "status", "provides"],
}


@click.command("list")
@click.argument("kind", type=click.Choice(tuple(SHOWN), case_sensitive=False))
@format_option
@registry_options
def command(kind: str, format: str, setup: dict[str, Any]) -> None:
    """The matrices, features, methods, protocols, suites or plugins."""
    table = xlbench.list_registered(kind, **setup)
    if format != "table":
        echo_table(table, format)
        return
    echo_table(table[SHOWN[kind]])
    if detail := {"suites": "matrices", "plugins": "error"}.get(kind):
        for name, text in table.set_index("name")[detail].dropna().items():
            echo()
            echo(f"{name}: {text}")
