"""Scores as an entry keeps them. What can follow from stored numbers does, so that the two agree exactly."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

import numpy as np

from ..harness.outcomes import Outcome
from ..scoring.jackknife import intervals
from ..scoring.metrics import IN_UNITS
from ..scoring.table import Record, all_uses, boards
from ..scoring.tally import Key, Tally
from .format import DECIMALS, LANGUAGE_UNIT, PAIRED, SHIFT_UNIT, SHIFTED, Entry, Result, Score, Scores
from .scores import entry_records, stored_tally, suite_of

DIGITS = 5  # significant, of a score in the matrix's units
Item = TypeVar("Item")


def stored_result(record: Record, outcome: Outcome) -> Result:
    """Its lists hold ratios and ranks: no measured score, and no error in the matrix's units."""
    tally = record.tally
    shifts = {key: (v[1:] - v[0]) / SHIFT_UNIT for key, v in tally.values.items() if key in SHIFTED}
    own = {key: values / LANGUAGE_UNIT for key, values in tally.by_language.items() if key in PAIRED}
    return Result(
        matrix=record.matrix,
        protocol=record.protocol,
        stands_for=record.stands_for or record.protocol,
        matrix_sha256=outcome.matrix.digest,
        uses=list(record.uses),  # type: ignore[arg-type]
        cpu_seconds=round(outcome.seconds, 3),
        scores=_scores(tally, tally.values),
        languages=list(tally.languages),
        by_language=_by_view(
            {
                key: [None if np.isnan(value) else round(value) for value in values.tolist()]
                for key, values in own.items()
                if np.isfinite(values).any()
            }
        ),
        units=[] if tally.units == tally.languages else list(tally.units),
        shifts=_by_view(
            {k: list(map(_whole, v.tolist())) for k, v in shifts.items() if np.isfinite(v).all()}
        ),
    )


def completed(entry: Entry) -> Entry:
    """With the intervals, means, uses and checksum that follow from its results."""
    results = []
    for result in entry.results:
        derived = _scores(stored_tally(result), SHIFTED)
        scores = {view: stated | derived.get(view, {}) for view, stated in result.scores.items()}
        results.append(result.model_copy(update={"scores": scores}))
    whole = {result.matrix for result in results} == set(entry.benchmark.matrices)
    suite = suite_of(entry) if whole else None
    means = {
        mean.protocol: _scores(mean.tally, mean.tally.values)
        for [mean] in list(boards(entry_records(entry), suite))[len(results) :]
    }
    uses = list(all_uses(result.uses for result in results))
    return entry.model_copy(update={"results": results, "means": means, "uses": uses}).sealed()


def _whole(shift: float) -> int:
    """A unit that moves the score at all counts towards the degrees of freedom, so it is not rounded to 0."""
    return round(shift) or (shift > 1e-7) - (shift < -1e-7)


def _scores(tally: Tally, keys: Iterable[Key]) -> Scores:
    known = [key for key in keys if key in tally.values and np.isfinite(tally.values[key][0])]
    if not known:
        return {}
    found = intervals(np.array([tally.values[k] for k in known]), *(k[1] for k in known))
    return _by_view({key: _rounded(key[1], *score) for key, score in zip(known, found, strict=True)})


def _rounded(metric: str, *score: float) -> Score:
    form = f"z.{DIGITS}g" if metric in IN_UNITS else f"z.{DECIMALS}f"
    # The first rounding removes the last bits, which differ between processors, from the second.
    value, *bounds = (float(format(float(f"{number:.11g}"), form)) for number in score)
    low, high = (bound if np.isfinite(bound) else None for bound in bounds)
    return value, low, high


def _by_view(items: Mapping[Key, Item]) -> dict[str, dict[str, Item]]:
    table: dict[str, dict[str, Item]] = {}
    for (view, metric), item in items.items():
        table.setdefault(view, {})[metric] = item
    return table
