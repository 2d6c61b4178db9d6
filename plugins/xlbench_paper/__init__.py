"""The reproduction of Harmsen et al. 2026."""

import click

import xlbench

__stateless__ = True  # nothing here keeps scores or edits a table, so folds need not be watched


@xlbench.hookimpl
def xlbench_commands() -> list[click.Command]:
    from .command import command

    return [command]
