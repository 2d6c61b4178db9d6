"""`xlbench plan`: which pairs to measure next."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints
from ..base.errors import InputError
from ..base.hashing import seed_from
from ..base.notes import note
from ..base.options import as_list, option
from ..base.wording import counted, listed
from ..catalog.names import Paths
from ..core.matrix import Matrix
from ..harness.session import Harness, MatrixLike, Setup, harness_for
from ..languages.kinship import CLOSE_DESCENT, Kinship
from .design import design
from .language_lists import matrix_or_list
from .named_languages import Labels
from .target_plan import USUAL_BUDGET, plan_for
from .wanted_pairs import wanted_grid

ERRATIC = 1.5  # times the usual residual variance


def plan(
    matrix: MatrixLike | Sequence[str] | None = None,
    budget: int | None = None,
    *,
    for_target: Labels | None = None,
    task: str | None = None,
    candidates: Labels | Path = (),
    features: Paths = (),
    sides: MatrixLike | Sequence[MatrixLike] = (),
    add: Labels = (),
    add_sources: Labels = (),
    add_targets: Labels = (),
    square: bool = False,
    seed: int = 0,
    reading: Mapping[str, Any] | None = None,
    harness: Harness | None = None,
    **setup: Unpack[Setup],
) -> pd.DataFrame:
    """Choose up to `budget` unmeasured pairs to measure next, most useful first, each with a reason.

    `matrix` may be a list of labels, or a file of them. The other options are those of `fill`.

    for_target: look for this target's best source, and not for the whole matrix. It needs no `matrix`.
    task, candidates, features, sides: with `for_target`, as in `recommendation`.
    """
    if budget is not None and budget < 1:
        raise InputError(f"{option('budget')} must be at least 1.")
    harness, reading = harness_for(harness, setup), reading or {}
    if for_target is not None:
        if stray := [
            option(name) for name, on in (("add_targets", len(add_targets)), ("square", square)) if on
        ]:
            raise InputError(
                f"{listed(stray)} does not go with {option('for_target')}, which names the targets."
            )
        evidence = task, candidates, (add, add_sources), features, sides
        return plan_for(harness, matrix, for_target, budget or USUAL_BUDGET, *evidence, seed, reading)
    for_one = {"task": task, "candidates": candidates, "features": features, "sides": sides}
    if stray := [option(name) for name, given in for_one.items() if as_list(given)]:
        raise InputError(
            f"{listed(stray)} applies only to the search for a best source: add {option('for_target')}."
        )
    if matrix is None:
        raise InputError(
            f"Give a matrix or a list of languages, or name a target with {option('for_target')}."
        )
    if budget is None:
        raise InputError(f"Say how many pairs you can measure, with {option('budget')}.")
    grid = wanted_grid(
        matrix_or_list(harness, matrix, reading), add, add_sources, add_targets, square, reading
    )
    loaded = grid.matrix
    source, target = (end[np.isnan(grid.values)] for end in grid.cells)
    left, chosen = len(source), np.zeros(0, int)
    erratic: Floats = np.ones((2, 0))
    if not left:
        grid.note_complete()
    else:
        covered = " The budget covers them all." if budget >= left else ""
        note(f"{grid.size} grid: {len(loaded):,} measured, {counted(left, 'pair')} left.{covered}")
        common = (
            loaded.languages,
            (loaded.source, loaded.target),
            loaded.scores,
            (source, target),
            seed_from(seed),
        )
        [(chosen, erratic)] = harness.engine.map(design, [min(budget, left)], *common, label="plan")
    labels = np.array(loaded.labels, object)
    return pd.DataFrame(
        {
            "rank": np.arange(len(chosen)) + 1,
            "source": labels[source[chosen]],
            "target": labels[target[chosen]],
            "reason": list(_reasons(loaded, source[chosen], target[chosen], erratic)),
            **loaded.info.meaning,
        }
    )


def _reasons(matrix: Matrix, sources: Ints, targets: Ints, erratic: Floats) -> Iterator[str]:
    """What is least known about each pair, counting the runs planned before it."""
    kin, labels = Kinship.of(matrix.languages), matrix.labels
    runs_from, runs_on = (
        np.bincount(end, minlength=len(labels)).tolist() for end in (matrix.source, matrix.target)
    )
    for s, t in zip(sources.tolist(), targets.tolist(), strict=True):
        ends = [
            (f"from {labels[s]}", runs_from[s], erratic[0, s]),
            (f"on {labels[t]}", runs_on[t], erratic[1, t]),
        ]
        said = []
        if first := [end for end, runs, _ in ends if not runs]:
            said.append(f"first run {' and '.join(first)}")
        if straying := [end for end, _, factor in ends if factor > ERRATIC]:
            said.append(f"scores {' and '.join(straying)} are erratic")
        if kin.descent[s, t] >= CLOSE_DESCENT:
            said.append("shows how much a close relative helps")
        if not said:
            end, runs, _ = min(ends, key=lambda each: each[1])
            said.append(f"adds to {counted(runs, 'run')} {end}")
        if len(said) == 1 and kin.descent[s, t] < CLOSE_DESCENT:
            said.append(kin.ties(s, t))
        yield "; ".join(filter(None, said[:2]))
        runs_from[s] += 1
        runs_on[t] += 1
