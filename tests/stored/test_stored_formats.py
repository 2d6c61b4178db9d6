"""Files that users already have keep opening. Never regenerate the samples: add one for a new version."""

import json
import shutil
from pathlib import Path

import pytest

import xlbench
from xlbench.entries.filed import Filed, inconsistencies
from xlbench.entries.format import entry_text, read_entry
from xlbench.entries.scores import entry_scores

HERE = Path(__file__).parent


def test_a_version_1_entry_opens_with_its_checksum_and_scores():
    path = HERE / "entry-1.json"
    entry = read_entry(path)
    assert (entry.method.name, entry.benchmark.name) == ("script-ridge", "sample")
    assert inconsistencies(Filed(path, entry, stale="scoring")) == []
    assert json.loads(entry_text(entry)) == json.loads(path.read_text())
    sums = entry.results[0].sums["all"]
    skill = entry_scores([entry]).query("matrix == 'five' and view == 'all' and metric == 'skill'")
    assert skill["value"].item() == pytest.approx(1 - sum(sums["se"]) / sum(sums["control_se"]), abs=1e-4)


@pytest.mark.parametrize("version", [1, 2])
def test_an_entry_of_an_older_scoring_is_listed_as_stale(tmp_path, version):
    content = json.loads((HERE / f"entry-{version}.json").read_text())
    content["benchmark"] |= {"name": "core", "kind": "suite"}
    (tmp_path / "entries").mkdir()
    (tmp_path / "entries" / "old.json").write_text(json.dumps(content))
    [row] = xlbench.leaderboard(tmp_path).to_dict("records")
    assert (row["status"], row["reason"]) == ("stale", f"scoring version {version}, not 3")


def test_a_version_2_entry_opens_with_its_checksum_and_intervals():
    path = HERE / "entry-2.json"
    entry = read_entry(path)
    assert not Filed(path, entry, stale=None).edited
    assert json.loads(entry_text(entry)) == json.loads(path.read_text())
    skill = entry_scores([entry]).query("protocol == 'lolo' and view == 'all' and metric == 'skill'").iloc[0]
    stated = json.loads(path.read_text())["results"][0]["scores"]["all"]["skill"]
    assert list(skill[["value", "low", "high"]]) == stated


@pytest.mark.parametrize("version", [1, 2])
def test_results_of_each_version_open(version):
    saved = xlbench.load_results(HERE / f"results-{version}")
    assert saved["provenance"]["matrices"]["five"]["pairs"] == 20
    assert saved["groups"][["group", "train_pairs", "test_pairs"]].to_numpy().tolist() == [["Uralic", 12, 8]]
    cells = saved["predictions"]
    assert cells.query("source == 'fin' and target == 'hin'")["score"].item() == 66
    mae = saved["scores"].query("view == 'all' and metric == 'mae'")["value"].item()
    assert mae == pytest.approx((cells["score"] - cells["predicted"]).abs().mean())


def test_results_of_a_newer_version_are_refused(tmp_path):
    folder = shutil.copytree(HERE / "results-1", tmp_path / "results")
    provenance = folder / "provenance.json"
    provenance.write_text(provenance.read_text().replace('"version": 1', '"version": 3'))
    with pytest.raises(xlbench.InputError, match="format version 3"):
        xlbench.load_results(folder)
