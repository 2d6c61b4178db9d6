"""Running the checks, in workers and with no network."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from ..base.errors import InputError, MethodFailed, Unavailable
from ..base.options import as_list, option
from ..base.packing import pack
from ..catalog.methods import Method, patterns_by_provider
from ..catalog.plugins import Plugin
from ..core.features import OWN_COLUMNS, Features
from ..core.interfaces import FeatureProvider, Protocol
from ..core.matrix import Matrix
from ..engine.jobs import Done, Job
from ..engine.replies import attempt
from ..engine.scheduling import Engine
from ..harness.session import Harness, Setup, harness_for
from ..scoring.estimator import Estimator, is_estimator
from . import components, predictors
from .faults import ADVICE, Findings
from .specimen import made_up_evidence, offline, specimen, stand_in
from .subjects import Subject, as_if_installed, everything, subject_of, subjects_named, subjects_of_plugin

COLUMNS = ["kind", "name", "status", "fault", "detail", "advice"]
TIME_LIMIT = 300  # seconds for the dozen small fits of one predictor


def check(plugin: object = None, *, harness: Harness | None = None, **setup: Unpack[Setup]) -> pd.DataFrame:
    """Try plugins on a small made-up matrix, and explain each fault.

    A row for each thing that passes (`ok`) or needs a download (`unavailable`), and one for each fault.

    plugin: the name of an installed plugin, method, provider, protocol or matrix; a Python or TOML file;
    a package folder; a class, an instance or a dict of methods. By default, everything that is registered.
    """
    path = Path(plugin).expanduser() if isinstance(plugin, str | Path) else None
    with offline(), contextlib.ExitStack() as stack:
        if path and (path / "pyproject.toml").is_file():
            plugin = stack.enter_context(as_if_installed(path))
        elif path and path.suffix == ".py" and not harness:
            setup["plugins"] = [*as_list(setup.get("plugins", ())), path]
        harness = harness_for(harness, setup, cache=False)
        harness.engine.close()  # workers take the offline switch when they start
        stack.callback(harness.engine.close)
        catalog = harness.catalog
        if path and path.suffix == ".py":
            if not (loaded := [each for each in catalog.plugins if each.path == path.resolve()]):
                raise InputError(f"The harness has not loaded {path}. Give it {option('plugins', [path])}.")
            subjects = subjects_of_plugin(loaded[0], catalog)
        elif path:
            subjects = subjects_named(str(plugin), catalog)
        elif isinstance(plugin, Mapping | Estimator) or is_estimator(plugin):
            subjects = list(map(subject_of, harness.methods(as_list(plugin))))
        else:
            subjects = everything(catalog) if plugin is None else [subject_of(plugin)]
        return check_subjects(harness, subjects)


def assert_passes(plugin: object, *, harness: Harness | None = None, **setup: Unpack[Setup]) -> None:
    """For pytest: raises `AssertionError`, explaining each fault that `check` finds."""
    __tracebackhide__ = True
    if problems := failures(check(plugin, harness=harness, **setup)):
        raise AssertionError("\n".join(problems))


def failures(table: pd.DataFrame) -> list[str]:
    failed = table[table["status"] == "failed"].to_dict("records")
    return [f"{row['name']}: {row['fault']}: {row['detail']}. {row['advice']}" for row in failed]


@dataclass(frozen=True, eq=False)
class _Plan:
    attempt: Job
    repeat: Callable[..., Any]  # gives the attempt's trace again, from the same arguments
    differ: Callable[[Any, Any], str] = lambda a, b: "" if a == b else "gave another result"
    made_up: Sequence[str] = ()  # providers whose data is not here


def check_subjects(harness: Harness, subjects: Sequence[Subject]) -> pd.DataFrame:
    matrix, usual = specimen(), harness.engine
    harness.features.prepare(
        (matrix, s.item.features, s.item.options) for s in subjects if isinstance(s.item, Method)
    )
    found: dict[Subject, Findings | Unavailable] = {}
    plans = {}
    for subject in subjects:
        planned = _plan(subject, harness, matrix)
        if isinstance(planned, _Plan):
            plans[subject] = planned
        else:
            found[subject] = planned
    # Workers of their own, so that the state of a faulty plugin reaches no real run.
    limit = None if usual.jobs == 0 else usual.timeout or TIME_LIMIT
    engine = Engine(usual.jobs, cache=False, timeout=limit, progress=usual.progress)
    with offline(), contextlib.closing(engine):
        for subject, done in zip(plans, engine.run([plan.attempt for plan in plans.values()]), strict=True):
            found[subject] = _findings(done, plans[subject])
        engine.close()  # a second process shows state that outlives a fold, and reliance on hash()
        clean = {s: f for s, f in found.items() if s in plans and isinstance(f, Findings) and not f.faults}
        repeats = engine.run([replace(plans[s].attempt, function=plans[s].repeat) for s in clean])
    for (subject, findings), done in zip(clean.items(), repeats, strict=True):
        if gap := str(done.error or plans[subject].differ(findings.trace, done.values[0])):
            findings.faults |= predictors.unrepeatable(findings, f"the same call in a fresh process {gap}")
    return pd.DataFrame([row for s in subjects for row in _rows(s, found[s], plans.get(s))], columns=COLUMNS)


def _plan(subject: Subject, harness: Harness, matrix: Matrix) -> _Plan | Findings:
    item, label = subject.item, f"check: {subject.name}"
    if isinstance(item, Plugin):
        empty = "" if any(item.provides.values()) else "Its hooks return nothing. Each must return a list."
        problem = " ".join(item.errors) or empty
        return Findings({"does not load": problem} if problem else {})
    component = item.predictor if isinstance(item, Method) else item
    if error := attempt(lambda: pack(component)).error:
        return Findings({"cannot be pickled": str(error)})
    if isinstance(item, FeatureProvider):
        job = Job(components.try_provider, [item], (matrix.languages,), label)
        return _Plan(job, components.repeat_provider, components.feature_difference)
    if isinstance(item, Protocol):
        return _Plan(Job(components.try_protocol, [item], (matrix.pairs,), label), components.repeat_protocol)
    if not isinstance(item, Method):
        return _Plan(Job(components.try_matrix, [item], (), label), components.repeat_matrix)
    try:
        tables, made_up = _features(item, harness, matrix)
    except (InputError, MethodFailed) as error:
        return Findings({"raises": f"its features: {error}"})
    pairs = matrix.pairs.with_features(tables)
    if item.predictor.wants:
        pairs.evidence = made_up_evidence(pairs)
    common = (pairs, matrix.scores)
    job = Job(predictors.try_predictor, [component], common, label)
    return _Plan(job, predictors.repeat_predictor, predictors.difference, made_up)


def _features(method: Method, harness: Harness, matrix: Matrix) -> tuple[dict[str, Features], list[str]]:
    """Its own features where they need no download; and the providers for which others stand in."""
    if not (method.features or method.default or method.control):  # a predictor for TOML methods to fill in
        return {"any": stand_in([""], categorical=True)}, []
    wanted, tables = patterns_by_provider(method.features), {}
    for name, patterns in wanted.items():
        if name == OWN_COLUMNS:
            tables[name] = stand_in(patterns, categorical=False)
        else:
            with contextlib.suppress(Unavailable):
                tables[name] = harness.features.table(matrix, name, method.options).select(patterns)
    optional = as_list(method.predictor.optional)
    made_up = [name for name in wanted if name not in tables and name not in optional]
    # A whole provider stands in as typology; named columns are of the kind of the method's other features.
    only_categories = bool(tables) and not matrix.pairs.with_features(tables).numeric
    tables |= {name: stand_in(wanted[name], only_categories or "" in wanted[name]) for name in made_up}
    return {name: tables[name] for name in wanted if name in tables}, made_up


def _findings(done: Done, plan: _Plan) -> Findings | Unavailable:
    if isinstance(done.error, Unavailable):
        return done.error
    findings: Findings = Findings({"raises": str(done.error)}) if done.error else done.values[0]
    if plan.made_up and (error := findings.faults.get("raises")):
        providers = ", ".join(plan.made_up)
        return Unavailable(
            f"on made-up features it raised {error}. `xlbench fetch` gets those of {providers}."
        )
    return findings


def _rows(subject: Subject, found: Findings | Unavailable, plan: _Plan | None) -> list[list[str | None]]:
    what = [subject.kind, subject.name]
    if isinstance(found, Unavailable):
        reason = f"{found} `check` itself always runs offline."
        return [[*what, "unavailable", None, reason, None]]
    faults, no_workers = found.faults.items(), option("jobs", 0)
    made_up = f"with made-up {', '.join(plan.made_up)} features" if plan and plan.made_up else None
    failed: list[list[str | None]] = [
        [*what, "failed", f, seen.rstrip("."), ADVICE[f].format(no_workers=no_workers)] for f, seen in faults
    ]
    return failed or [[*what, "ok", None, made_up, None]]
