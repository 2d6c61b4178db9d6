import json
import os
import re
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from xlbench.engine import backends

distributed = pytest.importorskip("distributed")
dask = pytest.importorskip("dask")

TLS_FILES = ["CA_FILE", "SCHEDULER__CERT", "WORKER__CERT", "CLIENT__CERT"]


@pytest.fixture
def cluster(tmp_path, certificate, monkeypatch):
    """A scheduler on loopback, with TLS set up as in the manual. All run in processes of their own."""
    processes = []

    def launch(*arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), "--scheduler-file", str(file)]
        command += ["--host", "127.0.0.1", "--protocol", "tls"]
        command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        processes.append(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        return processes[-1]

    def add_worker(threads=1):
        return launch("worker", "--nthreads", threads, "--no-nanny", "--local-directory", tmp_path / "dask")

    file = tmp_path / "scheduler.json"
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION", "True")
    for name in TLS_FILES:
        monkeypatch.setenv(f"DASK_DISTRIBUTED__COMM__TLS__{name}", str(certificate))
    try:
        scheduler = launch("scheduler", "--port", 0)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        yield SimpleNamespace(address=address, scheduler=scheduler, add_worker=add_worker)
    finally:
        for process in processes:
            process.kill()
            process.wait()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_cluster_that_loses_a_worker_gives_the_scores_of_one_process(
    cluster, start, cli, plugin, small_matrix, tmp_path
):
    workers = [cluster.add_worker() for _ in range(2)]
    wait = f"import distributed; distributed.Client({cluster.address!r}).wait_for_workers(2, 120)"
    subprocess.run([sys.executable, "-c", wait], check=True)
    gate = tmp_path / "gate"
    mine = plugin(f"while not os.path.exists({str(gate)!r}): time.sleep(0.01)")
    options = ["run", small_matrix, *mine.options, "-m", "uriel-ridge", "-m", "random", "--no-cache"]
    process = start(*options, "--scheduler", cluster.address)
    mine.wait_for_fits(2)
    assert len(set(mine.fits)) == 2  # both workers are in the middle of a fold
    workers[0].kill()
    workers[0].wait()
    gate.touch()
    output, messages = process.communicate(timeout=180)
    assert process.returncode == 0, messages
    assert len(mine.fits) >= 9  # the lost fold ran again; Dask may repeat others too
    assert json.loads(output) == cli(*options, "-j", 1).json


def test_the_width_follows_workers_that_join_and_leave(cluster):
    tls = {f"distributed.comm.tls.{name.lower().replace('__', '.')}": name for name in TLS_FILES}
    with dask.config.set(
        {key: os.environ[f"DASK_DISTRIBUTED__COMM__TLS__{name}"] for key, name in tls.items()}
    ):
        backend = backends.Cluster(cluster.address)
    try:
        assert backend.width < 100
        worker = cluster.add_worker(threads=100)
        wait_until(lambda: backend.width >= 100)
        worker.kill()
        wait_until(lambda: backend.width < 100)
    finally:
        backend.close()


def test_a_lost_scheduler_is_named(cluster, start, small_matrix, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "5s")
    process = start("run", small_matrix, "-m", "mean", "--no-cache", "--scheduler", cluster.address)
    next(line for line in process.stderr if "Waiting for a worker" in line)
    cluster.scheduler.kill()
    _, messages = process.communicate(timeout=120)
    assert process.returncode == 1
    assert re.search("^Error: .*scheduler was lost", messages, re.MULTILINE), messages


def test_an_address_that_is_no_scheduler_is_bad_input(cli, small_matrix):
    ran = cli("run", small_matrix, "-m", "mean", "--no-cache", "--scheduler", "nonsense://")
    assert ran.status == 2
    assert "No Dask scheduler answers" in ran.stderr


def test_tls_without_a_certificate_is_bad_input(cluster, cli, small_matrix):
    with dask.config.set({"distributed.comm.tls.ca-file": None}):
        ran = cli("run", small_matrix, "-m", "mean", "--no-cache", "--scheduler", cluster.address)
    assert ran.status == 2
    assert "needs a certificate" in ran.stderr
