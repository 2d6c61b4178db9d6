"""`xlbench submit`: run methods on a benchmark and write their entries."""

import contextlib
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Unpack

import pandas as pd

from ..authoring.checking import check_subjects, failures
from ..authoring.subjects import subjects_of_methods
from ..base.errors import InputError, MethodFailed, Unavailable
from ..base.notes import note
from ..base.options import option
from ..base.provenance import ADDRESS
from ..base.storage import write_atomically
from ..base.wording import counted, listed
from ..catalog.methods import Method
from ..catalog.names import Catalog
from ..harness.outside import Outside
from ..harness.results import Results
from ..harness.session import Harness, MethodLike, Setup, harness_for
from .benchmarks import Benchmarks
from .building import build_entry, problem_of, run_benchmark
from .copies import carried_copies
from .filed import FOLDER
from .format import Benchmark, Entry, StatedMethod, entry_text
from .placing import destinations, next_steps
from .renewing import Part, Renewal, renewal
from .scores import stored_scores
from .stating import state_method

# Control characters, overrides of the writing direction, and bytes that the locale could not decode.
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff]")


def submit(
    methods: MethodLike | Sequence[MethodLike] = (),
    *,
    defaults: bool = False,
    suite: str | None = None,
    matrix: str | None = None,
    author: str | None = None,
    out: str | Path = FOLDER,
    reuse: bool = True,
    harness: Harness | None = None,
    **setup: Unpack[Setup],
) -> pd.DataFrame:
    """Write an entry for each method, or none if one of them fails. Returns a row per entry.

    defaults: also submit every default method.
    suite, matrix: the benchmark; by default the leaderboard's suite. A matrix runs the default protocols.
    author: by default git's user.name.
    reuse: where the benchmark has changed since a method's entry, run only what is new.
    The table's `attrs["next_steps"]` has the lines that say how to open the pull request.
    """
    if suite and matrix:
        raise InputError(
            f"Give {option('suite')} or {option('matrix')}, not both: an entry is for one benchmark."
        )
    harness = harness_for(harness, setup)
    if harness.settings:
        raise InputError(
            "An entry is re-run from its method's name alone, "
            f"so {option('settings')} and {option('corpus')} do not apply. "
            "Put the settings in a method TOML file, under [params] or [options], and submit that."
        )
    author, folder = _author(author), Path(out).expanduser()
    catalog = harness.catalog
    kind, name = ("matrix", matrix) if matrix else ("suite", suite or catalog.defaults.suite)
    benchmarks = Benchmarks(catalog)
    benchmark = benchmarks.current(kind, name)
    plan = [catalog.protocol(protocol) for protocol in benchmarks.suite(kind, name).protocols]
    usual = [
        m for m in catalog.methods.values() if defaults and m.default and all(map(m.applies_under, plan))
    ]
    chosen = list({m.name: m for m in [*usual, *harness.methods(methods)]}.values())
    if outside := [method.name for method in chosen if isinstance(method.predictor, Outside)]:
        raise InputError(f"{outside[0]} is predictions made elsewhere, and an entry must be re-run.")
    if not chosen:
        raise InputError(
            f"Name a method, or pass {option('defaults', True)}. `xlbench list methods` shows them all."
        )
    if unable := [method.name for method in chosen if not all(map(method.applies_under, plan))]:
        raise InputError(
            f"{benchmark.name} gives no training scores, so it does not apply to {listed(unable)}."
        )
    stated = [state_method(method, catalog) for method in chosen]
    _require_own_names(stated, catalog)
    paths = destinations(folder, stated, benchmark, author)

    if problems := failures(check_subjects(harness, subjects_of_methods(chosen, catalog))):
        raise MethodFailed("\n  ".join(["Nothing was written, because `xlbench check` fails:", *problems]))
    renewals = {
        method: renewal(path, said, benchmark, benchmarks) if reuse else Renewal()
        for method, said, path in zip(chosen, stated, paths, strict=True)
    }
    runs = _run_parts(harness, benchmark, renewals)
    entries = [
        build_entry([runs[part] for part in each.parts], method, benchmark, author, catalog, each.kept)
        for method, each in renewals.items()
    ]
    destinations(folder, stated, benchmark, author)  # the folder may have changed during the run
    for path, entry in zip(paths, entries, strict=True):
        write_atomically(path, entry_text(entry))
    table = pd.DataFrame([_summary(path, entry) for path, entry in zip(paths, entries, strict=True)])
    table.attrs["next_steps"] = next_steps(folder, paths, entries, chosen)
    return table


def _run_parts(
    harness: Harness, benchmark: Benchmark, renewals: Mapping[Method, Renewal]
) -> dict[Part, Results]:
    """Methods that lack the same part run together."""
    for method, each in renewals.items():
        if each.kept:
            kept = counted(len(each.kept.results), "result")
            note(f"{method.name}: keeping {kept} of its entry. {option('reuse', False)} runs everything.")
    runs = {}
    for part in dict.fromkeys(part for each in renewals.values() for part in each.parts):
        methods = [method for method, each in renewals.items() if part in each.parts]
        runs[part] = results = run_benchmark(harness, benchmark, methods, *part)
        _require_complete(results)
        if copies := [f"{name}: {seen}." for name, seen in carried_copies(harness, results).items()]:
            heading = "Nothing was written, because a method knows the answers:"
            raise MethodFailed("\n  ".join([heading, *copies]))
    return runs


def _author(given: str | None) -> str:
    if given is None:
        with contextlib.suppress(OSError):
            given = subprocess.run(
                ["git", "config", "user.name"], capture_output=True, encoding="utf-8", errors="replace"
            ).stdout
    author = " ".join((given or "").split())
    if not author:
        raise InputError(
            f"An entry needs an author. Pass {option('author', 'NAME')}, or set git's user.name."
        )
    if ADDRESS.search(author) or len(author) > 200 or _NOT_TEXT.search(author):
        raise InputError(
            f"Entries are public: give {option('author')} a name "
            "of up to 200 printable characters, with no address."
        )
    return author


def _require_own_names(stated: Sequence[StatedMethod], catalog: Catalog) -> None:
    """`verify` finds a method by its name, so it would re-run a registered namesake instead."""
    for method in stated:
        if (namesake := catalog.methods.get(method.name)) and state_method(namesake, catalog) != method:
            raise InputError(f"The name {method.name!r} is taken by a registered method. Rename yours.")


def _require_complete(results: Results) -> None:
    problems = {r.method: r for r in reversed(results.records) if r.status != "ok"}.values()
    if problems:
        lines = [f"{r.method}, {r.status} on {problem_of(r)}" for r in problems]
        kind = MethodFailed if any(r.status == "failed" for r in problems) else Unavailable
        raise kind("\n  ".join(["Nothing was written, because an entry needs every result:", *lines]))


def _summary(path: Path, entry: Entry) -> dict[str, object]:
    board = (entry.benchmark.name, next(iter(entry.benchmark.protocols)))
    scores = {place[2:]: score[0] for place, score in stored_scores(entry) if place[:2] == board}
    return {
        "method": entry.method.name,
        "skill": scores.get(("all", "skill"), float("nan")),
        "regret": scores.get(("new-target", "regret"), float("nan")),
        "file": str(path),
    }
