import json
import subprocess
import sys

import pytest

distributed = pytest.importorskip("distributed")


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two worker processes on loopback."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as local:
        address = local.scheduler_address
        command = [sys.executable, "-m", "dask", "worker", address, "--host", "127.0.0.1", "--nthreads", "1"]
        command += ["--no-nanny", "--no-dashboard", "--local-directory", str(tmp_path / "dask")]
        workers = [subprocess.Popen(command, **quiet) for _ in range(2)]
        try:
            local.wait_for_workers(2, timeout=120)
            yield address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_cluster_that_loses_a_worker_gives_the_scores_of_one_process(
    cluster, start, cli, plugin, small_matrix, tmp_path
):
    address, workers = cluster
    gate = tmp_path / "gate"
    mine = plugin(f"while not os.path.exists({str(gate)!r}): time.sleep(0.01)")
    options = ["run", small_matrix, *mine.options, "-m", "uriel-ridge", "-m", "random", "--no-cache"]
    process = start(*options, "--scheduler", address)
    mine.wait_for_fits(2)
    assert len(set(mine.fits)) == 2  # both workers are in the middle of a fold
    workers[0].kill()
    workers[0].wait()
    gate.touch()
    output, messages = process.communicate(timeout=180)
    assert process.returncode == 0, messages
    assert len(mine.fits) == 9
    assert json.loads(output) == cli(*options, "-j", 1).json


def test_an_address_that_is_no_scheduler_is_bad_input(cli, small_matrix):
    ran = cli("run", small_matrix, "-m", "mean", "--no-cache", "--scheduler", "nonsense://")
    assert ran.status == 2
    assert "No Dask scheduler answers" in ran.stderr
