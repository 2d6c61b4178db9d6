"""The matrix that advice starts from: the one given, or that of a task."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..base.errors import InputError, Unavailable, unknown_name
from ..base.options import as_list, option
from ..base.wording import listed
from ..core.matrix import Matrix
from ..harness.session import Harness, MatrixLike
from .other_studies import compares_sources, unmeasured


def task_and_first(harness: Harness, task: str | None) -> tuple[str, str]:
    """The task, or else the default one, and the name of its first matrix."""
    firsts = dict(harness.catalog.defaults.tasks)
    task = task.strip().lower() if task else next(iter(firsts))
    if task not in firsts:
        studies = harness.evidence.studies.load(download=False)[0]
        firsts |= {t: each.name for each in reversed(studies) if (t := each.info.task) and t not in firsts}
    if task not in firsts:
        raise unknown_name("task", task, firsts)
    return task, firsts[task]


def scale_for(harness: Harness, task: str | None) -> Matrix:
    """The task's first matrix, or another if that cannot give a scale, or else an empty one."""
    studies = harness.evidence.studies.load()[0]
    task, first = task_and_first(harness, task)
    usable = [each for each in studies if each.info.task == task and compares_sources(each)]
    return min(usable, key=lambda each: each.name != first, default=unmeasured(task))


def sides_alone(
    harness: Harness, sides: MatrixLike | Sequence[MatrixLike], reading: Mapping[str, Any]
) -> tuple[Matrix, ...]:
    """With no matrix of the user's, the options for reading a file can only be meant for the sides."""
    given = as_list(sides)
    if options := [option(name) for name in reading if name != "label"]:
        if not given:
            raise InputError(f"{listed(options)} applies only to a file, given with {option('matrix')}.")
        given = [harness.matrix(each, reading) for each in given]
    return tuple(harness.with_sides(unmeasured(""), given, reading).sides)


def given_or_first(
    harness: Harness, matrix: MatrixLike | None, task: str | None, reading: Mapping[str, Any]
) -> Matrix:
    """The one given, or the task's first."""
    if matrix is None:
        task, first = task_and_first(harness, task)
        try:
            return harness.matrix(first, reading)
        except Unavailable as error:
            raise Unavailable(f"The task {task} rests on {error}") from error
    loaded = harness.matrix(matrix, reading)
    if task and task.strip().lower() != loaded.info.task.lower():
        raise InputError(
            f"{loaded.name} is not a matrix of the task {task}. "
            f"Give {option('task')} or {option('matrix')} alone."
        )
    return loaded
