"""A protocol's folds on one matrix, checked, and what each prediction counts as."""

import contextlib
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Ints, Mask
from ..base.errors import InputError, describe
from ..base.hashing import digest, seed_from
from ..core.interfaces import Fold, Protocol, clone
from ..core.pairs import Pairs
from ..core.symmetry import reverse_rows

FEWEST_TRAINING_LANGUAGES = 3


@dataclass(frozen=True, eq=False)
class SplitFold:
    """A fold as positions among the pairs. It keeps what it leaves out: far less than it trains on."""

    name: str
    excluded: Ints
    test: Ints
    held_out: Ints  # positions among the languages
    seed: int

    def train(self, n_pairs: int) -> Mask:
        mask = np.ones(n_pairs, bool)
        mask[self.excluded] = False
        return mask

    def identity(self) -> str:
        """All that a predictor gets from it. A family of one language has that of the language's own fold."""
        return digest(self.excluded, self.test, self.seed)


@dataclass(frozen=True, eq=False)
class Split:
    """A protocol's folds on one matrix.

    Its arrays have an item for each prediction: the test pairs of each fold in turn.
    """

    protocol: Protocol
    pairs: Pairs
    folds: Sequence[SplitFold]
    skipped: Sequence[str]  # folds with too little to train on
    new_source: Mask
    new_target: Mask

    @cached_property
    def rows(self) -> Ints:
        """The predicted pair, as a position in the matrix."""
        return np.concatenate([fold.test for fold in self.folds])

    @cached_property
    def fold(self) -> Ints:
        return np.repeat(np.arange(len(self.folds)), [len(fold.test) for fold in self.folds])

    @cached_property
    def source(self) -> Ints:
        return self.pairs.source[self.rows]

    @cached_property
    def target(self) -> Ints:
        return self.pairs.target[self.rows]

    @property
    def sizes(self) -> dict[str, list[int]]:
        """By fold name: its held-out languages, training pairs and test pairs."""
        return {
            fold.name: [len(fold.held_out), len(self.pairs) - len(fold.excluded), len(fold.test)]
            for fold in self.folds
        }

    def weights(self, view: str = "all") -> Floats:
        """Each pair weighs 1, split evenly over its predictions; those outside the view weigh 0."""
        counted = np.ones(len(self.rows), bool)
        if view == "paper":
            # Languages are in Glottocode order, so this is the fold of the later Glottocode.
            counted = np.where(self.source > self.target, self.new_source, self.new_target)
        weights: Floats = counted / np.maximum(np.bincount(self.rows, counted)[self.rows], 1)
        if view in ("all", "paper"):
            return weights
        source, target = self.new_source, self.new_target
        parts = {"new-source": source & ~target, "new-target": target & ~source, "both-new": source & target}
        if view not in parts:
            raise InputError(f"Unknown view {view!r}. Known: all, paper, {', '.join(parts)}.")
        return weights * parts[view]


def fold_name(name: str) -> str:
    """It starts with a letter: a spreadsheet would turn `1: 2` into a time, and `01` into 1."""
    return name if name[:1].isalpha() else f"fold {name}".strip()


def repeated(protocol: Protocol, repeats: int | None) -> Protocol:
    """With that many repeats, if it has random groups to repeat."""
    return clone(protocol, repeats=repeats) if repeats and "repeats" in protocol.get_params() else protocol


def split(pairs: Pairs, protocol: Protocol, seed: int = 0) -> Split:
    """The folds of `protocol`. Those with under three training sources or targets are skipped.

    In a symmetric matrix no fold trains on the reverse of a pair that it tests.
    """
    folds, skipped = [], []
    new_source, new_target = [np.zeros(0, bool)], [np.zeros(0, bool)]
    rng = np.random.default_rng(seed_from(seed, protocol.name))
    reverse = reverse_rows(pairs.source, pairs.target, len(pairs.languages)) if pairs.symmetric else None
    try:
        with contextlib.redirect_stdout(sys.stderr):
            for fold in protocol.folds(pairs, rng):
                train, test = _masks(fold, len(pairs))
                if not len(test):
                    continue
                if reverse is not None:
                    answers = reverse[test]
                    train = train & ~_as_mask(answers[answers >= 0], len(pairs))
                sources, targets = (_present(ends[train], pairs) for ends in (pairs.source, pairs.target))
                if not protocol.trains and train.any():
                    raise InputError(f"its fold {fold.name} has training pairs, though `trains` is False.")
                if protocol.trains and min(sources.sum(), targets.sum()) < FEWEST_TRAINING_LANGUAGES:
                    skipped.append(str(fold.name))
                    continue
                if fold.held_out is None:
                    tested = _present(np.append(pairs.source[test], pairs.target[test]), pairs)
                    held = tested & ~sources & ~targets
                else:
                    held = _present(fold.held_out, pairs)
                held_out = np.flatnonzero(held)
                identities = sorted(pairs.languages[i].sort_key[:2] for i in held_out)
                excluded = np.flatnonzero(~train).astype(np.int32)
                folds.append(SplitFold(str(fold.name), excluded, test, held_out, seed_from(seed, identities)))
                new_source.append((held & ~sources)[pairs.source[test]])
                new_target.append((held & ~targets)[pairs.target[test]])
    except Exception as error:
        raise InputError(f"The protocol {protocol.name} failed: {describe(error)}") from error
    return Split(
        protocol,
        pairs,
        _distinctly_named(folds),
        skipped,
        np.concatenate(new_source),
        np.concatenate(new_target),
    )


def _distinctly_named(folds: Sequence[SplitFold]) -> list[SplitFold]:
    taken, named = Counter[str](), []
    for fold in folds:
        name = fold_name(fold.name)
        while taken[key := " ".join(name.casefold().split())]:
            taken[key] += 1
            name = f"{name} #{taken[key]}"
        taken[key] = 1
        named.append(replace(fold, name=name))
    return named


def _masks(fold: Fold, n_pairs: int) -> tuple[Mask, Ints]:
    train, test = (_as_mask(rows, n_pairs) for rows in (fold.train, fold.test))
    if (train & test).any():
        raise InputError(f"its fold {fold.name} trains on pairs that it tests.")
    return train, np.flatnonzero(test).astype(np.int32)


def _as_mask(given: ArrayLike, n_pairs: int) -> Mask:
    rows = np.asarray(given)
    if rows.dtype == bool and rows.shape == (n_pairs,):
        return rows.astype(bool, copy=False)
    mask = np.zeros(n_pairs, bool)
    mask[rows if len(rows) else []] = True
    return mask


def _present(positions: Ints, pairs: Pairs) -> Mask:
    return _as_mask(positions, len(pairs.languages))
