"""The ranker as the harness sees it."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import Self

import numpy as np
import pandas as pd

import xlbench
from xlbench import Evidence, Floats, Ints, OtherMatrix, Pairs

from .lessons import SHRINKAGE, Lesson, Merits, non_negative_ridge, pooled, shares, standardised
from .likeness import FEATURES, PARTS, added_providers, centred, kinship, likeness, log_sizes

OTHER_TASKS = " in any task"
PRIOR_WEIGHT = 0.05  # with no study to learn from, every similarity and trait helps this much
# Standard deviations for each factor of e in training data: the median of the matrices that report sizes.
PER_LOG_SIZE = 0.12
SIDE_AGREEMENT = 0.7  # the assumed correlation of our errors on a side matrix and on the user's own
USUAL_DOUBT = np.array([0.2, 0.4, 0.4])  # the three variances of `covariance`, with no study
MOST_TARGETS = 40  # of a matrix, evenly spaced: enough to estimate those variances


class CrossStudy(xlbench.Predictor):
    """Similarities and other studies' source and pair effects, weighted by how they predict a new study."""

    name = "cross-study"
    features = FEATURES
    optional = ("corpus-size",)
    wants = ("other-studies", "side-matrix")
    needs_scores = False
    ranks_only = True
    portable = True
    default = False

    def fitted_on(self, evidence: Evidence) -> Sequence[OtherMatrix]:
        return evidence.others

    def fit(self, pairs: Pairs, scores: Floats) -> Self:
        """Each other study is predicted from the rest, as the user's will be. `scores` are not used."""
        tables = {other: Merits.of(other) for other in pairs.evidence.others if len(other.scores)}
        tables = {other: table for other, table in tables.items() if table.known.any()}
        self.task_ = pairs.evidence.task
        varieties = dict.fromkeys(each.variety for other in tables for each in other.pairs.languages)
        self.numbers_ = {variety: number for number, variety in enumerate(varieties)}
        self.lessons_ = [
            Lesson.of(other, table, self._numbers(other.pairs)) for other, table in tables.items()
        ]

        designs = []
        for other, table in tables.items():
            rest = [lesson for lesson in self.lessons_ if lesson.study != other.info.study]
            inputs = self._inputs(other.pairs, table.sources, table.targets, rest, other.info.task)
            designs.append(np.stack([centred(each, table.known) for each in inputs.values()], axis=-1))
        weights = np.array(shares((other.info.study, other.info.task) for other in tables))
        cases = list(zip(tables.values(), designs, weights / weights.sum(), strict=True))
        names = list(inputs) if tables else [name for each in likeness(pairs) for name in each]
        borrowed = np.arange(len(names)) >= sum(map(len, likeness(pairs)))
        prior = np.where(borrowed | np.isin(names, added_providers(pairs)), 0, PRIOR_WEIGHT)
        gram, by_merit, by_score = np.zeros((len(names),) * 2), np.zeros(len(names)), np.zeros(len(names))
        for table, design, weight in cases:
            x, weight = design[table.known], weight / table.known.sum()
            gram += weight * x.T @ x
            by_merit += weight * x.T @ table.merit[table.known]
            by_score += weight * x.T @ table.scores[table.known]
        # Borrowed effects are shrunk already.
        w = non_negative_ridge(gram, by_merit, np.where(borrowed, 0.1, 1) * SHRINKAGE, prior)
        w *= max(float(w @ by_score) + 1e-3, 1e-4) / (w @ gram @ w + 1e-3)  # from merit to standard scores
        self.weights_ = dict(zip(names, w.tolist(), strict=True))
        kins = [kinship([other.pairs.languages[i] for i in table.sources]) for other, table in tables.items()]
        self.doubt_ = _doubt(cases, w, kins)
        return self

    def _numbers(self, pairs: Pairs) -> Ints:
        return np.array([self.numbers_.get(each.variety, -1) for each in pairs.languages], int)

    def _inputs(
        self, pairs: Pairs, sources: Ints, targets: Ints, lessons: Sequence[Lesson], task: str
    ) -> dict[str, Floats]:
        """Tables of sources by targets, or single columns that hold for all targets."""
        (similarities, traits), numbers = likeness(pairs), self._numbers(pairs)
        any_task = pooled(lessons, numbers[sources], numbers[targets])
        return {
            **{name: table[np.ix_(sources, targets)] for name, table in similarities.items()},
            **{name: values[sources, None] for name, values in traits.items()},
            **pooled([each for each in lessons if each.task == task], numbers[sources], numbers[targets]),
            **{name + OTHER_TASKS: any_task[name] for name in ("source", "measured")},
        }

    def predict(self, pairs: Pairs) -> Floats:
        """In standard deviations of a target's scores. Only differences within a target have a meaning."""
        return np.asarray(self.explain(pairs).to_numpy().sum(axis=1))

    def explain(self, pairs: Pairs) -> pd.DataFrame:
        """A row a pair, with contributions that add up to the prediction."""
        sides = pairs.evidence.sides
        sources, targets = (
            np.unique(np.concatenate([end, *(np.flatnonzero(np.isfinite(s.table).any(axis)) for s in sides)]))
            for end, axis in ((pairs.source, 1), (pairs.target, 0))
        )
        inputs = self._inputs(pairs, sources, targets, self.lessons_, self.task_)
        parts = {"data size": PER_LOG_SIZE * log_sizes(pairs)[sources, None] * np.ones(len(targets))}
        for name, weight in self.weights_.items():
            part = PARTS.get(name, name)
            parts[part] = parts.get(part, 0) + weight * inputs[name] * np.ones(len(targets))
        if sides:
            ours, cells = np.sum(list(parts.values()), axis=0), np.ix_(sources, targets)
            surprise = np.mean([_surprise(_scores_of(side)[cells], ours) for side in sides], axis=0)
            parts["side matrices"] = SIDE_AGREEMENT * surprise
        row, column = np.searchsorted(sources, pairs.source), np.searchsorted(targets, pairs.target)
        return pd.DataFrame({name: values[row, column] for name, values in parts.items()})

    def covariance(self, pairs: Pairs, predicted: Floats) -> Floats:
        """Of the errors of `predicted`, for the pairs of one target.

        The whole pattern may be stronger or weaker in a new study, related sources err together, and each
        errs alone.
        """
        kin = pairs.derived("cross-study kinship", lambda: kinship(pairs.languages))
        shapes = _error_shapes(predicted - predicted.mean(), kin[np.ix_(pairs.source, pairs.source)])
        seen = np.any([np.isfinite(side.at(pairs)) for side in pairs.evidence.sides], axis=0)
        scale = np.where(seen, np.sqrt(1 - SIDE_AGREEMENT**2), 1) * np.ones(len(pairs))
        return np.asarray(np.tensordot(self.doubt_, shapes, 1) * np.outer(scale, scale))


