"""The long table of scores, with intervals, ranks and ties. It serves live runs and stored entries."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from .bootstrap import intervals, resamples
from .metrics import better
from .tally import Tally

COLUMNS = ["matrix", "method", "protocol", "view", "metric", "value", "low", "high", "status"]
COLUMNS += ["rank", "tied", "control", "reason"]
SAME = 1e-9  # scores this close are equal


@dataclass(frozen=True, eq=False)
class Record:
    """One method on one matrix under one protocol."""

    matrix: str
    method: str
    protocol: str
    tally: Tally | None = None
    status: str = "ok"
    reason: str | None = None
    control: bool = False
    stands_for: str | None = None  # the suite's protocol, where this one replaces it


@dataclass(frozen=True, eq=False)
class Draws:
    """A record's metrics by (view, metric): the estimate, then its value in each resample."""

    record: Record
    values: Mapping[tuple[str, str], Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, record: Record) -> "Draws":
        tally = record.tally
        return cls(record, tally.metrics(resamples(tally.languages)) if tally else {})


def boards(records: Sequence[Record], suite: str | None = None) -> Iterable[list[Draws]]:
    """The methods side by side for each matrix and protocol; then their means across a suite."""
    by_board = defaultdict(list)
    for record in records:
        by_board[record.matrix, record.protocol].append(record)
    means: dict[str, _SuiteMeans] = defaultdict(_SuiteMeans)
    for members in by_board.values():
        board = [Draws.of(record) for record in members]
        if suite:
            means[members[0].stands_for or members[0].protocol].add(board)
        yield board
    for protocol, mean in means.items():
        yield mean.board(str(suite), protocol)


def score_table(records: Sequence[Record], suite: str | None = None) -> pd.DataFrame:
    """A row for each matrix, protocol, view, metric and method. A suite's means have its name as matrix."""
    rows = [row for board in boards(records, suite) for row in _rows(board)]
    kinds = dict.fromkeys(["value", "low", "high"], "float") | {"rank": "Int64", "tied": "boolean"}
    return pd.DataFrame(rows, columns=COLUMNS).astype(kinds)


def _rows(board: list[Draws]) -> Iterable[list[Any]]:
    board = sorted(board, key=lambda draws: draws.record.method)
    keys = sorted({key for draws in board for key in draws.values}, key=_display_order)
    for view, metric in keys:
        members = [draws for draws in board if (view, metric) in draws.values]
        values = np.array([draws.values[view, metric] for draws in members])
        if not np.isfinite(values[:, 0]).any():
            continue
        bounds = np.where(np.isfinite(values[:, :1]), intervals(values[:, 1:]), np.nan)
        ranks, tied = _standing(
            values * better(metric) if better(metric) and view != "paper" else values * np.nan
        )
        for i in sorted(range(len(members)), key=lambda i: ranks[i] or len(members) + 1):
            yield _row(members[i].record, view, metric, [values[i, 0], *bounds[i]], ranks[i], tied[i])
    for draws in board:
        if draws.record.status != "ok":
            yield _row(draws.record, "all", "skill", [np.nan] * 3, None, None)


def _row(
    record: Record, view: str, metric: str, values: list[float], rank: int | None, tied: bool | None
) -> list[Any]:
    what = [record.matrix, record.method, record.protocol, view, metric]
    return [*what, *values, record.status, rank, tied, record.control, record.reason]


def _display_order(key: tuple[str, str]) -> tuple[bool, str, bool, str]:
    return key[0] != "all", key[0], key[1] != "skill", key[1]


def _standing(values: Floats) -> tuple[list[int | None], list[bool | None]]:
    """Ranks, highest first, and whether each row's paired interval against the best includes 0."""
    estimate = values[:, 0]
    known = np.isfinite(estimate)
    if not known.any():
        return [None] * len(values), [None] * len(values)
    ranks = 1 + (estimate[None, :] > estimate[:, None] + SAME).sum(axis=1)
    best = int(np.argmax(known & (ranks == 1)))
    gaps = intervals(values[best, 1:] - values[:, 1:])
    tied = ((gaps[:, 0] <= SAME) & (gaps[:, 1] >= -SAME)) | (ranks == 1)
    return (
        [int(rank) if ok else None for rank, ok in zip(ranks, known, strict=True)],
        [bool(tie) if ok else None for tie, ok in zip(tied, known, strict=True)],
    )


class _SuiteMeans:
    """Running sums over matrices, so that only one matrix's resamples are in memory at a time."""

    def __init__(self) -> None:
        self.matrices: list[str] = []
        self.exists: dict[tuple[str, str], int] = defaultdict(int)
        self.totals: dict[str, dict[tuple[str, str], tuple[Floats, int]]] = defaultdict(dict)
        self.records: dict[str, list[Record]] = defaultdict(list)

    def add(self, board: list[Draws]) -> None:
        self.matrices.append(board[0].record.matrix)
        existing = set()
        for draws in board:
            self.records[draws.record.method].append(draws.record)
            totals = self.totals[draws.record.method]
            for key, values in draws.values.items():
                if np.isfinite(values[0]):
                    existing.add(key)
                    total, count = totals.get(key, (np.zeros(len(values)), 0))
                    totals[key] = (total + values, count + 1)
        for key in existing:
            self.exists[key] += 1

    def board(self, suite: str, protocol: str) -> list[Draws]:
        board = []
        for method, records in self.records.items():
            ran = {record.matrix for record in records if record.status == "ok"}
            lacking = [matrix for matrix in self.matrices if matrix not in ran]
            statuses = {record.status for record in records}
            status = "failed" if "failed" in statuses else "unavailable" if lacking else "ok"
            reason = f"lacks {', '.join(lacking)}" if lacking else None
            values = {
                key: total / count if count == self.exists[key] else total * np.nan
                for key, (total, count) in self.totals[method].items()
                if not lacking
            }
            board.append(
                Draws(Record(suite, method, protocol, None, status, reason, records[0].control), values)
            )
        return board
