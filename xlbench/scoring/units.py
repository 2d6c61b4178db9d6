"""What the jackknife leaves out in turn: languages, or groups that left together."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..base.arrays import Ints
from .splits import Split


class Partition(NamedTuple):
    """Units that share no language. `unit_of` has each language's place in `names`, or one past them."""

    names: tuple[str, ...]
    unit_of: Ints

    @classmethod
    def of(cls, units: Sequence[str | None]) -> "Partition":
        place = {name: i for i, name in enumerate(sorted({name for name in units if name is not None}))}
        return cls(tuple(place), np.array([len(place) if name is None else place[name] for name in units]))


def units_of(split: Split) -> list[str]:
    """Each language's unit: the group that it left with, if the protocol's groups are not random."""
    keys = [language.key for language in split.pairs.languages]
    held = [(position, fold.name) for fold in split.folds for position in fold.held_out]
    group = dict(held)
    together = any(len({keys[position] for position in fold.held_out}) > 1 for fold in split.folds)
    fixed = len(group) == len(held) and "repeats" not in split.protocol.get_params()
    if fixed and split.protocol.trains and (together or split.protocol.macro_metrics):
        return [group.get(position, key) for position, key in enumerate(keys)]
    return keys


def partitions(split: Split) -> list[Partition]:
    """The units; then the languages of the largest group, whose one shift can be small by chance."""
    units, keys = units_of(split), [language.key for language in split.pairs.languages]
    sizes = Counter(unit for unit, _ in sorted(set(zip(units, keys, strict=True))))
    [(largest, size)] = sizes.most_common(1)
    if size < 2:
        return [Partition.of(units)]
    inside = [
        key if unit == largest and key not in sizes else None for unit, key in zip(units, keys, strict=True)
    ]
    return [Partition.of(units), Partition.of(inside)]
