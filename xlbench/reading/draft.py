"""The TOML entry for a file, as a draft to complete."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from .lexicon import Lexicon
from .matrices import read
from .read_options import Options

_TO_COMPLETE = """\
version = 1
description = ""
task = "" # pretraining, pos, ner, parsing, mt, entity-linking, sentiment, nli, topic, ...
model = ""
license = ""
citation = ""

# To share the matrix, replace `file` by a `url` and its `sha256`.
"""


def draft_matrix_toml(
    path: str | os.PathLike[str],
    *,
    folder: str | os.PathLike[str] | None = None,
    label: Mapping[str, str] | None = None,
    name: str | None = None,
    **options: Any,
) -> str:
    """TOML that loads to the same matrix as `read_matrix` with these options, and leaves nothing to infer.

    It names the file relative to `folder`, where the TOML is to be saved, or else by its absolute path.
    """
    reading = read(path, Options.from_keywords(**options), Lexicon(label), name)
    settled, file = reading.settled, Path(path).expanduser().resolve()
    if folder is not None and file.drive == Path(folder).resolve().drive:
        file = Path(os.path.relpath(file, Path(folder).resolve()))
    fields = {
        "file": file.as_posix(),
        "name": name,
        "sheet": settled.sheet,
        "rows": settled.rows,
        "source": settled.source,
        "target": settled.target,
        "score": settled.score,
        "metric": reading.matrix.info.metric,
        "lower_is_better": settled.lower_is_better,
        "transform": settled.transform,
        "ranks_only": reading.matrix.info.ranks_only or None,
        "features": list(settled.features) or None,
        "where": {column: str(value) for column, value in settled.where.items()} or None,
        "labels": dict(label or {}) or None,
    }
    return _TO_COMPLETE + tomli_w.dumps({key: value for key, value in fields.items() if value is not None})
