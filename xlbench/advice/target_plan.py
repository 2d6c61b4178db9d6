"""`xlbench plan --for`: the runs most likely to find a target's best source."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.hashing import seed_from
from ..base.notes import note
from ..base.options import option
from ..base.wording import counted
from ..catalog.names import Paths
from ..core.matrix import Matrix, MatrixInfo
from ..harness.session import Harness, MatrixLike
from ..languages.kinship import Kinship
from .belief import belief_about
from .estimates import limits_of
from .language_lists import filled_grids, labels_in, matrix_or_list, small_file
from .named_languages import Labels, look_up, split_labels, with_languages
from .other_studies import unmeasured
from .own_facts import note_corpus, with_feature_files
from .question import Question
from .search import WORTH_A_RUN, Belief, Runs, next_runs
from .starting_matrix import task_and_first
from .wanted_pairs import WantedPairs, measured_scores

USUAL_BUDGET = 5
ALIKE = 0.3  # the correlation from which two sources are said to rise and fall together
STUDIES, GIVEN = "all studies", "given"  # in the column `among`


def plan_for(
    harness: Harness,
    given: MatrixLike | Sequence[str] | None,
    targets: Labels,
    budget: int,
    task: str | None,
    candidates: Labels | Path,
    added: Sequence[Labels],
    features: Paths,
    sides: MatrixLike | Sequence[MatrixLike],
    seed: int,
    reading: Mapping[str, Any],
) -> pd.DataFrame:
    earlier = _earlier_plan(harness, given, reading)
    loaded = _no_scores(reading) if given is None else matrix_or_list(harness, given, reading)
    task = _task(harness, task or earlier.get("task"), loaded)
    loaded = harness.with_sides(replace(loaded, info=replace(loaded.info, task=task)), sides, reading)
    named = labels_in(candidates, reading)
    from_studies = not named and (given is None or earlier.get("among") == STUDIES)
    studies = [*harness.evidence.studies.load()[0], *loaded.sides] if from_studies else []
    more = [label for labels in added for label in split_labels(labels, loaded)]
    named = [*split_labels(named, loaded), *more] if named else []
    loaded = _with_sources(loaded, more, reading)
    question = Question.of(loaded, targets, named, studies, reading.get("label"), False)
    matrix, defaults = question.matrix, harness.catalog.defaults
    ranker, advisor = (
        with_feature_files(harness, harness.method(name), features, matrix, reading)
        for name in (defaults.ranker, defaults.advisor)
    )
    note_corpus(harness, ranker, matrix, question.sources, question.labels)
    if earlier.get("among") == GIVEN and not named:
        note(f"Only the sources in {loaded.name} are candidates. {option('candidates')} names the rest.")
    if not task:
        note(f"{option('task')} says which studies are most like yours: {', '.join(defaults.tasks)}.")

    kin, tables = Kinship.of(matrix.languages), []
    for target, pool in question.pools.items():
        spelt = {source: matrix.labels[source] for source in pool} | question.candidates[target]
        names = [spelt[source] if from_studies else matrix.labels[source] for source in pool]
        scores = measured_scores(matrix, pool, np.full(len(pool), target))
        wanted = np.isin(pool, list(question.candidates[target]))
        belief = belief_about(harness, ranker, advisor, matrix, target, pool, seed)
        runs = next_runs(belief, scores, wanted, budget, seed_from(seed), ceiling_of(matrix))
        where = "" if from_studies or named else f" in {loaded.name}"
        among = f"{counted(int((wanted | ~np.isnan(scores)).sum()), 'candidate')}{where}"
        note(f"{question.labels[target]}: {_verdict(matrix, names, scores, runs, among)}")
        facts = [kin.ties(source, target) for source in pool[runs.sources]]
        table = {
            "rank": np.arange(len(runs.sources)) + 1,
            "source": [names[run] for run in runs.sources],
            "target": matrix.labels[target],
            "name": [matrix.languages[source].name for source in pool[runs.sources]],
            "score": np.nan,
            "chance_better": runs.chances.round(2),
            "gain": runs.gains.round(3),
            "worthwhile": runs.worthwhile,
            "reason": list(_reasons(belief, names, scores, runs, facts)),
        }
        tables.append(pd.DataFrame(table))
    stated = {"task": task, "among": STUDIES if from_studies else GIVEN, **matrix.info.meaning}
    return pd.concat(tables, ignore_index=True).assign(**stated)


def ceiling_of(matrix: Matrix) -> float:
    """The best possible of `matrix.scores`. A few scores below 1 may be low percentages."""
    low, high = limits_of(matrix)
    if matrix.info.transform == "log" or not len(matrix) or (high == 1 and len(matrix) < 10):
        return np.inf
    return high if matrix.info.higher_is_better else -low


def _no_scores(reading: Mapping[str, Any]) -> Matrix:
    info = MatrixInfo(higher_is_better=not reading.get("lower_is_better"))
    return replace(unmeasured(""), info=replace(info, transform=reading.get("transform") or info.transform))


def _task(harness: Harness, task: str | None, matrix: Matrix) -> str:
    is_own = not task or task.strip().lower() == matrix.info.task.lower()
    return matrix.info.task if is_own and matrix.languages else task_and_first(harness, task)[0]


def _earlier_plan(harness: Harness, given: object, reading: Mapping[str, Any]) -> dict[str, str]:
    """The first row of an earlier plan, which says where its candidates came from."""
    rows: list[list[Any]] = []
    if isinstance(given, pd.DataFrame):
        rows = [list(given.columns), *given.head(1).fillna("").to_numpy().tolist()]
    elif path := small_file(harness, given):
        grids = filled_grids(path, reading)
        rows = [list(grid.row(row)) for grid in grids for row in np.flatnonzero(grid.extents)[:10].tolist()]
    for header, row in combinations(rows, 2):
        first = {str(name).lower(): str(cell).lower() for name, cell in zip(header, row, strict=False)}
        if first.get("among") in (STUDIES, GIVEN):
            return first
    return {}


def _with_sources(matrix: Matrix, labels: Sequence[str], reading: Mapping[str, Any]) -> Matrix:
    added = [x for each in look_up(labels, matrix.languages, reading.get("label")).values() for x in each]
    sources = [*np.array(matrix.labels)[WantedPairs.of(matrix).is_source], *(each.label for each in added)]
    return replace(with_languages(matrix, added), listed=(frozenset(sources), matrix.listed[1]))


def _verdict(matrix: Matrix, names: Sequence[str], scores: Floats, runs: Runs, among: str) -> str:
    tried, paying = int((~np.isnan(scores)).sum()), int(runs.worthwhile.sum())
    if not tried:
        return f"of {among}, none is measured. Save the plan as CSV, fill in its scores and plan again."
    best = int(np.nanargmax(scores))
    said = f"of {among}, {tried:,} measured. The best is {names[best]} ({matrix.to_units(scores)[best]:g})"
    if not len(runs.sources):
        return f"{said}. None is left to try; {option('candidates')} names others."
    said += f", with an expected regret of {runs.regret:.2f}."
    gain = abs(np.diff(matrix.to_units(scores[best] + np.array([0, runs.gains[0] * runs.unit]))))[0]
    expected = "" if np.isnan(gain) else f" The next run is expected to improve on it by {gain:.2g}."
    if not paying:
        return f"{said} More runs are unlikely to pay: none should remove {WORTH_A_RUN} of regret.{expected}"
    enough = "At least" if paying == len(runs.sources) else "About"
    return f"{said} {enough} {counted(paying, 'more run')} should pay.{expected}"


def _reasons(
    belief: Belief, names: Sequence[str], scores: Floats, runs: Runs, facts: Sequence[str]
) -> Iterator[str]:
    places = (-belief.mean).argsort(kind="stable").argsort() + 1
    deviations, tried = np.sqrt(belief.covariance.diagonal()), np.flatnonzero(~np.isnan(scores))
    evidence = "other studies" if np.isnan(belief.spread) else "your other targets"
    for place, (run, fact) in enumerate(zip(runs.sources, facts, strict=True)):
        said = [f"ranked {places[run]} by {evidence}", fact]
        alike = belief.covariance[run] / deviations[run] / deviations >= ALIKE
        if len(tried) > 1 and alike[best := int(np.nanargmax(scores))]:
            said.append(f"tends to score like {names[best]}, the best so far")
        elif (len(tried) or place) and not alike[[*tried, *runs.sources[:place]]].any():
            said.append("unlike the runs before it")
        yield "; ".join(filter(None, said))
