"""Time the forest beside scikit-learn's and LightGBM's under LOLO, in CPU seconds on one core.

python benchmarks/forest.py                        every fold; scikit-learn takes hours on xpos
python benchmarks/forest.py --folds 2 --trees 20   a sample
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial

import lightgbm
import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from threadpoolctl import threadpool_limits

import xlbench
from xlbench import Floats, Mask, Pairs
from xlbench_builtin.forest import Forest

MAX_FEATURES = 0.5
IN_BAG = 1 - np.exp(-1)  # the share of rows in a bootstrap sample; LightGBM draws without replacement
GRID = {
    "max_features": [0.2, 0.3, 0.5, 0.7, 1.0, "sqrt", "log2"],
    "max_depth": [None, 6, 10, 16],
    "min_samples_leaf": [1, 2, 5],
    "max_samples": [0.6, 1.0],
}
FIRST_PREDICTION = """
import time, xlbench
from xlbench_builtin.forest import Forest
matrix = xlbench.load_matrix("atlas-24")
pairs = xlbench.featurize(matrix, ["metadata:script"])
start = time.process_time()
Forest(1).fit(pairs, matrix.scores).predict(pairs)
print(time.process_time() - start)
"""

Model = Callable[[Pairs, Floats, Pairs], Floats]


def ours(trees: int, train: Pairs, scores: Floats, test: Pairs) -> Floats:
    return Forest(trees, MAX_FEATURES, random_state=0).fit(train, scores).predict(test)


def scikit_learn(trees: int, train: Pairs, scores: Floats, test: Pairs) -> Floats:
    forest = RandomForestRegressor(trees, max_features=MAX_FEATURES, random_state=0)
    return np.asarray(forest.fit(train.design, scores).predict(test.design))


def lightgbm_rf(trees: int, train: Pairs, scores: Floats, test: Pairs) -> Floats:
    """Trees grown to full depth, like the others'."""
    settings = {
        "boosting": "rf",
        "bagging_fraction": IN_BAG,
        "bagging_freq": 1,
        "feature_fraction_bynode": MAX_FEATURES,
        "num_leaves": min(len(train), 2**17),
        "min_data_in_leaf": 1,
        "min_data_in_bin": 1,
        "force_col_wise": True,
        "num_threads": 1,
        "verbosity": -1,
    }
    booster = lightgbm.train(settings, lightgbm.Dataset(train.design, scores), trees)
    return np.asarray(booster.predict(test.design, num_threads=1))


def lolo(pairs: Pairs, n_folds: int | None) -> list[Mask]:
    """The test pairs of every fold, or of `n_folds` evenly spaced ones."""
    n_languages = len(pairs.languages)
    held_out = np.linspace(0, n_languages, min(n_folds or n_languages, n_languages), False, dtype=int)
    return [(pairs.source == language) | (pairs.target == language) for language in held_out]


def timed(model: Model, pairs: Pairs, scores: Floats, folds: list[Mask]) -> tuple[float, Floats]:
    start = time.process_time()
    predictions = [model(pairs[~test], scores[~test], pairs[test]) for test in folds]
    return time.process_time() - start, np.concatenate(predictions)


def compare(pairs: Pairs, scores: Floats, folds: list[Mask], trees: int) -> pd.DataFrame:
    models = {"xlbench": ours, "scikit-learn": scikit_learn, "LightGBM rf": lightgbm_rf}
    ours(1, pairs, scores, pairs[:1])  # loads the kernels and encodes the features for all three
    results = {name: timed(partial(model, trees), pairs, scores, folds) for name, model in models.items()}
    truth = np.concatenate([scores[test] for test in folds])
    rows = {
        name: {
            "seconds": seconds,
            "times xlbench": seconds / results["xlbench"][0],
            "Pearson with truth": np.corrcoef(predictions, truth)[0, 1],
            "with scikit-learn": np.corrcoef(predictions, results["scikit-learn"][1])[0, 1],
        }
        for name, (seconds, predictions) in results.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index")


def grid_cost(pairs: Pairs, scores: Floats, folds: list[Mask], trees: int) -> str:
    grid = [dict(zip(GRID, values, strict=True)) for values in itertools.product(*GRID.values())]
    seconds, _ = timed(
        partial(Forest(trees, random_state=0).predict_grid, grid=grid), pairs, scores, folds[:1]
    )
    return f"predict_grid, {len(grid)} points, first fold: {1000 * seconds / len(grid):.1f} ms a point"


def start_up_cost() -> str:
    with tempfile.TemporaryDirectory() as cache:
        command, environment = (
            [sys.executable, "-c", FIRST_PREDICTION],
            os.environ | {"NUMBA_CACHE_DIR": cache},
        )
        cold, warm = (float(subprocess.check_output(command, env=environment)) for _ in range(2))
    return (
        f"Not counted below: {warm:.1f} s a process to load Numba, and {cold - warm:.1f} s, once, to compile."
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("matrices", nargs="*", default=["atlas-24", "xpos"])
    parser.add_argument("--features", nargs="+", default=["grambank", "wals"])
    parser.add_argument("--folds", type=int, help="how many LOLO folds to run (default: all)")
    parser.add_argument("--trees", type=int, default=200)
    parser.add_argument("--grid", action="store_true", help="also time the paper's tuning grid")
    options = parser.parse_args()
    print(start_up_cost())
    for name in options.matrices:
        matrix = xlbench.load_matrix(name)
        pairs = xlbench.featurize(matrix, options.features)
        folds = lolo(pairs, options.folds)
        shape = f"{len(pairs):,} pairs, {pairs[:1].design.shape[1]:,} columns"
        print(f"\n{name}: {shape}, {len(folds)} folds, {options.trees} trees", flush=True)
        print(compare(pairs, matrix.scores, folds, options.trees).round(3).to_string())
        if options.grid:
            print(grid_cost(pairs, matrix.scores, folds, options.trees))


if __name__ == "__main__":
    try:
        with threadpool_limits(1):
            main()
    except (xlbench.InputError, xlbench.Unavailable) as error:
        sys.exit(str(error))
