"""`xlbench run`: methods x matrices x protocols."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from ..base.errors import InputError
from ..base.hashing import digest
from ..base.notes import note, warn
from ..base.options import as_list, option
from ..base.storage import OutputFolder
from ..base.wording import listed
from ..catalog.methods import Method
from ..catalog.suites import Suite
from ..core.interfaces import Protocol
from ..core.matrix import Matrix
from ..report.board import check_board_options
from ..scoring.control import TwoWayMeans
from ..scoring.splits import Split
from ..scoring.table import NOT_RERUN, Record, allowed_uses
from ..scoring.tally import Scorer, Tally
from .boards import distinct_protocols, load_all, splits_of, stated_suite
from .feature_methods import methods_for_file
from .input_files import files_behind
from .lineup import Lineup, distinctly_named
from .outcomes import Outcome
from .outside import Outside, PredictionsLike, outside_methods
from .results import FILES, Results
from .session import Harness, MatrixLike, MethodLike, ProtocolLike, Setup, harness_for

CONTROL = Method.of(TwoWayMeans())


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
    predictions: PredictionsLike | None = None,
    uses: str | Sequence[str] | None = None,
    reading: Mapping[str, Any] | None = None,
    rank_by: str = "skill",
    view: str = "all",
    out: str | Path | None = None,
    harness: Harness | None = None,
    **setup: Unpack[Setup],
) -> Results:
    """Run methods on matrices under protocols; the registry's defaults stand in for what is left out.

    methods: names, method files, predictors or scikit-learn regressors; a dict gives them names.
    features: files of per-language vectors or pair distances, each of which adds three methods.
    sides: side matrices: the scores of other models or tasks, for the methods that want them.
    predictions: files or DataFrames of predictions for the test rows of `folds`; a dict gives them names.
    uses: leave out the methods that use more than this; [] keeps to public facts and text.
    reading: the options of `read_matrix`, for the matrices that are files or DataFrames. With `by`, those of
        `read_matrices`, whose matrices run as a suite.
    rank_by, view: the score that tables and figures show, unless they are asked for another.
    out: a folder for predictions, scores, provenance, tables and figures.
    """
    rank_by, view = rank_by.lower(), view.lower()
    check_board_options(rank_by, view)
    harness = harness_for(harness, setup)
    catalog, matrices, features = harness.catalog, as_list(matrices), as_list(features)
    stated = stated_suite(harness, suite, matrices)
    repeats = repeats if repeats is not None or not stated else stated.repeats
    plan = distinct_protocols(harness, as_list(protocols) or (stated or catalog.defaults).protocols, repeats)
    named, allowed = harness.methods(methods), allowed_uses(uses)
    chosen = distinctly_named(
        [*(named or default_methods(harness, plan)), *outside_methods(predictions, catalog.methods)]
    )
    outside = [method.predictor for method in chosen if isinstance(method.predictor, Outside)]

    predicted = [name for each in outside[:1] for name in each.named("matrix") if name in catalog.matrices]
    specs = stated.matrices if stated else matrices or predicted or [catalog.defaults.matrix]
    sources = [spec if isinstance(spec, Matrix) else harness.matrix_source(spec) for spec in specs]
    sides = as_list(sides)
    inputs = files_behind(harness, [*sources, *sides, *(Path(path).expanduser() for path in features)])
    inputs += [method.path for method in chosen if method.path]
    if out is not None:
        OutputFolder(out, FILES, inputs)
    any_file = any(isinstance(source, Path | pd.DataFrame) for source in sources)
    for_matrices, for_features = share_out(reading or {}, any_file, bool(features))
    side_file = any(isinstance(harness.matrix_source(s), Path) for s in sides if isinstance(s, str | Path))
    loaded, missing = load_all(harness, sources, for_matrices, any_file or side_file)
    loaded = [harness.with_sides(matrix, sides, reading) for matrix in loaded]
    for path in features:
        chosen += methods_for_file(harness, path, loaded, for_features)
    if sides and not any("side-matrix" in harness.uses(method) for method in chosen):
        warn(f"None of these methods reads side matrices, so {option('sides')} changes nothing.")
    chosen = distinctly_named(chosen)
    harness.sweeps.require_used()
    if outside and loaded and not as_list(protocols):
        plan = distinct_protocols(
            harness, _protocols_of(outside[0], harness, loaded[0], stated, seed, repeats), repeats
        )
    chosen = _competing(harness, chosen, loaded, plan, allowed)
    splits = {matrix: splits_of(harness, matrix, plan, stated, seed, repeats) for matrix in loaded}
    if loaded and not any(splits.values()):
        raise InputError("No protocol could run. `xlbench inspect` shows what was read.")

    outcomes = outcomes_of(harness, splits, chosen)
    records = [
        Record(name, method.name, protocol.name, Tally(), "unavailable", reason, method.control)
        for name, reason in missing.items()
        for protocol in plan
        for method in chosen
        if method.applies_under(protocol)
    ]
    for matrix, by_protocol in splits.items():
        records += records_of(
            harness, matrix, by_protocol, [each for each in outcomes if each.matrix is matrix]
        )
    outcomes = [outcome for outcome in outcomes if outcome.method is not CONTROL]
    tolerated = ("ok",) if named else ("ok", "unavailable")
    complete = not missing and all(record.status in tolerated for record in records)
    results = Results(
        outcomes,
        records,
        seed,
        suite_name(stated, for_matrices, loaded),
        complete,
        harness.provider_settings,
        inputs,
        _citations(harness, outcomes),
        rank_by,
        view,
    )
    if out is not None:
        results.save(out)
    return results


def suite_name(stated: Suite | None, reading: Mapping[str, Any], matrices: Sequence[Matrix]) -> str | None:
    """The matrices that `by` makes of one table are a suite too."""
    if not stated and reading.get("by") and len(matrices) > 1:
        return "+".join(dict.fromkeys(matrix.study for matrix in matrices))
    return stated.name if stated else None


def _citations(harness: Harness, outcomes: Sequence[Outcome]) -> list[tuple[str, str]]:
    """Of all that has a part in a score."""
    ran = [outcome for outcome in outcomes if outcome.status == "ok"]
    matrices = [each for matrix in dict.fromkeys(o.matrix for o in ran) for each in (matrix, *matrix.sides)]
    found = [(matrix.name, matrix.info.citation) for matrix in matrices]
    for method in {outcome.method.name: outcome.method for outcome in ran}.values():
        found += [
            (method.name, method.citation),
            *harness.features.citations(method.features, method.options),
        ]
    return list(dict.fromkeys(found))


def default_methods(harness: Harness, plan: Sequence[Protocol] = ()) -> Lineup:
    """Those that run when none is named, and those whose settings are swept.

    Where no protocol trains, few default methods apply, so all that need no scores compete.
    """
    untrained = plan and not any(protocol.trains for protocol in plan)
    known = harness.catalog.methods.items()
    usual = [name for name, each in known if (each.applies_under(plan[0]) if untrained else each.default)]
    return harness.methods([*usual, *harness.sweeps.methods])


def _competing(
    harness: Harness,
    methods: Sequence[Method],
    matrices: Sequence[Matrix],
    plan: Sequence[Protocol],
    allowed: set[str],
) -> Lineup:
    """Those that use no more than is allowed, and apply under some protocol."""
    within = [m for m in methods if all(allowed.issuperset(harness.uses(m, each)) for each in matrices)]
    if beyond := [method.name for method in methods if method not in within]:
        note(f"Left out, for using more than {option('uses')} allows: {listed(beyond)}.")
    for protocol in plan:
        if unable := [method.name for method in within if not method.applies_under(protocol)]:
            note(f"{protocol.name} gives no training scores, so it does not apply to {listed(unable)}.")
    if not (competing := [method for method in within if any(map(method.applies_under, plan))]):
        raise InputError("No method is left to run.")
    return distinctly_named(competing)


def _protocols_of(
    outside: Outside, harness: Harness, matrix: Matrix, suite: Suite | None, seed: int, repeats: int | None
) -> list[str]:
    """Those that the predictions name, or else the one whose folds they resemble most."""
    instead = suite.instead.get(matrix.name, {}) if suite else {}
    if named := outside.named("protocol"):
        return (
            [p for p in suite.protocols if {p, instead.get(p)} & {*named}] or suite.protocols
            if suite
            else named
        )
    known = suite.protocols if suite else [*harness.catalog.defaults.protocols, *harness.catalog.protocols]
    misfits = {}
    for name in dict.fromkeys(known):
        misfits[name] = outside.misfit(harness.split(matrix, instead.get(name, name), seed, repeats))
        if not any(misfits[name]):
            break
    return [min(misfits, key=misfits.__getitem__)]


def share_out(
    reading: Mapping[str, Any], any_matrix_file: bool, any_feature_file: bool
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The reading options of matrices, and those of feature files, which get what no matrix needs."""
    shared = ["label"] if any_matrix_file else ["label", "sheet", "rows"]
    for_features = {name: reading[name] for name in shared if name in reading and any_feature_file}
    for_matrices = {name: reading[name] for name in reading if any_matrix_file or name not in for_features}
    return for_matrices, for_features


