"""Scores from other matrices, as a predictor receives them in `pairs.evidence`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..base.provenance import DataSource

if TYPE_CHECKING:
    from .matrix import MatrixInfo
    from .pairs import Pairs


@dataclass(frozen=True, eq=False)
class OtherMatrix:
    """Another matrix's scores, transformed so that higher is better, and aligned with the pairs at hand.

    pairs, scores: all that it measured, over its own languages.
    matches: [language at hand, language in `pairs`]: those that stand for it, such as its treebanks.
    """

    name: str
    info: MatrixInfo
    pairs: Pairs
    scores: Floats
    matches: Mask
    first_of_task: bool = False  # the registry's first matrix of its task
    sources: Sequence[DataSource] = ()

    def __post_init__(self) -> None:
        for shared in (self.scores, self.matches, self.pairs.source, self.pairs.target):
            shared.flags.writeable = False

    def __reduce__(self) -> tuple[Any, ...]:
        return OtherMatrix, tuple(getattr(self, field.name) for field in fields(self))

    def content_key(self) -> object:
        return [self.name, self.info, self.pairs, self.scores, self.matches, self.first_of_task]

    @cached_property
    def position(self) -> Ints:
        """For each language at hand, its first match among `pairs.languages`, or -1."""
        return np.where(self.matches.any(axis=1), self.matches.argmax(axis=1), -1)

    @cached_property
    def table(self) -> Floats:
        """Its scores by [source, target] among the languages at hand; NaN where it has none."""
        table = self.aligned(self.scores)
        table.flags.writeable = False
        return table

    def aligned(self, values: Floats) -> Floats:
        """As `table`, for any value of each of its pairs, such as a standardised score."""
        ours, theirs = (np.flatnonzero(self.matches.any(axis=axis)) for axis in (1, 0))
        matches = self.matches[np.ix_(ours, theirs)].astype(float)

        def total(of: Floats | float) -> Floats:
            square = np.zeros((len(self.pairs.languages),) * 2)
            square[self.pairs.source, self.pairs.target] = of
            return np.asarray(matches @ square[np.ix_(theirs, theirs)] @ matches.T)

        table, known = np.full((len(self.matches),) * 2, np.nan), np.isfinite(values)
        with np.errstate(invalid="ignore"):
            table[np.ix_(ours, ours)] = total(np.where(known, values, 0)) / total(known.astype(float))
        np.fill_diagonal(table, np.nan)
        return table

    def at(self, pairs: Pairs) -> Floats:
        """Its score for each of the pairs at hand, or NaN."""
        return self.table[pairs.source, pairs.target]


@dataclass(frozen=True, eq=False)
class Evidence:
    """What a predictor `wants` to know besides features. It never holds the scores of the matrix at hand.

    task, model, study: of the matrix at hand. A copy of a registered matrix has that one's study.
    withheld: every study that the matrix is part of. Nothing learnt from them may be used.
    sides: the side matrices that the user gave.
    others: the registered matrices of all other studies.
    missing: the names of those that could not be had.
    """

    task: str = ""
    model: str = ""
    study: str = ""
    withheld: tuple[str, ...] = ()
    sides: tuple[OtherMatrix, ...] = ()
    others: tuple[OtherMatrix, ...] = ()
    missing: tuple[str, ...] = ()
