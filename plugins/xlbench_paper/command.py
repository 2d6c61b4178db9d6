"""`xlbench reproduce`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import xlbench
from xlbench.cli import echo, echo_table, format_option, setup_options

if TYPE_CHECKING:
    import pandas as pd


@click.command("reproduce", short_help="Repeat the analyses of Harmsen et al. 2026.")
@click.argument("experiments", nargs=-1, metavar="[E1 ... E5]")
@click.option("--nested", is_flag=True, help="Add E1's tuning sweep and nested tuning, the longest part.")
@click.option("--out", metavar="DIR", help="Save a report, its tables and its figures.")
@format_option
@setup_options
def command(experiments: tuple[str, ...], nested: bool, out: str | None, format: str, setup: Any) -> None:
    """Reproduce Harmsen et al. 2026, and compare each figure with theirs.

    E1: held-out prediction. E2: script. E3: scripts and families held out. E4: which features matter.
    E5: the best source. By default all run. Stopped part-way, the same command goes on from there.
    """
    from .published import summary
    from .reproduction import reproduce

    table = reproduce(experiments, nested=nested, out=out, **setup)
    if format == "table":
        echo_table(_readable(table))
        echo()
        echo(summary(table))
    else:
        echo_table(table, format)
    if out:
        xlbench.note(f"Saved in {out}; open report.html.")


def _readable(table: pd.DataFrame) -> pd.DataFrame:
    """Within 100 columns."""
    shown = table[["id", "expected", "value", "tolerance", "kind", "status"]]
    return shown.rename(columns={"expected": "paper", "value": "ours"})