def outcomes_of(
    harness: Harness, splits: Mapping[Matrix, Mapping[str, Split]], methods: Sequence[Method]
) -> list[Outcome]:
    """By matrix, then method, with the control first. Faulty predictions stop the run before any fit."""
    boards = [(matrix, split) for matrix, by_protocol in splits.items() for split in by_protocol.values()]
    if not boards:
        return []
    outcomes, fitted = [], [CONTROL]
    for method in methods:
        if isinstance(method.predictor, Outside):
            outcomes += method.predictor.outcomes(method, boards)
        else:
            fitted.append(method)
    advice = _cheaper(harness, sum(len(split.folds) for _, split in boards), len(splits))
    for trains in (True, False):
        alike = {m: [s for s in own.values() if s.protocol.trains == trains] for m, own in splits.items()}
        able = [method for method in fitted if trains or not method.predictor.needs_scores]
        outcomes += harness.predict_all({m: own for m, own in alike.items() if own}, able, advice)
    place = {each: position for position, each in enumerate([*splits, CONTROL, *methods])}
    return sorted(outcomes, key=lambda outcome: (place[outcome.matrix], place[outcome.method]))


def _cheaper(harness: Harness, folds: int, matrices: int) -> str:
    quick = harness.protocol(harness.catalog.defaults.quick_protocol)
    fewer = matrices * quick.get_params()["groups"]
    spelt = f"{option('protocols', quick.name)} {option('repeats', 1)}"
    return f"{spelt} fits {fewer:,} folds in place of {folds:,}." if 2 * fewer <= folds else ""


