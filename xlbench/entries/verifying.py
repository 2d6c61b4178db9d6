"""`xlbench verify`: validate entries and run them again.

An entry only selects, by name, a method that is already registered here. Its settings are compared with
that method's and never applied, so it cannot make anything be imported, opened or fetched.
"""

import re
import shlex
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Unpack

import pandas as pd

from ..base.errors import InputError, unknown_name
from ..base.options import as_list, option
from ..base.provenance import public
from ..catalog.names import Catalog
from ..harness.session import Harness, Setup, harness_for
from .benchmarks import Benchmarks
from .building import build_entry, problem_of, run_benchmark
from .comparing import changes, context, differences
from .copies import carried_copies
from .filed import FOLDER, Filed, duplicates, entry_files, inconsistencies
from .format import StatedCode, StatedMethod
from .stating import state_method

TOLERANCE = 0.005
COLUMNS = ["entry", "method", "status", "passed", "detail"]


@dataclass(eq=False)
class _Verdict:
    path: Path
    named: bool  # given as a file, and not found in a folder
    filed: Filed | None = None
    findings: list[tuple[str, str]] = field(default_factory=list)  # status and detail

    def add(self, status: str, details: Sequence[str]) -> None:
        self.findings += [(status, detail) for detail in details]

    def rows(self) -> list[list[object]]:
        method = self.filed.entry.method.name if self.filed else None
        passing = ("verified", "valid") if self.named else ("verified", "valid", "stale")
        findings = self.findings or [("valid", "not re-run")]
        return [[str(self.path), method, status, status in passing, detail] for status, detail in findings]


def verify(
    entries: str | Path | Sequence[str | Path] = (),
    *,
    rerun: bool = True,
    matrices: str | Sequence[str] = (),
    tolerance: float = TOLERANCE,
    harness: Harness | None = None,
    **setup: Unpack[Setup],
) -> pd.DataFrame:
    """Validate leaderboard entries, run them again, and name each number that differs.

    A row for each entry that passes, and one for each problem. `entries` are files or folders.

    status: verified, valid (not re-run), stale, invalid, duplicate, changed, differs, failed or unavailable.
    matrices: re-run only these.
    The cache is off unless `cache=True`: a re-run that reads the submission's own results shows little.
    """
    if not 0 <= tolerance <= 1:
        raise InputError(f"{option('tolerance')} must be between 0 and 1.")
    harness, only = harness_for(harness, setup, cache=False), as_list(matrices)
    benchmarks = Benchmarks(harness.catalog)
    verdicts = _read(as_list(entries) or [FOLDER], benchmarks)
    known = {name for verdict in verdicts if verdict.filed for name in verdict.filed.entry.benchmark.matrices}
    for name in only:
        if known and name not in known:
            raise unknown_name("matrix of these entries", name, known)
    _find_duplicates(verdicts, benchmarks)
    waiting = defaultdict(list)
    for verdict in verdicts:
        if filed := verdict.filed:
            benchmark = filed.entry.benchmark
            wanted = rerun and (not only or any(name in benchmark.matrices for name in only))
            if _validate(verdict, filed, harness.catalog, wanted) and wanted:
                waiting[benchmark.kind, benchmark.name].append((verdict, filed))
    for group in waiting.values():
        _rerun(group, harness, only, tolerance)
    return pd.DataFrame([row for verdict in verdicts for row in verdict.rows()], columns=COLUMNS)


def _read(given: Sequence[str | Path], benchmarks: Benchmarks) -> list[_Verdict]:
    verdicts: dict[Path, _Verdict] = {}
    for path in (Path(each).expanduser() for each in given):
        if not path.exists():
            raise InputError(f"{path}: no such entry or folder. `xlbench submit` writes entries to {FOLDER}.")
        files = entry_files(path) if path.is_dir() else [path]
        if not files:
            raise InputError(f"{path} has no entries. `xlbench submit` writes them to {FOLDER}.")
        for file in files:
            verdicts.setdefault(_location(file), _Verdict(file, file == path))
    for verdict in verdicts.values():
        try:
            verdict.filed = Filed.read(verdict.path, benchmarks)
        except InputError as error:
            verdict.add("invalid", [str(error).removesuffix(".")])
    return list(verdicts.values())


def _location(path: Path) -> Path:
    return path.parent.resolve() / path.name


