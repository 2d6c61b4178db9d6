"""From a file, a folder of runs or a DataFrame to a Matrix."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ..base.errors import InputError
from ..base.options import as_list, calling, option, spelling
from ..base.sealing import require_unsealed
from ..base.wording import about
from ..core.matrix import Matrix
from .files import File
from .lexicon import Lexicon
from .matrices import Opened, Reading
from .read_options import Options
from .run_folders import read_runs
from .text_grid import TextGrid

Data = str | os.PathLike[str] | pd.DataFrame


@spelling("keywords")
def read_matrix(
    data: Data,
    *,
    rows: str | None = None,
    source: str | None = None,
    target: str | None = None,
    score: str | None = None,
    sheet: str | None = None,
    table: int | str | None = None,
    pattern: str | None = None,
    where: Mapping[str, object] | None = None,
    feature: Sequence[str] = (),
    lower_is_better: bool | None = None,
    label: Mapping[str, str] | None = None,
    transform: str | None = None,
    name: str | None = None,
) -> Matrix:
    """Read a long or wide table of transfer scores from a file, a folder of runs or a DataFrame.

    The first two of the matrix's `notes` say what was read. Raises `InputError` rather than guess.
    """
    options = Options.from_keywords(
        rows=rows,
        source=source,
        target=target,
        score=score,
        sheet=sheet,
        table=table,
        pattern=pattern,
        where=where,
        feature=feature,
        lower_is_better=lower_is_better,
        transform=transform,
    )
    reading = read(data, options, Lexicon(label), name)
    return reading.described(reading.matrix)


@spelling("keywords")
def read_matrices(
    data: Data,
    by: str | Sequence[str],
    *,
    label: Mapping[str, str] | None = None,
    name: str | None = None,
    **options: Any,
) -> list[Matrix]:
    """Read a matrix for each combination of the columns `by`, with the options of `read_matrix`.

    They form one study, and are named after the file and their values, as in `results/xlmr/ner`.
    """
    given, lexicon, matrices = Options.from_keywords(**options), Lexicon(label), []
    columns = dict.fromkeys(column.strip() for each in as_list(by) for column in each.split(","))
    with _opened(data, given, lexicon, name) as whole:
        choices = [dict(given.where)]
        for column in columns:
            choices = [
                where | {column: value}
                for where in choices
                for value in whole.choices(column, replace(given, where=where), lexicon)
            ]
        for where in choices:
            facts = {column.lower(): str(where[column]) for column in columns}
            with about(title := "/".join([whole.name, *facts.values()])):
                part = whole._replace(name=title).read(replace(given, where=where), lexicon)
            model, task = facts.get("model", ""), facts.get("task", "")
            info = replace(part.matrix.info, study=whole.name, model=model, task=task)
            matrices.append(part.described(replace(part.matrix, info=info)))
    return [matrix for matrix in matrices if len(matrix)] or matrices


def read(data: Data, options: Options, lexicon: Lexicon, name: str | None = None) -> Reading:
    with _opened(data, options, lexicon, name) as opened:
        return opened.read(options, lexicon)


@contextmanager
def _opened(data: Data, options: Options, lexicon: Lexicon, name: str | None) -> Iterator[Opened]:
    """An error inside names the data."""
    if isinstance(data, pd.DataFrame):
        with calling("frame"), about(name or "DataFrame"):
            yield Opened([TextGrid.from_frame(data)], name or "matrix")
        return
    if not isinstance(data, str | os.PathLike):
        raise InputError(f"A matrix is read from a path or a pandas DataFrame, not {type(data).__name__}.")
    path = Path(data).expanduser()
    require_unsealed(path.name)
    with calling(json.dumps(str(data), ensure_ascii=False)), about(str(path)):
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
            runs, pattern = read_runs(path, options, lexicon)
            with about(f"with its paths read as {option('pattern', pattern)}"):
                yield runs._replace(name=name or runs.name)
        elif options.pattern is not None and path.is_file():
            raise InputError(f"it is not a folder, so {option('pattern')} does not apply.")
        else:
            file = File.read(path)
            yield Opened(file.grids(options), name or path.stem, [file.source])
