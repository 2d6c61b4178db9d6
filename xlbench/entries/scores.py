"""From entries to the table of scores that a live run gives."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ..scoring.table import Record, score_table
from ..scoring.tally import Tally
from .format import LANGUAGE_UNIT, PAIRED, SHIFT_UNIT, Entry, Result, Score

Place = tuple[str, str, str, str]  # matrix, protocol, view and metric


def entry_records(entry: Entry) -> list[Record]:
    method = entry.method
    return [
        Record(
            r.matrix,
            method.name,
            r.protocol,
            stored_tally(r),
            control=method.control,
            stands_for=r.stands_for,
            uses=tuple(r.uses),
        )
        for r in entry.results
    ]


def stored_tally(result: Result) -> Tally:
    """A score that has no shifts has unknown values without each unit."""
    units = tuple(result.units or result.languages)
    stated = {(view, m): score[0] for view, scores in result.scores.items() for m, score in scores.items()}
    table = np.full((len(stated), 1 + len(units)), np.nan)
    table[:, 0] = 0
    for row, (view, metric) in enumerate(stated):
        if shifts := result.shifts.get(view, {}).get(metric):
            table[row, 1:] = shifts
    values = dict(zip(stated, np.array([*stated.values()])[:, None] + SHIFT_UNIT * table, strict=True))
    by_language = {
        (view, metric): LANGUAGE_UNIT * np.array(each, float)
        for view, lists in result.by_language.items()
        for metric, each in lists.items()
    }
    return Tally(units, values, tuple(result.languages), by_language)


def suite_of(entry: Entry) -> str | None:
    return entry.benchmark.name if entry.benchmark.kind == "suite" else None


def stored_scores(entry: Entry) -> Iterator[tuple[Place, Score]]:
    """A suite's means have its name as matrix."""
    boards = [(result.matrix, result.protocol, result.scores) for result in entry.results]
    boards += [(entry.benchmark.name, protocol, scores) for protocol, scores in entry.means.items()]
    for matrix, protocol, scores in boards:
        for view, metrics in scores.items():
            for metric, score in metrics.items():
                yield (matrix, protocol, view, metric), score


def entry_scores(entries: Sequence[Entry]) -> pd.DataFrame:
    """The table of `xlbench.run` for current entries of one benchmark.

    Scores whose shifts entries keep come with ties. For the others `tied` is NA, and a suite's mean has
    no interval.
    """
    if any(entry.benchmark != entries[0].benchmark for entry in entries):
        raise ValueError("Entries share a ranking only if they share their benchmark, data and protocols.")
    records = [record for entry in entries for record in entry_records(entry)]
    table = score_table(records, suite_of(entries[0]) if entries else None)
    stored = {
        (entry.method.name, *place): score for entry in entries for place, score in stored_scores(entry)
    }
    rows = list(
        zip(*(table[c].tolist() for c in ("method", "matrix", "protocol", "view", "metric")), strict=True)
    )
    if rows:
        table[["value", "low", "high"]] = np.array([stored.get(row, [None] * 3) for row in rows], float)
        table["tied"] = table["tied"].where(np.array([row[3:] in PAIRED for row in rows]))
    return table
