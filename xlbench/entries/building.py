"""From a run to entries."""

import datetime
from collections.abc import Sequence
from dataclasses import replace

from ..base.options import as_list
from ..base.provenance import public
from ..catalog.methods import Method
from ..catalog.names import Catalog
from ..harness.results import Results
from ..harness.run_provenance import library_versions
from ..harness.running import evaluate
from ..harness.session import Harness
from ..scoring.table import Record
from .benchmarks import Benchmarks
from .format import VERSION, Benchmark, Entry, StatedData
from .stating import state_method
from .storing import completed, stored_result


def run_benchmark(
    harness: Harness,
    benchmark: Benchmark,
    methods: Sequence[Method],
    only: Sequence[str] = (),
    protocols: Sequence[str] = (),
) -> Results:
    """On all its matrices, or `only` some, which then have no mean."""
    suite = Benchmarks(harness.catalog).suite(benchmark.kind, benchmark.name)
    part = suite.model_copy(update={"matrices": list(only or suite.matrices)})
    with harness.evidence.officially():
        results = evaluate((), methods, protocols, suite=part, seed=benchmark.seed, harness=harness)
    has_means = benchmark.kind == "suite" and len(part.matrices) == len(suite.matrices)
    return results if has_means else replace(results, suite=None)


def problem_of(record: Record) -> str:
    """Why it has no result, naming its matrix once."""
    where = f"{record.matrix}: "
    return where + str(record.reason).removeprefix(where)


def build_entry(
    runs: Results | Sequence[Results],
    method: Method,
    benchmark: Benchmark,
    author: str,
    catalog: Catalog,
    kept: Entry | None = None,
) -> Entry:
    """The entry of a method that ran everywhere in `runs`, together with the results of `kept`."""
    outcomes = {
        (outcome.matrix.name, outcome.split.protocol.name): outcome
        for results in as_list(runs)
        for outcome in results.outcomes
        if outcome.method.name == method.name
    }
    sources = dict.fromkeys(source for outcome in outcomes.values() for source in outcome.sources)
    data = [StatedData(name=public(s.name), release=public(s.release), sha256=s.sha256) for s in sources]
    stored = [
        stored_result(record, outcomes[record.matrix, record.protocol])
        for results in as_list(runs)
        for record in results.records
        if record.method == method.name
    ]
    if kept:
        data = kept.data + [source for source in data if source not in kept.data]
        matrices, protocols = list(benchmark.matrices), list(benchmark.protocols)
        stored = sorted(
            kept.results + stored, key=lambda r: (matrices.index(r.matrix), protocols.index(r.stands_for))
        )
    entry = Entry(
        version=VERSION,
        author=author,
        date=datetime.datetime.now(datetime.UTC).date().isoformat(),
        method=state_method(method, catalog),
        benchmark=benchmark,
        studies=Benchmarks(catalog).studies_key if "other-studies" in method.predictor.wants else None,
        data=data,
        libraries=library_versions(),
        means={},
        results=stored,
        checksum="0" * 64,
    )
    return completed(entry)
