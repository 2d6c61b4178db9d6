from typing import Any

import click

import xlbench

from .. import echo, echo_table, format_option, reading_options, setup_options

MOST_LABELS = 40


@click.command("inspect")
@click.argument("matrix", metavar="MATRIX|FILE")
@format_option
@reading_options
@setup_options
def command(matrix: str, format: str, reading: dict[str, Any], setup: dict[str, Any]) -> None:
    """What was read, how labels resolved, and feature coverage.

    The other formats list the measured pairs. With --by, the table shows how far the matrices agree.
    """
    if format != "table":
        echo_table(xlbench.inspect(matrix, reading, **setup), format)
        return
    if "by" in reading:
        _compare(xlbench.Harness(**setup).matrices(matrix, reading))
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


def _compare(matrices: "list[xlbench.Matrix]") -> None:
    for matrix in matrices:
        echo(f"{matrix.name}: {len(matrix):,} pairs of {len(matrix.languages)} languages.")
    if len(matrices) > 1:
        echo()
        echo_table(xlbench.agreement(matrices))
        echo()
        echo(
            "Agreement on the pairs that both measured. spearman: over all of them. target_spearman: among "
            "one target's sources, on average. same_best: the share of targets with the same best source."
        )
