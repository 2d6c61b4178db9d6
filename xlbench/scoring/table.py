"""The long table of scores, with intervals, ranks and ties. It serves live runs and stored entries."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..base.errors import unknown_name
from ..base.options import as_list, option
from ..core.interfaces import USES
from .jackknife import Estimate, Values, differences, intervals
from .metrics import better, metric_named, tolerance
from .tally import Key, Tally

COLUMNS = ["matrix", "method", "protocol", "view", "metric", "value", "low", "high", "status"]
COLUMNS += ["rank", "tied", "control", "reason", "uses"]
NOT_RERUN = "not re-run"  # the `reason` of a row whose predictions were made elsewhere


@dataclass(frozen=True, eq=False)
class Record:
    """One method on one matrix under one protocol."""

    matrix: str
    method: str
    protocol: str
    tally: Tally = field(default_factory=Tally)
    status: str = "ok"
    reason: str | None = None
    control: bool = False
    stands_for: str | None = None  # the suite's protocol, where this one replaces it
    uses: tuple[str, ...] = ()


def paired(one: Record, other: Record) -> dict[Key, Estimate]:
    """`one` less `other` in each view and metric that both have. They are records of one of `boards`."""
    theirs = other.tally.values
    return {
        key: differences(values, theirs[key], key[1])[0]
        for key, values in one.tally.values.items()
        if key in theirs and np.isfinite(values[0] - theirs[key][0])
    }


def boards(records: Sequence[Record], suite: str | None = None) -> Iterable[list[Record]]:
    """The methods side by side for each matrix and protocol; then their means across a suite."""
    by_board, by_protocol = defaultdict(list), defaultdict(list)
    for record in records:
        by_board[record.matrix, record.protocol].append(record)
        by_protocol[record.stands_for or record.protocol].append(record)
    yield from by_board.values()
    for protocol, members in by_protocol.items() if suite else ():
        yield list(_suite_means(members, str(suite), protocol))


def score_table(records: Sequence[Record], suite: str | None = None) -> pd.DataFrame:
    """A row for each matrix, protocol, view, metric and method. A suite's means have its name as matrix."""
    rows = [row for board in boards(records, suite) for row in _rows(board)]
    kinds = dict.fromkeys(["value", "low", "high"], "float") | {"rank": "Int64", "tied": "boolean"}
    return pd.DataFrame(rows, columns=COLUMNS).astype(kinds)


def _rows(board: list[Record]) -> Iterable[list[Any]]:
    board = sorted(board, key=lambda record: record.method)
    for view, metric in sorted({key for record in board for key in record.tally.values}, key=_display_order):
        members = [record for record in board if (view, metric) in record.tally.values]
        values = np.array([record.tally.values[view, metric] for record in members])
        if not np.isfinite(values[:, 0]).any():
            continue
        scores = intervals(values, metric).tolist()
        ranks, tied = standing(values, metric, better(metric) if view != "paper" else 0)
        for i in sorted(range(len(members)), key=lambda i: ranks[i] or len(members) + 1):
            yield _row(members[i], view, metric, scores[i], ranks[i], tied[i])
    for record in board:
        if record.status != "ok":
            yield _row(record, "all", "skill", [np.nan] * 3, None, None)


def _row(
    record: Record, view: str, metric: str, values: list[float], rank: int | None, tied: bool | None
) -> list[Any]:
    what = [record.matrix, record.method, record.protocol, view, metric]
    return [*what, *values, record.status, rank, tied, record.control, record.reason, record.uses]


def _display_order(key: tuple[str, str]) -> tuple[bool, str, bool, str]:
    return key[0] != "all", key[0], key[1] != "skill", key[1]


def standing(values: Values, metric: str, direction: int) -> tuple[list[int | None], list[bool | None]]:
    """Ranks, and whether each row is not shown to differ from the best."""
    if not direction:
        return [None] * len(values), [None] * len(values)
    score = values[:, 0] * direction
    known, testable = np.isfinite(score), metric_named(metric).testable
    ranks = 1 + (score - score[:, None] > tolerance(metric, score, score[:, None])).sum(axis=1)
    gaps = differences(values[np.argmax(known & (ranks == 1))], values, metric)
    return (
        [int(rank) if ok else None for rank, ok in zip(ranks, known, strict=True)],
        [not gap.sign if ok and testable else None for gap, ok in zip(gaps, known, strict=True)],
    )


def _suite_means(records: Sequence[Record], suite: str, protocol: str) -> Iterable[Record]:
    """Matrices share languages, so a unit leaves all of them at once."""
    units = tuple(sorted({unit for record in records for unit in record.tally.units}))
    column = {unit: position for position, unit in enumerate(units, 1)}
    exists, by_method = defaultdict(set), defaultdict(list)
    for record in records:
        by_method[record.method].append(record)
        for key, values in record.tally.values.items():
            if np.isfinite(values[0]):
                exists[key].add(record.matrix)
    for method, own in by_method.items():
        ran = {record.matrix for record in own if record.status == "ok"}
        lacking = [matrix for matrix in dict.fromkeys(r.matrix for r in records) if matrix not in ran]
        status = "failed" if any(r.status == "failed" for r in own) else "unavailable" if lacking else "ok"
        rows = defaultdict(list)
        for record in () if lacking else own:
            place = np.zeros(1 + len(units), int)  # a unit that the matrix lacks leaves its score as it is
            place[[column[unit] for unit in record.tally.units]] = 1 + np.arange(len(record.tally.units))
            for key, values in record.tally.values.items():
                if np.isfinite(values[0]):
                    rows[key].append(values[place])
        means = {
            key: np.mean(each, axis=0) * (1 if len(each) == len(exists[key]) else np.nan)
            for key, each in rows.items()
        }
        reason = f"lacks {', '.join(lacking)}" if lacking else own[0].reason
        uses = all_uses(record.uses for record in own)
        yield Record(suite, method, protocol, Tally(units, means), status, reason, own[0].control, uses=uses)


def all_uses(each: Iterable[Sequence[str]]) -> tuple[str, ...]:
    found = {name for uses in each for name in uses}
    return tuple(name for name in USES if name in found)


def allowed_uses(given: str | Sequence[str] | None) -> set[str]:
    """From a list, or from text such as "model,own-columns" or "none". None allows all."""
    if given is None:
        return set(USES)
    names = {name.strip().lower() for each in as_list(given) for name in each.split(",")} - {"", "none"}
    for name in names - set(USES):
        raise unknown_name(f"value of {option('uses')}", name, ("none", *USES))
    return names
