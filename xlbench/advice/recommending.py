"""`xlbench recommend`: which source to train on for a target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..base.errors import InputError
from ..base.notes import note
from ..base.options import option
from ..base.wording import listed
from ..catalog.methods import Method
from ..catalog.names import Paths
from ..core.matrix import Matrix
from ..harness.matrix_sources import is_shipped
from ..harness.session import Harness, MatrixLike, MethodLike, Setup, harness_for
from ..languages.kinship import Kinship
from . import explaining
from .estimates import Limits, estimate, limits_of
from .known import coverage, evidence, measurements
from .named_languages import Labels
from .one_matrix import outlooks_from_matrix
from .other_studies import compares_sources, outlooks_from_studies, weighs_studies
from .outlook import Choice, Outlook, pick_together
from .own_facts import note_corpus, own_pairs, warn_of_unread_sides, with_feature_files, with_usual_corpus
from .question import Question
from .reasons import Grounds
from .recommendation import Recommendation
from .source_table import source_table
from .standings import Standings
from .starting_matrix import given_or_first, scale_for, sides_alone
from .trust import record_elsewhere, record_of_studies, track_record

USUAL_TOP = 10
TOP_FOR_SEVERAL = 3


def recommend(target: Labels, matrix: MatrixLike | None = None, **options: Any) -> pd.DataFrame:
    """Rank the sources for a target, or for each of several. The options are those of `recommendation`."""
    found = recommendation(target, matrix, **options)
    note(*found.heading, *found.remarks)
    return found.table


def recommendation(
    target: Labels,
    matrix: MatrixLike | None = None,
    *,
    task: str | None = None,
    candidates: Labels = (),
    top: int | None = None,
    pick: int | None = None,
    features: Paths = (),
    sides: MatrixLike | Sequence[MatrixLike] = (),
    method: MethodLike | None = None,
    limits: Limits | None = None,
    seed: int = 0,
    reading: Mapping[str, Any] | None = None,
    harness: Harness | None = None,
    **setup: Unpack[Setup],
) -> Recommendation:
    """The table of `recommend`, with the paragraphs that explain it.

    matrix: learn from this one alone. Without it, every registered study is weighed for `task`.
    candidates: the sources to choose among; by default all that are a source in what is learnt from.
    top: how many to return; by default ten, three for each of several targets, or all of `candidates`.
    pick: return only this many sources, chosen so that each target has a good one among them.
    features: files of facts about languages, such as the size of their training data.
    sides: the scores of another model or task.
    limits: the least and the greatest possible score, if the metric's name does not imply them.
    """
    for flag, count in (("top", top), ("pick", pick)):
        if count is not None and count < 1:
            raise InputError(f"{option(flag)} must be at least 1.")
    harness, reading = harness_for(harness, setup), reading or {}
    defaults = harness.catalog.defaults
    usual = defaults.ranker if matrix is None else defaults.advisor
    advisor = harness.method(usual if method is None else method)
    from_studies = matrix is None and weighs_studies(advisor)
    if from_studies:
        loaded = replace(scale_for(harness, task), sides=sides_alone(harness, sides, reading))
    else:
        loaded = harness.with_sides(given_or_first(harness, matrix, task, reading), sides, reading)
    warn_of_unread_sides(harness, advisor, loaded)
    limits = limits_of(loaded, limits)
    studies = [*harness.evidence.studies.load()[0], *loaded.sides] if from_studies else []
    question = Question.of(loaded, target, candidates, studies, reading.get("label"), pick is not None)
    described = question.asked if from_studies else question.matrix  # a matrix learns from all its languages
    advisor = with_feature_files(harness, advisor, features, described, reading)
    note_corpus(harness, advisor, question.matrix, question.sources, question.labels)
    name = loaded.name if matrix is None else matrix
    is_own = not (isinstance(name, str) and is_shipped(harness.catalog.matrices.get(name)))
    advice = (
        _from_studies(harness, advisor, question, seed)
        if from_studies
        else _from_matrix(harness, advisor, question, loaded, is_own, seed)
    )

    choices = [
        Choice(
            each, each.order[np.isin(each.sources[each.order], list(question.candidates[each.target]))], seed
        )
        for each in advice.outlooks
    ]
    remarks, picked = [], None
    if pick:
        if any(each.covariance is None for each in advice.outlooks):
            raise InputError(f"{advisor.name} only orders sources, and {option('pick')} needs their scores.")
        picked, regrets = pick_together(choices, pick)
        remarks.append(explaining.picks(question, picked, regrets))
    top = top or (None if pick or len(candidates) else USUAL_TOP if len(choices) == 1 else TOP_FOR_SEVERAL)
    table = source_table(question, choices, advice.grounds, picked, top, limits)
    remarks += [
        *([] if pick else explaining.shortlists(question, choices)),
        explaining.legend(table, advisor, loaded, advice.outlooks[0], from_studies),
        *advice.remarks,
    ]
    if matrix is None:
        others = ", ".join(name for name in defaults.tasks if name != loaded.info.task)
        remarks.append(f"The best source depends on the task. Others, with {option('task')}: {others}.")
    heading = [
        explaining.title(question, loaded),
        *advice.heading,
        *explaining.scores(loaded, defaults.metrics, from_studies),
    ]
    return Recommendation(table, heading, remarks)


@dataclass(frozen=True, eq=False)
class _Advice:
    outlooks: list[Outlook]
    grounds: Grounds
    heading: list[str]
    remarks: list[str]


def _from_studies(harness: Harness, method: Method, question: Question, seed: int) -> _Advice:
    matrix, task, usual = question.matrix, question.matrix.info.task, with_usual_corpus(harness)
    studies, missing = harness.evidence.studies.load()
    method = usual.at_hand(method, matrix)
    pairs = own_pairs(harness, usual, matrix, method)
    outlooks = outlooks_from_studies(usual, method, pairs, question, seed)
    studies = list(filter(compares_sources, studies))
    firsts = {matrix.name, *harness.catalog.defaults.tasks.values()}
    standings = [Standings(each) for each in sorted(studies, key=lambda each: each.name not in firsts)]
    of_task, others = ([each for each in standings if (each.task == task) == same] for same in (True, False))
    grounds = Grounds(
        matrix.languages, Kinship.of(matrix.languages), of_task, others, list(map(Standings, matrix.sides))
    )
    own = f"{listed(each.name for each in of_task)} for this task" if of_task else "none of this task"
    heading = f"Weighing {len({each.study for each in studies})} studies, with {own}."
    if missing:
        heading += f" Lacking {listed(missing)}, which `xlbench fetch` downloads."
    remarks = [f"Trust: {record_of_studies(usual, method, task)}"]
    for target, label in question.labels.items():
        known = measurements(standings, task, matrix.languages[target])
        if len(question.labels) == 1:
            known += f" {coverage(usual, matrix, method, pairs, target)}"
        remarks.append(f"Known about {label}: {known}")
    return _Advice(outlooks, grounds, [heading], remarks)


def _from_matrix(
    harness: Harness, method: Method, question: Question, loaded: Matrix, is_own: bool, seed: int
) -> _Advice:
    matrix, kin = question.matrix, Kinship.of(question.matrix.languages)
    estimates = estimate(harness, matrix, method, question.cells, seed, explain=True)
    seen = estimates.trained_on
    record, error = track_record(harness, loaded, method, seen, list(question.labels), seed)
    if not is_own:
        record = record_elsewhere(harness, loaded, method, seed) or (
            f"{record} No other study of this task is at hand. "
            "Expect a larger regret with your own model and data."
        )
    remarks = [f"Trust: {record}"]
    for target, label in question.labels.items():
        known = f"{evidence(matrix, kin, target)} {coverage(harness, matrix, method, seen, target)}"
        remarks.append(f"Known about {label}: {known.strip()}")
    grounds = Grounds(
        matrix.languages, kin, [Standings(loaded)], sides=list(map(Standings, matrix.sides)), alone=True
    )
    return _Advice(outlooks_from_matrix(method, question, estimates, kin, error), grounds, [], remarks)
