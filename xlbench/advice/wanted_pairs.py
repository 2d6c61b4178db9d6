"""The pairs that a user cares about, measured or not."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..base.notes import note
from ..base.options import option
from ..base.wording import listed
from ..core.matrix import Matrix
from .named_languages import Labels, look_up, note_mappings, split_labels, with_languages


@dataclass(frozen=True, eq=False)
class WantedPairs:
    """`is_source` and `is_target` have an item for each of the matrix's languages."""

    matrix: Matrix
    is_source: Mask
    is_target: Mask

    @classmethod
    def of(cls, matrix: Matrix) -> "WantedPairs":
        """Each language at the ends where its file has it; at both, if it has it at neither."""
        positions = np.arange(len(matrix.languages))
        source, target = (
            np.isin(positions, end) | np.isin(matrix.labels, list(labels))
            for end, labels in zip((matrix.source, matrix.target), matrix.listed, strict=True)
        )
        return cls(matrix, source | ~target, target | ~source)

    @cached_property
    def cells(self) -> tuple[Ints, Ints]:
        """The source and the target of every pair, by source."""
        wanted = np.outer(self.is_source, self.is_target)
        np.fill_diagonal(wanted, False)
        source, target = np.nonzero(wanted)
        return source, target

    @cached_property
    def values(self) -> Floats:
        """The measured value of each of `cells`, or NaN."""
        return measured_values(self.matrix, *self.cells)

    @property
    def size(self) -> str:
        return f"{self.is_source.sum():,} x {self.is_target.sum():,}"

    def note_complete(self) -> None:
        note(f"Every pair of the {self.size} grid is measured. {option('add')} brings in other languages.")


def measured_values(matrix: Matrix, source: Ints, target: Ints) -> Floats:
    square = np.full((len(matrix.languages),) * 2, np.nan)
    square[matrix.source, matrix.target] = matrix.values
    return square[source, target]


def measured_scores(matrix: Matrix, source: Ints, target: Ints) -> Floats:
    """As `measured_values`, on the scale of `matrix.scores`."""
    return measured_values(replace(matrix, values=matrix.scores), source, target)


def wanted_grid(
    matrix: Matrix,
    add: Labels,
    add_sources: Labels,
    add_targets: Labels,
    square: bool,
    reading: Mapping[str, Any],
) -> WantedPairs:
    """The grid of `matrix`, with more languages at both ends or at one."""
    both, sources, targets = (split_labels(given, matrix) for given in (add, add_sources, add_targets))
    found = look_up(list(dict.fromkeys(both + sources + targets)), matrix.languages, reading.get("label"))
    note_mappings(found)
    own = WantedPairs.of(matrix)
    larger = with_languages(matrix, (language for each in found.values() for language in each))

    def at_end(mask: Mask, added: list[str]) -> Mask:
        labels = [*np.array(matrix.labels)[mask], *(x.label for label in added for x in found[label])]
        return np.isin(larger.labels, labels) | square

    grid = WantedPairs(larger, at_end(own.is_source, both + sources), at_end(own.is_target, both + targets))
    if not square and np.isnan(own.values).any():
        for end, mask in (("sources", ~grid.is_target), ("targets", ~grid.is_source)):
            if alone := [label for label in np.array(larger.labels)[mask] if label in matrix.labels]:
                note(
                    f"Only {end}, as in the file: {listed(alone)}. "
                    f"{option('square', True)} puts all at both ends."
                )
    return grid
