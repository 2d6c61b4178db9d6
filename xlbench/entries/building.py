"""From a run to entries."""

import datetime
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..base.arrays import Floats, Mask
from ..base.provenance import public
from ..catalog.methods import Method
from ..catalog.names import Catalog
from ..harness.outcomes import Outcome
from ..harness.results import Results, library_versions
from ..harness.running import evaluate
from ..harness.session import Harness
from ..scoring.metrics import IN_UNITS, METRICS
from ..scoring.splits import Split
from ..scoring.table import Record, score_table
from ..scoring.tally import Tally
from .benchmarks import Benchmarks
from .filed import DECIMALS
from .format import SUMMED_METRICS, SUMMED_VIEWS, Benchmark, Entry, Result, Scores, StatedData
from .stating import state_method

DIGITS = 5  # significant, of a sum or of a score in the matrix's units


def run_benchmark(
    harness: Harness, benchmark: Benchmark, methods: Sequence[Method], only: Sequence[str] = ()
) -> Results:
    """On all its matrices, or `only` some, which then have no mean."""
    suite = Benchmarks(harness.catalog).suite(benchmark.kind, benchmark.name)
    part = suite.model_copy(update={"matrices": list(only or suite.matrices)})
    results = evaluate((), methods, suite=part, seed=benchmark.seed, harness=harness)
    has_means = benchmark.kind == "suite" and len(part.matrices) == len(suite.matrices)
    return results if has_means else replace(results, suite=None)


def problem_of(record: Record) -> str:
    """Why it has no result, naming its matrix once."""
    where = f"{record.matrix}: "
    return where + str(record.reason).removeprefix(where)


def build_entry(
    results: Results, method: Method, benchmark: Benchmark, author: str, catalog: Catalog
) -> Entry:
    """The entry of a method that ran everywhere in `results`."""
    outcomes = {
        (outcome.matrix.name, outcome.split.protocol.name): outcome
        for outcome in results.outcomes
        if outcome.method.name == method.name
    }
    whole = [record for record in results.records if record.method == method.name]
    kept = [replace(r, tally=_kept(r.tally, outcomes[r.matrix, r.protocol].split)) for r in whole if r.tally]
    # Scores with sums come from the sums as stored, so that the two agree to the last digit.
    scores = _scores([*_rows(whole, results.suite), *_rows(kept, results.suite)])
    sources = dict.fromkeys(source for outcome in outcomes.values() for source in outcome.sources)
    return Entry(
        author=author,
        date=datetime.datetime.now(datetime.UTC).date().isoformat(),
        method=state_method(method, catalog),
        benchmark=benchmark,
        data=[StatedData(name=public(s.name), release=public(s.release), sha256=s.sha256) for s in sources],
        libraries=library_versions(),
        means={protocol: each for (matrix, protocol), each in scores.items() if matrix == results.suite},
        results=[
            _result(record, outcomes[board], scores.get(board, {}))
            for record in kept
            for board in [(record.matrix, record.protocol)]
        ],
        checksum="0" * 64,
    ).sealed()


def _result(record: Record, outcome: Outcome, scores: Scores) -> Result:
    assert record.tally
    return Result(
        matrix=record.matrix,
        protocol=record.protocol,
        stands_for=record.stands_for or record.protocol,
        matrix_sha256=outcome.matrix.digest,
        cpu_seconds=round(outcome.seconds, 3),
        scores=scores,
        languages=list(record.tally.languages),
        sums={view: {n: v.tolist() for n, v in sums.items()} for view, sums in record.tally.views.items()},
    )


def _rows(records: Sequence[Record], suite: str | None) -> list[list[object]]:
    table = score_table(records, suite).dropna(subset="value")
    return list(table[["matrix", "protocol", "view", "metric", "value", "low", "high"]].to_numpy().tolist())


def _scores(rows: list[list[object]]) -> dict[tuple[str, str], Scores]:
    scores: dict[tuple[str, str], Scores] = {}
    for row in rows:
        matrix, protocol, view, metric = map(str, row[:4])
        numbers = np.array(row[4:], float)
        value, *bounds = (
            _significant(numbers) if metric in IN_UNITS else numbers.round(DECIMALS) + 0
        ).tolist()
        low, high = (bound if np.isfinite(bound) else None for bound in bounds)
        scores.setdefault((matrix, protocol), {}).setdefault(view, {})[metric] = (value, low, high)
    return scores


def _significant(values: Floats) -> Floats:
    return np.array([float(f"{value:z.{DIGITS}g}") for value in values])


def _kept(tally: Tally, split: Split) -> Tally:
    """The sums of the metrics that rank rows, rounded. None is a sum of measured scores."""
    pooled = _pool(tally.languages, split)
    views: dict[str, dict[str, Floats]] = {}
    for view, sums in tally.views.items():
        for metric in SUMMED_METRICS if view in SUMMED_VIEWS else ():
            names = METRICS[metric].sums
            if all(name in sums for name in names) and sums[names[-1]].any():
                for name in names:
                    values = sums[name].copy()
                    if "targets" in names:
                        values = values.round(DECIMALS) + 0
                    else:
                        if (weights := sums["weight"][pooled]).any():
                            values[pooled] = values[pooled].sum() * weights / weights.sum()
                        values = _significant(values)
                    views.setdefault(view, {})[name] = values
    return Tally(tally.languages, views)


def _pool(languages: Sequence[str], split: Split) -> Mask:
    """Languages that share out their errors, because a sum over one cell would tell of that cell's score."""
    position = {key: number for number, key in enumerate(languages)}
    owner = np.array([position.get(language.key, -1) for language in split.pairs.languages])
    n, cells = len(split.pairs), []
    for view in split.protocol.views:
        if view != "paper":
            counted = split.weights(view) > 0
            as_source = counted & (split.new_source | ~split.new_target)
            as_target = counted & (split.new_target | ~split.new_source)
            ends = [(split.source, as_source), (split.target, as_target)]
            owned = np.concatenate([owner[end[rows]] * n + split.rows[rows] for end, rows in ends])
            cells.append(np.divmod(np.unique(owned), n))
    counts = np.array([np.bincount(owners, minlength=len(languages)) for owners, _ in cells])
    pooled: Mask = (counts == 1).any(axis=0)
    for _ in cells:  # a language added for one view may bring a lone cell in another
        for (owners, rows), count in zip(cells, counts, strict=True):
            others = np.flatnonzero(~pooled & (count > 0))
            if len(set(rows[pooled[owners]])) == 1 and len(others):
                pooled[others[count[others].argmin()]] = True
    return pooled
