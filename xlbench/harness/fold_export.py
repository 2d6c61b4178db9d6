"""`xlbench folds`: the splits of a run, for a method that runs elsewhere."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..catalog.suites import Suite
from .agenda import Agenda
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
    suite: str | Path | Suite | None = None,
    seed: int = 0,
    repeats: int | None = None,
    scores: bool = False,
    reading: Mapping[str, Any] | None = None,
    harness: Harness | None = None,
    **setup: Unpack[Setup],
) -> Iterator[pd.DataFrame]:
    """A table for each fold: together they may not fit in memory."""
    agenda = Agenda(harness_for(harness, setup), matrices, protocols, suite, seed, repeats)
    if not (agenda.suite or agenda.protocols_named):
        agenda.use_protocols(agenda.protocols[:1])
    agenda.load(reading)
    agenda.require_every_matrix()
    boards = [(matrix, split) for matrix, own in agenda.splits().items() for split in own.values()]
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
