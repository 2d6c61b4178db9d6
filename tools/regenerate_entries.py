"""Run the project's own entries again, then rebuild the leaderboard: python tools/regenerate_entries.py"""

import logging
import time

import click
import readme_board

import xlbench
from xlbench.entries.benchmarks import Benchmarks
from xlbench.entries.filed import FOLDER
from xlbench.harness.running import default_methods

AUTHOR = "xlbench"
BENCHMARKS = {"core": "suite", "extended": "suite", "new-study": "suite", "atlas-24": "matrix"}
ENTRIES = readme_board.ROOT / FOLDER


def ours(harness: xlbench.Harness, benchmark: str) -> list[xlbench.Method]:
    """The built-in methods that `run` would choose, and any others that have an entry of ours."""
    suite = Benchmarks(harness.catalog).suite(BENCHMARKS[benchmark], benchmark)
    usual = [method.name for method in default_methods(harness, list(map(harness.protocol, suite.protocols)))]
    return [
        method
        for name, method in harness.catalog.methods.items()
        if getattr(harness.catalog.plugin_of(method.base_predictor), "package", None) == "xlbench"
        and (name in usual or (ENTRIES / f"{name}.{benchmark}.json").exists())
    ]


def available(harness: xlbench.Harness, method: xlbench.Method) -> bool:
    """Tried on two folds of the default matrix."""
    [record] = xlbench.evaluate((), method, "groups-2", repeats=1, harness=harness).records
    if record.status == "unavailable":
        click.echo(f"Left as it is: {method.name}: {record.reason}", err=True)
    return record.status != "unavailable"


@click.command(help=__doc__)
@click.option("-m", "--method", "methods", multiple=True, help="Only these, wherever they apply.")
@click.option("-b", "--benchmark", "benchmarks", multiple=True, type=click.Choice(list(BENCHMARKS)))
@click.option("-j", "--jobs", type=int, help="Worker processes. [default: one a core]")
def main(methods: tuple[str, ...], benchmarks: tuple[str, ...], jobs: int | None) -> None:
    logging.basicConfig(format="%(message)s")
    # One harness, and one run a benchmark, so that methods share matrices, features, folds and the control.
    harness, failed = xlbench.Harness(jobs=jobs, progress=True), False
    try:
        named = [harness.method(method) for method in methods]
    except xlbench.InputError as error:
        raise click.UsageError(str(error)) from error
    for name in benchmarks or BENCHMARKS:
        kind, start = BENCHMARKS[name], time.monotonic()
        plan = [harness.protocol(each) for each in Benchmarks(harness.catalog).suite(kind, name).protocols]
        wanted = named or ours(harness, name)
        if chosen := [m for m in wanted if all(map(m.applies_under, plan)) and available(harness, m)]:
            suite, matrix = (name, None) if kind == "suite" else (None, name)
            try:
                written = xlbench.submit(
                    chosen,
                    suite=suite,
                    matrix=matrix,
                    author=AUTHOR,
                    out=ENTRIES,
                    reuse=False,
                    harness=harness,
                )
            except (xlbench.Unavailable, xlbench.MethodFailed, xlbench.InputError) as error:
                click.echo(f"{name}: {error}", err=True)
                failed = True
                continue
            click.echo(
                f"{name}, {time.monotonic() - start:.0f} s\n{xlbench.render(written.drop(columns='file'))}"
            )
    xlbench.leaderboard(ENTRIES.parent, harness=harness)
    readme_board.main()
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
