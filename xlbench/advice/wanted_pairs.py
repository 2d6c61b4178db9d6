"""The pairs that a user cares about, measured or not, from a matrix or a plain list of languages."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints, Mask
from ..base.errors import InputError
from ..base.notes import note
from ..base.options import as_list, option
from ..base.wording import about, counted, listed
from ..core.matrix import Matrix
from ..harness.matrix_sources import matrix_source
from ..harness.session import Harness, MatrixLike
from ..reading.files import File
from ..reading.lexicon import Lexicon
from ..reading.loading import read
from ..reading.read_options import MAX_LANGUAGES, Options, check_language_count
from ..reading.vocabulary import LANGUAGE, mentions
from .named_languages import Labels, look_up, note_mappings, split_labels, with_languages

LARGEST_LIST_BYTES = 1_000_000  # a larger file is a table, and is not read twice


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


def labels_in(given: Labels | Path, reading: Mapping[str, Any]) -> list[str]:
    """Labels as they are given, where the name of a file stands for those that it lists."""
    labels = []
    for each in as_list(given):
        if isinstance(each, Path) or os.path.isfile(each):  # noqa: PTH113  (Path raises on a long text)
            with about(str(each)):
                if not (found := _listed(Path(each), reading)):
                    raise InputError("it is not a list with one language a line.")
            labels += found
        else:
            labels.append(each)
    return labels


def matrix_or_list(harness: Harness, given: MatrixLike | Sequence[str], reading: Mapping[str, Any]) -> Matrix:
    """A matrix as any command reads it, or a list of labels: in Python, or in a file."""
    if isinstance(given, Sequence) and not isinstance(given, str):
        return _unmeasured("languages", list(given), reading)
    path = None if isinstance(given, Matrix) else matrix_source(harness.catalog, given)
    if isinstance(path, Path) and path.is_file() and path.stat().st_size <= LARGEST_LIST_BYTES:
        with about(str(path)):
            labels = _listed(path, reading)
        if labels:
            return _unmeasured(path.stem, labels, reading)
    return harness.matrix(given, reading)


def _listed(path: Path, reading: Mapping[str, Any]) -> list[str]:
    """The labels of a file that has one a line, or all on one line; none if it is anything else."""
    grids = [
        grid for grid in File.read(path).grids(Options(sheet=reading.get("sheet"))) if grid.extents.any()
    ]
    if len(grids) != 1:
        return []
    [grid], lexicon = grids, Lexicon(reading.get("label"))
    filled = np.flatnonzero(grid.extents).tolist()
    rows = [[cell for cell in grid.row(row) if cell] for row in filled[: 2 * MAX_LANGUAGES]]
    if len(rows) > 1 and grid.extents[filled[0]] > 2 and not grid.aligned and not rows[0][0].startswith("#"):
        return []  # the header of a table, perhaps an empty one
    rows = [row for row in rows if row and not row[0].startswith("#")]
    lines = [(" " if grid.aligned else ", ").join(row) for row in rows]
    if len(rows) > 1 and mentions(lines[0], LANGUAGE) and not (lexicon.find(lines[0]) and lines[0].islower()):
        rows, lines = rows[1:], lines[1:]  # a header or a title
    labels = rows[0] if len(rows) == 1 and not lexicon.find(lines[0]) else lines
    one_column = all(len(row) == 1 for row in rows)
    known = sum(lexicon.find(label) is not None for label in labels[:50])
    return labels if one_column or known > 0.7 * len(labels[:50]) else []


def _unmeasured(name: str, labels: list[str], reading: Mapping[str, Any]) -> Matrix:
    labels = list(dict.fromkeys(label.strip() for label in labels))
    lexicon = Lexicon(reading.get("label"))
    left_out = lexicon.left_out(labels)
    with about(name):
        check_language_count(len(labels), "labels")
        languages = lexicon.resolve([label for label in labels if label not in left_out])
        if len({(each.key, each.glottocode, each.script) for each in languages.values()}) < 2:
            raise InputError("a pair takes two languages.")
    labels = list(languages)
    # As a ring of empty pairs, so that the reader settles spellings just as it will once there are scores.
    ring = pd.DataFrame({"source": labels, "target": [*labels[1:], labels[0]], "score": np.nan})
    meaning = {key: reading[key] for key in ("lower_is_better", "transform") if key in reading}
    ringed = read(ring, Options(source="source", target="target", score="score", **meaning), lexicon, name)
    matrix = ringed.matrix
    note(f"{name}: a list of {counted(len(matrix.languages), 'language')}.", *ringed.notes)
    return replace(matrix, listed=(frozenset(matrix.labels),) * 2)
