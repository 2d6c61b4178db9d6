"""`xlbench ablate`: what is a feature worth, alone and added to a method?"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Unpack

import pandas as pd

from ..base.errors import InputError, MethodFailed, Unavailable
from ..base.notes import note, warn
from ..base.options import as_list, option
from ..catalog.methods import Method, patterns_by_provider
from ..catalog.suites import Suite
from ..core.matrix import Matrix
from ..report.ablations import COLUMNS
from ..scoring.judging import metric_key
from ..scoring.metrics import better
from ..scoring.table import Record, boards, paired
from .ablation_file import require_replaceable, save_ablation
from .agenda import Agenda
from .feature_methods import add_feature_files
from .recording import CONTROL, predict_and_score
from .session import Harness, MatrixLike, MethodLike, ProtocolLike, Setup, harness_for


class Contrast(NamedTuple):
    provider: str
    setting: str
    having: Method
    lacking: Method


def ablate(
    matrices: MatrixLike | Sequence[MatrixLike] = (),
    providers: str | Sequence[str] = (),
    protocols: ProtocolLike | Sequence[ProtocolLike] = (),
    *,
    suite: str | Path | Suite | None = None,
    features: str | Path | Sequence[str | Path] = (),
    method: MethodLike | None = None,
    seed: int = 0,
    repeats: int | None = None,
    reading: Mapping[str, Any] | None = None,
    out: str | Path | None = None,
    harness: Harness | None = None,
    **setup: Unpack[Setup],
) -> pd.DataFrame:
    """What each provider or file of features is worth, alone and added to a method.

    `setting` is "alone" (the control's effects plus the provider, against the control) or "added" (`method`
    with the provider, against without it). `value` is the paired difference, with its 95% interval, signed
    so that above 0 is better. What is unavailable or fails gets a warning and no rows;
    `attrs["complete"]` is False after a failure.

    providers: such as "wals" or "uriel:genetic". With neither these nor `features`, all that are registered.
    out: a JSON file for the result. `leaderboard` publishes the one called ablation.json in its folder.
    The other arguments are those of `evaluate`.
    """
    harness = harness_for(harness, setup)
    defaults, files = harness.catalog.defaults, as_list(features)
    alone = harness.method(defaults.fair_method)
    method = harness.method(defaults.ablated_method if method is None else method)
    if out is not None:
        require_replaceable(Path(out).expanduser())
    agenda = Agenda(harness, matrices, protocols, suite, seed, repeats)
    agenda.load(reading, bool(files))
    agenda.require_every_matrix()  # a suite's mean is over them all

    named = {each: each for each in as_list(providers) or (() if files else harness.catalog.providers)}
    harness.settings.sweeps.refuse(patterns_by_provider(list(named)))
    for provider, path in add_feature_files(harness, files, agenda.matrices, agenda.feature_reading).items():
        named[provider if path.stem in {*named, *harness.catalog.providers} else path.stem] = provider
    contrasts, complete = _contrasts(harness, named, agenda.matrices, alone, method)
    lineup = list(
        dict.fromkeys(each for contrast in contrasts for each in (contrast.having, contrast.lacking))
    )
    _, records = predict_and_score(agenda, lineup)
    for record in {(each.method, each.status): each for each in records if each.status != "ok"}.values():
        warn(f"{record.status}: {record.method} on {record.matrix}: {record.reason}")
        complete &= record.status != "failed"

    together = agenda.suite_name
    table = pd.DataFrame(
        [row for board in boards(records, together) for row in _rows(board, contrasts)], columns=COLUMNS
    )
    if table.empty:
        raise InputError("Nothing could be compared under these protocols.")
    table.attrs = {"method": method.name, "suite": together, "seed": seed, "complete": complete}
    if out is not None:
        save_ablation(table, Path(out).expanduser())
    return table


def _contrasts(
    harness: Harness, named: Mapping[str, str], matrices: Sequence[Matrix], alone: Method, method: Method
) -> tuple[list[Contrast], bool]:
    """Two for each provider that can be had, sharing their baselines; and whether none failed."""
    control, whole = replace(CONTROL, name="the control"), replace(method, name=f"{method.name} itself")
    harness.features.prepare((matrix, list(named.values()), method.options) for matrix in matrices)
    contrasts, errors = [], []
    for name, feature in named.items():
        try:
            tables = [harness.features.pairs(each, [feature], method.options).features for each in matrices]
        except (Unavailable, MethodFailed) as error:
            warn(f"Left out, as {'unavailable' if isinstance(error, Unavailable) else 'failed'}: {error}")
            errors.append(error)
            continue
        if not any(table.names for each in tables for table in each.values()):
            note(f"{name} has no features here.")
        only = replace(alone.with_features([feature]), name=f"{name} alone", options=method.options)
        having, lacking = _with_and_without(harness, matrices[0], method, feature)
        both = [
            whole
            if features == method.features
            else replace(method.with_features([*features]), name=f"{method.name} {word} {name}")
            for features, word in ((having, "with"), (lacking, "without"))
        ]
        contrasts += [Contrast(name, "alone", only, control), Contrast(name, "added", *both)]
    if not contrasts:
        raise type(errors[0])(f"No provider is left to try. Name another with {option('providers')}.")
    return contrasts, all(isinstance(error, Unavailable) for error in errors)


def _with_and_without(
    harness: Harness, matrix: Matrix, method: Method, feature: str
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The method's features. One that reads a provider already keeps its own choice of columns."""
    provider, _, pattern = feature.partition(":")
    own = patterns_by_provider(method.features).get(provider)
    if own is None:
        return (*method.features, feature), method.features
    others = tuple(method.features_besides(provider))
    if not pattern:
        return method.features, others
    table = harness.features.table(matrix, provider, method.options)
    read, asked = table.select(own).names, table.select([pattern]).names
    having = method.features if {*asked} <= {*read} else (*method.features, feature)
    kept = [f"{provider}:{name}" for name in read if name not in asked]
    return having, method.features if len(kept) == len(read) else (*others, *kept)


def _rows(board: Sequence[Record], contrasts: Sequence[Contrast]) -> Iterator[list[Any]]:
    records = {record.method: record for record in board}
    for provider, setting, having, lacking in contrasts:
        if (one := records.get(having.name)) and (other := records.get(lacking.name)):
            for (view, metric), gap in paired(one, other).items():
                if better(metric) and (view, metric) == metric_key(metric):
                    yield [one.matrix, provider, setting, one.protocol, metric, *gap.as_lead(metric)[:3]]
