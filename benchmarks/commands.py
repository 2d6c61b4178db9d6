"""Times every command and its Python function, cold and cached, with the peak memory of all its processes.

python benchmarks/commands.py                       everything but the long cases
python benchmarks/commands.py "recommend*" "* 500"  the cases that these patterns match; --list names all
python benchmarks/commands.py --long "*suite*"      long ones too, and each in reference runs

Times are CPU seconds, workers included. Cold means an empty result cache; Numba's compiled code is kept.
Ratios are to `python -c "import pandas"`, which is timed before each run. A reference run is one LOLO of
tuned-forest-sklearn, from --yardstick-folds of its 24 folds. reproduce.py times the whole paper.
"""

import argparse
import contextlib
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import pandas as pd
import psutil
from generated import generate
from threadpoolctl import threadpool_limits

import xlbench
from xlbench.scoring.fitting import predict_fold

ENTRIES = Path(__file__).resolve().parents[1] / "leaderboard/entries"
# By name: the number of languages, and the share of their pairs that is measured.
GENERATED = {"30": (30, 1), "200": (200, 1), "500": (500, 1), "2000": (2000, 1)}
GENERATED |= {f"{size}-partial": (size, 0.3) for size in (30, 500, 2000)}
GENERATED |= {"2000-sparse": (2000, 0.02), "2000-dense": (2000, 0.9)}


@dataclass(frozen=True)
class Case:
    name: str
    command: str
    call: str  # the same from Python, after `import xlbench`
    long: bool = False
    mirror: bool = True


def cases() -> Iterator[Case]:
    yield Case("help", "--help", "pass")
    yield Case("language", "language zh srp_Latn Farsi", "xlbench.language('zh', 'srp_Latn', 'Farsi')")
    yield Case("list", "list methods", "xlbench.list_registered('methods')")
    yield Case("fetch", "fetch", "xlbench.fetch()")
    yield Case("cite", "cite core xlpredict", "xlbench.cite('core', 'xlpredict')")
    yield Case("run, defaults", "run", "xlbench.run()")
    yield Case("run --out", "run -m xlpredict --out out", "xlbench.run(methods='xlpredict', out='out')")
    yield Case(
        "run --by",
        "run tasks.csv --by task -m mean -p lolo",
        "xlbench.run('tasks.csv', 'mean', 'lolo', reading={'by': 'task'})",
    )
    yield Case(
        "run on a folder",
        "run runs --pattern {source}_to_{target} -m mean -p lolo",
        "xlbench.run('runs', 'mean', 'lolo', reading={'pattern': '{source}_to_{target}'})",
    )
    for name in ("30", "200"):
        path, answers = f"{name}.csv", f"{name}-predictions.csv"
        yield Case(
            f"folds on {name}",
            f"folds {path} -p groups-10 --repeats 1",
            f"xlbench.folds('{path}', 'groups-10', repeats=1)",
        )
        yield Case(
            f"run --predictions on {name}",
            f"run {path} -m mean -p groups-10 --repeats 1 --predictions {answers}",
            f"xlbench.run('{path}', 'mean', 'groups-10', repeats=1, predictions='{answers}')",
        )
    yield Case("compare", "compare xlpredict uriel-ridge", "xlbench.compare('xlpredict', 'uriel-ridge')")
    yield Case(
        "ablate", "ablate --provider wals -p lolo", "xlbench.ablate(providers='wals', protocols='lolo')"
    )
    yield Case("recommend, installed data", "recommend lug", "xlbench.recommend('lug')", mirror=False)
    yield Case("recommend --task", "recommend lug --task ner", "xlbench.recommend('lug', task='ner')")
    yield Case(
        "recommend for four targets",
        "recommend lug,fao,bel,quy --pick 2",
        "xlbench.recommend(['lug', 'fao', 'bel', 'quy'], pick=2)",
        mirror=False,
    )
    yield Case(
        "plan --for", "plan --for lug --budget 5", "xlbench.plan(None, 5, for_target='lug')", mirror=False
    )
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
    yield Case(
        "fill --with on 30",
        "fill 30-partial.csv --with 30-side.csv --format csv",
        "xlbench.fill('30-partial.csv', sides='30-side.csv')",
    )
    for name in ("2000-sparse", "2000"):
        command, call = f"recommend lug --matrix {name}.csv", f"xlbench.recommend('lug', '{name}.csv')"
        yield Case(f"recommend on {name}", command, call, long=True)
    for name, kind in (("2000-sparse", "csv"), ("2000-partial", "json"), ("2000-dense", "table")):
        command, call = f"fill {name}.csv --format {kind}", f"xlbench.fill('{name}.csv')"
        yield Case(f"fill on {name}, as {kind}", command, call, long=True)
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
    entry = "entries/uriel-ridge.core.json"
    yield Case("verify", f"verify {entry}", f"xlbench.verify('{entry}')")
    yield Case("verify --no-rerun", "verify entries --no-rerun", "xlbench.verify('entries', rerun=False)")
    yield Case("leaderboard", "leaderboard .", "xlbench.leaderboard('.')")
    paper = "from xlbench_paper.reproduction import reproduce"
    yield Case("reproduce E2 E3", "reproduce E2 E3", f"{paper}; reproduce(['E2', 'E3'])")
    for suite in ("core", "extended"):
        yield Case(f"run --suite {suite}", f"run --suite {suite}", f"xlbench.run(suite='{suite}')", long=True)


