"""`xlbench compare`: is one method better than another?"""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np
import pandas as pd

from ..base.errors import InputError, MethodFailed, Unavailable
from ..base.notes import warn
from ..base.wording import listed
from ..catalog.methods import Method
from ..scoring.metrics import RANKING_VIEW, better
from ..scoring.table import NOT_RERUN, Record, boards, paired
from .agenda import Agenda
from .lineup import distinctly_named
from .outside import PredictionsLike, outside_methods
from .running import default_methods, evaluate
from .session import Harness, MatrixLike, MethodLike, ProtocolLike, Setup, harness_for


def compare(
    method: MethodLike | None = None,
    rival: MethodLike | None = None,
    matrices: MatrixLike | Sequence[MatrixLike] = (),
    protocols: ProtocolLike | Sequence[ProtocolLike] = (),
    *,
    predictions: PredictionsLike | None = None,
    harness: Harness | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Compare two methods on the same folds, with a paired interval and p.

    `method` less `rival` for each view and metric that both have, with the paired 95% interval and p.
    Without a rival, it is the best other default method on each matrix and protocol; but a dict of two
    methods is compared with itself. Of several methods, each meets the rival; of several rivals, the best.
    `predictions` may be named as either side, and take the first side that is free.

    `better` names the winner, or is "tied" unless p <= 0.05. A difference that has no honest interval,
    such as one in Pearson, has no p. The options are those of `evaluate`.
    """
    setup = {name: options.pop(name) for name in list(options) if name in Setup.__annotations__}
    harness = harness_for(harness, cast(Setup, setup))
    ours, theirs = _sides(harness, method, rival, outside_methods(predictions, harness.catalog.methods))
    plan = Agenda(harness, matrices, protocols, options.get("suite")).protocols
    taken = {each.name for each in ours}
    usual = [] if theirs else [each for each in default_methods(harness, plan) if each.name not in taken]
    lineup = distinctly_named([*ours, *theirs, *usual])
    names = [each.name for each in lineup]
    results = evaluate(matrices, lineup, protocols, harness=harness, **options)
    for record in results.records:
        if record.status != "ok" and record.method in names[: len(ours) + len(theirs)]:
            kind = MethodFailed if record.status == "failed" else Unavailable
            raise kind(f"{record.method} on {record.matrix}: {record.reason}")
    if absent := dict.fromkeys(record.method for record in results.records if record.status != "ok"):
        warn(f"No rival where they failed or were unavailable: {listed(absent)}. `xlbench run` says why.")
    duels = [
        (one, other)
        for board in boards(results.records, results.suite)
        for one in board
        if one.method in names[: len(ours)]
        and (other := _best(one, [record for record in board if record.method in names[len(ours) :]]))
    ]
    rows = []
    for one, other in duels:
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
    table = pd.DataFrame(rows)
    if results.not_rerun:
        marked = (results.not_rerun.intersection(pair) for pair in table[["method", "rival"]].to_numpy())
        table["note"] = [f"{NOT_RERUN}: {listed(sorted(each))}" if each else "" for each in marked]
    return table


def _sides(
    harness: Harness, method: MethodLike | None, rival: MethodLike | None, outside: Sequence[Method]
) -> tuple[list[Method], list[Method]]:
    """The methods in question, and their rivals."""
    if method is not None and method == rival:
        raise InputError("Name two different methods.")
    free, sides = list(outside), []
    for given in (method, rival):
        named = [each for each in free if isinstance(given, str) and given in (each.name, str(each.path))]
        free = [each for each in free if each not in named]
        if given is not None:
            sides.append(named or list(harness.methods(given)))
    if free and len(sides) == 2:
        raise InputError(f"Two methods are named, which leaves no place for the predictions {free[0].name}.")
    if free:
        sides.insert(len(sides) if len(free) < len(outside) else 0, free)
    if not (sides and all(sides)):
        raise InputError("Name a method to compare.")
    if (
        len(sides) == 1
        and len(sides[0]) == 2
        and (free or (isinstance(method, Mapping) and len(method) == 2))
    ):
        return sides[0][:1], sides[0][1:]
    return sides[0], sides[1] if sides[1:] else []


def _best(one: Record, rivals: Sequence[Record]) -> Record | None:
    """By skill, or by regret where `one` or all its rivals have none."""
    for key in (("all", "skill"), (RANKING_VIEW, "regret")):
        merit = {r: r.tally.values[key][0] * better(key[1]) for r in rivals if key in r.tally.values}
        if key in one.tally.values and (known := [r for r in merit if np.isfinite(merit[r])]):
            return max(known, key=merit.__getitem__)
    return next((record for record in rivals if record.status == "ok"), None)
