import click

import xlbench

from .. import echo_table, format_option


@click.command("language")
@click.argument("labels", nargs=-1, required=True, metavar="LABEL...")
@format_option
def command(labels: tuple[str, ...], format: str) -> None:
    """What a language code or name stands for."""
    echo_table(xlbench.language(*labels), format)
