from pathlib import Path
from typing import Any

import click

import xlbench

from .. import echo, echo_table, format_option, reading_options, seed_option, setup_options
from ..flags import repeats_option


@click.command("audit")
@click.argument("matrix", metavar="MATRIX|FILE")
@click.option("-m", "--method", metavar="METHOD", required=True, help="A name or a TOML file.")
@click.option("-p", "--protocol", metavar="PROTOCOL", help="[default: lolo]")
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
def command(format: str, setup: dict[str, Any], **options: Any) -> None:
    """Is this score real? Test a method against controls and shuffles.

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
