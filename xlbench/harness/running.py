"""`xlbench run`: methods x matrices x protocols."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from ..base.errors import InputError, Unavailable
from ..base.notes import note, warn
from ..base.options import as_list, option
from ..base.storage import OutputFolder
from ..base.wording import listed
from ..catalog.methods import Method
from ..catalog.suites import Suite
from ..core.interfaces import MatrixSource, Protocol
from ..core.matrix import Matrix
from ..scoring.control import TwoWayMeans
from ..scoring.splits import FEWEST_TRAINING_LANGUAGES, Split
from ..scoring.table import Record
from ..scoring.tally import Scorer, Tally
from .feature_methods import methods_for_file
from .input_files import files_behind
from .outcomes import Outcome
from .results import FILES, Results
from .session import Harness, MatrixLike, MethodLike, ProtocolLike, Setup, harness_for


def run(
    matrices: MatrixLike | Sequence[MatrixLike] = (),
    methods: MethodLike | Sequence[MethodLike] = (),
    protocols: ProtocolLike | Sequence[ProtocolLike] = (),
    **options: Any,
) -> pd.DataFrame:
    """Score methods on matrices. Returns the scores of `evaluate`, which has the same arguments."""
    return evaluate(matrices, methods, protocols, **options).scores


def evaluate(
    matrices: MatrixLike | Sequence[MatrixLike] = (),
    methods: MethodLike | Sequence[MethodLike] = (),
    protocols: ProtocolLike | Sequence[ProtocolLike] = (),
    *,
    suite: str | Suite | None = None,
    seed: int = 0,
    repeats: int | None = None,
    features: str | Path | Sequence[str | Path] = (),
    sides: MatrixLike | Sequence[MatrixLike] = (),
    reading: Mapping[str, Any] | None = None,
    out: str | Path | None = None,
    harness: Harness | None = None,
    **setup: Unpack[Setup],
) -> Results:
    """Run methods on matrices under protocols; the registry's defaults stand in for what is left out.

    features: files of per-language vectors or pair distances, each of which adds two methods.
    sides: side matrices: the scores of other models or tasks, for the methods that want them.
    reading: the options of `read_matrix`, for the matrices that are files or DataFrames. With `by`, those of
        `read_matrices`, whose matrices run as a suite.
    out: a folder for predictions, scores and provenance.
    """
    harness = harness_for(harness, setup)
    catalog, matrices, features = harness.catalog, as_list(matrices), as_list(features)
    stated = catalog.suite(suite) if isinstance(suite, str) and suite else suite or None
    if stated and matrices:
        raise InputError(
            f"Give matrices or {option('suite')}, not both: a suite's means are over its own matrices."
        )
    named = list(dict.fromkeys(as_list(methods)))
    chosen = [
        harness.method(method) for method in named or [n for n, m in catalog.methods.items() if m.default]
    ]
    repeats = repeats if repeats is not None or not stated else stated.repeats
    wanted = as_list(protocols) or (stated or catalog.defaults).protocols
    plan = list({p.name: p for p in (harness.protocol(protocol, repeats) for protocol in wanted)}.values())

    specs = stated.matrices if stated else matrices or [catalog.defaults.matrix]
    sources = [spec if isinstance(spec, Matrix) else harness.matrix_source(spec) for spec in specs]
    sides = as_list(sides)
    inputs = files_behind(harness, [*sources, *sides, *(Path(path).expanduser() for path in features)])
    if out is not None:
        OutputFolder(out, FILES, inputs)
    any_file = any(isinstance(source, Path | pd.DataFrame) for source in sources)
    for_matrices, for_features = _share_out(reading or {}, any_file, bool(features))
    side_file = any(isinstance(harness.matrix_source(s), Path) for s in sides if isinstance(s, str | Path))
    loaded, missing = _load_all(harness, sources, for_matrices, any_file or side_file)
    loaded = [harness.with_sides(matrix, sides, reading) for matrix in loaded]
    for path in features:
        chosen += methods_for_file(harness, path, loaded, for_features)
    if sides and not any("side-matrix" in harness.uses(method) for method in chosen):
        warn(f"None of these methods reads side matrices, so {option('sides')} changes nothing.")
    _require_distinct("methods", [method.name for method in chosen])
    splits = {matrix: _splits(harness, matrix, plan, stated, seed, repeats) for matrix in loaded}
    if loaded and not any(splits.values()):
        raise InputError("No protocol could run. `xlbench inspect` shows what was read.")

    outcomes: list[Outcome] = []
    records = [
        Record(name, method.name, protocol.name, Tally(), "unavailable", reason, method.control)
        for name, reason in missing.items()
        for protocol in plan
        for method in chosen
    ]
    for matrix, by_protocol in splits.items():
        ran, tallied = _run_matrix(harness, matrix, chosen, by_protocol)
        outcomes += ran
        records += tallied
    tolerated = ("ok",) if named else ("ok", "unavailable")
    complete = not missing and all(record.status in tolerated for record in records)
    together = stated.name if stated else None
    if not stated and for_matrices.get("by") and len(loaded) > 1:
        together = "+".join(dict.fromkeys(matrix.study for matrix in loaded))
    results = Results(outcomes, records, seed, together, complete, harness.provider_settings, inputs)
    if out is not None:
        results.save(out)
    return results


def _require_distinct(kind: str, names: list[str]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"Two {kind} are called {repeated[0]}. Give each its own name.")


def _share_out(
    reading: Mapping[str, Any], any_matrix_file: bool, any_feature_file: bool
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The reading options of matrices, and those of feature files, which get what no matrix needs."""
    shared = ["label"] if any_matrix_file else ["label", "sheet", "rows"]
    for_features = {name: reading[name] for name in shared if name in reading and any_feature_file}
    for_matrices = {name: reading[name] for name in reading if any_matrix_file or name not in for_features}
    return for_matrices, for_features


def _load_all(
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
    _require_distinct("matrices", [matrix.name for matrix in loaded])
    return loaded, missing


def _splits(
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


def _run_matrix(
    harness: Harness, matrix: Matrix, methods: Sequence[Method], splits: Mapping[str, Split]
) -> tuple[list[Outcome], list[Record]]:
    ran = (
        harness.predict(matrix, [Method.of(TwoWayMeans()), *methods], list(splits.values())) if splits else []
    )
    if splits and matrix.values.min() == matrix.values.max():
        warn(f"{matrix.name}: all its scores are equal, so it has no skill, correlation or ranking.")
    controls, outcomes = ran[: len(splits)], ran[len(splits) :]
    records = []
    for (asked, split), control in zip(splits.items(), controls, strict=True):
        scorer = Scorer(split, matrix.scores, None if matrix.info.ranks_only else control.predicted)
        name = split.protocol.name
        if split.protocol.ranking_metrics and (unranked := scorer.unranked_targets):
            note(f"{matrix.name}: {name} does not rank {len(unranked)} of its targets: few or equal scores.")
        for outcome in outcomes:
            if outcome.split is split:
                method = outcome.method
                tally = Tally() if outcome.values is None else scorer.tally(outcome.values, method.ranks_only)
                if outcome.values is not None and not tally.values:
                    note(f"{matrix.name}: {name} has no metric that applies to {method.name}.")
                reason = str(outcome.error) if outcome.error else None
                records.append(
                    Record(
                        matrix.name, method.name, name, tally, outcome.status, reason, method.control, asked
                    )
                )
    return outcomes, records
