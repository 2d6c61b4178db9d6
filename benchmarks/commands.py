"""Times every command and its Python function, cold and cached, with the peak memory of all its processes.

python benchmarks/commands.py                     everything but the long cases
python benchmarks/commands.py recommend "on 500"  the cases whose names contain one of these
python benchmarks/commands.py --long suite        also the long ones: the two suites

Cold means an empty result cache; Numba's compiled code is kept. The yardstick is one LOLO of
tuned-forest-sklearn on one core, from --yardstick-folds of its 24 folds. reproduce.py times the whole paper.
"""

import argparse
import contextlib
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import psutil
from generated import generate
from threadpoolctl import threadpool_limits

import xlbench
from xlbench.scoring.fitting import predict_fold

LEADERBOARD = Path(__file__).resolve().parents[1] / "leaderboard"


@dataclass(frozen=True)
class Case:
    name: str
    command: str
    call: str  # the same from Python, after `import xlbench`
    long: bool = False


def cases() -> Iterator[Case]:
    yield Case("help", "--help", "pass")
    yield Case("language", "language zh srp_Latn Farsi", "xlbench.language('zh', 'srp_Latn', 'Farsi')")
    yield Case("list", "list methods", "xlbench.list_registered('methods')")
    yield Case("fetch", "fetch", "xlbench.fetch()")
    yield Case("run, defaults", "run", "xlbench.run()")
    yield Case("run --out", "run -m xlpredict --out out", "xlbench.run(methods='xlpredict', out='out')")
    yield Case("compare", "compare xlpredict uriel-ridge", "xlbench.compare('xlpredict', 'uriel-ridge')")
    for name, matrix in {"atlas-38": "", "xpos": "", "taxi1500": "", "200": ".csv", "500": ".csv"}.items():
        path = name + matrix
        protocol = "groups-10" if name in ("taxi1500", "500") else "lolo"
        yield Case(f"inspect on {name}", f"inspect {path}", f"xlbench.overview('{path}')")
        yield Case(
            f"run xlpredict {protocol} on {name}",
            f"run {path} -m xlpredict -p {protocol} --repeats 1",
            f"xlbench.run('{path}', 'xlpredict', '{protocol}', repeats=1)",
        )
        yield Case(
            f"recommend on {name}", f"recommend lug --matrix {path}", f"xlbench.recommend('lug', '{path}')"
        )
    for name in ("30", "500"):
        path = f"{name}-partial.csv"
        yield Case(f"fill on {name}", f"fill {path} --format csv", f"xlbench.fill('{path}')")
        yield Case(f"plan on {name}", f"plan {path} --budget 50", f"xlbench.plan('{path}', 50)")
    for matrix, method in (("atlas-24", "tuned-forest"), ("xpos", "uriel-ridge")):
        yield Case(
            f"audit {method} on {matrix}",
            f"audit {matrix} -m {method}",
            f"xlbench.audit('{matrix}', '{method}')",
        )
    yield Case("new", "new predictor mine", "xlbench.new_plugin('predictor', 'mine')")
    yield Case("check", "check", "xlbench.check()")
    yield Case(
        "submit",
        "submit uriel-ridge --author A --out out",
        "xlbench.submit('uriel-ridge', author='A', out='out')",
    )
    entry = str(LEADERBOARD / "entries/uriel-ridge.core.json")
    yield Case("verify", f"verify {shlex.quote(entry)}", f"xlbench.verify([{entry!r}])")
    yield Case(
        "leaderboard",
        f"leaderboard {shlex.quote(str(LEADERBOARD))} --check",
        f"xlbench.leaderboard({str(LEADERBOARD)!r}, check=True)",
    )
    paper = "from xlbench_paper.reproduction import reproduce"
    yield Case("reproduce E2 E3", "reproduce E2 E3", f"{paper}; reproduce(['E2', 'E3'])")
    for suite in ("core", "extended"):
        yield Case(f"run --suite {suite}", f"run --suite {suite}", f"xlbench.run(suite='{suite}')", long=True)


def measure(arguments: list[str], inputs: Path, cache: str) -> tuple[float, float]:
    """Wall seconds and peak megabytes, in a fresh folder that has the inputs."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as messages:
        for path in inputs.iterdir():
            (Path(folder) / path.name).symlink_to(path)
        environment = os.environ | {"XLBENCH_CACHE": cache}
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [sys.executable, *arguments],
            cwd=folder,
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=messages,
        )
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(
                    peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)])
                )
            with contextlib.suppress(psutil.TimeoutExpired):
                process.wait(0.1)
        if process.returncode:
            messages.seek(0)
            sys.exit(f"{shlex.join(arguments)} failed:\n{messages.read()}")
        return time.perf_counter() - start, peak / 2**20


def yardstick(n_folds: int) -> float:
    harness = xlbench.Harness(jobs=0)
    matrix, method = harness.matrix("atlas-24-harmsen"), harness.method("tuned-forest-sklearn")
    pairs, folds = harness.pairs(matrix, method), harness.split(matrix, "lolo").folds
    one_tree = method.with_params(params={"n_estimators": 1})
    predict_fold(one_tree.predictor, pairs, matrix.scores, folds[0])  # imports and encoding
    with threadpool_limits(1):
        start = time.process_time()
        for fold in folds[:n_folds]:
            predict_fold(method.predictor, pairs, matrix.scores, fold)
        return (time.process_time() - start) * len(folds) / len(folds[:n_folds])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--long", action="store_true")
    parser.add_argument("--only", choices=["cli", "python"])
    parser.add_argument("--yardstick-folds", type=int, default=2)
    options = parser.parse_args()
    if mirror := os.environ.get("XLBENCH_MIRROR"):
        os.environ["XLBENCH_MIRROR"] = str(Path(mirror).resolve())
    chosen = [case for case in cases() if options.long or not case.long]
    chosen = [case for case in chosen if any(name in case.name for name in options.names or [""])]
    reference = yardstick(options.yardstick_folds)
    print(f"Yardstick: {reference:.1f} s")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        inputs = Path(folder)
        for size, measured, name in [
            (200, 1, "200"),
            (500, 1, "500"),
            (30, 0.3, "30-partial"),
            (500, 0.3, "500-partial"),
        ]:
            generate(size, measured=measured).to_csv(inputs / f"{name}.csv", index=False)
        for case in chosen:
            ways = {
                "cli": ["-m", "xlbench", *shlex.split(case.command)],
                "python": ["-c", f"import xlbench; {case.call}"],
            }
            for way in [options.only] if options.only else ways:
                with tempfile.TemporaryDirectory() as cache:
                    (cold, memory), (cached, _) = (measure(ways[way], inputs, cache) for _ in range(2))
                rows.append([case.name, way, cold, cached, round(memory), cold / reference])
                print(
                    f"{case.name} ({way}): {cold:.2f} s, cached {cached:.2f} s, {memory:.0f} MB",
                    file=sys.stderr,
                )
    print(
        xlbench.render(pd.DataFrame(rows, columns=["case", "way", "cold s", "cached s", "MB", "x yardstick"]))
    )


if __name__ == "__main__":
    main()
