"""Rankers that learn from other studies alone, and so can advise where nothing is measured."""

from typing import Any, Self

import numpy as np

from xlbench import Evidence, Floats, OtherMatrix, Pairs, Predictor, Unavailable

from ..xlpredict import XLPredict
from .boosted import OWN, LangRank, relevance

KINDS_OF_TASK = (
    ("nli", "sentiment", "topic", "intent"),
    ("pos", "parsing", "ner", "entity-linking"),
    ("asr", "speaker-verification"),
)


def _required(chosen: list[OtherMatrix]) -> list[OtherMatrix]:
    if not chosen:
        raise Unavailable("it learns from other studies, and has none. `xlbench fetch` downloads them.")
    return chosen


class LangRankStudies(LangRank):
    """LangRank trained on the other studies: on one matrix for each study and task."""

    name = "langrank-studies"
    features = tuple(name for name in LangRank.features if name != OWN)
    wants = ("other-studies",)
    default = needs_scores = False
    portable = True

    def fitted_on(self, evidence: Evidence) -> list[OtherMatrix]:
        preferred_last = sorted(evidence.others, key=lambda other: (other.first_of_task, len(other.scores)))
        return list({(other.info.study, other.info.task): other for other in preferred_last}.values())

    def fit(self, pairs: Pairs, scores: Floats) -> Self:
        self.booster_ = pairs.derived((self.name, *self.get_params().values()), lambda: self._learn(pairs))
        return self

    def _learn(self, pairs: Pairs) -> Any:
        columns, labels, queries = [], [], []
        for other in _required(self.fitted_on(pairs.evidence)):
            order, relevances, sizes = relevance(other.pairs, other.scores)
            columns.append(self.columns(other.pairs[order]))
            labels.append(relevances)
            queries.append(sizes)
        self.train(np.vstack(columns), np.hstack(labels), np.hstack(queries), objective="lambdarank")
        return self.booster_


class OneMatrix(Predictor):
    """The advice of xlpredict when it is fitted on one matrix: another study's, of the nearest task."""

    name = "one-matrix"
    features = tuple(name for name in XLPredict.features if name != OWN)
    wants = ("other-studies",)
    default = needs_scores = False
    ranks_only = True

    def fitted_on(self, evidence: Evidence) -> list[OtherMatrix]:
        kind = next((tasks for tasks in KINDS_OF_TASK if evidence.task in tasks), ())
        tasks = [evidence.task or "pretraining", *kind, "pretraining"]

        def distance(other: OtherMatrix) -> tuple[int, bool, bool, int]:
            place = tasks.index(other.info.task) if other.info.task in tasks else len(tasks)
            return place, not other.first_of_task, other.info.ranks_only, -len(other.scores)

        return sorted(evidence.others, key=distance)[:1]

    def fit(self, pairs: Pairs, scores: Floats) -> Self:
        [other] = _required(self.fitted_on(pairs.evidence))
        self.other_ = other
        self.fitted_ = pairs.derived(self.name, lambda: XLPredict().fit(other.pairs, other.scores))
        return self

    def predict(self, pairs: Pairs) -> Floats:
        position = self.other_.position
        return self.fitted_.predict(self.other_.pairs.between(position[pairs.source], position[pairs.target]))
