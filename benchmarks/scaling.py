"""How each default method's CPU time a lolo fold, and its peak memory, grow when the pairs grow tenfold.

python benchmarks/scaling.py                  both sides grow, the targets alone, and the sources alone
python benchmarks/scaling.py --grow targets --methods xlpredict

A forest's trees are grown one by one and share nothing, so its time is a straight line in their number.
On the smallest matrices it is timed whole. On the others that line is drawn through 1 tree and --trees.
"""

import argparse
import itertools
import math
import multiprocessing
import random
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd
from generated import generate
from threadpoolctl import threadpool_limits

import xlbench
from xlbench import Floats, Pairs, Predictor
from xlbench.scoring.fitting import predict_fold
from xlbench.scoring.splits import SplitFold
from xlbench_builtin.forest import Forest

Shape = tuple[int, int]  # sources and targets
Sample = list[tuple[float, list[SplitFold]]]  # for each kind of fold: its share of all, and some of them

SHAPES = {
    "both": [(50, 50), (158, 158), (500, 500)],
    "targets": [(33, 80), (33, 800)],
    "sources": [(80, 33), (800, 33)],
}
FEWEST_FOLDS, SAMPLED_PAIRS = 8, 400_000  # small matrices can afford more folds
FEW_PAIRS = 10_000  # forests are timed whole below this
FEWEST_SECONDS = 0.3  # quick methods repeat their folds for this long


def sample_folds(folds: list[SplitFold], n_pairs: int) -> Sample:
    """A language on both sides holds out far more pairs than one on one side, so each kind is sampled."""
    kinds: dict[int, list[SplitFold]] = {}
    for fold in folds:
        kinds.setdefault(len(fold.test), []).append(fold)
    n_folds = max(FEWEST_FOLDS, SAMPLED_PAIRS // n_pairs // len(kinds))
    return [
        (len(kind) / len(folds), random.Random(0).sample(kind, min(n_folds, len(kind))))
        for kind in kinds.values()
    ]


def seconds_a_fold(predictor: Predictor, pairs: Pairs, scores: Floats, sample: Sample) -> float:
    mean = 0.0
    for share, folds in sample:
        start, done = time.process_time(), 0
        while time.process_time() - start < FEWEST_SECONDS * share or not done:
            for fold in folds:
                predict_fold(predictor, pairs, scores, fold)
            done += len(folds)
        mean += share * (time.process_time() - start) / done
    return mean


def measure(
    predictor: Predictor, pairs: Pairs, scores: Floats, sample: Sample, trees: int
) -> tuple[float, float]:
    """CPU seconds a fold, and the peak megabytes of this process so far."""
    few = (pairs.source < 12) & (pairs.target < 12)
    xlbench.clone(predictor).fit(pairs[few], scores[few]).predict(pairs[few])  # imports and encoding
    with threadpool_limits(1):
        if isinstance(predictor, Forest) and trees < predictor.n_estimators and len(pairs) > FEW_PAIRS:
            one, some = (
                seconds_a_fold(xlbench.clone(predictor, n_estimators=n), pairs, scores, sample)
                for n in (1, trees)
            )
            seconds = one + (some - one) * (predictor.n_estimators - 1) / (trees - 1)
        else:
            seconds = seconds_a_fold(predictor, pairs, scores, sample)
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return seconds, int(status["VmHWM"].split()[0]) / 1024


def growth(costs: dict[Shape, tuple[float, float]], sides: list[str]) -> dict[str, float]:
    """The ratio of times for each tenfold step, the worst ratios, and the costs on the largest matrix."""
    steps = [step for side in sides for step in itertools.pairwise(SHAPES[side])]
    times = {"to {}x{}".format(*large): costs[large][0] / costs[small][0] for small, large in steps}
    seconds, megabytes = costs[max(costs, key=math.prod)]
    return times | {
        "worst time": max(times.values()),
        "worst memory": max(costs[large][1] / costs[small][1] for small, large in steps),
        "s, largest": seconds,
        "MB, largest": megabytes,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--grow", choices=SHAPES, nargs="+", default=list(SHAPES))
    parser.add_argument("--methods", nargs="+")
    parser.add_argument("--trees", type=int, default=12, help="from 2 up; 200 times the forests whole")
    options = parser.parse_args()
    harness = xlbench.Harness()
    names = options.methods or [name for name, method in harness.catalog.methods.items() if method.default]
    # Smallest first, so that a process's peak memory is that of its latest matrix.
    shapes = sorted((shape for side in options.grow for shape in SHAPES[side]), key=math.prod)
    matrices = {shape: xlbench.read_matrix(generate(max(shape), shape=shape)) for shape in shapes}
    samples = {
        shape: sample_folds(list(harness.split(matrix, "lolo").folds), len(matrix.scores))
        for shape, matrix in matrices.items()
    }
    rows = []
    for method in map(harness.method, names):
        try:
            pairs = {shape: harness.pairs(matrix, method) for shape, matrix in matrices.items()}
        except xlbench.Unavailable as error:
            print(f"{method.name} is left out: {error}", file=sys.stderr)
            continue
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            costs = {
                shape: process.submit(
                    measure, method.predictor, pairs[shape], matrix.scores, samples[shape], options.trees
                ).result()
                for shape, matrix in matrices.items()
            }
        times = ", ".join(f"{s}x{t} {1000 * seconds:.2f}" for (s, t), (seconds, _) in costs.items())
        print(f"{method.name}, ms a fold: {times}", file=sys.stderr)
        rows.append({"method": method.name} | growth(costs, options.grow))
    print(xlbench.render(pd.DataFrame(rows)))


if __name__ == "__main__":
    main()
