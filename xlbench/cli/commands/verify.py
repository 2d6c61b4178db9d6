from typing import Any

import click

import xlbench

from .. import echo, echo_table, format_option
from ..flags import worker_options

SHOWN = 12  # problems of one entry, in the text


@click.command("verify")
@click.argument("entries", nargs=-1, metavar="[ENTRY|DIR]...")
@click.option("--rerun/--no-rerun", default=True, help="Run the methods again, or only validate.")
@click.option("--matrix", "matrices", metavar="NAME", multiple=True, help="Re-run only on this matrix.")
@click.option("--tolerance", type=float, metavar="X", help="How far a score may differ. [default: 0.005]")
@click.option("--cache", is_flag=True, help="Reuse this machine's cached folds. [default: from scratch]")
@format_option
@worker_options
def command(format: str, setup: dict[str, Any], **options: Any) -> None:
    """Validate entries, run them again, and name each number that differs.

    By default, those in leaderboard/entries. It installs nothing and imports nothing that an entry names.
    """
    given = {name: value for name, value in options.items() if value is not None}
    table = xlbench.verify(**given, **setup)
    if format != "table":
        echo_table(table, format)
    else:
        for entry, rows in table.groupby("entry", sort=False):
            echo(f"{', '.join(rows['status'].unique())}: {entry}")
            details = list(rows.loc[~rows["status"].isin(["verified", "valid"]), "detail"])
            if len(details) > SHOWN:
                details[SHOWN - 4 : -3] = [f"({len(details) - SHOWN + 1} more; --format csv has them all)"]
            for detail in details:
                echo(detail, "  ")
        failed = table.loc[~table["passed"], "entry"].nunique()
        scope = table.loc[table["status"] == "verified", "detail"].value_counts().items()
        counts = [f"Entries: {table['entry'].nunique()}", f"failed: {failed}"]
        echo("; ".join([*counts, *(f"{detail}: {count}" for detail, count in scope)]) + ".")
    if not table["passed"].all():
        raise click.exceptions.Exit(1)
