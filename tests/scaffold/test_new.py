import runpy
import tomllib
from pathlib import Path

import pytest

import xlbench

EXAMPLE = Path(__file__).parents[2] / "plugins" / "example"


def contents(folder):
    files = [path for path in folder.rglob("*") if path.suffix in (".py", ".toml", ".md")]
    return {path.relative_to(folder): path.read_text() for path in files if "cache" not in path.parent.name}


def test_the_example_is_what_new_writes(cli, tmp_path):
    assert cli("new", "predictor", "example", "--out", tmp_path).status == 0
    assert contents(tmp_path) == contents(EXAMPLE)


@pytest.mark.parametrize("kind", ["predictor", "features"])
def test_a_new_package_passes_its_own_tests(kind, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = cli("new", kind, "My_Idea")
    assert "pip install -e ./my-idea" in ran.stderr
    project = tomllib.loads(Path("my-idea/pyproject.toml").read_text())["project"]
    assert not any("xlbench" in dependency for dependency in project["dependencies"])
    tests = runpy.run_path(str(tmp_path / "my-idea/tests/test_xlbench_my_idea.py"))
    tests["test_it_keeps_the_contract"]()
    tests["test_it_beats_the_mean"]()


@pytest.mark.parametrize("name", ["../up", "3d", "", "ridge", "builtin", "a$b"])
def test_a_bad_or_taken_name_writes_nothing(name, cli, tmp_path):
    assert cli("new", "predictor", name, "--out", tmp_path / "new").status == 2
    assert list(tmp_path.iterdir()) == []


def test_nothing_is_overwritten(cli, tmp_path, small_matrix):
    (tmp_path / "README.md").write_text("mine")
    (tmp_path / "small.toml").write_text("mine")
    assert cli("new", "features", "idea", "--out", tmp_path).status == 2
    assert cli("new", "matrix", small_matrix).status == 2
    assert [(tmp_path / name).read_text() for name in ("README.md", "small.toml")] == ["mine", "mine"]


def test_a_drafted_matrix_reads_as_the_file_did(cli, tmp_path, small_matrix):
    assert cli("new", "matrix", small_matrix, "--lower-is-better", "--out", tmp_path / "registry").status == 0
    registered = xlbench.Harness(registry=[tmp_path / "registry"]).matrix("small")
    assert registered.digest == xlbench.read_matrix(small_matrix, lower_is_better=True).digest
    assert not registered.info.higher_is_better
