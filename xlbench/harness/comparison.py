"""`xlbench compare`: is one method better than another?"""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ..base.errors import InputError, MethodFailed, Unavailable
from ..scoring.metrics import better
from ..scoring.table import boards, paired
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

    `better` names the winner, or is "tied" unless p <= 0.05. A difference that has no honest interval,
    such as one in Pearson, has no p. The options are those of `evaluate`.
    """
    if method == rival:
        raise InputError("Name two different methods.")
    results = evaluate(matrices, [method, rival], protocols, **options)
    for record in results.records:
        if record.status != "ok":
            kind = MethodFailed if record.status == "failed" else Unavailable
            raise kind(f"{record.method} on {record.matrix}: {record.reason}")
    rows = []
    for one, other, *_ in boards(results.records, results.suite):
        for (view, metric), gap in paired(one, other).items():
            if better(metric):
                rows.append(
                    {"matrix": one.matrix, "protocol": one.protocol, "view": view, "metric": metric}
                    | {"method": one.method, "value": one.tally.values[view, metric][0]}
                    | {"rival": other.method, "rival_value": other.tally.values[view, metric][0]}
                    | {"difference": gap.value, "low": gap.low, "high": gap.high, "p": gap.p}
                    | {"better": {1: one.method, 0: "tied", -1: other.method}[gap.sign * better(metric)]}
                )
    if not rows:
        raise InputError("The two methods share no metric under these protocols.")
    return pd.DataFrame(rows)
