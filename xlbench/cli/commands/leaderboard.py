from typing import Any

import click

import xlbench

from .. import echo_table, format_option, registry_options
from ..flags import uses_option
from ..printing import echo_boards, echo_data


@click.command("leaderboard")
@click.argument("folder", default="leaderboard")
@click.option("--check", is_flag=True, help="Write nothing; exit with 1 if the files are out of date.")
@uses_option
@format_option
@registry_options
def command(folder: str, check: bool, uses: str | None, format: str, setup: dict[str, Any]) -> None:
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