def _find_duplicates(verdicts: Sequence[_Verdict], benchmarks: Benchmarks) -> None:
    """Among the entries given and those beside them."""
    given = {_location(verdict.path) for verdict in verdicts}
    folders = dict.fromkeys(verdict.path.parent for verdict in verdicts)
    beside = [path for folder in folders for path in entry_files(folder) if _location(path) not in given]
    by_filed = {verdict.filed: verdict for verdict in verdicts if verdict.filed}
    others = [verdict.filed for verdict in _read(beside, benchmarks) if verdict.filed]
    for later, _, problem in duplicates([*others, *by_filed]):
        if later in by_filed:
            by_filed[later].add("duplicate", [problem])


def _validate(verdict: _Verdict, filed: Filed, catalog: Catalog, wanted: bool) -> bool:
    """All that takes no run. True if the entry can be re-run."""
    verdict.add("invalid", inconsistencies(filed))
    stated = filed.entry.method
    if filed.stale:
        verdict.add("stale", [f"{filed.stale}; submit it again to have it ranked"])
    elif missing := _missing(stated, catalog):
        verdict.add("unavailable", missing if wanted else [])
    else:
        try:
            now = state_method(catalog.methods[stated.name], catalog)
            bare = catalog.predictors.get(now.predictor)
            changed = list(changes(stated, now, public(bare.get_params()) if bare else {}))
        except InputError as error:
            changed = [str(error)]
        verdict.add("changed", changed)
        return not changed
    return False


def _missing(stated: StatedMethod, catalog: Catalog) -> list[str]:
    registered = {"predictor": set(catalog.predictors), "features": set(catalog.providers)}
    lacking = [_remedy(code) for code in stated.code if code.name not in registered[code.kind]]
    if not lacking and stated.name not in catalog.methods:
        return [
            f"no method {stated.name} is registered. Put its TOML in DIR/methods, "
            f"and pass {option('registry', ['DIR'])}"
        ]
    return list(dict.fromkeys(lacking))


def _remedy(code: StatedCode) -> str:
    """Never a bare package name, unless the package came from an index: anyone may own that name there."""
    if code.package is None:
        return f"{code.name} came from a Python file. Pass that file as {option('plugins', ['FILE'])}"
    if re.sub(r"[-_.]+$", "", code.package.lower()) == "xlbench":
        return f"this xlbench lacks {code.name}. In its checkout, run: git pull && pip install -e ."
    missing = f"the plugin {code.package} {code.version} is not installed"
    if code.origin == "git" and code.url:
        return f"{missing}. If you trust it, run: pip install {shlex.quote(code.url)}"
    if code.origin == "index":
        return (
            f"{missing}. If you trust it, run: pip install {shlex.quote(f'{code.package}=={code.version}')}"
        )
    folder = f"./plugins/{code.package.removeprefix('xlbench-')}"
    return f"{missing}. It came from a folder. With that in plugins/, run: pip install {shlex.quote(folder)}"


def _rerun(
    group: Sequence[tuple[_Verdict, Filed]], harness: Harness, only: Sequence[str], tolerance: float
) -> None:
    catalog, benchmark = harness.catalog, group[0][1].entry.benchmark
    methods = {filed.entry.method.name: catalog.methods[filed.entry.method.name] for _, filed in group}
    matrices = [name for name in benchmark.matrices if name in only]
    results = run_benchmark(harness, benchmark, list(methods.values()), matrices)
    copies = carried_copies(harness, results)
    for verdict, filed in group:
        stated = filed.entry
        broken = [r for r in results.records if r.method == stated.method.name and r.status != "ok"]
        for record in {record.reason: record for record in broken}.values():
            verdict.add(record.status, [problem_of(record).removesuffix(".")])
        if copy := copies.get(stated.method.name):
            verdict.add("failed", [copy])
        if broken or copy:
            continue
        again = build_entry(results, methods[stated.method.name], benchmark, stated.author, catalog)
        # An entry that is known to be edited gets no tolerance, so that the smallest edit is named.
        if found := list(differences(stated, again, 0 if filed.edited else tolerance)):
            verdict.add("differs", [*found, *context(stated, again)])
        elif not verdict.findings:
            where = ", ".join(matrices) or benchmark.name
            verdict.add("verified", [f"re-run on {where}, within {tolerance:g}"])
