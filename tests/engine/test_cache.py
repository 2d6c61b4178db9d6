import importlib
import json
import os
import resource
import sys
import time

import pandas as pd
import pytest

import xlbench
from xlbench.base.sourcecode import source_hash

PROVIDER = """
import pandas as pd
import xlbench

class Sizes(xlbench.FeatureProvider):
    name = "sizes"

    def compute(self, languages):
        sizes = pd.read_csv("sizes.csv", index_col=0)
        return xlbench.Features(sizes.reindex([language.label for language in languages]))

@xlbench.hookimpl
def xlbench_features():
    return [Sizes]
"""


def test_an_edit_recomputes_what_depends_on_it_and_nothing_else(cli, plugin, small_matrix):
    mine, other = plugin(), plugin(name="other")

    def new_fits(*more):
        before = len(mine.fits), len(other.fits)
        assert cli("run", small_matrix, *mine.options, *other.options, *more).status == 0
        return len(mine.fits) - before[0], len(other.fits) - before[1]

    assert new_fits() == (8, 8)
    assert new_fits() == (0, 0)
    mine.edit("self.mean += 1")
    assert new_fits() == (8, 0)
    assert new_fits("--seed", 1) == (8, 8)
    assert new_fits("--no-cache") == (8, 8)
    small_matrix.write_text(small_matrix.read_text().rstrip() + "1\n")
    assert new_fits() == (8, 8)


@pytest.mark.parametrize("jobs", [0, 1])
def test_editing_a_module_beside_the_plugin_is_noticed(cli, plugin, small_matrix, tmp_path, jobs):
    mine = plugin("self.mean += beside.offset()")
    mine.path.write_text("import beside\n" + mine.path.read_text())
    results = []
    for offset in ("1", "100"):
        (tmp_path / "beside.py").write_text(f"def offset():\n    return {offset}\n")
        results.append(cli("run", small_matrix, *mine.options, "-j", jobs).json[0]["value"])
    assert results[1] < results[0] - 100


def test_editing_a_data_file_that_a_provider_names_is_noticed(tmp_path, monkeypatch, small_matrix):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sizes.py").write_text(PROVIDER)
    for size in (1, 20):
        (tmp_path / "sizes.csv").write_text(f"language,size\neng,{size}\n")
        assert xlbench.featurize(small_matrix, ["sizes"], plugins=["sizes.py"]).frame.max().max() == size


def test_a_class_redefined_as_in_a_notebook_is_recomputed(small_matrix):
    def error_of(constant):
        class Constant(xlbench.Predictor):
            def fit(self, pairs, scores):
                return self

            def predict(self, pairs):
                return [constant] * len(pairs)

        return (
            xlbench.run(small_matrix, Constant, "lolo")
            .query("view == 'all' and metric == 'mae'")["value"]
            .item()
        )

    assert error_of(-1) - error_of(0) == pytest.approx(1)


@pytest.mark.parametrize(
    "damage", [lambda content: content[: len(content) // 2], lambda content: b"", bytes.swapcase]
)
def test_a_damaged_cache_file_is_recomputed(cli, plugin, small_matrix, empty_cache, damage):
    mine = plugin()
    first = cli("run", small_matrix, *mine.options)
    for path in filter(os.path.isfile, empty_cache.rglob("*")):
        path.write_bytes(damage(path.read_bytes()))
    assert cli("run", small_matrix, *mine.options).json == first.json
    assert len(mine.fits) == 16


def test_two_runs_share_one_cache(start, plugin, small_matrix, empty_cache):
    mine = plugin("time.sleep(0.1)")
    both = [start("run", small_matrix, *mine.options) for _ in range(2)]
    first, second = (json.loads(process.communicate()[0]) for process in both)
    assert first == second
    assert [process.returncode for process in both] == [0, 0]
    assert not list(empty_cache.rglob("*.partial"))


def test_a_cache_that_cannot_be_written_costs_only_time(cli, small_matrix, monkeypatch):
    monkeypatch.setenv("XLBENCH_CACHE", str(small_matrix / "below a file"))
    ran = cli("run", small_matrix, "-m", "script-ridge", "--format", "json")
    assert (ran.status, ran.json[0]["status"]) == (0, "ok")
    assert ran.stderr.count("Not caching") == 1


def test_a_full_disk_leaves_earlier_results_whole(start, cli, small_matrix, tmp_path, empty_cache):
    def full_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    out = tmp_path / "out"
    cli("run", small_matrix, "-m", "mean", "--out", out)
    before = (out / "scores.csv").read_bytes()
    process = start(
        "run", small_matrix, "-m", "random", "--out", out, "--format", "json", preexec_fn=full_disk
    )
    _, messages = process.communicate()
    assert process.returncode == 2
    assert "Not caching" in messages
    assert f"Cannot write to {out}" in messages
    assert "Traceback" not in messages
    assert (out / "scores.csv").read_bytes() == before
    assert not [*out.glob("*.partial"), *empty_cache.rglob("*.partial")]


def test_a_plugin_edited_during_a_run_leaves_no_old_results_under_the_new_code(plugin, small_matrix):
    def predicted(harness):
        return xlbench.evaluate(small_matrix, "mine", "lolo", harness=harness).predictions["predicted"]

    mine = plugin()
    loaded_before = xlbench.Harness(plugins=[mine.path])
    time.sleep(0.05)  # file times are coarse
    mine.edit("self.mean += 100")
    old = predicted(loaded_before)
    assert list(predicted(xlbench.Harness(plugins=[mine.path])) - old) == pytest.approx([100] * len(old))


def test_a_package_has_one_source_hash_wherever_it_is_installed(tmp_path, monkeypatch):
    files = {
        "__init__": "from own_package import other",
        "model": "from own_package.helper import ONE\nclass Model: pass",
        "helper": "ONE = 1",
        "other": "TWO = 2",
    }
    hashes = []
    for folder in (tmp_path / "checkout", tmp_path / "site-packages"):
        (folder / "own_package").mkdir(parents=True)
        for name, text in files.items():
            (folder / "own_package" / f"{name}.py").write_text(text)
        monkeypatch.syspath_prepend(folder)
        hashes.append(source_hash(importlib.import_module("own_package.model").Model))
        for name in [name for name in sys.modules if name.startswith("own_package")]:
            del sys.modules[name]
    assert hashes[0] == hashes[1]


def test_cached_scores_are_those_of_their_own_predictions_and_folds(small_matrix):
    runs = [
        {"methods": method, "protocols": protocol, "seed": seed}
        for method, protocol, seed in [("random", "lolo", 0), ("random", "lolo", 1), ("mean", "leave-2", 1)]
    ]
    expected = [xlbench.run(small_matrix, **run, jobs=0, cache=False) for run in runs]
    assert not expected[0].equals(expected[1])
    for run, scores in zip(runs * 2, expected * 2, strict=True):
        assert xlbench.run(small_matrix, **run, jobs=0).equals(scores)


def test_built_in_features_start_no_worker(small_matrix, monkeypatch):
    monkeypatch.setattr("xlbench.engine.slots.Slot", None)
    pairs = xlbench.featurize(small_matrix, ["metadata"], jobs=2, cache=False)
    assert "geo_km" in pairs.features["metadata"].pairs


def test_numbers_turned_into_categories_are_other_features():
    numbers = pd.DataFrame({"cluster": [0, 1, 2]})
    tables = [xlbench.Features(numbers.astype(kind)) for kind in (int, "category", object)]
    assert xlbench.digest(tables[0]) not in (xlbench.digest(tables[1]), xlbench.digest(tables[2]))
