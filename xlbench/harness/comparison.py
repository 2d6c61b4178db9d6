"""`xlbench compare`: is one method better than another?"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..base.errors import InputError, MethodFailed, Unavailable
from ..scoring.bootstrap import intervals, two_sided_p
from ..scoring.metrics import better
from ..scoring.table import SAME, boards
from .running import evaluate
from .session import MatrixLike, MethodLike, ProtocolLike


def compare(
    method: MethodLike,
    rival: MethodLike,
    matrices: MatrixLike | Sequence[MatrixLike] = (),
    protocols: ProtocolLike | Sequence[ProtocolLike] = (),
    **options: Any,
) -> pd.DataFrame:
    """Compare two methods on the same folds, with a paired interval and p.

    `method` less `rival` for each view and metric that both have, with the paired 95% interval and p.

    `better` names the winner, or is "tied" if the interval includes 0. The options are those of `evaluate`.
    """
    if method == rival:
        raise InputError("Name two different methods.")
    results = evaluate(matrices, [method, rival], protocols, **options)
    for record in results.records:
        if record.status != "ok":
            kind = MethodFailed if record.status == "failed" else Unavailable
            raise kind(f"{record.method} on {record.matrix}: {record.reason}")
    rows = []
    for first, second, *_ in boards(results.records, results.suite):
        one, other = first.record, second.record
        for (view, metric), values in first.values.items():
            differences = values - second.values.get((view, metric), np.nan)
            if np.isnan(differences[0]) or not better(metric):
                continue
            differences[abs(differences) < SAME] = 0
            low, high = intervals(differences[None, 1:])[0]
            winner = one.method if differences[0] * better(metric) > 0 else other.method
            rows.append(
                {"matrix": one.matrix, "protocol": one.protocol, "view": view, "metric": metric}
                | {"method": one.method, "value": values[0]}
                | {"rival": other.method, "rival_value": second.values[view, metric][0]}
                | {"difference": differences[0], "low": low, "high": high, "p": two_sided_p(differences[1:])}
                | {"better": winner if low > 0 or high < 0 else "tied"}
            )
    if not rows:
        raise InputError("The two methods share no metric under these protocols.")
    return pd.DataFrame(rows)