def write_input(path: Path) -> None:
    """The file or folder that a case's command names so, if there is one."""
    if path.suffix == ".csv" and path.stem in GENERATED:
        size, measured = GENERATED[path.stem]
        generate(size, measured=measured).to_csv(path, index=False)
    elif path.name.endswith("-predictions.csv"):
        rows = xlbench.folds(generate(int(path.name.partition("-")[0])), "groups-10", repeats=1)
        rows.assign(matrix=path.name.partition("-")[0], predicted=rows.index % 100).query(
            "role == 'test'"
        ).to_csv(path, index=False)
    elif path.name == "30-side.csv":
        rows = generate(30)
        rows.assign(score=rows["score"] + rows.index % 17).to_csv(path, index=False)
    elif path.name == "tasks.csv":
        pd.concat(generate(30, seed).assign(task=f"task {seed}") for seed in range(6)).to_csv(
            path, index=False
        )
    elif path.name == "runs":
        for source, target, score in generate(30).itertuples(index=False):
            (run := path / f"{source}_to_{target}").mkdir(parents=True)
            (run / "eval_results.json").write_text(json.dumps({"eval_accuracy": score}))
    elif path.name == "entries":
        path.symlink_to(ENTRIES)


def measure(arguments: list[str], inputs: Path, variables: dict[str, str]) -> tuple[float, float]:
    """CPU seconds and peak megabytes, in a fresh folder that has the inputs."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as messages:
        for path in inputs.iterdir():
            (Path(folder) / path.name).symlink_to(path)
        start, peak = children_seconds(), 0
        process = psutil.Popen(
            [sys.executable, *arguments],
            cwd=folder,
            env=os.environ | variables,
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
        return children_seconds() - start, peak / 2**20


def children_seconds() -> float:
    return os.times().children_user + os.times().children_system


def timed(case: Case, way: str, inputs: Path) -> dict[str, object]:
    arguments = ["-m", "xlbench", *shlex.split(case.command)]
    for name in {"entries", *arguments}:
        if not (inputs / name).exists():
            write_input(inputs / name)
    if way == "python":
        arguments = ["-c", f"import xlbench; {case.call}"]
    with tempfile.TemporaryDirectory() as cache:
        variables = {"XLBENCH_CACHE": cache}
        variables |= {} if case.mirror else {"XLBENCH_MIRROR": "", "XLBENCH_OFFLINE": "1"}
        runs = [measure(each, inputs, variables) for each in (["-c", "import pandas"], arguments) * 2]
    (cold, memory), (cached, _) = runs[1::2]
    pandas = statistics.fmean(seconds for seconds, _ in runs[::2])
    times = {"cold s": cold, "cached s": cached, "cold x": cold / pandas, "cached x": cached / pandas}
    return {"case": case.name, "way": way, **{k: round(v, 2) for k, v in times.items()}, "MB": round(memory)}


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
    parser.add_argument("--list", action="store_true")
    parser.add_argument("--long", action="store_true")
    parser.add_argument("--only", choices=["cli", "python"])
    parser.add_argument("--yardstick-folds", type=int, default=2)
    options = parser.parse_args()
    if mirror := os.environ.get("XLBENCH_MIRROR"):
        os.environ["XLBENCH_MIRROR"] = str(Path(mirror).resolve())
    chosen = [case for case in cases() if options.long or not case.long]
    chosen = [case for case in chosen if any(fnmatchcase(case.name, name) for name in options.names or "*")]
    if options.list or not chosen:
        print("\n".join(case.name + " (long)" * case.long for case in cases()))
        return
    rows = []
    with tempfile.TemporaryDirectory() as inputs:
        for case in chosen:
            for way in [options.only] if options.only else ["cli", "python"]:
                rows.append(timed(case, way, Path(inputs)))
                print(*rows[-1].values(), sep="\t", file=sys.stderr)
    table = pd.DataFrame(rows)
    if options.long:
        table["cold, in reference runs"] = table["cold s"] / yardstick(options.yardstick_folds)
    print(xlbench.render(table))


if __name__ == "__main__":
    main()
