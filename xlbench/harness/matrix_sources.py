"""What a matrix given by name, file or table stands for, and loading a registered one."""

import contextlib
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeGuard

import pandas as pd

from ..base.errors import InputError, Unavailable, Unreachable, describe
from ..base.options import option
from ..base.sealing import require_unsealed
from ..catalog.names import SHIPPED, Catalog, find
from ..core.interfaces import MatrixSource
from ..core.matrix import Matrix
from ..reading import TomlMatrix


def matrix_source(
    catalog: Catalog, matrix: str | Path | MatrixSource | pd.DataFrame
) -> MatrixSource | Path | pd.DataFrame:
    """What `matrix` stands for, without loading it."""
    if isinstance(matrix, MatrixSource | pd.DataFrame):
        return matrix
    if not isinstance(matrix, str | Path):
        raise InputError(f"{type(matrix).__name__} is not a matrix: give a name, a file or a DataFrame.")
    path = Path(matrix).expanduser()
    if isinstance(matrix, str) and matrix in catalog.matrices:
        return catalog.matrices[matrix]
    if path.suffix.lower() == ".toml":
        return TomlMatrix(path)
    if isinstance(matrix, Path) or path.suffix or len(path.parts) > 1 or os.path.exists(path):  # noqa: PTH110
        return path
    if matrix in catalog.suites:
        raise InputError(
            f"{matrix} is a suite, not a matrix. `run` and `compare` take {option('suite', matrix)}."
        )
    return find("matrix", matrix, catalog.matrices, "matrices")


def is_file(catalog: Catalog, matrix: str | Path | Matrix | MatrixSource | pd.DataFrame) -> bool:
    """Or a DataFrame: whether the options for reading apply to it."""
    return not (isinstance(matrix, Matrix) or isinstance(matrix_source(catalog, matrix), MatrixSource))


def is_shipped(source: object) -> TypeGuard[TomlMatrix]:
    return isinstance(source, TomlMatrix) and source.path.is_relative_to(SHIPPED)


def load_source(source: MatrixSource) -> Matrix:
    require_unsealed(source.name)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            matrix = source.load()
    except Unavailable as error:
        kind = Unreachable if isinstance(error, Unreachable) else Unavailable
        raise kind(f"{source.name}: {error}") from error
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"The matrix {source.name} failed to load: {describe(error)}") from error
    if not isinstance(matrix, Matrix):
        raise InputError(f"The matrix {source.name} loads as {type(matrix).__name__}, not xlbench.Matrix.")
    return replace(matrix, name=source.name)


def files_behind(catalog: Catalog, matrices: Sequence[object]) -> list[Path]:
    """Those that a command reads, which its output must not replace."""
    files = []
    for matrix in matrices:
        source = matrix_source(catalog, matrix) if isinstance(matrix, str | Path) else matrix
        if isinstance(source, TomlMatrix):
            files += source.files
        elif isinstance(source, Path):
            files.append(source)
    return files
