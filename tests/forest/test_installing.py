"""What only a fresh process shows."""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

import xlbench_builtin.forest
from xlbench_builtin.forest import Forest

PREDICT = """
import pickle, sys
from forest import Forest
pairs, scores, grid = pickle.load(sys.stdin.buffer)
pickle.dump(Forest(20, random_state=0).predict_grid(pairs[40:], scores[40:], pairs, grid), sys.stdout.buffer)
"""


def test_unwritable_install_on_a_plain_cpu_predicts_the_same(random_problem, tmp_path):
    package = tmp_path / "forest"
    shutil.copytree(
        Path(xlbench_builtin.forest.__file__).parent, package, ignore=shutil.ignore_patterns("__pyc*")
    )
    (package / "__pycache__").touch()  # unlike permissions, a file in the way stops root too
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    home = tmp_path / "home"
    environment |= {"HOME": str(home), "XDG_CACHE_HOME": str(home), "NUMBA_CPU_NAME": "generic"}
    pairs, scores = random_problem(n_languages=36, n_features=40)
    grid = [{"max_features": 0.3}, {"max_features": "log2", "min_samples_leaf": 2}]
    problem = pickle.dumps((pairs, scores, grid))
    output = subprocess.check_output(
        [sys.executable, "-c", PREDICT], input=problem, cwd=tmp_path, env=environment
    )
    here = Forest(20, random_state=0).predict_grid(pairs[40:], scores[40:], pairs, grid)
    np.testing.assert_array_equal(pickle.loads(output), here)
    assert list(home.rglob("*.nbi"))
