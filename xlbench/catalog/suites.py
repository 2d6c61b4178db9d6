"""Suites and defaults, as the registry states them."""

from collections.abc import Iterable
from pathlib import Path

import pydantic

from ..base.tomlfiles import Strict, read_toml


class Suite(Strict):
    name: str = ""
    description: str = ""
    release: int = pydantic.Field(1, ge=1)  # of the suite itself; `version` is that of the file's format
    matrices: list[str] = pydantic.Field(min_length=1)
    protocols: list[str] = pydantic.Field(min_length=1)
    repeats: int | None = pydantic.Field(None, ge=1)
    developed_here: list[str] = pydantic.Field(default_factory=list)  # methods; pages and tables mark them
    # For a matrix too large for a protocol, the one that stands in: {matrix: {protocol: stand-in}}.
    instead: dict[str, dict[str, str]] = {}  # noqa: RUF012 (pydantic copies defaults)


class Defaults(Strict):
    matrix: str
    protocols: list[str]
    advisor: str  # the method behind fill, plan and recommend --matrix
    ranker: str  # the method behind recommend --task
    metrics: dict[str, str]  # what a score means, where the name of its metric does not say
    fair_method: str  # the control plus any features: `alone` in ablate, and a row of --features
    ablated_method: str  # `added` in ablate
    suite: str  # the suite of the leaderboard
    tuning_protocol: str  # splits the training pairs of a method that has a [tune] grid
    quick_protocol: str  # suggested before a long run
    estimator_features: list[str]  # for a scikit-learn estimator that names none
    bias_features: list[str]  # the descriptors of the bias layer
    feature_methods: dict[str, str]  # the rows that --features adds: {suffix: predictor}
    tasks: dict[str, str]  # the matrix behind each task of recommend; the first is the default


def developed_on(suites: Iterable[Suite]) -> dict[tuple[str, str], str]:
    """By method and matrix, the suite on which the method was developed."""
    return {
        (method, matrix): suite.name
        for suite in suites
        for method in suite.developed_here
        for matrix in suite.matrices
    }


def read_suite(path: Path) -> Suite:
    suite = read_toml(path, Suite)
    matrices = [
        str(path.parent / matrix) if Path(matrix).suffix and (path.parent / matrix).is_file() else matrix
        for matrix in suite.matrices
    ]
    return suite.model_copy(update={"name": suite.name or path.stem, "matrices": matrices})
