"""Starting and checking a plugin."""

import shlex
from pathlib import Path
from typing import Any

import click

import xlbench

from .. import echo, echo_table, format_option, reading_options
from ..flags import worker_options
from ..printing import echo_lines


@click.group()
def new() -> None:
    """Start a plugin package, or register a matrix. Nothing is overwritten."""


def _package(kind: str, name: str, out: str | None) -> None:
    files = xlbench.new_plugin(kind, name, out)["file"]
    echo_lines("\n".join(files))
    folder, name = (
        Path(files[0]).parent,
        Path(files[2]).parent.name.removeprefix("xlbench_").replace("_", "-"),
    )
    # Without ./ pip would look for the name on the package index.
    path = str(folder) if folder.is_absolute() else f"./{folder.as_posix()}"
    steps = [f"pip install -e {shlex.quote(path)}", f"xlbench check {name}", f"xlbench run -m {name}"]
    xlbench.note(f"Edit {files[2]}, then:", *(f"  {step}" for step in [*steps, f"xlbench submit {name}"]))


@new.command()
@click.argument("name")
@click.option("--out", metavar="DIR", help="The package's folder. [default: NAME]")
def predictor(name: str, out: str | None) -> None:
    """A package with a predictor and its tests."""
    _package("predictor", name, out)


@new.command()
@click.argument("name")
@click.option("--out", metavar="DIR", help="The package's folder. [default: NAME]")
def features(name: str, out: str | None) -> None:
    """A package with a feature provider, its method and tests."""
    _package("features", name, out)


@new.command()
@click.argument("file")
@click.option("--out", metavar="TOML|DIR", help="Where the TOML goes. [default: beside FILE]")
@reading_options
def matrix(file: str, out: str | None, reading: dict[str, Any]) -> None:
    """The TOML file that registers FILE as a matrix."""
    [toml] = xlbench.new_matrix(file, out, reading)["file"]
    echo_lines(toml)
    xlbench.note("Fill in its description, licence and citation, then:", f"  xlbench run {shlex.quote(toml)}")


@click.command()
@click.argument("plugin", required=False)
@format_option
@worker_options
def check(plugin: str | None, format: str, setup: dict[str, Any]) -> None:
    """Try plugins on a made-up matrix, and explain each fault.

    PLUGIN is the name of a plugin, method, provider, protocol or matrix, a Python or TOML file, or a
    package folder. By default everything is checked. Nothing is downloaded.
    """
    table = xlbench.check(plugin, **setup)
    if format != "table":
        echo_table(table, format)
    else:
        for (status, kind), rows in table[table["status"] == "ok"].groupby(["status", "kind"], sort=False):
            echo(f"{status}: {kind} {', '.join(rows['name'])}")
        for detail, rows in table[table["status"] == "unavailable"].groupby("detail", sort=False):
            echo(f"not checked: {', '.join(rows['name'])}")
            echo(str(detail), "  ")
        for row in table[table["status"] == "failed"].to_dict("records"):
            echo(f"FAILED: {row['kind']} {row['name']}: {row['fault']}")
            echo(f"{row['detail']}.", "  ")
            echo(row["advice"], "  ")
    nothing_ran = (table["status"] == "unavailable").all()
    if nothing_ran or (table["status"] == "failed").any():
        raise click.exceptions.Exit(1)
