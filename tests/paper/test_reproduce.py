import subprocess
import sys
import time

import pytest

import xlbench
from xlbench_builtin.forest import Forest
from xlbench_paper import recipes
from xlbench_paper.published import NESTED, published, verdicts
from xlbench_paper.report import FILES, build_report
from xlbench_paper.reproduction import reproduce, select
from xlbench_paper.study import Data, Study

FEW = {
    recipes.tiers: {"PARTITIONS": 1, "BUDGET_SUBSETS": 1},
    recipes.databases: {"SCRAMBLES": 2},
    recipes.significance: {"NULL_REPLICATES": 3, "NOISE_REPLICATES": 2},
    recipes.forest_settings: {"FINALISTS": 1, "FINAL_SEEDS": 1},
    recipes.which_features: {"KS": (1, 5)},
    recipes.best_source: {"LEAD_REPLICATES": 2},
}


@pytest.fixture(scope="module")
def quick():
    """All but nested tuning, with two trees and few replicates. Neither changes an exact figure."""
    forests = [
        name for name in xlbench.Harness().catalog.methods if "-forest" in name and "sklearn" not in name
    ]
    study = Study(Data(xlbench.Harness(settings={f"{name}.n_estimators": 2 for name in forests})))
    # Ranking inside every fold takes most of a minute; test_procedure.py checks its arithmetic.
    study.data.leak_free_rankings = dict.fromkeys(study.matrix.labels, study.data.union.profiles.features)
    with pytest.MonkeyPatch.context() as patch:
        for module, constants in FEW.items():
            for name, value in constants.items():
                patch.setattr(module, name, value)
        findings = {recipe: recipe.compute(study) for recipe in select([], nested=False)}
    figures = {name: value for found in findings.values() for name, value in found.figures.items()}
    return study, findings, verdicts(figures)


@pytest.mark.mirror
def test_every_figure_is_computed_and_the_exact_ones_match(quick):
    _, _, table = quick
    left_out = (NESTED, *(f".k{k}." for k in (10, 25, 50, 100, 200)))
    assert list(table["id"]) == [
        name for name in published().index if not any(part in name for part in left_out)
    ]
    assert table["value"].notna().all()
    without_forest = (table["kind"] == "exact") | table["id"].str.contains("mantel|mrm|jaccard")
    assert list(table["id"][without_forest & (table["status"] != "match")]) == []


@pytest.mark.mirror
def test_the_most_important_features(quick):
    [table] = [found.table for recipe, found in quick[1].items() if recipe.name == "e4-importance"]
    assert list(table["feature"][:3]) == ["grambank:GB122", "grambank:GB335", "wals:144A"]
    assert list(table["importance"][:3]) == pytest.approx([0.0489, 0.0304, 0.0283], abs=5e-5)


@pytest.mark.mirror
def test_the_report_has_every_table_and_ten_figures(quick):
    study, findings, table = quick
    blocks = [block for section in build_report(study, findings, table).sections for block in section.blocks]
    named = {block.name: block for block in blocks if getattr(block, "name", None)}
    assert set(named) == {name.split(".")[0] for name in FILES[1:]} - {"e1-nested", "e1-tuning-sweep"}
    assert sum(block.kind == "picture" for block in named.values()) == 10
    assert "MAE 0.277" in named["predicted-glm-ridge"].caption


@pytest.mark.mirror
def test_the_command(cli, tmp_path):
    ran = cli("reproduce", "e2", "--format", "json", "--out", tmp_path)
    assert ran.status == 0
    assert [(row["id"], row["kind"], row["status"]) for row in ran.json] == [
        ("e2.cross_script.rho", "forest", "match"),
        ("e2.same_script.rho", "forest", "match"),
        ("e2.latin.rho", "forest", "match"),
        ("e2.script_only.rho", "exact", "match"),
    ]
    assert "cross_script,388," in (tmp_path / "e2-scripts.csv").read_text()
    assert "E2. Script" in (tmp_path / "report.html").read_text("utf-8")
    text = cli("reproduce", "E2").stdout
    assert "1 of 1 exact figures match. 3 of 3 figures" in text
    assert max(map(len, text.splitlines())) <= 100


@pytest.mark.mirror
def test_a_folder_holds_only_what_its_report_shows(tmp_path):
    xlbench.OutputFolder(tmp_path).write({"e1-tiers.csv": "earlier", "null.pdf": "earlier"})
    (tmp_path / "notes.txt").write_text("mine")
    reproduce(["E2"], out=tmp_path, harness=xlbench.Harness())
    assert {path.stem for path in tmp_path.glob("[!.]*")} == {"report", "verdicts", "e2-scripts", "notes"}


@pytest.mark.mirror
def test_killed_and_started_again_it_resumes(cli, empty_cache, monkeypatch):
    arguments = ["reproduce", "E2", "--format", "json"]
    command = [sys.executable, "-m", "xlbench", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        # The forest's first folds are stored on their own until the rest are done.
        while process.poll() is None and not any(empty_cache.glob("results/*/[0-9a-f]*-0")):
            time.sleep(0.005)
        process.kill()
        assert not process.stdout.read()
    fits, fit = [], Forest.fit
    monkeypatch.setattr(Forest, "fit", lambda *given: fits.append(1) or fit(*given))
    resumed = cli(*arguments).json
    refitted = len(fits)
    assert resumed == cli(*arguments, "--no-cache").json
    assert 0 < refitted < len(fits) - refitted


@pytest.mark.parametrize(
    ("arguments", "message"), [(["E6"], "Unknown experiment E6"), (["E2", "--nested"], "part of E1")]
)
def test_bad_arguments(cli, arguments, message):
    ran = cli("reproduce", *arguments)
    assert (ran.status, ran.stdout) == (2, "")
    assert message in ran.stderr


def test_without_the_databases_it_says_what_to_do(cli, no_mirror):
    ran = cli("reproduce", "E2")
    assert (ran.status, ran.stdout) == (1, "")
    assert "XLBENCH_OFFLINE" in ran.stderr


def test_a_foreign_report_is_kept(cli, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    assert cli("reproduce", "--out", tmp_path).status == 2
    assert (tmp_path / "report.html").read_text() == "mine"


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "xlbench", "reproduce", "--help"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--nested" in ran.stdout
    assert "numpy" not in ran.stderr
