"""Files that users already have keep opening. Never regenerate the samples: add one for a new version."""

import shutil
from pathlib import Path

import pytest

import xlbench
from xlbench.entries.filed import Filed, inconsistencies
from xlbench.entries.format import read_entry
from xlbench.entries.scores import entry_scores

HERE = Path(__file__).parent


def test_a_version_1_entry_opens_with_its_checksum_and_scores():
    path = HERE / "entry-1.json"
    entry = read_entry(path)
    assert (entry.method.name, entry.benchmark.name) == ("script-ridge", "sample")
    assert inconsistencies(Filed(path, entry, stale=None)) == []
    sums = entry.results[0].sums["all"]
    skill = entry_scores([entry]).query("matrix == 'five' and view == 'all' and metric == 'skill'")
    assert skill["value"].item() == pytest.approx(1 - sum(sums["se"]) / sum(sums["control_se"]))


def test_version_1_results_open():
    saved = xlbench.load_results(HERE / "results-1")
    assert saved["provenance"]["matrices"]["five"]["pairs"] == 20
    assert saved["groups"][["group", "train_pairs", "test_pairs"]].to_numpy().tolist() == [["Uralic", 12, 8]]
    cells = saved["predictions"]
    assert cells.query("source == 'fin' and target == 'hin'")["score"].item() == 66
    mae = saved["scores"].query("view == 'all' and metric == 'mae'")["value"].item()
    assert mae == pytest.approx((cells["score"] - cells["predicted"]).abs().mean())


def test_results_of_a_newer_version_are_refused(tmp_path):
    folder = shutil.copytree(HERE / "results-1", tmp_path / "results")
    provenance = folder / "provenance.json"
    provenance.write_text(provenance.read_text().replace('"version": 1', '"version": 2'))
    with pytest.raises(xlbench.InputError, match="format version 2"):
        xlbench.load_results(folder)
