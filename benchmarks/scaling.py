"""How each default method's time per fold and peak memory grow when the pairs grow tenfold.

python benchmarks/scaling.py                  both sides grow, then the targets alone, then the sources
python benchmarks/scaling.py --grow targets --methods xlpredict
"""

import argparse
import itertools
import multiprocessing
import random
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd
from generated import generate
from threadpoolctl import threadpool_limits

import xlbench
from xlbench.scoring.fitting import predict_fold
from xlbench.scoring.splits import SplitFold

SHAPES = {  # sources and targets
    "both": [(50, 50), (158, 158), (500, 500)],
    "targets": [(33, 80), (33, 800)],
    "sources": [(80, 33), (800, 33)],
}


def measure(
    predictor: xlbench.Predictor, pairs: xlbench.Pairs, scores: xlbench.Floats, folds: list[SplitFold]
) -> tuple[float, float]:
    """CPU seconds a fold, and the peak megabytes of this process, which is new for each method and size."""
    few = (pairs.source < 12) & (pairs.target < 12)
    xlbench.clone(predictor).fit(pairs[few], scores[few]).predict(pairs[few])  # imports and encoding
    with threadpool_limits(1):
        start, done = time.process_time(), 0
        for fold in folds:
            predict_fold(predictor, pairs, scores, fold)
            done += 1
            if time.process_time() - start > 1:
                break
        seconds = (time.process_time() - start) / done
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return seconds, int(status["VmHWM"].split()[0]) / 1024


def growth(harness: xlbench.Harness, names: list[str], shapes: list[tuple[int, int]]) -> pd.DataFrame:
    sizes = [f"{sources}x{targets}" for sources, targets in shapes]
    table = pd.DataFrame(index=pd.Index(names, name="method"))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for size, shape in zip(sizes, shapes, strict=True):
            matrix = xlbench.read_matrix(generate(max(shape), shape=shape))
            folds = list(harness.split(matrix, "lolo").folds)
            random.Random(0).shuffle(folds)
            for method in map(harness.method, names):
                job = pool.submit(
                    measure, method.predictor, harness.pairs(matrix, method), matrix.scores, folds[:20]
                )
                table.loc[method.name, [f"s {size}", f"MB {size}"]] = job.result()
    for unit, (small, large) in itertools.product(("s", "MB"), itertools.pairwise(sizes)):
        table[f"{unit} growth to {large}"] = table[f"{unit} {large}"] / table[f"{unit} {small}"]
    return table.reset_index()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--grow", choices=SHAPES, nargs="+", default=list(SHAPES))
    parser.add_argument("--methods", nargs="+")
    options = parser.parse_args()
    harness = xlbench.Harness()
    names = options.methods or [name for name, method in harness.catalog.methods.items() if method.default]
    for side in options.grow:
        print(xlbench.render(growth(harness, names, SHAPES[side])), flush=True)


if __name__ == "__main__":
    main()
