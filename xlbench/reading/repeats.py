"""Several rows for one pair: repeats are averaged, and different experiments are refused."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints
from ..base.errors import InputError
from ..base.options import option
from ..base.wording import quoted
from . import vocabulary
from .cells import Cells
from .headed_table import Labels
from .vocabulary import is_bookkeeping, is_repeat, mentions


def check_repeats(cells: Cells, declared: Sequence[str]) -> list[str]:
    """The columns that count the repeats. Raises if a pair's rows differ in anything else that matters."""
    table, pair = cells.table, cells.pair
    groups = _count(pair)
    if groups == len(pair):
        return []
    allowed = [table.column(name, "repeats") for name in declared]
    named = [column for column in cells.spare if column in allowed or not _is_incidental(cells, column)]
    varying: dict[int, Labels] = {}
    for column in named:
        labels = table.labels(column)[cells.row]
        if _count(pair, labels.codes) > groups:
            varying[column] = labels
    counters = [column for column in varying if column in allowed or is_repeat(table.names[column])]
    explained = _count(pair, *(varying[column].codes for column in counters)) == len(pair)
    conditions = {
        table.names[column]: labels.used
        for column, labels in varying.items()
        if column not in counters and _is_condition(cells, column, labels, explained)
        if not (explained and any(_spells_out(labels, varying[counter]) for counter in counters))
    }
    if conditions:
        differences = "; ".join(f"{name!r} ({quoted(values)})" for name, values in conditions.items())
        name, values = min(conditions.items(), key=lambda item: len(item[1]))
        raise InputError(
            f"the rows of one pair differ in {differences}, so they are not repeats to average. Choose one "
            f"experiment, as in {option('where', {name: values[0]})}."
        )
    return [table.names[column] for column in counters]


def _is_incidental(cells: Cells, column: int) -> bool:
    name, table = cells.table.names[column], cells.table
    if not vocabulary.words(name):
        return not table.holds_text(column)
    kind = vocabulary.words(name)[-1]  # of `dev_loss`, but not of `loss_weight` or `lora_rank`
    measured = kind in (vocabulary.METRICS | vocabulary.SPREADS) - {"rank"} and not table.holds_text(column)
    return (is_bookkeeping(name) and not is_repeat(name)) or measured


def _is_condition(cells: Cells, column: int, labels: Labels, explained: bool) -> bool:
    if mentions(cells.table.names[column], vocabulary.CONDITIONS):
        return True
    # A setting takes a few values, again and again; another measurement takes a new one in most rows.
    recurring = len(labels.used) <= max(2, len(np.unique(cells.row)) / 2)
    return not explained and (cells.table.holds_text(column) or recurring)


def _spells_out(labels: Labels, seeds: Labels) -> bool:
    """Whether each cell contains its row's seed, as the path `models/en-seed1` does."""
    _, first = np.unique(labels.codes * len(seeds.distinct) + seeds.codes, return_index=True)
    return all(seeds.at(row) in re.findall(r"\d+", labels.at(row)) for row in first.tolist())


def mixed_conditions(cells: Cells) -> list[str]:
    """Notes on columns such as `model` that differ between pairs, which no repeat would reveal."""
    table, notes = cells.table, []
    for column in cells.spare:
        name = table.names[column]
        if name.lower() in ("task", "model", "metric") and 1 < len(set(table.sample(column))) <= 6:
            values = table.labels(column)[cells.row].used
            if 1 < len(values) < len(cells.source.used):
                notes.append(f"The pairs differ in {name!r} ({quoted(values)}); {option('where')} picks one.")
    return notes


def _count(*keys: Ints) -> int:
    """The number of distinct combinations."""
    combined = keys[0]
    for key in keys[1:]:
        combined = pd.factorize(combined)[0] * (int(key.max(initial=0)) + 1) + key
    return int(np.count_nonzero(np.diff(np.sort(combined)))) + bool(len(combined))


def average(pair: Ints, values: Floats) -> tuple[Ints, Floats, Ints]:
    """The measured pairs, their means and their counts."""
    measured = ~np.isnan(values)
    pair, values = pair[measured], values[measured]
    if _count(pair) == len(pair):
        return pair, values, np.ones(len(pair), int)
    # Summing each sign by rising magnitude makes the mean the same, to the last bit, in any order of the
    # rows, and exactly its opposite when the values are negated.
    order = np.lexsort((np.abs(values), pair))
    pairs, group, counts = np.unique(pair[order], return_inverse=True, return_counts=True)
    gains, losses = (np.bincount(group, np.maximum(sign * values[order], 0)) for sign in (1, -1))
    return pairs, (gains - losses) / counts, counts
