"""`xlbench run`: methods x matrices x protocols."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from ..base.errors import InputError
from ..base.notes import note, warn
from ..base.options import as_list, option
from ..base.storage import OutputFolder
from ..base.wording import listed
from ..catalog.methods import Method
from ..catalog.suites import Suite, developed_on
from ..core.interfaces import USES, Protocol
from ..report.board import check_board_options
from ..scoring.table import allowed_uses
from .agenda import Agenda
from .feature_methods import add_feature_files, methods_for_file
from .lineup import Lineup, distinctly_named
from .matrix_sources import files_behind
from .outcomes import Outcome
from .outside import Outside, PredictionsLike, adopt_matrices, adopt_protocols, outside_methods
from .recording import predict_and_score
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
    suite: str | Path | Suite | None = None,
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
    agenda = Agenda(harness, matrices, protocols, suite, seed, repeats)
    features, sides, allowed = as_list(features), as_list(sides), allowed_uses(uses)
    named, brought = harness.methods(methods), outside_methods(predictions, harness.catalog.methods)
    outside = [each.predictor for each in (*named, *brought) if isinstance(each.predictor, Outside)]
    adopt_matrices(agenda, outside)
    inputs = files_behind(harness.catalog, [*agenda.named, *sides, *map(Path, features)])
    inputs += [method.path for method in (*named, *brought) if method.path]
    if out is not None:
        OutputFolder(out, FILES, inputs)

    agenda.load(reading, bool(features), sides)
    adopt_protocols(agenda, outside)
    chosen = [*(named or default_methods(harness, agenda.protocols)), *brought]
    for name, path in add_feature_files(harness, features, agenda.matrices, agenda.feature_reading).items():
        chosen += methods_for_file(harness, name, path)
    harness.settings.sweeps.require_used()
    chosen = _competing(agenda, distinctly_named(chosen), allowed)
    if sides and not any("side-matrix" in harness.uses(method) for method in chosen):
        warn(f"None of these methods reads side matrices, so {option('sides')} changes nothing.")

    developed = developed_on([*harness.catalog.suites.values(), *filter(None, [agenda.suite])])
    outcomes, records = predict_and_score(agenda, chosen)
    tolerated = ("ok",) if named else ("ok", "unavailable")
    complete = not agenda.missing and all(record.status in tolerated for record in records)
    results = Results(
        outcomes,
        records,
        seed,
        agenda.suite_name,
        complete,
        harness.settings.of_providers,
        inputs,
        _citations(harness, outcomes),
        rank_by,
        view,
        developed,
    )
    if out is not None:
        results.save(out)
    return results


def _citations(harness: Harness, outcomes: Sequence[Outcome]) -> list[tuple[str, str]]:
    """Of all that has a part in a score."""
    ran = [outcome for outcome in outcomes if outcome.status == "ok"]
    matrices = [each for matrix in dict.fromkeys(o.matrix for o in ran) for each in (matrix, *matrix.sides)]
    found = [(matrix.name, matrix.info.citation) for matrix in matrices]
    for method in {outcome.method.name: outcome.method for outcome in ran}.values():
        found += harness.features.citations_of(method)
    return list(dict.fromkeys(found))


def default_methods(harness: Harness, plan: Sequence[Protocol] = ()) -> Lineup:
    """Those that run when none is named, and those whose settings are swept.

    Where no protocol trains, few default methods apply, so all that need no scores compete.
    """
    untrained = plan and not any(protocol.trains for protocol in plan)
    known = harness.catalog.methods.items()
    usual = [name for name, each in known if (each.applies_under(plan[0]) if untrained else each.default)]
    return harness.methods([*usual, *harness.settings.sweeps.methods])


def _competing(agenda: Agenda, methods: Sequence[Method], allowed: set[str]) -> list[Method]:
    """Those that use no more than is allowed, and apply under some protocol."""
    harness, plan = agenda.harness, agenda.protocols
    within = [m for m in methods if all(allowed.issuperset(harness.uses(m, x)) for x in agenda.matrices)]
    if beyond := [method.name for method in methods if method not in within]:
        note(f"Left out, for using more than {option('uses')} allows: {listed(beyond)}.")
    if allowed != set(USES) and (unknown := [m for m in within if isinstance(m.predictor, Outside)]):
        names = listed(method.name for method in unknown)
        warn(f"Left out by {option('uses')}, since nothing shows what outside predictions used: {names}.")
        within = [method for method in within if method not in unknown]
    for protocol in plan:
        if unable := [method.name for method in within if not method.applies_under(protocol)]:
            note(f"{protocol.name} gives no training scores, so it does not apply to {listed(unable)}.")
    if not (competing := [method for method in within if any(map(method.applies_under, plan))]):
        raise InputError("No method is left to run.")
    return competing
