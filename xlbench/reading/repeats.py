"""Several rows for one pair: repeats are averaged, and different experiments are refused."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints
from .cells import Cells
from .headed_table import Labels
from .numbers import is_text
from .questions import which_value
from .vocabulary import CONDITIONS, METRICS, SPREADS, is_bookkeeping, is_repeat, mentions, words


def check_repeats(cells: Cells, declared: Sequence[str]) -> list[str]:
    """The columns that count the repeats. Raises if a pair's rows differ in anything else that matters."""
    cells = cells.measured
    table, pair = cells.table, cells.pair
    groups = _distinct(pair)
    if groups == len(pair):
        return []
    allowed = [table.names[table.column(name, "repeats")] for name in declared]
    varying = [
        (name, labels)
        for name, labels in cells.described(
            lambda name: is_repeat(name) or not words(name) or not is_bookkeeping(name) or name in allowed
        )
        if (name in allowed or not _is_measurement(name, labels)) and _distinct(pair, labels.codes) > groups
    ]
    counters = [(name, labels) for name, labels in varying if name in allowed or is_repeat(name)]

    def recurs(labels: Labels) -> bool:
        """A setting takes a few values, again and again; a run's name takes a new one in most rows."""
        return len(labels.used) <= max(2, len(table.body) / 2)

    # A run's id tells all rows apart, so it cannot show that a setting is harmless, as a seed can.
    counted = _distinct(pair, *(labels.codes for _, labels in counters)) == len(pair)
    seeds = [
        labels.codes
        for name, labels in counters
        if name in allowed or recurs(labels) or "id" not in words(name)
    ]
    seeded = _distinct(pair, *seeds) == len(pair)
    conditions = {
        name: labels.used
        for name, labels in varying
        if name not in dict(counters)
        if mentions(name, CONDITIONS)
        or (not seeded if recurs(labels) else is_text(labels.used[:100]) and not counted)
        if not (counted and any(_spells_out(labels, counter) for _, counter in counters))
    }
    if conditions:
        raise which_value("the rows of one pair", conditions, " They are not repeats to average.")
    return [name for name, _ in counters]


def _is_measurement(name: str, labels: Labels) -> bool:
    """Of `dev_loss` and `acc,none`, but not of `loss_weight` or `lora_rank`."""
    kind = set([word for word in words(name) if word not in ("none", "norm")][-1:])
    return kind <= (METRICS | SPREADS) - {"rank"} and not is_text(labels.used[:100])


def _spells_out(labels: Labels, seeds: Labels) -> bool:
    """Whether each cell contains its row's seed, as the path `models/en-seed1` does."""
    _, first = np.unique(labels.codes * len(seeds.distinct) + seeds.codes, return_index=True)
    return all(seeds.at(row) in re.findall(r"\d+", labels.at(row)) for row in first.tolist())


def _distinct(*keys: Ints) -> int:
    """The number of distinct combinations."""
    combined = keys[0]
    for key in keys[1:]:
        combined = pd.factorize(combined)[0] * (int(key.max(initial=0)) + 1) + key
    return int(np.count_nonzero(np.diff(np.sort(combined)))) + bool(len(combined))


def average(pair: Ints, values: Floats) -> tuple[Ints, Floats, Ints]:
    """The measured pairs, their means and their counts."""
    measured = ~np.isnan(values)
    pair, values = pair[measured], values[measured]
    if _distinct(pair) == len(pair):
        return pair, values, np.ones(len(pair), int)
    # Summing each sign by rising magnitude makes the mean the same, to the last bit, in any order of the
    # rows, and exactly its opposite when the values are negated.
    order = np.lexsort((np.abs(values), pair))
    pairs, group, counts = np.unique(pair[order], return_inverse=True, return_counts=True)
    gains, losses = (np.bincount(group, np.maximum(sign * values[order], 0)) for sign in (1, -1))
    return pairs, (gains - losses) / counts, counts
