"""The ways to hold out languages, targets or pairs."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Self

import numpy as np

from xlbench import Fold, Language, Mask, Pairs, Protocol, listed

NAMED_IN_FULL = 5


def groups_by(
    pairs: Pairs, fact: Callable[[Language], str], among: Iterable[int] | None = None
) -> dict[str, list[int]]:
    """Positions of the measured languages, or of `among`, by a fact about them."""
    groups = defaultdict(list)
    for position in np.union1d(pairs.source, pairs.target) if among is None else among:
        groups[fact(pairs.languages[position])].append(int(position))
    return dict(groups)


def varieties(pairs: Pairs, among: Iterable[int] | None = None) -> list[list[int]]:
    """The labels of each language, which leave together."""
    return list(groups_by(pairs, lambda language: language.key, among).values())


def labels(pairs: Pairs, positions: Sequence[int]) -> str:
    """A fold's name. It stands beside each of its predictions, so a large group is cut short."""
    return listed((pairs.languages[position].label for position in positions), NAMED_IN_FULL, "+")


def ends_among(pairs: Pairs, positions: Sequence[int]) -> tuple[Mask, Mask]:
    held = np.zeros(len(pairs.languages), bool)
    held[list(positions)] = True
    return held[pairs.source], held[pairs.target]


def hold_out(pairs: Pairs, name: str, positions: Sequence[int]) -> Fold:
    touching = np.logical_or(*ends_among(pairs, positions))
    return Fold(name, ~touching, touching, np.array(positions))


class LeaveOneLanguageOut(Protocol):
    """Holds out each language in turn."""

    name = "lolo"
    views = (*Protocol.views, "paper")

    def folds(self, pairs: Pairs, rng: np.random.Generator) -> Iterator[Fold]:
        for positions in varieties(pairs):
            yield hold_out(pairs, labels(pairs, positions), positions)


class LeaveOneScriptOut(Protocol):
    """Holds out each script in turn."""

    name = "loso"
    macro_metrics = True

    def group(self, language: Language) -> str:
        # Any of these may be written in a held-out script, but nothing says which.
        return language.script_group or "unknown script"

    def folds(self, pairs: Pairs, rng: np.random.Generator) -> Iterator[Fold]:
        for name, positions in sorted(groups_by(pairs, self.group).items()):
            yield hold_out(pairs, name, positions)


class LeaveOneFamilyOut(LeaveOneScriptOut):
    """Holds out each Glottolog top-level family in turn; an isolate is its own family."""

    name = "lofo"

    def group(self, language: Language) -> str:
        return language.family or language.key


class RandomGroups(Protocol):
    """Holds out each of `groups` random groups of languages. Any `groups-K` works."""

    def __init__(self, groups: int = 10, repeats: int = 5) -> None:
        self.groups = groups
        self.repeats = repeats
        self.name = f"groups-{groups}"

    def variant(self, name: str) -> Self | None:
        family, _, number = self.name.rpartition("-")
        matched = re.fullmatch(rf"{family}-([1-9][0-9]{{0,5}})", name)
        return type(self)(int(matched[1])) if matched and number.isdecimal() else None

    def cuts(self, n_languages: int) -> Sequence[int] | int:
        """Where a shuffled list of languages is cut, or into how many parts."""
        return max(min(self.groups, n_languages), 1)

    def folds(self, pairs: Pairs, rng: np.random.Generator) -> Iterator[Fold]:
        languages = varieties(pairs)
        for repeat in range(self.repeats if languages else 0):
            for group in np.array_split(rng.permutation(len(languages)), self.cuts(len(languages))):
                positions = sorted(position for language in group for position in languages[language])
                yield self.fold(pairs, f"{repeat + 1}: {labels(pairs, positions)}", positions)

    def fold(self, pairs: Pairs, name: str, positions: Sequence[int]) -> Fold:
        return hold_out(pairs, name, positions)


class LeaveKOut(RandomGroups):
    """Holds out random disjoint groups of `k` languages. Any `leave-K` works."""

    def __init__(self, k: int = 2, repeats: int = 5) -> None:
        self.k = k
        self.repeats = repeats
        self.name = f"leave-{k}"

    def cuts(self, n_languages: int) -> Sequence[int]:
        return range(self.k, n_languages, self.k)


class Unseen(RandomGroups):
    """Holds out five random groups, and scores only the pairs with both ends held out."""

    views = ("all", "both-new")
    ranking_metrics = False

    def __init__(self, groups: int = 5, repeats: int = 5) -> None:
        super().__init__(groups, repeats)
        self.name = "unseen"

    def fold(self, pairs: Pairs, name: str, positions: Sequence[int]) -> Fold:
        source, target = ends_among(pairs, positions)
        return Fold(name, ~(source | target), source & target, np.array(positions))


class NewTarget(Protocol):
    """Holds out each target's column; the language stays as a source. LangRank's protocol."""

    name = "new-target"
    views = ("all", "new-target")

    def folds(self, pairs: Pairs, rng: np.random.Generator) -> Iterator[Fold]:
        for positions in varieties(pairs, np.unique(pairs.target)):
            _, column = ends_among(pairs, positions)
            yield Fold(labels(pairs, positions), ~column, column, np.array(positions))


class RandomPairs(Protocol):
    """Five random folds over pairs, so test languages are seen in training. NLPerf's protocol."""

    name = "random-pairs"
    views = ("all",)
    ranking_metrics = False

    def __init__(self, groups: int = 5, repeats: int = 1) -> None:
        self.groups = groups
        self.repeats = repeats

    def folds(self, pairs: Pairs, rng: np.random.Generator) -> Iterator[Fold]:
        units = np.arange(len(pairs))
        if pairs.symmetric:  # a pair and its reverse are drawn as one
            low, high = np.sort([pairs.source, pairs.target], axis=0)
            units = np.unique(low * len(pairs.languages) + high, return_inverse=True)[1]
        for repeat in range(self.repeats):
            assigned = rng.permutation(units.max(initial=-1) + 1)[units] % self.groups
            for group in range(self.groups):
                yield Fold(
                    f"{repeat + 1}: {group + 1}", assigned != group, assigned == group, np.zeros(0, int)
                )


class NewStudy(Protocol):
    """Holds out the whole matrix, and ranks each target's sources with no score from it or its study."""

    name = "new-study"
    views = ("all",)
    trains = False

    def folds(self, pairs: Pairs, rng: np.random.Generator) -> Iterator[Fold]:
        everything = np.ones(len(pairs), bool)
        yield Fold("all", ~everything, everything)


PROTOCOLS: list[Protocol] = [
    LeaveOneLanguageOut(),
    LeaveOneScriptOut(),
    LeaveOneFamilyOut(),
    LeaveKOut(2),
    LeaveKOut(3),
    RandomGroups(),
    Unseen(),
    NewTarget(),
    RandomPairs(),
    NewStudy(),
]
