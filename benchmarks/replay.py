"""Replay published matrices: the error of `fill` when `plan` chooses the runs, and when chance does.

python benchmarks/replay.py                              the core suite; writes docs/images/replay.png
python benchmarks/replay.py --seeds 1 --plot trial.png   a sample
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import xlbench
from xlbench import Harness, Ints, Matrix
from xlbench.report import drawing, figure_bytes

SHARES = np.array([0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5])
PILOT = 0.02  # measured at random before the first round, so that seeds differ
RANDOM, ROUNDS, AT_ONCE = "random", "plan, in rounds", "plan, at once from the list"
COLOURS = {RANDOM: "#767676", ROUNDS: "#0072b2", AT_ONCE: "#d55e00"}
RANDOM_SHARES = (0.1, 0.2, 0.3, 0.5)  # where runs saved are counted


def revealed(matrix: Matrix, cells: Ints) -> Matrix:
    """All that `plan` and `fill` get to see: the other scores are gone."""
    kept = np.sort(cells)
    return replace(matrix, source=matrix.source[kept], target=matrix.target[kept], values=matrix.values[kept])


def positions(matrix: Matrix, pairs: pd.DataFrame) -> Ints:
    """Where each pair is among the matrix's cells; -1 if it was never published."""
    ends = ["source", "target"]
    return pd.MultiIndex.from_frame(matrix.to_frame()[ends]).get_indexer(
        pd.MultiIndex.from_frame(pairs[ends])
    )


def planned(harness: Harness, matrix: Matrix, order: Ints, count: int, seed: int) -> Ints:
    """`order`, continued by `plan` to `count` cells."""
    budget = count - len(order)
    while True:
        cells = positions(matrix, xlbench.plan(revealed(matrix, order), budget, seed=seed, harness=harness))
        longer = np.append(order, cells[cells >= 0])
        if len(longer) >= count:
            return longer[:count]
        budget += 2 * (count - len(longer))


def error(harness: Harness, matrix: Matrix, cells: Ints) -> float:
    """The RMSE of the predicted cells, in standard deviations of the whole matrix."""
    filled = xlbench.fill(revealed(matrix, cells), harness=harness).query("not measured")
    where = positions(matrix, filled)
    errors = (filled["score"].to_numpy() - matrix.values[where])[where >= 0]
    return float(np.sqrt(np.mean(errors**2)) / matrix.values.std())


def orders(harness: Harness, matrix: Matrix, seeds: int) -> Iterator[tuple[str, int, Ints]]:
    counts = np.round(SHARES * len(matrix)).astype(int)
    for seed in range(seeds):
        shuffled = np.random.default_rng(seed).permutation(len(matrix))
        yield RANDOM, seed, shuffled
        order = shuffled[: round(PILOT * len(matrix))]
        for count in counts:
            order = planned(harness, matrix, order, count, seed)
        yield ROUNDS, seed, order
    yield AT_ONCE, 0, planned(harness, matrix, np.zeros(0, int), counts[-1], 0)


def replay(harness: Harness, suite: str, seeds: int) -> pd.DataFrame:
    rows = []
    for name in harness.catalog.suite(suite).matrices:
        matrix = harness.matrix(name)
        for way, seed, order in orders(harness, matrix, seeds):
            for share in SHARES:
                rows.append(
                    (name, way, seed, share, error(harness, matrix, order[: round(share * len(matrix))]))
                )
    return pd.DataFrame(rows, columns=["matrix", "way", "seed", "share", "error"])


def share_needed(curve: "pd.Series[float]", goal: float) -> float:
    """The share from which `curve` stays at or below `goal`, interpolated; NaN if it never does."""
    ceiling = np.maximum.accumulate(curve.to_numpy()[::-1])
    return float(np.interp(goal, ceiling, curve.index[::-1], left=np.nan))


def report(results: pd.DataFrame) -> None:
    curves = results.groupby(["matrix", "way", "share"], sort=False)["error"].mean().unstack("way")
    mean = curves.groupby("share").mean()
    print("Error, mean over matrices", mean.round(3).to_string(), sep="\n", end="\n\n")
    ratios = curves.div(curves[RANDOM], axis=0).groupby("matrix", sort=False).mean().drop(columns=RANDOM)
    ratios.loc["mean"] = ratios.mean()
    print(
        "Error over that of random choice, mean over shares",
        ratios.round(2).to_string(),
        sep="\n",
        end="\n\n",
    )
    for way in (ROUNDS, AT_ONCE):
        for share in RANDOM_SHARES:
            needed = share_needed(mean[way], mean[RANDOM][share])
            saving = f"{needed:.1%} of cells, {1 - needed / share:.0%} fewer runs" if needed > 0 else "never"
            print(f"{way}: the error of a random {share:.0%} at {saving}")


def plot(results: pd.DataFrame, path: Path) -> None:
    mean = results.groupby(["way", "seed", "share"], as_index=False)["error"].mean()
    panels = {"Mean over the matrices": mean, **dict(iter(results.groupby("matrix", sort=False)))}
    height = -(-len(panels) // 3)
    with drawing(9.5, 2.6 * height) as figure:
        for position, (title, panel) in enumerate(panels.items()):
            axes = figure.add_subplot(height, 3, position + 1)
            for way, colour in COLOURS.items():
                errors = panel[panel["way"] == way].groupby("share")["error"]
                axes.plot(100 * SHARES, errors.mean(), "o-", color=colour, label=way, markersize=3)
                axes.fill_between(
                    100 * SHARES, errors.min(), errors.max(), color=colour, alpha=0.15, linewidth=0
                )
            axes.set_title(str(title), loc="left", fontweight="normal" if position else "bold")
        figure.axes[0].legend(frameon=False)
        figure.supxlabel("Cells measured (%)")
        figure.supylabel("RMSE of the filled cells, in standard deviations of the matrix")
    path.write_bytes(figure_bytes(figure, "png"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--suite", default="core")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--plot", type=Path, default=Path(__file__).parents[1] / "docs/images/replay.png")
    arguments = parser.parse_args()
    results = replay(Harness(jobs=0), arguments.suite, arguments.seeds)
    report(results)
    plot(results, arguments.plot)


if __name__ == "__main__":
    main()
