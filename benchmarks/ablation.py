"""How often `ablate` finds a planted feature, and a random one: python benchmarks/ablation.py

A matrix has language effects and noise. Of each kind of feature, one copy is planted in the scores and one
is not. With --matrix, the features are all random and the scores are real.
"""

import argparse

import numpy as np
import pandas as pd

import xlbench

KINDS = ("number", "category", "distance")


class Given(xlbench.FeatureProvider):
    def __init__(self, table=None):
        self.table = table

    def compute(self, languages):
        return self.table


def drawn(rng, kind, n):
    """A feature, and what it would add to the scores."""
    if kind == "number":
        x = rng.normal(size=n)
        return xlbench.Features(pd.DataFrame({"x": x})), x[:, None] + x
    if kind == "category":
        x = rng.integers(4, size=n)
        return xlbench.Features(pd.DataFrame({"x": x.astype(str)})), 2.0 * (x[:, None] == x)
    points = rng.normal(size=(n, 5))
    distance = np.linalg.norm(points[:, None] - points, axis=2)
    return xlbench.Features(pairs={"distance": distance}), -distance


def trial(rng, pool, harness, options):
    matrix = harness.matrix(options.matrix) if options.matrix else None
    n = len(matrix.languages) if matrix else options.languages
    scores, names = rng.normal(size=(n, n)) + rng.normal(size=(n, 1)) + rng.normal(size=n), []
    for kind in KINDS:
        for truth in ("random",) if matrix else ("random", "planted"):
            table, effect = drawn(rng, kind, n)
            scores += effect * (truth == "planted")
            names.append(f"{truth} {kind}")
            harness.features.add(names[-1], Given(table))
    if not matrix:
        source, target = np.nonzero((rng.random((n, n)) < options.measured) & ~np.eye(n, dtype=bool))
        languages = tuple(pool[i] for i in np.sort(rng.choice(len(pool), n, replace=False)))
        matrix = xlbench.Matrix("made-up", languages, source, target, scores[source, target])
    return xlbench.ablate(matrix, names, options.protocols, method=options.method, repeats=1, harness=harness)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--languages", type=int, default=24)
    parser.add_argument("--measured", type=float, default=1.0)
    parser.add_argument("--matrix")
    parser.add_argument("--method")
    parser.add_argument("--protocols", nargs="+", default=["lolo"])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng, pool = np.random.default_rng(options.seed), xlbench.load_matrix("atlas-38").languages
    harness = xlbench.Harness(jobs=0, cache=False)
    rows = pd.concat([trial(rng, pool, harness, options) for _ in range(options.trials)])
    rows = rows[rows["metric"].isin(["skill", "regret"])]
    rows = rows.assign(helps=rows["low"] > 0, hurts=rows["high"] < 0)
    rates = rows.groupby(["protocol", "metric", "provider", "setting"])[["helps", "hurts", "value"]].mean()
    print(rates.unstack().round(3).to_string())
