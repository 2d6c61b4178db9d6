"""`xlbench fill`: a score for every cell of a partly measured matrix."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Unpack

import numpy as np
import pandas as pd

from ..base.errors import InputError
from ..base.notes import note
from ..base.options import as_list
from ..base.storage import OutputFolder
from ..base.wording import counted, listed
from ..catalog.names import Paths
from ..core.pairs import Pairs
from ..harness.matrix_sources import files_behind
from ..harness.session import Harness, MatrixLike, MethodLike, Setup, harness_for
from ..report.tables import render
from ..scoring.fitting import INTERVAL_LEVEL
from .estimates import Limits, estimate, limits_of, within
from .language_lists import matrix_or_list
from .named_languages import Labels
from .own_facts import note_corpus, warn_of_unread_sides, with_feature_files
from .wanted_pairs import WantedPairs, wanted_grid

TABLE = "filled.csv"
FIGURES: dict[str, Literal["png", "pdf"]] = {"heatmap.png": "png", "heatmap.pdf": "pdf"}


def fill(
    matrix: MatrixLike,
    *,
    add: Labels = (),
    add_sources: Labels = (),
    add_targets: Labels = (),
    square: bool = False,
    features: Paths = (),
    sides: MatrixLike | Sequence[MatrixLike] = (),
    method: MethodLike | None = None,
    limits: Limits | None = None,
    seed: int = 0,
    out: str | Path | None = None,
    reading: Mapping[str, Any] | None = None,
    harness: Harness | None = None,
    **setup: Unpack[Setup],
) -> pd.DataFrame:
    """Predict the missing scores of a matrix, with intervals.

    A row for each source and target, in the matrix's own units. A measured score is its own interval.

    add, add_sources, add_targets: more languages, at both ends or at one.
    square: every language is both a source and a target.
    features: files of facts about languages, such as the size of their training data.
    sides: the scores of another model or task.
    limits: the least and the greatest possible score, if the metric's name does not imply them.
    out: a folder for the table and a heatmap.
    """
    harness, reading = harness_for(harness, setup), reading or {}
    advisor = harness.method(harness.catalog.defaults.advisor if method is None else method)
    if advisor.ranks_only:
        raise InputError(f"{advisor.name} orders sources and predicts no scores. Choose another with -m.")
    loaded = harness.with_sides(matrix_or_list(harness, matrix, reading), sides, reading)
    warn_of_unread_sides(harness, advisor, loaded)
    limits = limits_of(loaded, limits)
    grid = wanted_grid(loaded, add, add_sources, add_targets, square, reading)
    advisor = with_feature_files(harness, advisor, features, grid.matrix, reading)
    inputs = files_behind(harness.catalog, [matrix, *as_list(sides), *map(Path, as_list(features))])
    folder = None if out is None else OutputFolder(out, [TABLE, *FIGURES], inputs)

    source, target = grid.cells
    gaps = np.isnan(grid.values)
    values = np.tile(grid.values, (3, 1))
    if gaps.any():
        note_corpus(harness, advisor, grid.matrix, *map(np.flatnonzero, (grid.is_source, grid.is_target)))
        cells = source[gaps], target[gaps]
        predicted = estimate(harness, grid.matrix, advisor, cells, seed).in_units(grid.matrix)
        values[:, gaps] = within(limits, predicted)
        level = "without intervals" if np.isnan(predicted[1, 0]) else f"with {INTERVAL_LEVEL:.0%} intervals"
        note(
            f"{grid.size} grid: {len(loaded):,} measured, {gaps.sum():,} predicted by {advisor.name} {level}."
        )
        _note_caveats(grid)
    else:
        grid.note_complete()
    labels = np.array(grid.matrix.labels, object)
    table = pd.DataFrame(
        {"source": labels[source], "target": labels[target]}
        | dict(zip(("score", "low", "high"), values, strict=True))
        | {"measured": ~gaps, **loaded.info.meaning}
    )
    place = labels.argsort().argsort()
    ordered = table.take(np.argsort(place[source] * len(place) + place[target])).reset_index(drop=True)
    if folder:
        folder.write({TABLE: render(ordered, "csv"), **_heatmaps(grid, table)})
        note(f"Saved {', '.join([TABLE, *FIGURES])} in {out}.")
    return ordered


def _note_caveats(grid: WantedPairs) -> None:
    matrix = grid.matrix
    for end, wanted, measured in (
        ("source", grid.is_source, matrix.source),
        ("target", grid.is_target, matrix.target),
    ):
        if unseen := [matrix.labels[i] for i in np.setdiff1d(np.flatnonzero(wanted), measured)]:
            note(f"Expect larger errors for {counted(len(unseen), end)} with no score: {listed(unseen)}.")
    if matrix.info.ranks_only:
        note(f"{matrix.name} holds ranks, so a prediction is an expected rank among its measured sources.")


def _heatmaps(grid: WantedPairs, table: pd.DataFrame) -> dict[str, bytes]:
    from ..report import figure_bytes, heatmap

    matrix = grid.matrix
    figure = heatmap(
        Pairs(matrix.languages, *grid.cells),
        table["score"],
        title=f"{matrix.name}: {len(matrix):,} pairs measured, {len(table) - len(matrix):,} predicted",
        marked=table["measured"],
        **matrix.info.colour_bar,
    )
    return {name: figure_bytes(figure, kind) for name, kind in FIGURES.items()}
