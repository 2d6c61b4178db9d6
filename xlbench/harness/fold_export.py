"""`xlbench folds`: the splits of a run, for a method that runs elsewhere."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..base.errors import InputError, Unavailable
from ..base.options import as_list
from ..catalog.suites import Suite
from ..core.matrix import Matrix
from .boards import distinct_protocols, load_all, splits_of, stated_suite
from .session import Harness, MatrixLike, ProtocolLike, Setup, harness_for


def folds(
    matrices: MatrixLike | Sequence[MatrixLike] = (),
    protocols: ProtocolLike | Sequence[ProtocolLike] = (),
    **options: Any,
) -> pd.DataFrame:
    """The training and test pairs of each fold, exactly as `run` splits them.

    The options are `suite`, `seed`, `repeats` and `reading`, as in `evaluate`. `scores=True` adds the score
    of each training pair. Without protocols, it takes a suite's, or else the first default one.
    """
    return pd.concat(each_fold(matrices, protocols, **options), ignore_index=True)


def each_fold(
    matrices: MatrixLike | Sequence[MatrixLike] = (),
    protocols: ProtocolLike | Sequence[ProtocolLike] = (),
    *,
    suite: str | Suite | None = None,
    seed: int = 0,
    repeats: int | None = None,
    scores: bool = False,
    reading: Mapping[str, Any] | None = None,
    harness: Harness | None = None,
    **setup: Unpack[Setup],
) -> Iterator[pd.DataFrame]:
    """A table for each fold: together they may not fit in memory."""
    harness, matrices = harness_for(harness, setup), as_list(matrices)
    stated, defaults = stated_suite(harness, suite, matrices), harness.catalog.defaults
    repeats = repeats if repeats is not None or not stated else stated.repeats
    wanted = as_list(protocols) or (stated.protocols if stated else defaults.protocols[:1])
    plan = distinct_protocols(harness, wanted, repeats)
    specs = stated.matrices if stated else matrices or [defaults.matrix]
    sources = [spec if isinstance(spec, Matrix) else harness.matrix_source(spec) for spec in specs]
    any_file = any(isinstance(source, Path | pd.DataFrame) for source in sources)
    loaded, missing = load_all(harness, sources, reading or {}, any_file)
    if missing:
        raise Unavailable(" ".join(missing.values()))
    boards = [(m, s) for m in loaded for s in splits_of(harness, m, plan, stated, seed, repeats).values()]
    if not boards:
        raise InputError("No protocol could run. `xlbench inspect` shows what was read.")
    for matrix, split in boards:
        pairs = matrix.to_frame()[["source", "target", "score"]]
        for fold in split.folds:
            train = np.flatnonzero(fold.train(len(matrix)))
            rows = pairs.iloc[np.append(train, fold.test)].reset_index(drop=True)
            tested = rows.index >= len(train)
            table = pd.DataFrame(
                {"matrix": matrix.name, "protocol": split.protocol.name, "fold": fold.name}
                | {"source": rows["source"], "target": rows["target"]}
                | {"role": pd.Index(["train", "test"]).take(tested.astype(int))}
            )
            yield table.assign(score=rows["score"].mask(tested)) if scores else table
