import json
import os
import resource
import signal
import sys
import time
from functools import partial
from pathlib import Path

import pytest

BUSY = "start = time.process_time()\nwhile time.process_time() < start + 0.06: pass"
# A shell's background jobs ignore Ctrl-C, and pass that on to their children.
LISTENING = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
HANGING_PROVIDER = """
class Hangs(xlbench.FeatureProvider):
    name = "hangs"

    def compute(self, languages):
        time.sleep(600)

Mine.features = ["hangs"]

@xlbench.hookimpl
def xlbench_features():
    return [Hangs]
"""


def statuses(rows):
    return {row["method"]: row["status"] for row in rows}


def running(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and stat.read_text().split()[2] != "Z"


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("raise KeyError('oops')", "KeyError: 'oops' (mine.py, line"),
        ("return np.full(len(pairs), np.nan)", "NaN or infinity for 14 of 14 pairs"),
        ("return np.zeros(3)", "shape (3,) for 14 pairs"),
        ("return None", "shape () for 14 pairs"),
        ("sys.exit(0)", "SystemExit"),
    ],
)
def test_a_fault_in_one_fold_fails_that_method_alone(cli, plugin, small_matrix, fault, reason):
    mine = plugin(f"if self.held_out == 'rus': {fault}")
    ran = cli("run", small_matrix, *mine.options, "-m", "mean")
    assert (ran.status, statuses(ran.json)) == (1, {"mean": "ok", "mine": "failed"})
    [row] = [row for row in ran.json if row["method"] == "mine"]
    assert (row["value"], row["rank"]) == (None, None)
    assert row["reason"].startswith("fold rus: ")
    assert reason in row["reason"]
    fits = len(mine.fits)
    assert "failed: mine" in cli("run", small_matrix, *mine.options, "--format", "table").stdout
    assert len(mine.fits) > fits


def test_hangs_crashes_and_printing_leave_the_others_and_the_json_whole(start, plugin, small_matrix):
    plugins = [
        plugin("while True: pass", "hangs"),
        plugin("os._exit(3)", "exits"),
        plugin("os.kill(os.getpid(), signal.SIGKILL)", "killed"),
        plugin("print('noise'); os.write(1, b'noise')", "prints"),
    ]
    plugins[-1].path.write_text("print('noise')\n" + plugins[-1].path.read_text())
    options = [option for each in plugins for option in each.options]
    process = start("run", small_matrix, *options, "-m", "mean", "-j", 2, "--timeout", 5)
    output, messages = process.communicate()
    reasons = {row["method"]: row["reason"] for row in json.loads(output)}
    assert process.returncode == 1
    assert (reasons["mean"], reasons["prints"]) == (None, None)
    assert "timeout of 5 s" in reasons["hangs"]
    assert "died (exit status 3)" in reasons["exits"]
    assert "died (exit status -9)" in reasons["killed"]
    assert "noise" in messages


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_no_worker_and_resumes(start, cli, plugin, small_matrix, tmp_path, stop):
    gate = tmp_path / "gate"
    mine = plugin(
        f"{BUSY}\nwhile self.held_out == 'rus' and not os.path.exists({str(gate)!r}): time.sleep(0.01)"
    )
    process = start("run", small_matrix, *mine.options, "-j", 1, preexec_fn=LISTENING)
    mine.wait_for_fits(4)  # in Glottocode order, Russian is the fourth
    process.send_signal(stop)
    _, messages = process.communicate(timeout=60)
    assert process.returncode == (130 if stop == signal.SIGINT else -9)
    assert "Traceback" not in messages
    assert ("Finished work is cached" in messages) == (stop == signal.SIGINT)
    deadline = time.monotonic() + 30
    while running(mine.fits[0]):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    gate.touch()
    resumed = cli("run", small_matrix, *mine.options)
    assert len(mine.fits) == 4 + 5
    assert resumed.json == cli("run", small_matrix, *mine.options, "--no-cache").json


def test_a_predictor_that_cannot_be_pickled_fails_alone(cli, plugin, small_matrix):
    mine = plugin()
    mine.path.write_text(mine.path.read_text() + "import threading\nMine.lock = threading.Lock()\n")
    ran = cli("run", small_matrix, *mine.options, "-m", "mean", "-j", 1)
    assert statuses(ran.json) == {"mean": "ok", "mine": "failed"}
    assert "cannot be pickled" in ran.json[-1]["reason"]


@pytest.mark.parametrize("jobs", [0, 1])
def test_an_error_inside_a_library_is_placed_in_the_plugin_file(cli, plugin, small_matrix, jobs):
    mine = plugin("__import__('statistics').mean([])")
    line = next(n for n, text in enumerate(mine.path.read_text().split("\n"), 1) if "statistics" in text)
    [row] = cli("run", small_matrix, *mine.options, "-j", jobs).json
    assert row["reason"].endswith(f"(mine.py, line {line})")


def test_an_error_in_loading_a_plugin_names_its_line(cli, tmp_path):
    (tmp_path / "broken.py").write_text("import os\nmisspelt\n")
    assert "(broken.py, line 2)" in cli("list", "methods", "--plugin", tmp_path / "broken.py").stderr


@pytest.mark.parametrize("shown", [["--format", "latex"], ["--groups"]])
def test_every_output_gives_the_reason_for_a_failure(cli, plugin, small_matrix, shown):
    ran = cli("run", small_matrix, *plugin("raise KeyError('oops')").options, "-m", "mean", *shown)
    assert ran.status == 1
    assert "oops" in ran.stderr


def test_a_stopped_run_without_the_cache_promises_nothing(start, plugin, small_matrix):
    mine = plugin("time.sleep(600)")
    process = start("run", small_matrix, *mine.options, "--no-cache", preexec_fn=LISTENING)
    mine.wait_for_fits(1)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=60)[1].splitlines()[-1] == "Stopped."


def test_the_timeout_bounds_a_feature_provider(cli, plugin, small_matrix):
    mine = plugin()
    mine.path.write_text(mine.path.read_text() + HANGING_PROVIDER)
    [row] = cli("run", small_matrix, *mine.options, "-j", 1, "--timeout", 1).json
    assert (row["status"], row["reason"]) == ("failed", "hangs: took more than the timeout of 1 s")


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_does_not_fit_is_an_error(start, small_matrix, tmp_path, unbuffered):
    full_disk = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (500, 500))
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"}
    with (tmp_path / "pairs.csv").open("w") as file:
        command = ["inspect", small_matrix, "--format", "csv"]
        process = start(*command, stdout=file, preexec_fn=full_disk, env=environment)
    _, messages = process.communicate()
    assert process.returncode != 0
    assert "File too large" in messages


def test_lightgbm_without_openmp_is_unavailable_with_the_remedy(cli, small_matrix, tmp_path, monkeypatch):
    (tmp_path / "lightgbm.py").write_text("raise OSError('Library not loaded: @rpath/libomp.dylib')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "lightgbm", raising=False)
    [row] = cli("run", small_matrix, "-m", "nlperf", "-p", "lolo", "--no-cache", "--format", "json").json
    assert row["status"] == "unavailable"
    assert "brew install libomp" in row["reason"]
