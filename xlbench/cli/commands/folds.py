import sys
from typing import Any

import click

import xlbench

from .. import echo_table, reading_options, registry_options, seed_option
from ..flags import FORMATS, repeats_option


@click.command("folds")
@click.argument("matrices", nargs=-1, metavar="[MATRIX|FILE]...")
@click.option("--suite", metavar="NAME", help="The folds of a suite, such as core.")
@click.option("-p", "--protocol", "protocols", metavar="PROTOCOL", multiple=True)
@click.option("--scores", is_flag=True, help="Add the score of each training pair.")
@repeats_option
@seed_option
@click.option("--format", type=FORMATS, help="[default: csv; on a terminal, table]")
@reading_options
@registry_options
def command(format: str | None, setup: dict[str, Any], **options: Any) -> None:
    """Print the training and test pairs of each fold.

    Add a column `predicted` to the test rows, and score them with `run --predictions`.
    """
    from ...harness.fold_export import each_fold
    from ...report.tables import to_large_csv

    format = format or ("table" if sys.stdout.isatty() else "csv")
    if format != "csv":
        echo_table(xlbench.folds(**options, **setup), format)
        return
    for number, table in enumerate(each_fold(**options, **setup)):
        text = to_large_csv([table])
        click.echo(text.partition(b"\n")[2] if number else text, nl=False)
