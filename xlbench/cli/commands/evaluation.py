"""Scoring methods and features."""

import os
import sys
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

import click

import xlbench

from .. import echo, echo_table, format_option, reading_options, registry_options, seed_option, setup_options
from ..flags import FORMATS, predictions_option, repeats_option, sides_option, uses_option
from ..printing import echo_boards, echo_data

matrices_argument = click.argument("matrices", nargs=-1, metavar="[MATRIX|FILE]...")
protocols_option = click.option(
    "-p",
    "--protocol",
    "protocols",
    metavar="PROTOCOL",
    multiple=True,
    help="Which scores to hold out; see `xlbench list protocols`. Repeat it for several.",
)


@click.command()
@matrices_argument
@click.option("--suite", metavar="NAME", help="Run a suite, such as core, and rank across it.")
@click.option("-m", "--method", "methods", metavar="METHOD", multiple=True, help="A name or a TOML file.")
@protocols_option
@click.option(
    "--features", metavar="FILE", multiple=True, help="Your own vectors or distances: adds three rows."
)
@sides_option
@predictions_option
@uses_option
@repeats_option
@seed_option
@click.option(
    "--rank-by",
    metavar="METRIC",
    default="skill",
    show_default=True,
    help="The metric that orders the board.",
)
@click.option(
    "--view",
    metavar="VIEW",
    default="all",
    show_default=True,
    help="The predictions that count on the board: all, new-source, new-target, both-new or paper.",
)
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
def run(across: str | None, groups: bool, format: str, setup: dict[str, Any], **options: Any) -> None:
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


@click.command()
@click.argument("words", nargs=-1, metavar="METHOD [RIVAL] [MATRIX|FILE]...")
@click.option("--suite", metavar="NAME", help="Compare on a suite, and across it.")
@protocols_option
@sides_option
@predictions_option
@repeats_option
@seed_option
@format_option
@reading_options
@setup_options
def compare(words: Sequence[str], format: str, setup: dict[str, Any], **options: Any) -> None:
    """The difference of two methods, with its interval and p.

    Without a RIVAL, it is the best other default method. A file of --predictions can stand for either.
    """
    from ...report.board import BESIDE, select

    harness = xlbench.Harness(**setup)
    methods = list(takewhile(lambda word: not _is_matrix(word, options["predictions"], harness), words[:2]))
    named = dict(zip(("method", "rival"), methods, strict=False))
    table = xlbench.compare(**named, matrices=words[len(methods) :], harness=harness, **options)
    if format not in ("json", "csv"):
        constant = [name for name in ("method", "rival") if table[name].nunique() == 1]
        if format == "table":
            method, rival = (table[n].iloc[0] if n in constant else f"each {n}" for n in ("method", "rival"))
            echo(f"{method} (value) against {rival}{' (rival)' * ('rival' in constant)}")
            echo()
        headings = {"rival_value": "rival"} if "rival" in constant else {}
        if format != "table":  # which has the names in its first line
            columns = {"method": "value", "rival": "rival_value"}
            headings = {columns[name]: table[name].iloc[0] for name in constant}
        shown = [index for metric in BESIDE for index in select(table, metric, "all").index]
        table = table.loc[sorted(shown) or table.index[table["view"] == "all"]].drop(
            columns=["view", *constant]
        )
        table["better"] = table["better"].where(table["p"].notna(), "not tested")
        table = table.rename(columns=headings)
    echo_table(table, format)


def _is_matrix(word: str, predictions: Sequence[str], harness: "xlbench.Harness") -> bool:
    """An unknown word counts as a method, and so does a name that is both."""
    from ...base.tomlfiles import raw_toml

    path, catalog = Path(word).expanduser(), harness.catalog
    stems = [Path(file).stem for file in predictions]
    if word.lower() in catalog.methods or word in (*predictions, *stems):
        return False
    if path.suffix.lower() == ".toml":
        return "predictor" not in raw_toml(path)
    exists = os.path.exists(path)  # noqa: PTH110 (Path.exists raises for a name that is too long)
    return exists or word.lower() in {*catalog.matrices, *catalog.suites} or path.suffix[1:2].isalpha()


