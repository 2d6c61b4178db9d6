"""Runs the checks."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from ..base.errors import InputError, MethodFailed, unknown_name
from ..base.notes import note
from ..base.options import option
from ..base.storage import OutputFolder
from ..harness.matrix_sources import files_behind
from ..harness.session import Harness, MatrixLike, MethodLike, ProtocolLike, Setup, harness_for
from ..report.board import RANKABLE
from .best_sources import check_sources
from .case import Case, open_case
from .dependence import check_features, check_languages
from .findings import Finding
from .outcome import FILES, PAGE, Audit
from .shuffles import check_shuffled_languages, check_shuffled_scores
from .standing import check_controls
from .variance import check_variance

CHECKS: dict[str, Callable[[Case], Finding]] = {
    "variance": check_variance,
    "controls": check_controls,
    "shuffled-scores": check_shuffled_scores,
    "shuffled-languages": check_shuffled_languages,
    "languages": check_languages,
    "features": check_features,
    "sources": check_sources,
}
FEWEST_REPLICATES = 19  # fewer could never give p <= 0.05


def audit(
    matrix: MatrixLike, method: MethodLike, protocol: ProtocolLike | None = None, **options: Any
) -> pd.DataFrame:
    """Test whether a method's score is real. Returns the table of `examine`, which has the same arguments."""
    return examine(matrix, method, protocol, **options).table


def examine(
    matrix: MatrixLike,
    method: MethodLike,
    protocol: ProtocolLike | None = None,
    *,
    metric: str | None = None,
    replicates: int | None = None,
    blocks: int | None = None,
    repeats: int | None = None,
    seed: int = 0,
    reading: Mapping[str, Any] | None = None,
    out: str | Path | None = None,
    harness: Harness | None = None,
    **setup: Unpack[Setup],
) -> Audit:
    """Test a method's score against controls and shuffles, and return the `Audit`.

    metric: the score on trial. By default skill; for rankers, spearman.
    replicates: of each permutation test, all of which then run. By default the matrix's size decides.
    blocks: features are shuffled one by one up to about this many, and in this many blocks beyond.
    out: a folder for the HTML report, its tables and its figures.
    """
    _check_options(metric, replicates, blocks)
    harness = harness_for(harness, setup)
    found = harness.method(method)
    plan = harness.protocol(protocol or harness.catalog.defaults.protocols[0], repeats)
    loaded = harness.matrix(matrix, reading)
    folder = None if out is None else OutputFolder(out, FILES, files_behind(harness.catalog, [matrix]))
    case = open_case(
        harness, loaded, found, plan, metric=metric, seed=seed, replicates=replicates, blocks=blocks
    )
    effort = case.effort
    note(
        f"Refitting {found.name} with the scores shuffled (up to {effort.score_shuffles} times), the "
        f"languages ({effort.language_shuffles}) and its features (about {effort.feature_shuffles})."
    )
    done = Audit(case, {name: _attempt(check, case) for name, check in CHECKS.items()})
    if folder:
        folder.write(done.report().files(PAGE))
    return done


def _check_options(metric: str | None, replicates: int | None, blocks: int | None) -> None:
    if metric is not None and metric not in RANKABLE:
        raise unknown_name("metric", metric, RANKABLE)
    if replicates is not None and replicates < FEWEST_REPLICATES:
        raise InputError(
            f"{option('replicates')} must be at least {FEWEST_REPLICATES}, or p could never reach 0.05."
        )
    if blocks is not None and blocks < 1:
        raise InputError(f"{option('blocks')} must be at least 1.")


def _attempt(check: Callable[[Case], Finding], case: Case) -> Finding:
    """A method may fail on shuffled data alone; the other checks still stand."""
    try:
        return check(case)
    except (MethodFailed, InputError) as error:
        return Finding([f"Failed: {error}"], status="failed")
