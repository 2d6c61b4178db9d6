from typing import Any

import click

import xlbench

from .. import echo, echo_table, format_option, reading_options, seed_option, setup_options
from ..flags import repeats_option
from ..printing import echo_data


@click.command("ablate")
@click.argument("matrices", nargs=-1, metavar="[MATRIX|FILE]...")
@click.option("--suite", metavar="NAME", help="Try them on a suite, and across it.")
@click.option(
    "--provider", "providers", metavar="NAME", multiple=True, help="As wals or uriel:genetic. [default: all]"
)
@click.option("--features", metavar="FILE", multiple=True, help="Your own vectors or distances.")
@click.option("-m", "--method", metavar="METHOD", help="The method that they are added to.")
@click.option("-p", "--protocol", "protocols", metavar="PROTOCOL", multiple=True)
@repeats_option
@seed_option
@click.option("--out", metavar="FILE", help="Save the result as JSON, for a leaderboard.")
@format_option
@reading_options
@setup_options
def command(format: str, setup: dict[str, Any], **options: Any) -> None:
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
