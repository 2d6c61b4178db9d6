"""A contest as the data that the page's scripts draw. They sort and format; every score is computed here."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from ...scoring.metrics import IN_UNITS, MACRO_METRICS, RANKING_METRICS
from ...scoring.table import Record, all_uses
from ...scoring.tally import Tally
from ..board import rank_cells
from .content import About, Contest, Key

BY_LANGUAGE = ("skill", "within-skill", "pearson", *RANKING_METRICS)  # all of them would double the page


def rounded(value: float, metric: str = "") -> float | None:
    """The first rounding removes the last bits, which differ between processors, from the second."""
    if not math.isfinite(value):
        return None
    if metric in IN_UNITS:
        return float(f"{float(f'{value:.10g}'):.4g}")
    return round(round(float(value), 9), 3) + 0.0


def contest_data(contest: Contest) -> dict[str, Any]:
    """The suite's boards come first. A board's lists have an item for each of its `rows`."""
    records: dict[Key, list[Record]] = defaultdict(list)
    for record in contest.records:
        records[record.matrix, record.protocol].append(record)
        if contest.suite:
            records[contest.suite, record.stands_for or record.protocol].append(record)
    boards = [
        _board(contest, (str(matrix), str(protocol)), records[str(matrix), str(protocol)], scores)
        for (matrix, protocol), scores in contest.scores.groupby(["matrix", "protocol"], sort=False)
    ]
    return {
        "suite": contest.suite,
        "methods": [{"name": name, **asdict(about)} for name, about in sorted(contest.methods.items())],
        "boards": sorted(boards, key=lambda board: "members" not in board),
    }


def _board(contest: Contest, key: Key, records: Sequence[Record], scores: pd.DataFrame) -> dict[str, Any]:
    matrix, protocol = key
    by_method: dict[str, list[Record]] = defaultdict(list)
    for record in sorted(records, key=lambda record: record.method):
        by_method[record.method].append(record)
    problems = scores[scores["status"] != "ok"].set_index("method")
    board = {
        "matrix": matrix,
        "protocol": protocol,
        "about": asdict(contest.matrices.get(matrix, About())),
        "holdsOut": contest.protocols.get(protocol, ""),
        "rows": [_row(contest, own, problems) for own in by_method.values()],
        "scores": _scores(scores[scores["status"] == "ok"], list(by_method)),
    }
    if matrix == contest.suite:
        return board | {"members": list(dict.fromkeys((r.matrix, r.protocol) for r in records))}
    tallies = [own[0].tally for own in by_method.values()]
    return board | {
        "languages": _by_language(contest, tallies),
        "groups": _by_group(contest, key, tallies),
        "heatmaps": contest.heatmaps.get(key),
    }


def _row(contest: Contest, records: Sequence[Record], problems: pd.DataFrame) -> dict[str, Any]:
    method = records[0].method
    row: dict[str, Any] = {"method": method, "control": records[0].control, "status": "ok"}
    row["uses"] = all_uses(record.uses for record in records)
    if method in problems.index:
        status, reason = problems.loc[method, ["status", "reason"]]
        return row | {"status": status, "reason": reason if isinstance(reason, str) else ""}
    if records[0].reason:
        row["reason"] = records[0].reason
    seconds = math.fsum(contest.seconds.get(record, math.nan) for record in records)
    return row | {"seconds": rounded(seconds)}


def _scores(scores: pd.DataFrame, methods: list[str]) -> dict[str, dict[str, list[Any]]]:
    """By metric and view: [value, low, high, rank, tied, the rank as text], or None without the metric."""
    boards = defaultdict(list)
    columns = ["metric", "view", "method", "rank", "tied", "value", "low", "high"]
    for row in scores.loc[np.isfinite(scores["value"]), columns].itertuples(index=False):
        boards[row[:2]].append(row[2:])
    table: dict[str, dict[str, list[Any]]] = defaultdict(dict)
    for (metric, view), rows in boards.items():
        cells = table[metric].setdefault(view, [None] * len(methods))
        texts = rank_cells((row[1] for row in rows), (row[2] for row in rows))
        for (method, rank, tied, *values), text in zip(rows, texts, strict=True):
            standing = [int(rank), None if pd.isna(tied) else int(tied), text] if text else []
            cells[methods.index(method)] = [*(rounded(value, metric) for value in values), *standing]
    return table


def _by_language(contest: Contest, tallies: Sequence[Tally]) -> dict[str, Any] | None:
    """Scores in hundredths, by metric and view, with a list for each method."""
    keys = sorted({key for tally in tallies for key in tally.languages})
    keys.sort(key=lambda key: contest.languages.get(key, key))
    table: dict[str, dict[str, list[Any]]] = defaultdict(dict)
    for position, tally in enumerate(tallies):
        place = pd.Index(tally.languages).get_indexer(pd.Index(keys))
        for (view, metric), values in tally.by_language.items():
            if metric in BY_LANGUAGE and view != "paper" and np.isfinite(values).any():
                hundredths = np.rint(np.round(np.append(values, np.nan)[place] * 100, 7)).tolist()
                cells = table[metric].setdefault(view, [None] * len(tallies))
                cells[position] = [None if math.isnan(value) else int(value) for value in hundredths]
    return {"names": [contest.languages.get(key, key) for key in keys], "scores": table} if table else None


def _by_group(contest: Contest, key: Key, tallies: Sequence[Tally]) -> dict[str, Any] | None:
    names = sorted({name for tally in tallies for name in tally.groups})
    if not names:
        return None
    sizes = contest.group_sizes.get(key)
    return {
        "names": names,
        "sizes": [sizes[name] for name in names] if sizes else None,
        "scores": {
            metric: [
                [rounded(tally.groups[name][metric]) for name in names] if tally.groups else None
                for tally in tallies
            ]
            for metric in MACRO_METRICS.values()
        },
    }
