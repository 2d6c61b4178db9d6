"""The files that a command reads, which its output must not replace."""

from collections.abc import Sequence
from pathlib import Path

from ..reading import TomlMatrix
from .session import Harness


def files_behind(harness: Harness, matrices: Sequence[object]) -> list[Path]:
    files = []
    for matrix in matrices:
        source = harness.matrix_source(matrix) if isinstance(matrix, str | Path) else matrix
        if isinstance(source, TomlMatrix):
            files += source.files
        elif isinstance(source, Path):
            files.append(source)
    return files
