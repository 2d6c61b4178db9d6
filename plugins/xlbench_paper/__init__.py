"""The reproduction of Harmsen et al. 2026."""

import click

import xlbench


@xlbench.hookimpl
def xlbench_commands() -> list[click.Command]:
    from .command import command

    return [command]
