import itertools
import json
import random
import re
import shutil

import numpy as np
import pytest

import xlbench
from xlbench.entries.benchmarks import Benchmarks
from xlbench.entries.building import build_entry, run_benchmark
from xlbench.entries.format import entry_text
from xlbench.report.ablations import COLUMNS
from xlbench.scoring.metrics import SCORING

SCRIPTS = {"eng": 0, "deu": 0, "fra": 0, "fin": 0, "tur": 0, "rus": 1, "ukr": 1, "hin": 2, "mar": 2, "ara": 3}
MARKUP, FORMULA = "<script>alert(1)</script>", "=1+1"
GAINS = [
    ["both", "wals", "alone", "lolo", "skill", 0.05, -0.02, 0.12],
    ["both", "wals", "added", "lolo", "skill", -0.04, -0.07, -0.01],
    ["both", MARKUP, "alone", "lolo", "skill", 0.2, 0.1, 0.3],
    ["both", MARKUP, "added", "lolo", "skill", 0.01, None, None],
]


class SourceMean(xlbench.Predictor):
    """A source's mean."""

    name = "source-mean"
    citation = "The xlbench authors 2027, A source is as good as it was"

    def fit(self, pairs, scores):
        self.mean_ = scores.mean()
        self.by_source_ = {s: scores[pairs.source == s].mean() for s in np.unique(pairs.source)}
        return self

    def predict(self, pairs):
        return np.array([self.by_source_.get(s, self.mean_) for s in pairs.source])


class Broken(SourceMean):
    name = "broken"

    def fit(self, pairs, scores):
        raise RuntimeError(f"<img src=x onerror=alert(1)> {MARKUP}")


class Absent(SourceMean):
    name = "absent"

    def fit(self, pairs, scores):
        raise xlbench.Unavailable("Its data needs a download.")


def write_matrix(path, seed):
    rng = random.Random(seed)
    gives, takes = ({code: rng.uniform(0, 10) for code in SCRIPTS} for _ in range(2))
    rows = [
        f"{s},{t},{40 + gives[s] + takes[t] + 8 * (SCRIPTS[s] == SCRIPTS[t]) + rng.uniform(-1, 1):.2f}"
        for s, t in itertools.permutations(SCRIPTS, 2)
    ]
    path.write_text("\n".join(["source,target,score", *rows, ""]))


@pytest.fixture(scope="session")
def registry(tmp_path_factory):
    """The matrices `one` and `two`, their suite `both`, and two methods with awkward names."""
    folder = tmp_path_factory.mktemp("registry")
    for kind in ("matrices", "methods", "suites"):
        (folder / kind).mkdir()
    for seed, name in enumerate(["one", "two"]):
        write_matrix(folder / "matrices" / f"{name}.csv", seed)
        (folder / "matrices" / f"{name}.toml").write_text(f'version = 1\nfile = "{name}.csv"\n')
    (folder / "suites" / "both.toml").write_text(
        'version = 1\nmatrices = ["one", "two"]\nprotocols = ["lolo"]\ndeveloped_here = ["script-ridge"]\n'
    )
    for file, name, table in [("markup", MARKUP, "genetic"), ("formula", FORMULA, "geographic")]:
        text = "".join(f'{key} = "{name}"\n' for key in ("name", "description", "citation"))
        (folder / "methods" / f"{file}.toml").write_text(
            f'version = 1\npredictor = "ridge"\nfeatures = ["uriel:{table}"]\n{text}'
        )
    return folder


@pytest.fixture(scope="session")
def local_run(registry, tmp_path_factory):
    """The results of a run with every kind of row, and the folder that they were saved in."""
    folder = tmp_path_factory.mktemp("run")
    methods = ["two-way-means", "mean", "english-first", "script-ridge", SourceMean, Broken, Absent]
    results = xlbench.evaluate("one", methods, ["lolo", "loso"], registry=[registry], out=folder)
    return results, folder


@pytest.fixture(scope="session")
def published(registry, tmp_path_factory):
    """A built leaderboard, with entries for the suite and for `one`, and a stale entry."""
    folder = tmp_path_factory.mktemp("leaderboard")
    (folder / "entries").mkdir()
    harness = xlbench.Harness(registry=[registry])
    names = ["two-way-means", "english-first", "script-ridge", MARKUP, FORMULA, "mean"]
    for kind, name, chosen in [("suite", "both", names), ("matrix", "one", names[:3])]:
        benchmark = Benchmarks(harness.catalog).current(kind, name)
        methods = [harness.method(method) for method in chosen]
        results = run_benchmark(harness, benchmark, methods)
        for number, method in enumerate(methods):
            older = benchmark.model_copy(update={"matrices": benchmark.matrices | {"two": "0" * 64}})
            stated = older if method.name == "mean" else benchmark
            author = FORMULA if method.name == FORMULA else MARKUP
            entry = build_entry(results, method, stated, author, harness.catalog)
            (folder / "entries" / f"{name}-{number}.json").write_text(entry_text(entry), encoding="utf-8")
    ablation = {"version": 1, "scoring": SCORING, "method": "xlpredict", "suite": "both", "seed": 0}
    (folder / "ablation.json").write_text(json.dumps(ablation | {"columns": COLUMNS, "rows": GAINS}))
    xlbench.leaderboard(folder, registry=[registry])
    return folder


@pytest.fixture
def clone(published, tmp_path):
    return shutil.copytree(published, tmp_path / "leaderboard")


@pytest.fixture
def page_data():
    def read(folder):
        text = (folder / "index.html").read_text(encoding="utf-8")
        return json.loads(re.search(r'<script id="data"[^>]*>(.*?)</script>', text)[1])

    return read


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if path is None:
        pytest.skip("needs Chromium or Chrome on the PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a folder's page. A console error, an alert or a request for anything else fails the test."""
    faults, pages = [], []

    def visit(folder, hash="", **options):
        page, url = browser.new_page(**options), (folder / "index.html").as_uri()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: r.url.startswith((url, "data:", "blob:")) or faults.append(r.url))
        page.goto(url + hash)
        pages.append(page)
        return page

    yield visit
    for page in pages:
        page.close()
    assert faults == []