def records_of(
    harness: Harness, matrix: Matrix, splits: Mapping[str, Split], ran: Sequence[Outcome]
) -> list[Record]:
    if splits and matrix.values.min() == matrix.values.max():
        warn(f"{matrix.name}: all its scores are equal, so it has no skill, correlation or ranking.")
    controls = {outcome.split: outcome for outcome in ran if outcome.method is CONTROL}
    outcomes = [outcome for outcome in ran if outcome.method is not CONTROL]
    records = []
    for asked, split in splits.items():
        scored = split in controls and not matrix.info.ranks_only
        board = (split, matrix.scores, controls[split].predicted if scored else None)
        scorer, key = Scorer(*board), digest("tally", board)
        name = split.protocol.name
        if split.protocol.ranking_metrics and (unranked := scorer.unranked_targets):
            note(f"{matrix.name}: {name} does not rank {len(unranked)} of its targets: few or equal scores.")
        for outcome in outcomes:
            if outcome.split is split:
                method, tally = outcome.method, Tally()
                if outcome.values is not None:
                    given = (outcome.values, method.ranks_only)
                    tally = harness.engine.remembered([key, given], partial(scorer.tally, *given))
                    if not tally.values:
                        note(f"{matrix.name}: {name} has no metric that applies to {method.name}.")
                mark = NOT_RERUN if isinstance(method.predictor, Outside) else None
                reason = str(outcome.error) if outcome.error else mark
                result = (tally, outcome.status, reason, method.control, asked, harness.uses(method, matrix))
                records.append(Record(matrix.name, method.name, name, *result))
    return records
