"""From entries to the table of scores that a live run gives."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ..scoring.metrics import better
from ..scoring.table import COLUMNS, Record, score_table
from ..scoring.tally import Tally
from .format import SUMMED_METRICS, SUMMED_VIEWS, Entry, Score

Place = tuple[str, str, str, str]  # matrix, protocol, view and metric


def entry_records(entry: Entry) -> list[Record]:
    """Their tallies give skill, within-skill and the ranking metrics, overall and by language."""
    records = []
    for result in entry.results:
        views = {view: {name: np.array(v) for name, v in sums.items()} for view, sums in result.sums.items()}
        tally, method = Tally(tuple(result.languages), views), entry.method
        what = (result.matrix, method.name, result.protocol)
        records.append(Record(*what, tally, control=method.control, stands_for=result.stands_for))
    return records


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


def is_summed(view: str, metric: str) -> bool:
    return view in SUMMED_VIEWS and metric in SUMMED_METRICS


def entry_scores(entries: Sequence[Entry]) -> pd.DataFrame:
    """The table of `xlbench.run` for current entries of one benchmark.

    Scores whose sums entries keep come with ties. The others have an interval and a rank, and `tied` is NA.
    """
    if any(entry.benchmark != entries[0].benchmark for entry in entries):
        raise ValueError("Entries share a ranking only if they share their benchmark, data and protocols.")
    records = [record for entry in entries for record in entry_records(entry)]
    paired = score_table(records, suite_of(entries[0]) if entries else None)
    rows = [
        [matrix, entry.method.name, *place, *score, "ok", None, None, entry.method.control, None]
        for entry in sorted(entries, key=lambda entry: entry.method.name)
        for (matrix, *place), score in stored_scores(entry)
        if not is_summed(*place[1:])
    ]
    if not rows:
        return paired
    stored = pd.DataFrame(rows, columns=COLUMNS).astype(paired.dtypes.to_dict())
    direction = stored["metric"].map(better).where(stored["view"] != "paper", 0)
    signed = (stored["value"] * direction).where(direction != 0)
    boards = [stored[column] for column in ("matrix", "protocol", "view", "metric")]
    stored["rank"] = signed.groupby(boards).rank(method="min", ascending=False).astype("Int64")
    return pd.concat([paired, stored], ignore_index=True)
