"""Several rows for one pair: repeats are averaged, and different experiments are refused."""

import re

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints
from ..base.options import option
from .cells import Cells
from .headed_table import Labels
from .numbers import is_gap, is_text
from .questions import doubt, which_value
from .read_options import Options
from .vocabulary import (
    CONDITIONS,
    METRICS,
    SIZES,
    SPREADS,
    could_name_a_setting,
    is_bookkeeping,
    is_repeat,
    mentions,
    summaries,
    words,
)


def check_repeats(cells: Cells, options: Options) -> list[str]:
    """The columns that count the repeats. Raises if a pair's rows differ in anything else that matters."""
    cells = cells.measured
    table, pair = cells.table, cells.pair
    groups = _distinct(pair)
    if groups == len(pair):
        return []
    allowed = [table.names[table.column(name, "repeats")] for name in options.repeats]
    varying = [
        (name, labels)
        for name, labels in cells.described(lambda name: name in allowed or _could_matter(name))
        if (name in allowed or not _is_measurement(name, labels)) and _distinct(pair, labels.codes) > groups
    ]
    counters = [(name, labels) for name, labels in varying if name in allowed or is_repeat(name)]

    def recurs(labels: Labels) -> bool:
        """A setting takes a few values, again and again; a run's name takes a new one in most rows."""
        return len(labels.used) <= max(2, len(table.body) / 2)

    # A run's id tells all rows apart, so it cannot show that a setting is harmless, as a seed can.
    counted = _distinct(pair, *(labels.codes for _, labels in counters)) == len(pair)
    seeds = [x.codes for name, x in counters if name in allowed or recurs(x) or "id" not in words(name)]
    seeded = _distinct(pair, *seeds) == len(pair)

    def is_setting(name: str, labels: Labels) -> bool:
        unexplained = not seeded if recurs(labels) else _is_text(labels) and not counted
        return unexplained or mentions(name, CONDITIONS)

    settled = {*allowed, *(table.names[column] for column in table.matching_any(options.where))}
    conditions, unclear = {}, {}
    for name, labels in varying:
        if name in dict(counters):
            # `mbert` or `mean`, where a count is expected. Folds often have names.
            names = [text for text in labels.used if text[1:] and text.isalpha() and not is_gap(text)]
            if names and not mentions(name, frozenset({"fold"})) and (recurs(labels) or summaries(names)):
                unclear[name] = list(dict.fromkeys([*names, *labels.used]))
        elif counted and any(_spells_out(labels, counter) for _, counter in counters):
            continue
        elif is_setting(name, labels):
            if not could_name_a_setting(name):
                conditions[name] = labels.used
            elif recurs(labels):
                unclear[name] = labels.used
        elif not counted and mentions(name, SIZES | {"iter", "iteration"}):
            unclear[name] = labels.used
    if conditions:
        raise which_value("the rows of one pair", conditions, " They are not repeats to average.")
    if unclear := {name: values for name, values in unclear.items() if name not in settled}:
        remark = f" If all are repeats, {option('where', {next(iter(unclear)): '*'})} averages them."
        doubt(which_value("the rows of one pair", unclear, remark))
    return [name for name, _ in counters]


def _could_matter(name: str) -> bool:
    return is_repeat(name) or not words(name) or not is_bookkeeping(name) or could_name_a_setting(name)


def _is_text(labels: Labels) -> bool:
    return is_text(labels.used[:100])


def _is_measurement(name: str, labels: Labels) -> bool:
    """Of `dev_loss` and `acc,none`, but not of `loss_weight` or `lora_rank`."""
    kind = set([word for word in words(name) if word not in ("none", "norm")][-1:])
    return kind <= (METRICS | SPREADS) - {"rank"} and not _is_text(labels)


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
