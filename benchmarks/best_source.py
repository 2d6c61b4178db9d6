"""Replay published matrices: the regret of the best source found, after each run that `plan --for` names.

python benchmarks/best_source.py                    the core suite; writes docs/images/best-source.png
python benchmarks/best_source.py --suite extended --targets 20 --plot trial.png
python benchmarks/best_source.py --known 0 --plot trial.png      with no score on any other target

Each target's language is hidden at both ends, as under lolo. A score is revealed only once its run is chosen.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from replay import revealed
from scipy.special import comb

import xlbench
from xlbench import Floats, Harness, Ints, Matrix
from xlbench.advice.belief import belief_about
from xlbench.advice.search import Belief, next_runs
from xlbench.advice.target_plan import ceiling_of
from xlbench.base.hashing import seed_from
from xlbench.report import drawing, figure_bytes

RUNS = 8
RANDOM, RANKING, AT_ONCE, PLAN = "random", "down the first ranking", "plan --for, at once", "plan --for"
COLOURS = {RANDOM: "#767676", RANKING: "#d55e00", PLAN: "#0072b2"}


def one_by_one(matrix: Matrix, known: Ints, cells: Ints, belief: Belief) -> tuple[list[int], int]:
    """The runs on a target's `cells`, and how many were made when it first said that more would not pay."""
    seen, order, stops = np.full(len(cells), np.nan), [], []
    while len(order) < len(cells) and (len(order) < RUNS or not stops):
        ceiling = ceiling_of(revealed(matrix, np.append(known, cells[order])))
        runs = next_runs(belief, seen, np.ones(len(cells), bool), 1, seed_from(0), ceiling)
        stops += [] if runs.worthwhile[0] else [len(order)]
        order.append(run := int(runs.sources[0]))
        seen[run] = matrix.scores[cells[run]]
    return order, min(stops, default=len(cells))


def check_against_command(
    harness: Harness, matrix: Matrix, known: Ints, cells: Ints, order: list[int]
) -> None:
    """The replay keeps a target's belief between runs, to save time. `plan` must choose the same."""
    labels, target = np.array(matrix.labels), matrix.labels[matrix.target[cells[0]]]
    sources = labels[matrix.source[cells]].tolist()
    so_far = revealed(matrix, np.append(known, cells[order[:2]]))
    so_far = replace(so_far, listed=(frozenset(sources), frozenset(matrix.labels)))
    chosen = xlbench.plan(so_far, 1, for_target=target, candidates=sources, harness=harness)["source"][0]
    if chosen != sources[order[2]]:
        print(f"{matrix.name}, {target}: plan names {chosen}, and the replay {sources[order[2]]}")


def by_chance(regrets: Floats) -> Floats:
    """The expected least of 1 to RUNS regrets, drawn without replacement."""
    count = len(regrets)
    draws = np.minimum(np.arange(1, RUNS + 1), count)[:, None]
    return np.asarray(comb(count - 1 - np.arange(count), draws - 1) / comb(count, draws) @ np.sort(regrets))


def replay(harness: Harness, matrix: Matrix, most: int, share: float) -> Iterator[dict[str, object]]:
    ranker, advisor = map(harness.method, (harness.catalog.defaults.ranker, harness.catalog.defaults.advisor))
    kept, targets = np.random.default_rng(0).random(len(matrix)) < share, np.unique(matrix.target)
    for target in targets[:: -(-len(targets) // most)]:
        cells = np.flatnonzero(matrix.target == target)
        known = np.flatnonzero(kept & (matrix.target != target) & (matrix.source != target))
        scores, sources = matrix.scores[cells], matrix.source[cells]
        if len(cells) < 3 or np.ptp(scores) == 0:
            continue
        belief = belief_about(harness, ranker, advisor, revealed(matrix, known), target, sources, 0)
        order, stop = one_by_one(matrix, known, cells, belief)
        if target == targets[0]:
            check_against_command(harness, matrix, known, cells, order)
        nothing = np.full(len(cells), np.nan)
        at_once = next_runs(belief, nothing, np.isnan(nothing), RUNS, seed_from(0)).sources
        regrets = (scores.max() - scores) / (scores.max() - scores.mean())
        curves = {RANDOM: by_chance(regrets)}
        for way, runs in ((RANKING, np.argsort(-belief.mean)), (AT_ONCE, at_once), (PLAN, order)):
            curves[way] = np.array([regrets[runs[:count]].min() for count in range(1, RUNS + 1)])
        stopped = {"runs made": stop, "regret then": regrets[order[:stop]].min()}
        stopped["gain of one more"] = stopped["regret then"] - regrets[order[: stop + 1]].min()
        for way, curve in curves.items():
            yield {
                "matrix": matrix.name,
                "way": way,
                **dict(enumerate(curve, 1)),
                **(stopped if way == PLAN else {}),
            }


def plot(curves: pd.DataFrame, path: Path) -> None:
    panels = {"Mean over the matrices": curves.groupby("way").mean()}
    panels |= {name: curves.loc[name] for name in curves.index.unique("matrix")}
    height = -(-len(panels) // 5)
    with drawing(11, 2.7 * height) as figure:
        for position, (title, panel) in enumerate(panels.items()):
            axes = figure.add_subplot(height, 5, position + 1)
            for way, colour in COLOURS.items():
                axes.plot(range(1, RUNS + 1), panel.loc[way], "o-", color=colour, label=way, markersize=3)
            axes.set(ylim=(0, 1.03), xticks=range(1, RUNS + 1))
            axes.set_title(title, loc="left", fontweight="normal" if position else "bold")
        figure.legend(
            *figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False
        )
        figure.supxlabel("Runs")
        figure.supylabel("Regret of the best source found")
    path.write_bytes(figure_bytes(figure, "png"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--suite", default="core")
    parser.add_argument("--targets", type=int, default=1000, help="at most this many of each matrix")
    parser.add_argument("--known", type=float, default=1, help="the share of the other targets' scores")
    parser.add_argument(
        "--plot", type=Path, default=Path(__file__).parents[1] / "docs/images/best-source.png"
    )
    arguments, harness = parser.parse_args(), Harness(jobs=0)
    matrices = map(harness.matrix, harness.catalog.suite(arguments.suite).matrices)
    rows = [row for each in matrices for row in replay(harness, each, arguments.targets, arguments.known)]
    means = pd.DataFrame(rows).groupby(["matrix", "way"], sort=False).mean()
    print(means[[1, 3, 5]].unstack("way").drop(columns=[RANDOM, AT_ONCE], level="way").round(3).to_string())
    print(means.groupby("way", sort=False).mean().round(3).to_string(na_rep=""))
    plot(means[list(range(1, RUNS + 1))], arguments.plot)


if __name__ == "__main__":
    main()
