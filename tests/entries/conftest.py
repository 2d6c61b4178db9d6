from pathlib import Path

import pytest

PLUGIN = '''
import xlbench

class Shrunk(xlbench.TwoWayMeans):
    """Two-way means, shrunk."""
    name = "shrunk"
    control = False

    def predict(self, pairs):
        return 0.9 * super().predict(pairs) + 5

@xlbench.hookimpl
def xlbench_predictors():
    return [Shrunk]
'''


@pytest.fixture
def project(tmp_path, monkeypatch, small_matrix):
    """The working folder: a registry with the suite `tiny`, of two matrices, and the file plugin.py."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XLBENCH_REGISTRY", str(tmp_path / "mine"))
    Path("mine/suites").mkdir(parents=True)
    Path("mine/methods").mkdir()
    Path("mine/small.toml").write_text('version = 1\nfile = "../small.csv"\n')
    Path("mine/flipped.toml").write_text('version = 1\nfile = "../small.csv"\nlower_is_better = true\n')
    Path("mine/suites/tiny.toml").write_text(
        'version = 1\nmatrices = ["small", "flipped"]\nprotocols = ["lolo", "leave-2"]\nrepeats = 1\n'
    )
    Path("plugin.py").write_text(PLUGIN)
    return tmp_path


@pytest.fixture
def submit(cli, project):
    return lambda *arguments: cli("submit", "--suite", "tiny", "--author", "xlbench", *arguments)


@pytest.fixture
def entry(submit):
    assert submit("script-ridge").status == 0
    return Path("leaderboard/entries/script-ridge.tiny.json")
