"""From a file, a folder of runs or a DataFrame to a Matrix."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from ..base.options import calling, spelling
from ..base.sealing import require_unsealed
from ..base.wording import about
from ..core.matrix import Matrix
from .files import File
from .lexicon import Lexicon
from .matrices import Reading, read_grids
from .read_options import Options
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
    where: Mapping[str, object] | None = None,
    feature: Sequence[str] = (),
    lower_is_better: bool | None = None,
    label: Mapping[str, str] | None = None,
    transform: str | None = None,
    name: str | None = None,
) -> Matrix:
    """Read a long or wide table of transfer scores from a file or a DataFrame.

    The first two of the matrix's `notes` say what was read. Raises `InputError` rather than guess.
    """
    options = Options.from_keywords(
        rows=rows,
        source=source,
        target=target,
        score=score,
        sheet=sheet,
        table=table,
        where=where,
        feature=feature,
        lower_is_better=lower_is_better,
        transform=transform,
    )
    with calling("frame" if isinstance(data, pd.DataFrame) else json.dumps(str(data), ensure_ascii=False)):
        reading = read(data, options, Lexicon(label), name)
    return reading.described(reading.matrix)


def read(data: Data, options: Options, lexicon: Lexicon, name: str | None = None) -> Reading:
    if isinstance(data, pd.DataFrame):
        with about(name or "DataFrame"):
            return read_grids([TextGrid.from_frame(data)], options, lexicon, name or "matrix", [])
    path = Path(data).expanduser()
    require_unsealed(path.name)
    with about(str(path)):
        file = File.read(path)
        return read_grids(file.grids(options), options, lexicon, name or path.stem, [file.source])
