"""The matrices and folds of a run. `run` and `folds` share them, so that exported folds are the real ones."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ..base.errors import InputError, Unavailable
from ..base.notes import note, warn
from ..base.options import option
from ..base.wording import listed
from ..catalog.suites import Suite
from ..core.interfaces import MatrixSource, Protocol
from ..core.matrix import Matrix
from ..scoring.splits import FEWEST_TRAINING_LANGUAGES, Split
from .session import Harness, MatrixLike, ProtocolLike


def stated_suite(harness: Harness, suite: str | Suite | None, matrices: Sequence[MatrixLike]) -> Suite | None:
    stated = harness.catalog.suite(suite) if isinstance(suite, str) and suite else suite or None
    if stated and matrices:
        raise InputError(
            f"Give matrices or {option('suite')}, not both: a suite's means are over its own matrices."
        )
    return stated


def distinct_protocols(
    harness: Harness, protocols: Sequence[ProtocolLike], repeats: int | None
) -> list[Protocol]:
    return list({p.name: p for p in (harness.protocol(protocol, repeats) for protocol in protocols)}.values())


def load_all(
    harness: Harness, sources: Sequence[MatrixLike], reading: Mapping[str, Any], any_file: bool
) -> tuple[list[Matrix], dict[str, str]]:
    """The matrices that could be had, and the reason for each of the others."""
    loaded, missing = [], {}
    for source in sources:
        try:
            loaded += harness.matrices(
                source, {} if any_file and isinstance(source, MatrixSource) else reading
            )
        except Unavailable as error:
            missing[str(getattr(source, "name", source))] = str(error)
    if repeated := [name for name, count in Counter(matrix.name for matrix in loaded).items() if count > 1]:
        raise InputError(f"Two matrices are called {repeated[0]}. Give each its own name.")
    return loaded, missing


def splits_of(
    harness: Harness,
    matrix: Matrix,
    plan: Sequence[Protocol],
    suite: Suite | None,
    seed: int,
    repeats: int | None,
) -> dict[str, Split]:
    """By the name of the protocol asked for, which a suite may replace on this matrix."""
    instead = suite.instead.get(matrix.name, {}) if suite else {}
    splits = {}
    if matrix.symmetric:
        note(f"{matrix.name} is symmetric, so a pair and its reverse are held out together.")
    for protocol in plan:
        split = harness.split(matrix, instead.get(protocol.name, protocol), seed, repeats)
        name, skipped = split.protocol.name, split.skipped
        reason = (
            f"holding out {listed(skipped, 5)} leaves "
            f"under {FEWEST_TRAINING_LANGUAGES} sources or targets to train on"
        )
        if not split.folds:
            warn(f"{matrix.name}: {name} cannot run: {reason if skipped else 'it has nothing to hold out'}.")
            continue
        if skipped:
            note(f"{matrix.name}: {name} skips {len(skipped)} of its folds: {reason}.")
        if name != protocol.name:
            note(f"{matrix.name}: the suite runs {name} in place of {protocol.name}.")
        splits[protocol.name] = split
    return splits
