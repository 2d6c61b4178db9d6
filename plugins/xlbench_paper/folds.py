"""The paper's folds and its way of pooling them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from xlbench import Floats, Fold, Ints, Mask, Pairs, Protocol

PAPER_SEED = 42


def touching(pairs: Pairs, languages: Ints | int) -> Mask:
    return np.isin(pairs.source, languages) | np.isin(pairs.target, languages)


def present(pairs: Pairs) -> Ints:
    """The languages that occur, in Glottocode order."""
    return np.union1d(pairs.source, pairs.target)


class KeepLast(Protocol):
    """Holds out `groups` in order, by default each language. A pair is tested only in its last fold."""

    name = "keep-last"
    views = ("all",)
    ranking_metrics = False

    def __init__(self, groups: Ints | None = None) -> None:
        self.groups = groups

    def folds(self, pairs: Pairs, rng: np.random.Generator) -> Iterator[Fold]:
        groups = present(pairs)[:, None] if self.groups is None else self.groups
        for position, group in enumerate(groups):
            held, later = touching(pairs, group), touching(pairs, groups[position + 1 :])
            yield Fold("+".join(pairs.languages[i].label for i in group), ~held, held & ~later, group)


class PaperUnseen(Protocol):
    """The paper's five draws of five groups. Only pairs within the held-out group are tested."""

    name = "paper-unseen"
    views = ("all",)
    ranking_metrics = False

    def folds(self, pairs: Pairs, rng: np.random.Generator) -> Iterator[Fold]:
        languages, draws = present(pairs), np.random.default_rng(PAPER_SEED)
        for repeat in range(5):
            for number, group in enumerate(np.array_split(draws.permutation(languages), 5)):
                within = np.isin(pairs.source, group) & np.isin(pairs.target, group)
                yield Fold(f"{repeat + 1}: {number + 1}", ~touching(pairs, group), within, group)


class NamedGroups(Protocol):
    """Holds out each of `groups`. A language in none of them is always trained on."""

    name = "named-groups"
    views = ("all",)
    ranking_metrics = False

    def __init__(self, groups: Mapping[str, Sequence[int]]) -> None:
        self.groups = groups

    def folds(self, pairs: Pairs, rng: np.random.Generator) -> Iterator[Fold]:
        for name, members in self.groups.items():
            held = touching(pairs, np.array(members))
            yield Fold(name, ~held, held, np.array(members))


def pooled(truth: Floats, predicted: Floats) -> dict[str, Any]:
    """Pearson, R2 and MAE of each row of `predicted`. A pair predicted twice counts twice."""
    centred, error = truth - truth.mean(), predicted - truth
    spread = predicted - predicted.mean(axis=-1, keepdims=True)
    return {
        "pearson": spread @ centred / np.linalg.norm(spread, axis=-1) / np.linalg.norm(centred),
        "r2": 1 - (error**2).sum(axis=-1) / (centred @ centred),
        "mae": np.abs(error).mean(axis=-1),
    }
