"""What each published matrix says beyond the likeness of its languages, and what they say together."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from xlbench import Floats, Ints, Mask, OtherMatrix

from .likeness import centred, likeness

SHRINKAGE = 0.1  # the ridge penalty on a similarity, against a mean square of about 1
USUAL_AGREEMENT = 0.7  # a target whose scores follow its matrix's pattern this closely counts as one


def non_negative_ridge(
    gram: Floats, moment: Floats, penalty: Floats | float, prior: Floats | float
) -> Floats:
    """The w >= 0 that minimises w' gram w - 2 moment' w + sum(penalty * (w - prior)^2)."""
    from scipy.optimize import nnls  # a fit from the cache never loads SciPy

    lower = np.linalg.cholesky(gram + penalty * np.eye(len(gram)))
    return np.asarray(nnls(lower.T, np.linalg.solve(lower, moment + penalty * prior), maxiter=1000)[0])


def standardised(values: Floats, known: Mask) -> Floats:
    around = centred(values, known)
    spread = np.sqrt((around**2).sum(axis=0) / np.maximum(known.sum(axis=0), 1))
    return np.asarray(np.divide(around, spread, out=np.zeros_like(around), where=spread > 0))


@dataclass(frozen=True, eq=False)
class Merits:
    """A matrix as sources by targets, standardised within each target and 0 where not `known`.

    merit: exp(-regret), which tells the good sources apart and cares little which bad one is worst.
    """

    sources: Ints
    targets: Ints
    known: Mask
    scores: Floats
    merit: Floats

    @classmethod
    def of(cls, other: OtherMatrix) -> "Merits":
        sources, row = np.unique(other.pairs.source, return_inverse=True)
        targets, column = np.unique(other.pairs.target, return_inverse=True)
        values = np.full((len(sources), len(targets)), np.nan)
        values[row, column] = other.scores
        known = np.isfinite(values)
        known &= (known.sum(axis=0) >= 3) & (np.nanmax(values, axis=0) > np.nanmin(values, axis=0))
        scores = standardised(values, known)
        best = np.maximum(scores.max(axis=0), 1e-9)
        return cls(sources, targets, known, scores, standardised(np.exp(scores / best - 1), known))


@dataclass(frozen=True, eq=False)
class Lesson:
    """What similarities and traits leave unexplained in one matrix.

    sources, targets: numbers that all studies share, each once.
    source, pair: weight times effect, then weight.
    """

    study: str
    task: str
    sources: Ints
    targets: Ints
    source: Floats
    pair: Floats

    @classmethod
    def of(cls, other: OtherMatrix, table: Merits, position: Ints) -> "Lesson":
        known, (similarities, traits) = table.known, likeness(other.pairs)
        cells, runs = np.ix_(table.sources, table.targets), known.sum(axis=1)
        x = np.stack([centred(each[cells], known) for each in similarities.values()], axis=-1)
        within = (x - x.sum(axis=1, keepdims=True) / np.maximum(runs, 1)[:, None, None])[known]
        moments = within.T @ within / len(within), within.T @ table.merit[known] / len(within)
        left = table.merit - x @ non_negative_ridge(*moments, SHRINKAGE, 0)
        effect = left.sum(axis=1) / (runs + 2)
        pair = (left - effect[:, None]) * known

        z = np.column_stack([each[table.sources] - each[table.sources].mean() for each in traits.values()])
        effect -= z @ np.linalg.solve(z.T @ z / len(z) + 0.3 * np.eye(z.shape[1]), z.T @ effect / len(z))

        # Few test examples, or a model at chance, make a target's scores noise: they then follow no pattern.
        agreement = (standardised(table.merit - pair, known) * table.merit).sum(axis=0)
        weight = np.maximum(agreement / np.maximum(known.sum(axis=0), 1), 0) / USUAL_AGREEMENT
        overall = weight[known.any(axis=0)].mean() * runs / (runs + 1)
        (sources, rows), (targets, columns) = (
            _averaging(position[table.sources]),
            _averaging(position[table.targets]),
        )
        by_source = np.array([effect * overall, overall]) @ rows.T
        by_pair = rows @ (np.array([pair, known]) * weight) @ columns.T
        return cls(other.info.study, other.info.task, sources, targets, by_source, by_pair)


def _averaging(positions: Ints) -> tuple[Ints, Floats]:
    """The distinct positions, and the operator that averages over the varieties at each."""
    distinct = np.unique(positions)
    same = distinct[:, None] == positions
    return distinct, same / same.sum(axis=1, keepdims=True)


def shares(groups: Iterable[object]) -> list[float]:
    """Weights with which each group counts once, however many members it has."""
    groups = list(groups)
    sizes = Counter(groups)
    return [1 / sizes[group] for group in groups]


def pooled(lessons: Sequence[Lesson], sources: Ints, targets: Ints) -> dict[str, Floats]:
    """The studies' mean effects. One more study that found none is counted, so thin evidence says little."""
    source, pair = np.zeros((2, len(sources), 1)), np.zeros((2, len(sources), len(targets)))
    for lesson, share in zip(lessons, shares(lesson.study for lesson in lessons), strict=True):
        (rows, their_rows), (columns, their_columns) = (
            np.nonzero(ours[:, None] == theirs)
            for ours, theirs in ((sources, lesson.sources), (targets, lesson.targets))
        )
        source[:, rows, 0] += share * lesson.source[:, their_rows]
        pair[:, rows[:, None], columns] += share * lesson.pair[:, their_rows[:, None], their_columns]
    return {
        "source": source[0] / (source[1] + 1),
        "studied": source[1] / (source[1] + 1),
        "measured": pair[0] / (pair[1] + 1),
    }
