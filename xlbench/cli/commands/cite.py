from typing import Any

import click

import xlbench

from .. import registry_options
from ..printing import echo_data


@click.command("cite")
@click.argument("things", nargs=-1, metavar="[DIR|NAME]...")
@registry_options
def command(things: tuple[str, ...], setup: dict[str, Any]) -> None:
    """BibTeX for xlbench and for what a run used.

    DIR is a run saved with --out. NAME is a matrix, a suite, a method or a feature provider.
    """
    echo_data(xlbench.cite(things, **setup))
