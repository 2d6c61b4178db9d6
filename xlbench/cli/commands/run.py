from typing import Any

import click

import xlbench

from .. import echo_table, format_option, reading_options, seed_option, setup_options
from ..flags import predictions_option, repeats_option, sides_option, uses_option
from ..printing import echo_boards, echo_data


@click.command("run")
@click.argument("matrices", nargs=-1, metavar="[MATRIX|FILE]...")
@click.option("--suite", metavar="NAME", help="Run a suite, such as core, and rank across it.")
@click.option("-m", "--method", "methods", metavar="METHOD", multiple=True, help="A name or a TOML file.")
@click.option("-p", "--protocol", "protocols", metavar="PROTOCOL", multiple=True)
@click.option(
    "--features", metavar="FILE", multiple=True, help="Your own vectors or distances: adds three rows."
)
@sides_option
@predictions_option
@uses_option
@repeats_option
@seed_option
@click.option("--rank-by", metavar="METRIC", default="skill", show_default=True)
@click.option("--view", default="all", show_default=True, help="Or new-source, new-target, both-new, paper.")
@click.option(
    "--across",
    type=click.Choice(["matrices", "protocols", "metrics"], case_sensitive=False),
    help="The columns in LaTeX and Markdown. [default: the first that has several]",
)
@click.option("--groups", is_flag=True, help="Print the scores of each group that loso and lofo hold out.")
@click.option("--out", metavar="DIR", help="Save scores, predictions, tables, figures and a web page.")
@format_option
@reading_options
@setup_options
def command(across: str | None, groups: bool, format: str, setup: dict[str, Any], **options: Any) -> None:
    """Score methods on matrices and print the board.

    JSON and CSV have every score. LaTeX and Markdown have tables for a paper.
    """
    from ...report.board import boards_of_run

    results = xlbench.evaluate(**options, **setup)
    if groups:
        echo_table(results.groups, format)
    elif format in ("json", "csv"):
        echo_table(results.scores, format)
    elif not len(results.scores):
        raise xlbench.InputError("No method has a score under these protocols.")
    elif format != "table":
        echo_data(results.table(format, across=across))
    else:
        echo_boards(boards_of_run(results.scores, results.rank_by, results.view), results.suite)
    if groups or format in ("markdown", "latex"):  # which have no room for reasons
        xlbench.note(*(f"{r.status}: {r.method}: {r.reason}" for r in results.records if r.status != "ok"))
    if groups and not len(results.groups):
        xlbench.note("No groups: only loso and lofo have them, and not for rankers.")
    if options["out"]:
        xlbench.note(f"Saved in {options['out']}.")
    if not results.complete:
        raise click.exceptions.Exit(1)
