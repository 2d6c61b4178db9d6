"""After an edit of anything that a plugin reads, the cache gives what a run without it would."""

import subprocess
import sys

import numpy as np
import pytest

import xlbench
from xlbench.base import sourcecode

PLUGIN = """
import functools, importlib, os, runpy
from pathlib import Path
import numpy as np
import xlbench

HERE = Path(__file__).parent
{top}

class Constant(xlbench.Predictor):
    name = "constant"

    def fit(self, pairs, scores):
        with open("fits.txt", "a") as log:
            log.write(".")
        self.value = float({value})
        return self

    def predict(self, pairs):
        return np.full(len(pairs), self.value)

@xlbench.hookimpl
def xlbench_predictors():
    return [Constant]
"""
MEMO = "@functools.cache\ndef read(): return (HERE / ('a' + '.bin')).read_text()"
COMPILED = "__import__('pyarrow').memory_map(str(HERE / 'weights' / 'w.raw')).read()"
# The file to edit, the plugin's top, and the value that it predicts.
CASES = {
    "module in a plain folder": ("code/tools/model.py", "from tools.model import VALUE", "VALUE"),
    "module imported in fit": ("code/late.py", "", "importlib.import_module('la' + 'te').VALUE"),
    "script run by its path": ("code/script.py", "", "runpy.run_path(f'{HERE}/script.py')['VALUE']"),
    "library behind a library": ("libraries/inner.py", "import outer", "outer.inner.VALUE"),
    "working folder": ("config.yaml", "", "Path('config' + '.yaml').read_text()"),
    "read at import": ("code/deep/er/v", "VALUE = np.loadtxt(f'{HERE}/deep/er/v')", "VALUE"),
    "read once and kept": ("code/a.bin", MEMO, "read()"),
    "read by compiled code": ("code/weights/w.raw", "", COMPILED),
}
REGRESSOR = """
from pathlib import Path
from sklearn.dummy import DummyRegressor
from own_shift import VALUE

class Regressor(DummyRegressor):
    def predict(self, X):
        return [VALUE * {factor}] * len(X)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, empty_cache):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path / "libraries")])
    yield tmp_path
    forget_modules()


def forget_modules():
    """As a new process would."""
    for name in ("late", "inner", "outer", "own_regressor", "own_shift"):
        sys.modules.pop(name, None)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def predicted(matrix, method="constant", protocol="lolo", **setup):
    [value] = np.unique(xlbench.evaluate(matrix, method, protocol, **setup).predictions["predicted"])
    return value


@pytest.mark.parametrize(
    ("case", "jobs"), [*((case, 0) for case in CASES), ("read at import", 1), ("module imported in fit", 1)]
)
def test_an_edit_is_noticed_and_nothing_else_recomputes(folder, small_matrix, case, jobs):
    edited, top, value = CASES[case]
    write(folder / "code/plugin.py", PLUGIN.format(top=top, value=value))
    write(folder / "libraries/outer.py", "import inner")
    for number in (1, 200):
        forget_modules()
        write(folder / edited, f"VALUE = {number}" if edited.endswith(".py") else str(number))
        setup = {"plugins": ["code/plugin.py"], "jobs": jobs}
        assert predicted(small_matrix, **setup) == number
        fits = (folder / "fits.txt").read_text()
        write(folder / f"code/notes-{number}.txt", "unrelated")
        assert predicted(small_matrix, **setup) == number
        assert (folder / "fits.txt").read_text() == fits
        if case == "read once and kept":  # by a call of another job
            harness = xlbench.Harness(**setup)
            assert [predicted(small_matrix, protocol=p, harness=harness) for p in ("loso", "lofo")] == [
                number
            ] * 2


def test_a_new_file_in_a_folder_that_a_plugin_lists_is_noticed(folder, small_matrix):
    write(folder / "plugin.py", PLUGIN.format(top="", value="len(list(HERE.glob('texts/*')))"))
    for count in (1, 2):
        write(folder / f"texts/{count}", "")
        assert predicted(small_matrix, plugins=["plugin.py"]) == count


def test_workers_that_hold_an_edited_module_are_replaced(folder, small_matrix):
    write(folder / "plugin.py", PLUGIN.format(top="", value="__import__('late').VALUE"))
    harness = xlbench.Harness(plugins=["plugin.py"], jobs=1)
    for number in (1, 200):
        write(folder / "late.py", f"VALUE = {number}")
        assert predicted(small_matrix, harness=harness) == number


def test_old_data_held_in_memory_never_passes_for_the_edited_file(folder, small_matrix):
    write(folder / "plugin.py", PLUGIN.format(top="VALUE = np.loadtxt('v.txt')", value="VALUE"))
    write(folder / "v.txt", "1")
    old = xlbench.Harness(plugins=["plugin.py"])
    write(folder / "v.txt", "200")
    assert predicted(small_matrix, harness=old) == 1
    assert predicted(small_matrix, plugins=["plugin.py"]) == 200
    assert predicted(small_matrix, protocol="loso", harness=old) == 1
    assert predicted(small_matrix, protocol="loso", plugins=["plugin.py"]) == 200


def test_the_module_behind_an_estimator_and_its_helper_are_noticed(folder, small_matrix):
    method = 'version = 1\npredictor = "sklearn"\n[params]\nestimator = "own_regressor.Regressor"\n'
    write(folder / "own.toml", f"{method}standardize = false")
    for value, factor in [(1, 1), (20, 1), (20, 30)]:
        forget_modules()
        write(folder / "libraries/own_shift.py", f"VALUE = {value}")
        if (value, factor) != (20, 1):
            write(folder / "libraries/own_regressor.py", REGRESSOR.format(factor=factor))
        assert predicted(small_matrix, "own.toml") == value * factor


def test_installing_a_library_changes_every_key(folder, monkeypatch):
    monkeypatch.setattr(sourcecode, "site_folders", lambda: [str(folder)])
    (folder / "indirect-1.0.dist-info").mkdir()
    before = sourcecode.installation_key()
    (folder / "indirect-1.0.dist-info").rename(folder / "indirect-1.1.dist-info")
    assert sourcecode.installation_key() != before


def test_outputs_beside_a_plugin_leave_its_cache_alone_and_the_run_says_so(folder, small_matrix):
    write(
        folder / "plugin.py",
        PLUGIN.format(top="import tempfile", value="tempfile.TemporaryFile().write(b'1')"),
    )
    command = [sys.executable, "-m", "xlbench", "run", small_matrix, "--plugin", "plugin.py"]
    command += ["-m", "constant", "-p", "lolo", "--out", "."]
    messages = []
    for number in range(2):
        with (folder / f"board-{number}.txt").open("w") as board:
            messages.append(subprocess.run(command, stdout=board, stderr=subprocess.PIPE, text=True).stderr)
    assert (folder / "fits.txt").read_text() == "." * 8
    assert "From the cache" not in messages[0]
    assert "From the cache: two-way-means, constant. --no-cache" in messages[1]


def test_a_plugin_file_is_hashed_with_the_neighbours_that_it_imports(folder):
    def code_hash(place, value):
        write(folder / place / "plugin.py", PLUGIN.format(top="def later(): import tools.model", value=0))
        write(folder / place / "tools/model.py", f"VALUE = {value}")
        write(folder / place / "unrelated.py", f"PLACE = {place!r}")
        harness = xlbench.Harness(plugins=[folder / place / "plugin.py"])
        return sourcecode.source_hash(type(harness.method("constant").predictor))

    assert code_hash("here", 1) == code_hash("there", 1) != code_hash("here", 2)
