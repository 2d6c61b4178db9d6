import os
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

import click

import xlbench

from .. import echo, echo_table, format_option, reading_options, seed_option, setup_options
from ..flags import predictions_option, repeats_option, sides_option


@click.command("compare")
@click.argument("words", nargs=-1, metavar="METHOD [RIVAL] [MATRIX|FILE]...")
@click.option("--suite", metavar="NAME", help="Compare on a suite, and across it.")
@click.option("-p", "--protocol", "protocols", metavar="PROTOCOL", multiple=True)
@sides_option
@predictions_option
@repeats_option
@seed_option
@format_option
@reading_options
@setup_options
def command(words: Sequence[str], format: str, setup: dict[str, Any], **options: Any) -> None:
    """The paired difference of two methods, with its interval and p.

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
