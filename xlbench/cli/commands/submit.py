from typing import Any

import click

import xlbench

from .. import echo_table, format_option, setup_options


@click.command("submit")
@click.argument("methods", nargs=-1, metavar="METHOD...")
@click.option("--defaults", is_flag=True, help="Submit every default method.")
@click.option("--suite", metavar="NAME", help="The suite to run. [default: the leaderboard's]")
@click.option("--matrix", metavar="NAME", help="One registered matrix, under the default protocols.")
@click.option("--author", metavar="NAME", help="[default: git's user.name]")
@click.option("--out", metavar="DIR", default="leaderboard/entries", show_default=True)
@click.option("--reuse/--no-reuse", default=True, help="Keep a stale entry's results that still hold.")
@format_option
@setup_options
def command(format: str, setup: dict[str, Any], **options: Any) -> None:
    """Check methods, run them on a suite, and write their leaderboard entries."""
    written = xlbench.submit(**options, **setup)
    echo_table(written, format)
    xlbench.note(*written.attrs["next_steps"])
