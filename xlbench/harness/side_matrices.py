"""Side matrices: reading one as its matrix was read, and refusing one that would give the scores away."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..base.errors import InputError
from ..base.notes import note
from ..base.options import spelling
from ..core.matrix import Matrix
from ..scoring.same_scores import holds_same_scores
from .alignment import aligned
from .matrix_sources import is_file

if TYPE_CHECKING:
    from .session import Harness, MatrixLike

LAYOUT = ("rows", "source", "target", "score", "pattern", "label")


def load_side(harness: Harness, given: MatrixLike, matrix: Matrix, reading: Mapping[str, Any]) -> Matrix:
    """`reading` is that of `matrix`."""
    from_file = is_file(harness.catalog, given)
    return _checked(_read(harness, given, matrix, reading) if from_file else harness.matrix(given), matrix)


def _read(harness: Harness, given: MatrixLike, matrix: Matrix, reading: Mapping[str, Any]) -> Matrix:
    """A file that does not explain itself is taken to be laid out, and meant, as the matrix is."""
    side = None
    if layout := {name: reading[name] for name in LAYOUT if name in reading}:
        with contextlib.suppress(InputError):
            side = harness.matrix(given, layout)
    side = _as_it_stands(harness, given) if side is None else side
    if side.info.metric != matrix.info.metric or not reading.keys() & {"lower_is_better", "transform"}:
        return side
    transform = matrix.info.transform if (side.values > 0).all() else "none"
    meant = replace(side.info, higher_is_better=matrix.info.higher_is_better, transform=transform)
    return replace(side, info=meant)


def _as_it_stands(harness: Harness, given: MatrixLike) -> Matrix:
    """The command's own options would not reach it, so a message names those of a TOML file."""
    try:
        with spelling("toml") as spelt:
            return harness.matrix(given)
    except InputError as error:
        advice = "\nA side matrix takes these from a matrix TOML. `xlbench new matrix FILE` drafts one."
        raise InputError(f"{error}{advice if spelt.named else ''}") from error


def _checked(side: Matrix, matrix: Matrix) -> Matrix:
    """`side`, if it says something about the pairs of `matrix` without being that matrix."""
    other = aligned(side, matrix)
    if holds_same_scores(matrix, other.table) or (len(matrix) and side.digest == matrix.digest):
        raise InputError(
            f"The side matrix {side.name} holds the scores of {matrix.name} itself, so a method would read "
            "the held-out scores from it. Give the scores of another model or task."
        )
    if len(matrix) and not other.matches.any():
        raise InputError(f"The side matrix {side.name} has none of the languages of {matrix.name}.")
    if len(matrix) and (covered := int(np.isfinite(other.at(matrix.pairs)).sum())) < len(matrix):
        note(f"{side.name} has scores for {covered:,} of the {len(matrix):,} pairs of {matrix.name}.")
    return side