def _scores_of(side: OtherMatrix) -> Floats:
    """Ranks become the normal scores expected of them (Blom's), which lie further apart at both ends."""
    if not side.info.ranks_only:
        return side.table
    by_target = pd.Series(side.scores).groupby(side.pairs.target)
    quantiles = (by_target.rank() - 3 / 8) / (by_target.transform("size") + 1 / 4)
    return side.aligned(quantiles.map(NormalDist().inv_cdf).to_numpy())


def _surprise(side: Floats, ours: Floats) -> Floats:
    """How far a side matrix is from our prediction: for the pair if it has it, else for the source."""
    known = np.isfinite(side) & (np.isfinite(side).sum(axis=0) >= 2)
    errors = standardised(side, known) - centred(ours, known)
    return np.where(known, errors, (errors.sum(axis=1) / (known.sum(axis=1) + 2))[:, None])


def _error_shapes(predicted: Floats, kin: Floats) -> Floats:
    return np.array([np.outer(predicted, predicted), kin, np.eye(len(kin))])


def _doubt(cases: Sequence[tuple[Merits, Floats, float]], w: Floats, kins: Sequence[Floats]) -> Floats:
    """The variance of each error shape, by least squares on the products of the studies' errors."""
    gram, moment = np.zeros((3, 3)), np.zeros(3)
    for (table, design, weight), kin in zip(cases, kins, strict=True):
        targets = np.flatnonzero(table.known.any(axis=0))
        targets = targets[:: -(-len(targets) // MOST_TARGETS)]
        for target in targets:
            known = table.known[:, target]
            predicted = design[known, target] @ w
            errors, shapes = (
                table.scores[known, target] - predicted,
                _error_shapes(predicted, kin[known][:, known]),
            )
            for axis in (1, 2):  # the errors are centred, so their covariance is too
                shapes -= shapes.mean(axis=axis, keepdims=True)
            share = weight / len(targets) / len(errors) ** 2
            gram += share * np.tensordot(shapes, shapes, ((1, 2), (1, 2)))
            moment += share * (shapes @ errors @ errors)
    return np.maximum(non_negative_ridge(gram, moment, 1e-5, USUAL_DOUBT), 0.01)
