import shlex
from pathlib import Path
from typing import Any

import click

import xlbench

from .. import reading_options
from ..printing import echo_lines


@click.group("new")
def command() -> None:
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


@command.command()
@click.argument("name")
@click.option("--out", metavar="DIR", help="The package's folder. [default: NAME]")
def predictor(name: str, out: str | None) -> None:
    """A package with a predictor and its tests."""
    _package("predictor", name, out)


@command.command()
@click.argument("name")
@click.option("--out", metavar="DIR", help="The package's folder. [default: NAME]")
def features(name: str, out: str | None) -> None:
    """A package with a feature provider, a method that uses it, and tests."""
    _package("features", name, out)


@command.command()
@click.argument("file")
@click.option("--out", metavar="TOML|DIR", help="Where the TOML goes. [default: beside FILE]")
@reading_options
def matrix(file: str, out: str | None, reading: dict[str, Any]) -> None:
    """The TOML file that registers FILE as a matrix."""
    [toml] = xlbench.new_matrix(file, out, reading)["file"]
    echo_lines(toml)
    xlbench.note("Fill in its description, licence and citation, then:", f"  xlbench run {shlex.quote(toml)}")
