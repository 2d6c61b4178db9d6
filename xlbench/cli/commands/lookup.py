"""What is registered, and what was read."""

from typing import Any

import click

import xlbench

from .. import echo, echo_table, format_option, reading_options, registry_options, setup_options
from ..printing import echo_data

MOST_LABELS = 40
# What fits a terminal; the other formats have every column.
LISTED_COLUMNS = {
    "matrices": ["name", "suite", "study", "task", "model", "metric"],
    "features": ["name", "description"],
    "methods": ["name", "default", "description"],
    "protocols": ["name", "default", "description"],
    "suites": ["name", "protocols", "description"],
    "plugins": ["name", "package", "version", "status", "provides"],
}


@click.command()
@click.argument("matrix", metavar="MATRIX|FILE")
@format_option
@reading_options
@setup_options
def inspect(matrix: str, format: str, reading: dict[str, Any], setup: dict[str, Any]) -> None:
    """What was read, how labels resolved, and feature coverage.

    The other formats list the measured pairs. With --by, the table shows how far the matrices agree.
    """
    if format != "table":
        echo_table(xlbench.inspect(matrix, reading, **setup), format)
        return
    if "by" in reading:
        _echo_agreement(xlbench.Harness(**setup).matrices(matrix, reading))
        return
    overview = xlbench.overview(matrix, reading, **setup)
    loaded, languages = overview.matrix, overview.languages
    sources, targets = (languages["as_source"] > 0).sum(), (languages["as_target"] > 0).sum()
    echo(
        f"{loaded.name}: {sources} sources x {targets} targets, {len(loaded):,} pairs, "
        f"{overview.gaps:,} gaps."
    )
    for fact in ("description", "task", "model", "metric", "license", "citation"):
        if value := getattr(loaded.info, fact):
            echo(f"{fact.capitalize()}: {value}")
    if loaded.features.names:
        echo(f"Its own feature columns: {', '.join(loaded.features.names)}")
    if overview.source_variance >= 0:
        echo(
            f"Share of variance: source {overview.source_variance:.2f}, "
            f"target {overview.target_variance:.2f}."
        )
    echo()
    echo_table(languages.loc[:, :"as_target"].sort_values("label"))
    echo()
    echo("Feature coverage")
    for provider in overview.providers.to_dict("records"):
        if provider["provider"] not in languages:
            echo(f"{provider['provider']}: unavailable", "  ")
        else:
            known = f"{provider['languages']:.0f} of {len(languages)} languages"
            echo(f"{provider['provider']}: {known}, {provider['coverage']:.0%} of values", "  ")
            if provider["lacks"]:
                echo(f"lacks {xlbench.listed(provider['lacks'], MOST_LABELS)}", "    ")
            if provider["fallbacks"]:
                swaps = [f"{used} for {label}" for label, used in provider["fallbacks"].items()]
                echo(f"uses {xlbench.listed(swaps, MOST_LABELS)}", "    ")
        for line in provider["notes"]:
            echo(line, "    ")


def _echo_agreement(matrices: "list[xlbench.Matrix]") -> None:
    for matrix in matrices:
        echo(f"{matrix.summary}.")
    if len(matrices) > 1:
        echo()
        echo_table(xlbench.agreement(matrices))
        echo()
        echo(
            "Agreement on the pairs that both measured. spearman: over all of them. target_spearman: among "
            "one target's sources, on average. same_best: the share of targets with the same best source."
        )


@click.command()
@click.argument("labels", nargs=-1, required=True, metavar="LABEL...")
@format_option
def language(labels: tuple[str, ...], format: str) -> None:
    """What a language code or name stands for."""
    echo_table(xlbench.language(*labels), format)


@click.command("list")
@click.argument("kind", type=click.Choice(tuple(LISTED_COLUMNS), case_sensitive=False))
@format_option
@registry_options
def list_registered(kind: str, format: str, setup: dict[str, Any]) -> None:
    """Matrices, features, methods, protocols, suites or plugins."""
    table = xlbench.list_registered(kind, **setup)
    if format != "table":
        echo_table(table, format)
        return
    echo_table(table[LISTED_COLUMNS[kind]])
    if detail := {"suites": "matrices", "plugins": "error"}.get(kind):
        for name, text in table.set_index("name")[detail].dropna().items():
            echo()
            echo(f"{name}: {text}")


@click.command()
@click.argument("names", nargs=-1, metavar="[MATRIX|SUITE|PROVIDER]...")
@format_option
@setup_options
def fetch(names: tuple[str, ...], format: str, setup: dict[str, Any]) -> None:
    """Download data now, for use without a network. By default, all of it."""
    table = xlbench.fetch(names, **setup)
    echo_table(table.drop(columns="reason") if format == "table" else table, format)
    for reason, group in table.groupby("reason", sort=False) if format == "table" else ():
        echo()
        echo(f"{', '.join(group['name'])}: {reason}")
    if (table["status"] != "ok").any():
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("things", nargs=-1, metavar="[DIR|NAME]...")
@registry_options
def cite(things: tuple[str, ...], setup: dict[str, Any]) -> None:
    """BibTeX for xlbench and for what a run used.

    DIR is a run saved with --out. NAME is a matrix, a suite, a method or a feature provider.
    """
    echo_data(xlbench.cite(things, **setup))