@click.command()
@matrices_argument
@click.option("--suite", metavar="NAME", help="Try them on a suite, and across it.")
@click.option(
    "--provider", "providers", metavar="NAME", multiple=True, help="As wals or uriel:genetic. [default: all]"
)
@click.option("--features", metavar="FILE", multiple=True, help="Your own vectors or distances.")
@click.option("-m", "--method", metavar="METHOD", help="The method that they are added to.")
@protocols_option
@repeats_option
@seed_option
@click.option("--out", metavar="FILE", help="Save the result as JSON, for a leaderboard.")
@format_option
@reading_options
@setup_options
def ablate(format: str, setup: dict[str, Any], **options: Any) -> None:
    """Is a feature any good? Its gain alone, and added to a method.

    JSON and CSV have every matrix and metric.
    """
    from ...report.ablations import as_markdown, headline, legend, verdicts

    table = xlbench.ablate(**options, **setup)
    if format in ("json", "csv"):
        echo_table(table, format)
    elif format == "markdown":
        echo_data(as_markdown(table))
    elif format == "latex":
        echo_table(headline(table), format)
    else:
        for (matrix, protocol), rows in headline(table).groupby(["matrix", "protocol"], sort=False):
            across = ", mean over its matrices" * (matrix == table.attrs["suite"])
            echo(f"{matrix}{across}: gain under {protocol}", bold=True)
            echo()
            echo_table(verdicts(rows))
            echo()
        echo(legend(table.attrs["method"]))
    if options["out"]:
        xlbench.note(f"Saved in {options['out']}.")
    if not table.attrs["complete"]:
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("matrix", metavar="MATRIX|FILE")
@click.option("-m", "--method", metavar="METHOD", required=True, help="A name or a TOML file.")
@click.option("-p", "--protocol", metavar="PROTOCOL", help="Which scores to hold out. [default: lolo]")
@click.option("--metric", metavar="METRIC", help="The score to test. [default: skill; for rankers, spearman]")
@click.option(
    "--replicates",
    type=click.IntRange(max=100_000),
    metavar="N",
    help="Of each permutation test. [default: 19 to 99, by the matrix's size]",
)
@click.option(
    "--blocks", type=int, metavar="N", help="Shuffle features in about N blocks. [default: 12 or 24]"
)
@repeats_option
@seed_option
@click.option("--out", metavar="DIR", help="Save an HTML report, with its tables and figures.")
@format_option
@reading_options
@setup_options
def audit(format: str, setup: dict[str, Any], **options: Any) -> None:
    """Is this score real? Test it against controls and shuffles.

    JSON and CSV have every figure; the other formats have the main ones.
    """
    from ...auditing.outcome import HEADINGS, PAGE

    done = xlbench.examine(**options, **setup)
    if format == "table":
        echo(done.title)
        for check, finding in done.findings.items():
            echo()
            echo(HEADINGS[check], bold=True)
            for sentence in finding.sentences:
                echo(sentence, "  ")
        echo()
        echo_table(done.summary)
        echo()
        echo(done.verdict)
    elif format in ("json", "csv"):
        echo_table(done.table, format)
    else:
        echo_table(done.summary, format)
        xlbench.note(done.verdict)
    if options["out"]:
        xlbench.note(f"The report is {Path(options['out']) / PAGE}.")
    elif format == "table":
        xlbench.note("--out DIR saves a report with figures.")
    if not done.complete:
        raise click.exceptions.Exit(1)


@click.command()
@matrices_argument
@click.option("--suite", metavar="NAME", help="The folds of a suite, such as core.")
@protocols_option
@click.option("--scores", is_flag=True, help="Add the score of each training pair.")
@repeats_option
@seed_option
@click.option("--format", type=FORMATS, help="[default: csv; on a terminal, table]")
@reading_options
@registry_options
def folds(format: str | None, setup: dict[str, Any], **options: Any) -> None:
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
