"""Entries and the leaderboard."""

from typing import Any

import click

import xlbench

from .. import echo, echo_table, format_option, registry_options, setup_options
from ..flags import uses_option, worker_options
from ..printing import echo_boards, echo_data

MOST_PROBLEMS = 12  # problems of one entry, in the text


@click.command()
@click.argument("methods", nargs=-1, metavar="METHOD...")
@click.option("--defaults", is_flag=True, help="Submit every default method.")
@click.option("--suite", metavar="NAME", help="The suite to run. [default: the leaderboard's]")
@click.option("--matrix", metavar="NAME", help="One registered matrix, under the default protocols.")
@click.option("--author", metavar="NAME", help="[default: git's user.name]")
@click.option(
    "--out", metavar="DIR", default="leaderboard/entries", show_default=True, help="Where the entries go."
)
@click.option("--reuse/--no-reuse", default=True, help="Keep a stale entry's results that still hold.")
@format_option
@setup_options
def submit(format: str, setup: dict[str, Any], **options: Any) -> None:
    """Check and run methods, and write their leaderboard entries."""
    written = xlbench.submit(**options, **setup)
    echo_table(written, format)
    xlbench.note(*written.attrs["next_steps"])


@click.command()
@click.argument("entries", nargs=-1, metavar="[ENTRY|DIR]...")
@click.option("--rerun/--no-rerun", default=True, help="Run the methods again, or only validate.")
@click.option("--matrix", "matrices", metavar="NAME", multiple=True, help="Re-run only on this matrix.")
@click.option("--tolerance", type=float, metavar="X", help="How far a score may differ. [default: 0.005]")
@click.option("--cache", is_flag=True, help="Reuse this machine's cached folds. [default: from scratch]")
@format_option
@worker_options
def verify(format: str, setup: dict[str, Any], **options: Any) -> None:
    """Run entries again, and name each number that differs.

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
            if len(details) > MOST_PROBLEMS:
                details[MOST_PROBLEMS - 4 : -3] = [
                    f"({len(details) - MOST_PROBLEMS + 1} more; --format csv has them all)"
                ]
            for detail in details:
                echo(detail, "  ")
        failed = table.loc[~table["passed"], "entry"].nunique()
        scope = table.loc[table["status"] == "verified", "detail"].value_counts().items()
        counts = [f"Entries: {table['entry'].nunique()}", f"failed: {failed}"]
        echo("; ".join([*counts, *(f"{detail}: {count}" for detail, count in scope)]) + ".")
    if not table["passed"].all():
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("folder", default="leaderboard")
@click.option("--check", is_flag=True, help="Write nothing; exit with 1 if the files are out of date.")
@uses_option
@format_option
@registry_options
def leaderboard(folder: str, check: bool, uses: str | None, format: str, setup: dict[str, Any]) -> None:
    """Build the leaderboard's README and web page from its entries.

    Reads FOLDER/entries and writes FOLDER/README.md and FOLDER/index.html; FOLDER is leaderboard by default.
    JSON and CSV have every score; the other formats have each benchmark's board.
    """
    from ...report.board import make_boards

    try:
        scores = xlbench.leaderboard(folder, check=check, uses=uses, **setup)
    except xlbench.OutOfDate as error:
        raise click.ClickException(str(error)) from error
    if format in ("json", "csv"):
        echo_table(scores, format)
        return
    scores = scores[scores["status"] == "ok"]
    if format != "table":
        for name, rows in scores.groupby("benchmark", sort=False):
            suite = str(name) if rows["matrix"].nunique() > 1 else None
            echo_data(xlbench.paper_table(rows, format, suite=suite) + "\n")
    elif not check:
        echo_boards(make_boards(scores[scores["matrix"] == scores["benchmark"]]))
