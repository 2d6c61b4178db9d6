"""Plain lists of languages, in Python or in a file, which stand for a matrix with no scores yet."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..base.errors import InputError
from ..base.notes import note
from ..base.options import as_list
from ..base.wording import about, counted
from ..core.matrix import Matrix
from ..harness.matrix_sources import matrix_source
from ..harness.session import Harness, MatrixLike
from ..reading.files import File
from ..reading.lexicon import Lexicon
from ..reading.loading import read
from ..reading.read_options import MAX_LANGUAGES, Options, check_language_count
from ..reading.text_grid import TextGrid
from ..reading.vocabulary import LANGUAGE, mentions
from .named_languages import Labels

LARGEST_LIST_BYTES = 1_000_000  # a larger file is a table, and is not read twice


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
    if path := small_file(harness, given):
        with about(str(path)):
            labels = _listed(path, reading)
        if labels:
            return _unmeasured(path.stem, labels, reading)
    return harness.matrix(given, reading)


def small_file(harness: Harness, given: object) -> Path | None:
    path = matrix_source(harness.catalog, given) if isinstance(given, str | Path) else None
    if isinstance(path, Path) and path.is_file() and path.stat().st_size <= LARGEST_LIST_BYTES:
        return path
    return None


def filled_grids(path: Path, reading: Mapping[str, Any]) -> list[TextGrid]:
    return [grid for grid in File.read(path).grids(Options(sheet=reading.get("sheet"))) if grid.extents.any()]


def _listed(path: Path, reading: Mapping[str, Any]) -> list[str]:
    """The labels of a file that has one a line, or all on one line; none if it is anything else."""
    grids = filled_grids(path, reading)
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
