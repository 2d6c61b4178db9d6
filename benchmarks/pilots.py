"""xlpredict against the control on small pilots cut from the registered matrices.

A pilot has 2 to 5 targets and 3 to 10 sources. Both methods predict its sources on all the matrix's other
targets. `ratio` is xlpredict's squared error over the control's, averaged over the pilots.

python benchmarks/pilots.py                         1,000 pilots, shared among all matrices of scores
python benchmarks/pilots.py --suite core --seed 1   to develop on: `extended` must guide no choice
python benchmarks/pilots.py --suite core --remote   the targets farthest from the sources, not random ones
"""

import argparse

import numpy as np
import pandas as pd

import xlbench
from xlbench import Floats, Mask, Pairs
from xlbench.scoring.control import TwoWayMeans
from xlbench_builtin.xlpredict import XLPredict


def cut(pairs: Pairs, rng: np.random.Generator, remote: bool = False) -> tuple[Mask, Mask]:
    """The cells of a pilot, and those of its sources on the other targets."""
    sources = rng.permutation(np.unique(pairs.source))[: rng.integers(3, 11)]
    chosen = np.isin(pairs.source, sources)
    targets = rng.permutation(np.unique(pairs.target[chosen]))
    if remote:
        km = pairs.features["metadata"].pairs["geo_km"][np.ix_(sources, targets)]
        targets = targets[np.argsort(-km.min(axis=0), kind="stable")]
    measured = np.isin(pairs.target, targets[:-1][: rng.integers(2, 6)])
    return chosen & measured, chosen & ~measured


def judge(pairs: Pairs, scores: Floats, train: Mask, test: Mask) -> dict[str, float]:
    ours, control = (method.fit(pairs[train], scores[train]) for method in (XLPredict(), TwoWayMeans()))
    truth, (low, high) = scores[test], ours.predict_interval(pairs[test], 0.9)
    error, control_error = (np.mean((each.predict(pairs[test]) - truth) ** 2) for each in (ours, control))
    return {
        "targets": len(np.unique(pairs.target[train])),
        "ratio": error / control_error,
        "coverage": np.mean((low <= truth) & (truth <= high)),
    }


def summary(pilots: pd.DataFrame) -> dict[str, float]:
    return {
        "pilots": len(pilots),
        "ratio": pilots["ratio"].mean(),
        "worst": pilots["ratio"].max(),
        "share over 3": (pilots["ratio"] > 3).mean(),
        "coverage": pilots["coverage"].mean(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pilots", type=int, default=1000)
    parser.add_argument("--suite")
    parser.add_argument("--remote", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    harness, rng = xlbench.Harness(jobs=0), np.random.default_rng(options.seed)
    catalog = harness.catalog
    names = catalog.suites[options.suite].matrices if options.suite else catalog.matrices
    matrices = [matrix for name in names if not (matrix := xlbench.load_matrix(name)).info.ranks_only]
    rows = []
    for matrix, share in zip(matrices, np.array_split(range(options.pilots), len(matrices)), strict=True):
        pairs = harness.pairs(matrix, harness.method("xlpredict"))  # these name the study to be withheld
        # A user's pilot seldom has columns of its own, so every other one goes without.
        bare = pairs.with_features({name: each for name, each in pairs.features.items() if name != "matrix"})
        for i in share:
            judged = judge(bare if i % 2 else pairs, matrix.scores, *cut(pairs, rng, options.remote))
            rows.append({"matrix": matrix.name, **judged})
    pilots = pd.DataFrame(rows)
    groups = dict(iter(pilots.groupby("matrix")))
    groups |= {f"{count} targets": group for count, group in pilots.groupby("targets")} | {"all": pilots}
    print(pd.DataFrame([summary(group) for group in groups.values()], list(groups)).round(3).to_string())


if __name__ == "__main__":
    main()
