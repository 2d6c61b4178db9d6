"""What came of running one method on one matrix under one protocol."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.errors import MethodFailed, Unavailable
from ..base.provenance import DataSource
from ..catalog.methods import Method
from ..core.matrix import Matrix
from ..scoring.splits import Split

Status = Literal["ok", "failed", "unavailable"]


def status_of(error: Exception | None) -> Status:
    return "ok" if not error else "unavailable" if isinstance(error, Unavailable) else "failed"


@dataclass(frozen=True, eq=False)
class Outcome:
    """`values` has a row of predictions, in the order of `split.rows`, then any rows of interval bounds."""

    matrix: Matrix
    method: Method
    split: Split
    values: Floats | None = None
    seconds: float = 0.0  # of CPU, for fitting and predicting
    sources: Sequence[DataSource] = ()
    error: Exception | None = None

    @property
    def status(self) -> Status:
        return status_of(self.error)

    @property
    def predicted(self) -> Floats:
        """On the scale of `matrix.scores`. Raises if the method failed or was unavailable."""
        if self.values is None:
            kind = Unavailable if self.status == "unavailable" else MethodFailed
            raise kind(f"{self.method.name} on {self.matrix.name}: {self.error}")
        predicted: Floats = self.values[0]
        return predicted

    def to_frame(self) -> pd.DataFrame:
        """A row a prediction, in the matrix's own units; a ranker's values stay as it gave them."""
        split, matrix = self.split, self.matrix
        labels = np.array(matrix.labels, object)
        predicted = self.predicted if self.method.ranks_only else matrix.to_units(self.predicted)
        bounds = np.full((2, len(predicted)), np.nan)
        if self.values is not None and len(self.values) == 3:
            bounds = np.sort(matrix.to_units(self.values[1:]), axis=0)
        parts = np.array([None, "new-source", "new-target", "both-new"], object)
        return pd.DataFrame(
            {
                "matrix": matrix.name,
                "method": self.method.name,
                "protocol": split.protocol.name,
                "fold": np.array([fold.name for fold in split.folds], object)[split.fold],
                "view": parts[split.new_source + 2 * split.new_target],
                "source": labels[split.source],
                "target": labels[split.target],
                "weight": split.weights(),
                "score": matrix.values[split.rows],
                "predicted": predicted,
                "low": bounds[0],
                "high": bounds[1],
                **matrix.info.meaning,
                "ranks_only": bool(self.method.ranks_only),
            }
        )
