import json
from pathlib import Path

import pytest

import xlbench
from xlbench.entries import submitting
from xlbench.entries.benchmarks import Benchmarks
from xlbench.entries.format import entry_text, read_entry

ENTRY = Path("leaderboard/entries/script-ridge.tiny.json")


def suite(matrices, protocols, more=""):
    Path("mine/suites/tiny.toml").write_text(
        f"version = 1\nmatrices = {matrices}\nprotocols = {protocols}\nrepeats = 1\n{more}"
    )


@pytest.fixture
def runs(monkeypatch):
    """The matrix and protocol of everything that `submit` runs."""
    seen, real = set(), submitting.run_benchmark

    def watched(*arguments):
        results = real(*arguments)
        seen.update((record.matrix, record.protocol) for record in results.records)
        return results

    monkeypatch.setattr(submitting, "run_benchmark", watched)
    return seen


def numbers():
    entry = json.loads(ENTRY.read_text())
    return entry["means"], [result | {"cpu_seconds": 0} for result in entry["results"]]


BOTH = ["lolo", "leave-2"]


@pytest.mark.parametrize(
    ("before", "lacking"),
    [
        ((["flipped"], BOTH), {("small", "lolo"), ("small", "leave-2")}),
        ((["small"], ["leave-2"]), {("small", "lolo"), ("flipped", "lolo"), ("flipped", "leave-2")}),
        ((["small", "flipped"], BOTH, "release = 2"), set()),
        ((["small", "flipped"], BOTH, '[instead.small]\nlolo = "leave-3"'), {("small", p) for p in BOTH}),
    ],
)
def test_a_stale_entry_runs_only_what_it_lacks(submit, cli, runs, before, lacking):
    suite(*before)
    submit("script-ridge")
    suite(["small", "flipped"], BOTH)
    assert cli("verify", "--no-rerun", "--format", "json").json[0]["status"] == "stale"
    runs.clear()
    assert submit("script-ridge").status == 0
    assert runs == lacking
    renewed = numbers()
    submit("script-ridge")
    assert len(runs) == 4  # a current entry is run afresh
    assert numbers() == renewed


def test_an_edited_entry_is_not_kept(submit, runs):
    suite(["small"], ["lolo"])
    submit("script-ridge")
    entry = json.loads(ENTRY.read_text())
    entry["results"][0]["scores"]["all"]["skill"][0] = 0.99
    ENTRY.write_text(json.dumps(entry))
    suite(["small", "flipped"], ["lolo"])
    runs.clear()
    submit("script-ridge")
    assert runs == {("small", "lolo"), ("flipped", "lolo")}


def test_an_entry_says_what_it_uses_and_cannot_hide_it(submit, cli):
    submit("nearest-udhr", "nearest")
    path = Path("leaderboard/entries/nearest-udhr.tiny.json")
    entry = read_entry(path)
    assert entry.uses == ["model"]
    assert set(xlbench.leaderboard(uses=[]).method) == {"nearest"}
    assert set(xlbench.leaderboard(uses="model").method) == {"nearest", "nearest-udhr"}
    assert "| model |" in Path("leaderboard/README.md").read_text()
    hidden = [result.model_copy(update={"uses": []}) for result in entry.results]
    path.write_text(entry_text(entry.model_copy(update={"uses": [], "results": hidden}).sealed()))
    assert "uses is []" in cli("verify", path).stdout


def test_new_study_goes_on_the_leaderboard(submit, cli):
    suite(["small", "flipped"], ["new-study"])
    assert "does not apply to mean" in submit("mean").stderr
    assert submit("english-first", "random").status == 0
    assert cli("verify").status == 0
    assert "regret under new-study" in cli("leaderboard").stdout


def test_an_entry_that_learnt_from_other_studies_is_stale_when_they_change(entry):
    benchmarks = Benchmarks(xlbench.Harness().catalog)
    learnt = read_entry(entry).model_copy(update={"studies": benchmarks.studies_key})
    assert benchmarks.why_stale(learnt) is None
    fewer = Benchmarks(xlbench.Harness().catalog)
    del fewer.catalog.matrices["xnli"]
    assert "other studies" in fewer.why_stale(learnt)


def test_the_suite_new_study_has_the_matrices_of_core_and_extended():
    suites = xlbench.Harness().catalog.suites
    assert suites["new-study"].matrices == suites["core"].matrices + suites["extended"].matrices
