"""Command-line options that the three commands share."""

import click

from .options import Command, seed_option


def method_options(command: Command) -> Command:
    method = click.option(
        "-m", "--method", metavar="METHOD", help="Predict with this, in place of the advisor."
    )
    limits = click.option(
        "--range", "limits", type=(float, float), metavar="LOW HIGH", help="The scores that are possible."
    )
    return method(limits(seed_option(command)))


def grid_options(command: Command) -> Command:
    command = click.option("--square", is_flag=True, help="Every language is a source and a target.")(command)
    for name, ends in (("--add-targets", "targets"), ("--add-sources", "sources"), ("--add", "both")):
        command = click.option(name, metavar="LANG,...", multiple=True, help=f"More languages, as {ends}.")(
            command
        )
    return command
