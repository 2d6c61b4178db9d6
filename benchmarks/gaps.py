"""How often the 90% intervals of `fill` hold the score, by which cells of a matrix were measured.

Each design is cut from each matrix of `core`, and from a generated one. `width` is in standard deviations of
the matrix's scores.

python benchmarks/gaps.py
"""

import argparse
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from generated import generate

import xlbench
from xlbench import Mask, Pairs


def designs(pairs: Pairs, rng: np.random.Generator) -> Iterator[tuple[str, Mask]]:
    """The cells that each design measures."""
    source, target, n = pairs.source, pairs.target, len(pairs.languages)
    family = np.unique([str(each.family) for each in pairs.languages], return_inverse=True)[1]
    metadata, place = pairs.features["metadata"], rng.permutation(n)
    sources, targets = (rng.permutation(np.unique(end)) for end in (source, target))
    largest = sources[np.argsort(-metadata.languages["log_wikipedia"].to_numpy(float)[sources])]
    nearness = metadata.pairs["geo_km"].argsort(axis=0, kind="stable").argsort(axis=0)
    for share in (0.05, 0.15, 0.5):
        yield f"random {share:.0%}", rng.random(len(pairs)) < share
    yield "band", (place[source] - place[target] + 4) % n <= 8
    yield "4 random blocks", place[source] % 4 == place[target] % 4
    yield "6 nearest sources", nearness[source, target] <= 6
    yield "3 rows, 3 columns", np.isin(source, sources[:3]) | np.isin(target, targets[:3])
    yield "3 largest rows, 3 columns", np.isin(source, largest[:3]) | np.isin(target, targets[:3])
    yield "1 row, 1 column", (source == sources[0]) | (target == targets[0])
    yield "3 blocks of families", place[family[source]] % 3 == place[family[target]] % 3
    yield "within families", family[source] == family[target]
    yield "across families", family[source] != family[target]


def judge(harness: xlbench.Harness, pairs: Pairs, scores: xlbench.Floats, measured: Mask) -> dict[str, float]:
    labels = np.array([each.label for each in pairs.languages])
    whole = pd.DataFrame({"source": labels[pairs.source], "target": labels[pairs.target], "truth": scores})
    given = whole.assign(score=np.where(measured, scores, np.nan)).drop(columns="truth")
    gaps = xlbench.fill(given, limits=(-np.inf, np.inf), harness=harness).merge(whole[~measured])
    return {
        "coverage": gaps["truth"].between(gaps["low"], gaps["high"]).mean(),
        "width": (gaps["high"] - gaps["low"]).mean() / scores.std(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    harness, rng = xlbench.Harness(jobs=0), np.random.default_rng(options.seed)
    matrices = {name: name for name in harness.catalog.suites["core"].matrices} | {"generated": generate(60)}
    rows = []
    for name, each in matrices.items():
        matrix = xlbench.load_matrix(each)
        pairs = harness.pairs(matrix, harness.method("xlpredict"))
        for _ in range(options.draws):
            for design, measured in designs(pairs, rng):
                rows.append(
                    {"matrix": name, "design": design, **judge(harness, pairs, matrix.scores, measured)}
                )
    means = pd.DataFrame(rows).groupby(["matrix", "design"], sort=False).mean()
    core = means.drop(index="generated").groupby("design", sort=False)
    table = core.mean().assign(worst=core["coverage"].min(), generated=means.loc["generated", "coverage"])
    print(table.round(2).to_string())


if __name__ == "__main__":
    main()
