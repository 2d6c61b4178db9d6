"""What differs between an entry and its re-run."""

import json
from collections.abc import Iterator, Mapping

from ..scoring.metrics import IN_UNITS
from .filed import shown, unequal
from .format import LANGUAGE_UNIT, SHIFT_UNIT, Entry, Result, StatedMethod
from .scores import stored_scores


def changes(stated: StatedMethod, now: StatedMethod, defaults: Mapping[str, object]) -> Iterator[str]:
    """How the method here differs from the one submitted. Built-ins answer for their numbers alone.

    A setting that the predictor has gained since counts as having its value in `defaults`.
    """
    settings = {name: (getattr(stated, name), getattr(now, name)) for name in _SETTINGS}
    for name in stated.params | now.params:
        settings[f"params.{name}"] = (stated.params.get(name, defaults.get(name)), now.params.get(name))
    for name, (old, new) in settings.items():
        if old != new:
            yield f"{name} is {json.dumps(old)} in the entry, but {json.dumps(new)} here"
    submitted = {(code.kind, code.name): code for code in stated.code}
    for code in now.code:
        said = submitted.get((code.kind, code.name))
        if said is None:
            yield f"the entry does not name the code of {code.name}"
        elif said.package != code.package:
            then, here = (each.package or "a plugin file" for each in (said, code))
            yield f"{code.name} comes from {then} in the entry, but from {here} here; submit it again"
        elif code.origin != "xlbench" and said.sha256 != code.sha256:
            plugin = f"plugin {code.package} {code.version}" if code.package else "plugin file"
            yield f"the {plugin} has changed: the code of {code.name} is not what was submitted"


_SETTINGS = ("predictor", "features", "options", "control", "ranks_only")


def differences(stated: Entry, rerun: Entry, tolerance: float) -> Iterator[str]:
    """Each number that differs by more than `tolerance`, on the matrices that were re-run."""
    matrices = {result.matrix for result in rerun.results} | (
        {rerun.benchmark.name} if rerun.means else set()
    )
    old = {place: score for place, score in stored_scores(stated) if place[0] in matrices}

    def allowed(metric: str, value: float) -> float:
        return tolerance * (abs(value) if metric in IN_UNITS else max(abs(value), 1))

    yield from unequal(old, dict(stored_scores(rerun)), "the re-run gives", allowed)
    results = {(result.matrix, result.protocol): result for result in stated.results}
    for result in rerun.results:
        if said := results.get((result.matrix, result.protocol)):
            for problem in _lists(said, result, tolerance):
                yield f"{result.matrix}, {result.protocol}, {problem}"


def _lists(stated: Result, rerun: Result, tolerance: float) -> Iterator[str]:
    if any(getattr(stated, name) != getattr(rerun, name) for name in ("matrix_sha256", "languages", "units")):
        yield "matrix_sha256 or languages: the matrix read here is not the entry's"
        return
    if stated.stands_for != rerun.stands_for:
        yield f"stands_for is {stated.stands_for}, but the re-run gives {rerun.stands_for}"
    if stated.uses != rerun.uses:
        yield f"uses is {stated.uses}, but the re-run gives {rerun.uses}"
    for field, unit, names in [
        ("shifts", SHIFT_UNIT, rerun.units or rerun.languages),
        ("by_language", LANGUAGE_UNIT, rerun.languages),
    ]:
        old, new = (
            {
                (view, metric, name): value
                for view, lists in getattr(result, field).items()
                for metric, values in lists.items()
                for name, value in zip(names, values, strict=True)
            }
            for result in (stated, rerun)
        )
        # One language's own score may move as far as would move the whole score by the tolerance.
        allowed = tolerance * (len(names) if field == "by_language" else 1) / unit
        for view, metric, name in new | old:
            a, b = old.get((view, metric, name)), new.get((view, metric, name))
            if (a is None) != (b is None) or abs((a or 0) - (b or 0)) > max(allowed, tolerance * abs(b or 0)):
                what = f"view {view}: {field} of {metric} for {name}"
                yield f"{what} is {shown(a)}, but the re-run gives {shown(b)}"


def context(stated: Entry, rerun: Entry) -> Iterator[str]:
    """What may explain differing numbers."""
    submitted = {(code.kind, code.name): code.sha256 for code in stated.method.code}
    if code := [c.name for c in rerun.method.code if submitted.get((c.kind, c.name)) != c.sha256]:
        yield f"the code of {', '.join(code)} has changed since"
    if data := [source.name for source in rerun.data if source not in stated.data]:
        yield f"it was made with other data for {', '.join(dict.fromkeys(data))}"
    for name, version in rerun.libraries.items():
        if stated.libraries.get(name, version) != version:
            yield f"it was made with {name} {stated.libraries[name]}; this is {version}"
