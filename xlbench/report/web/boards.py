"""A contest as the data that the page's scripts draw. They sort and format; every score is computed here."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from ...scoring.metrics import IN_UNITS, MACRO_METRICS, RANKING_METRICS, better
from ...scoring.table import Record, all_uses, boards, standing
from ...scoring.tally import Tally
from ..ablations import meaning, verdict
from ..bibtex import bibliography, entries
from .content import About, Contest, Key

BY_LANGUAGE = ("skill", "within-skill", "pearson", *RANKING_METRICS)  # all of them would double the page


def rounded(value: float, metric: str = "") -> float | None:
    """The first rounding removes the last bits, which differ between processors, from the second."""
    if not math.isfinite(value):
        return None
    if metric in IN_UNITS:
        return float(f"{float(f'{value:.10g}'):.4g}")
    return round(round(float(value), 9), 3) + 0.0


def packed(rows: Iterable[Iterable[float | None]]) -> str:
    """Half the size of JSON, and the scripts read a table only when they show it."""
    return ";".join(",".join(map(_short, row)).rstrip(",") for row in rows)


def _short(value: float | None) -> str:
    text = "" if value is None else f"{value:z.15g}"
    return text.replace("0.", ".", 1) if text.startswith(("0.", "-0.")) else text


def contest_data(contest: Contest) -> dict[str, Any]:
    """The suite's boards come first. A board's lists have an item for each of its `rows`."""
    records: dict[Key, list[Record]] = defaultdict(list)
    for record in contest.records:
        records[record.matrix, record.protocol].append(record)
        if contest.suite:
            records[contest.suite, record.stands_for or record.protocol].append(record)
    ranked = {(board[0].matrix, board[0].protocol): board for board in boards(contest.records, contest.suite)}
    drawn = [
        _board(contest, key, records[key], scores) | {"tiesWithin": _ties_within(ranked[key], scores)}
        for (matrix, protocol), scores in contest.scores.groupby(["matrix", "protocol"], sort=False)
        for key in [(str(matrix), str(protocol))]
    ]
    return {
        "suite": contest.suite,
        "methods": [{"name": name, **_cited(name, about)} for name, about in sorted(contest.methods.items())],
        "boards": sorted(drawn, key=lambda board: "members" not in board),
        "bibtex": bibliography(contest.citations),
    }


def worth_data(ablation: pd.DataFrame) -> dict[str, Any]:
    """For each matrix and protocol, by metric: a row a provider, with its gain in each setting."""
    tables: dict[Key, Any] = defaultdict(lambda: defaultdict(dict))
    for matrix, provider, setting, protocol, metric, *values in ablation.itertuples(index=False):
        row = tables[matrix, protocol][metric].setdefault(provider, {"provider": provider})
        value, low, high = (None if math.isnan(value) else value for value in values)
        row[setting] = {"value": value, "low": low, "high": high, "verdict": verdict(*values[1:])}
    drawn = [
        {"matrix": matrix, "protocol": protocol, "gains": {m: [*rows.values()] for m, rows in gains.items()}}
        for (matrix, protocol), gains in tables.items()
    ]
    return {"meaning": meaning(ablation.attrs["method"]), "boards": drawn}


def _cited(name: str, about: About) -> dict[str, Any]:
    return asdict(about) | {"bibtex": "\n".join(entries([(name, about.citation)])).strip()}


def _board(contest: Contest, key: Key, records: Sequence[Record], scores: pd.DataFrame) -> dict[str, Any]:
    matrix, protocol = key
    by_method: dict[str, list[Record]] = defaultdict(list)
    for record in sorted(records, key=lambda record: record.method):
        by_method[record.method].append(record)
    problems = scores[scores["status"] != "ok"].set_index("method")
    board = {
        "matrix": matrix,
        "protocol": protocol,
        "about": _cited(matrix, contest.matrices.get(matrix, About())),
        "holdsOut": contest.protocols.get(protocol, ""),
        "rows": [_row(contest, own, problems) for own in by_method.values()],
        "scores": _scores(scores[scores["status"] == "ok"], list(by_method)),
    }
    if matrix == contest.suite:
        return board | {"members": list(dict.fromkeys((r.matrix, r.protocol) for r in records))}
    tallies = [own[0].tally for own in by_method.values()]
    return board | {
        "languages": _by_language(contest.languages.get(matrix, {}), tallies),
        "groups": _by_group(contest, key, tallies),
        "heatmaps": contest.heatmaps.get(key),
    }


def _row(contest: Contest, records: Sequence[Record], problems: pd.DataFrame) -> dict[str, Any]:
    method = records[0].method
    row: dict[str, Any] = {"method": method, "control": records[0].control, "status": "ok"}
    row["uses"] = all_uses(record.uses for record in records)
    for record in records:
        if suite := contest.developed_on.get((method, record.matrix)):
            row["developedOn"] = suite
    if method in problems.index:
        status, reason = problems.loc[method, ["status", "reason"]]
        return row | {"status": status, "reason": reason if isinstance(reason, str) else ""}
    if records[0].reason:
        row["reason"] = records[0].reason
    seconds = math.fsum(contest.seconds.get(record, math.nan) for record in records)
    return row | {"seconds": rounded(seconds)}


def _scores(scores: pd.DataFrame, methods: list[str]) -> dict[str, dict[str, str]]:
    """By metric and view, a row for each method: value, low, high, rank and tied."""
    cells: dict[tuple[str, str], dict[str, list[Any]]] = defaultdict(dict)
    known = scores[np.isfinite(scores["value"])]
    columns = ["metric", "view", "method", "rank", "tied", "value", "low", "high"]
    for metric, view, method, rank, tied, *values in zip(*(known[c].tolist() for c in columns), strict=True):
        place = [None if each is pd.NA else int(each) for each in (rank, tied)]
        cells[metric, view][method] = [*(rounded(value, metric) for value in values), *place]
    table: dict[str, dict[str, str]] = defaultdict(dict)
    for (metric, view), rows in cells.items():
        table[metric][view] = packed(rows.get(method, ()) for method in methods)
    return table


def _ties_within(board: Sequence[Record], scores: pd.DataFrame) -> dict[str, Any]:
    """For each limit on uses that leaves out the best, by metric and view: the rows tied with its own."""
    board = sorted(board, key=lambda record: record.method)
    leaders = scores[(scores["rank"] == 1) & scores["tied"].notna()]
    best = defaultdict(set)
    for view, metric, method in leaders[["view", "metric", "method"]].to_numpy():
        best[view, metric].add(method)
    table: dict[str, Any] = defaultdict(lambda: defaultdict(dict))
    for limit in sorted({record.uses for record in board}):
        within = {i: r for i, r in enumerate(board) if set(r.uses) <= set(limit) and not r.reason}
        for (view, metric), methods in best.items():
            values = {
                i: r.tally.values[view, metric] for i, r in within.items() if (view, metric) in r.tally.values
            }
            if values and not any(board[i].method in methods for i in values):
                _, tied = standing(np.array([*values.values()]), metric, better(metric))
                table[",".join(limit) or "none"][metric][view] = list(compress(values, tied))
    return table


def _by_language(names: Mapping[str, str], tallies: Sequence[Tally]) -> dict[str, Any] | None:
    """Scores in hundredths, by metric and view, with a row for each method."""
    keys = sorted({key for tally in tallies for key in tally.languages})
    lists: dict[tuple[str, str], dict[int, list[float | None]]] = defaultdict(dict)
    for position, tally in enumerate(tallies):
        place = pd.Index(tally.languages).get_indexer(pd.Index(keys))
        for (view, metric), values in tally.by_language.items():
            if metric in BY_LANGUAGE and view != "paper" and np.isfinite(values).any():
                hundredths = np.rint(np.round(np.append(values, np.nan)[place] * 100, 7)).tolist()
                lists[metric, view][position] = [None if math.isnan(value) else value for value in hundredths]
    table: dict[str, dict[str, str]] = defaultdict(dict)
    for (metric, view), rows in lists.items():
        table[metric][view] = packed(rows.get(position, ()) for position in range(len(tallies)))
    return {"keys": keys, "names": [names.get(key, key) for key in keys], "scores": table} if table else None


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
