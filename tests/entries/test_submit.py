import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlbench
from xlbench.base.provenance import public
from xlbench.entries.building import build_entry, run_benchmark
from xlbench.entries.filed import load_entries
from xlbench.entries.format import entry_text, read_entry
from xlbench.entries.scores import entry_scores
from xlbench.entries.storing import completed

KEY = ["matrix", "protocol", "view", "metric", "method"]


def test_entries_give_the_scores_intervals_and_ties_of_a_live_run(submit):
    methods = ["two-way-means", "mean", "script-ridge", "nearest"]
    assert submit(*methods).status == 0
    stored = entry_scores([filed.entry for filed in load_entries()]).set_index(KEY).dropna(subset="value")
    live = xlbench.run((), methods, suite="tiny").set_index(KEY).dropna(subset="value")
    assert set(stored.index) == set(live.index)
    live = live.loc[stored.index]
    paired = stored["tied"].notna()
    np.testing.assert_allclose(stored["value"], live["value"], rtol=1e-3, atol=2e-4)
    bounded = paired | (stored.index.get_level_values("matrix") != "tiny")
    np.testing.assert_allclose(
        stored[bounded][["low", "high"]], live[bounded][["low", "high"]], rtol=1e-3, atol=5e-4
    )
    assert {"skill", "regret"} <= set(stored[paired].index.get_level_values("metric"))
    assert list(stored["tied"][paired]) == list(live["tied"][paired])


def test_an_entry_is_small_and_reads_back(submit, cli):
    assert cli("submit", "script-ridge", "--matrix", "atlas-24", "--author", "Nǁng =1+1").status == 0
    path = Path("leaderboard/entries/script-ridge.atlas-24.json")
    assert path.stat().st_size < 25_000
    assert entry_text(read_entry(path)) == path.read_text(encoding="utf-8")
    assert read_entry(path).author == "Nǁng =1+1"


def test_an_entry_s_lists_do_not_tell_the_size_of_any_error(entry, submit, small_matrix):
    before = read_entry(entry).results[0]
    cells = pd.read_csv(small_matrix)
    cells.assign(score=8 * cells["score"] + 100).to_csv(small_matrix, index=False)
    assert submit("script-ridge").status == 0
    after = read_entry(entry).results[0]
    assert after.scores["all"]["mae"][0] == pytest.approx(8 * before.scores["all"]["mae"][0], rel=1e-3)
    assert (after.shifts, after.by_language) == (before.shifts, before.by_language)


def test_one_matrix_s_results_can_be_run_and_replaced_alone(entry):
    whole, harness = read_entry(entry), xlbench.Harness()
    method, parts = harness.method("script-ridge"), []
    for matrix in whole.benchmark.matrices:
        results = run_benchmark(harness, whole.benchmark, [method], [matrix])
        parts += build_entry(results, method, whole.benchmark, "xlbench", harness.catalog).results
    joined = completed(whole.model_copy(update={"results": parts, "means": {}}))
    assert joined.means and joined.means == whole.means


@given(st.from_regex(r"[a-z]{3,8}", fullmatch=True))
def test_paths_and_addresses_stay_private(word):
    private = [
        f"/home/{word}",
        f"C:\\{word}",
        f"~/{word}",
        f"{word}@example.org",
        Path(word),
        f"see /x/{word}",
    ]
    assert public({"contact": word, "a": private, "b": f"https://{word}:key@example.org/a/b"}) == {
        "a": ["<path>", "<path>", "<path>", "<address>", "<path>", "see <path>"],
        "b": "https://example.org/a/b",
    }


def test_only_its_own_earlier_entry_is_replaced(submit, entry):
    assert submit("script-ridge").status == 0
    before = entry.read_text()
    ran = submit("script-ridge", "--author", "another")
    assert (ran.status, entry.read_text()) == (2, before)
    entry.write_text("my notes")
    assert (submit("script-ridge").status, entry.read_text()) == (2, "my notes")


def test_the_same_settings_under_another_name_are_refused(submit, entry):
    Path("twin.toml").write_text('version = 1\npredictor = "ridge"\nfeatures = ["metadata:script_differs"]\n')
    ran = submit("twin.toml")
    assert ran.status == 2 and "twin.tiny.json" in ran.stderr and entry.name in ran.stderr


@pytest.mark.parametrize(
    ("body", "message"),
    [("+ len(pairs)", "depends on other test rows"), ("+ 1 // (len(pairs.languages) - 8)", "ZeroDivision")],
)
def test_a_method_that_fails_gets_no_entry(submit, body, message):
    Path("plugin.py").write_text(Path("plugin.py").read_text().replace("+ 5", body))
    ran = submit("mean", "shrunk", "--plugin", "plugin.py")
    assert ran.status == 1 and message in ran.stderr
    assert list(Path("leaderboard/entries").iterdir()) == []


def test_the_author_comes_from_git(cli, project, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(project / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.delenv("GIT_CONFIG_COUNT", raising=False)
    ran = cli("submit", "mean", "--suite", "tiny")
    assert ran.status == 2 and "--author" in ran.stderr
    Path("gitconfig").write_text("[user]\nname = from git\n")
    [row] = cli("submit", "mean", "--suite", "tiny", "--format", "json").json
    assert json.loads(Path(row["file"]).read_text())["author"] == "from git"


def test_a_name_stays_text_in_the_file_name_and_the_commands(submit):
    name = "../it's $(odd)"
    Path("odd.toml").write_text(f'version = 1\nname = "{name}"\npredictor = "mean"\n')
    [commit] = [line for line in submit("odd.toml").stderr.splitlines() if "git commit" in line]
    assert shlex.split(commit) == ["git", "commit", "-m", f"Add {name} to the leaderboard"]
    assert Path("leaderboard/entries/it-s-odd.tiny.json").is_file()


def test_a_namesake_of_a_registered_method_is_refused(submit):
    Path("nearest.toml").write_text('version = 1\npredictor = "mean"\n')
    ran = submit("nearest.toml")
    assert ran.status == 2 and "'nearest' is taken" in ran.stderr


@pytest.mark.parametrize("author", ["a\x1b[31m", "a\u202eb", "a <a@example.org>", " ", "a" * 201])
def test_an_author_must_be_a_name(submit, author):
    ran = submit("mean", "--author", author)
    assert ran.status == 2 and "--author" in ran.stderr


def test_the_steps_lead_to_an_entry_that_others_can_verify(submit, project):
    steps = submit("shrunk", "--plugin", "plugin.py").stderr
    assert "submit again" in steps and "gh pr create" not in steps
    written = (project / "leaderboard/entries/mean.tiny.json").resolve()
    assert f"Copy {written} into leaderboard/entries/." in submit("mean").stderr


def test_a_matrix_that_cannot_be_had_is_named_once(cli, project, no_mirror):
    ran = cli("submit", "mean", "--matrix", "xpos", "--author", "xlbench")
    assert ran.status == 1 and "XLBENCH_MIRROR" in ran.stderr and "xpos: xpos" not in ran.stderr
    assert list(Path("leaderboard/entries").iterdir()) == []
