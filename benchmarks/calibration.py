"""False winners, skill from nothing, and power, on made-up matrices: python benchmarks/calibration.py"""

import argparse
import itertools
import time
from collections import defaultdict

import numpy as np
import pandas as pd
from made_up import MEANINGLESS, NOISY, World, pools

import xlbench
from xlbench.scoring.jackknife import differences
from xlbench.scoring.metrics import better, metric_named
from xlbench.scoring.table import Record, boards
from xlbench.scoring.tally import Scorer

PLAIN, SIZES, SHARES = ("noise", "effects", "symmetric"), (8, 24, 60), (0.15, 0.3, 1.0)
SUITE = [
    ("effects", 12, 1),
    ("noise", 24, 1),
    ("dominant", 24, 1),
    ("dominant", 40, 0.5),
    ("outliers", 24, 0.3),
]
MATRICES = [  # kind, languages, and the share of pairs measured
    *itertools.product(PLAIN, SIZES, SHARES),
    *((kind, n, share) for kind in ("dominant", "outliers") for n, share in [(24, 1.0), (60, 0.3)]),
    ("two scripts", 12, 1.0),
    ("three scripts", 12, 1.0),
    ("suite", 0, 0.0),
]
PROTOCOLS = ("lolo", "loso", "lofo", "leave-2")
SETTING = ["kind", "languages", "measured", "protocol"]
BEATEN = ("control", "mean", "random")  # by the first rival that is added, if its feature is planted


def scored(harness, world, setting, planted, seed):
    """The values of each (kind of method, number), on a new matrix or as means over a new suite."""
    *what, protocol = setting
    kinds = (
        ("added", *BEATEN) if planted else (*MEANINGLESS, *(NOISY if what[0] not in PLAIN else ()), "mean")
    )
    records = []
    for name, each in enumerate(SUITE if what[0] == "suite" else [what]):
        matrix, ends = world.matrix(*each, planted)
        if len(matrix) and (split := harness.split(matrix, protocol, seed, repeats=1)).folds:
            rows = world.predictions(split, matrix.scores, ends)
            scorer = Scorer(split, matrix.scores, rows["control"][0])
            for kind in kinds:
                for number, row in enumerate(rows[kind][: 1 if planted else None]):
                    records.append(Record(name, (kind, number), protocol, scorer.tally(row)))
    *_, board = [], *boards(records, "suite" if what[0] == "suite" else None)
    by_kind = defaultdict(list)
    for record in board:
        by_kind[record.method[0]].append(record.tally.values)
    return by_kind


def figures(by_kind, planted):
    """Yields (measure, view, metric) and its figure. A comparison that is given no p names no winner."""
    for kind, tallies in by_kind.items():
        for key in tallies[0]:
            metric, rows = key[1], np.array([tally[key] for tally in tallies if key in tally])
            if not (better(metric) and metric_named(metric).testable and np.isfinite(rows[:, 0]).all()):
                continue
            if planted and kind in BEATEN and key in by_kind["added"][0]:
                [lead] = differences(by_kind["added"][0][key], rows, metric)
                yield (f"power {kind}", *key), lead.sign == better(metric)
            if not planted and len(rows) > 1:
                gaps = differences(rows, np.roll(rows, 1, axis=0), metric)
                yield (f"false {kind}", *key), np.mean([gap.sign != 0 for gap in gaps])
            if not planted and kind not in NOISY and key == ("all", "skill"):
                yield (f"skill {kind}", *key), rows[:, 0].mean()


def simulate(settings, trials, planted=False, seed=0):
    """A row for each setting, measure, view and metric: the mean over trials, and its standard error."""
    harness = xlbench.Harness(jobs=0, cache=False)
    usual, wide = pools(harness)
    results = defaultdict(list)
    for setting in settings:
        rng = np.random.default_rng([seed, *str(setting).encode()])
        for number in range(trials):
            world = World(rng, usual if setting[0] in PLAIN else wide)
            for what, value in figures(scored(harness, world, setting, planted, number), planted):
                results[*setting, *what].append(value)
    rows = [[*key, len(v), np.mean(v), np.std(v) / len(v) ** 0.5] for key, v in results.items()]
    return pd.DataFrame(rows, columns=[*SETTING, "measure", "view", "metric", "trials", "mean", "error"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=60, help="matrices for each setting")
    parser.add_argument("--protocols", nargs="+", default=PROTOCOLS)
    parser.add_argument("--kinds", nargs="+", default=[kind for kind, *_ in MATRICES])
    parser.add_argument("--sizes", nargs="+", type=int, default=[n for _, n, _ in MATRICES])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", help="a CSV file for every figure")
    options = parser.parse_args()
    chosen = [each for each in MATRICES if each[0] in options.kinds and each[1] in options.sizes]
    grid = [(*each, protocol) for each in chosen for protocol in options.protocols]
    null = simulate(grid, options.trials, seed=options.seed)
    power = simulate([s for s in grid if s[0] != "symmetric"], options.trials // 3, True, options.seed)
    if options.out:
        pd.concat([null, power]).to_csv(options.out, index=False)
    null = null[null["trials"] >= options.trials / 5]
    false, skill = (null[null["measure"].str.startswith(word)] for word in ("false", "skill"))
    print("Share of false winners over all settings and views")
    for by in ("metric", "kind"):
        print(false.groupby(by)["mean"].agg(["mean", "max"]).round(3))
    print(f"\nThe highest mean skill of meaningless features: {skill['mean'].max():.3f}")
    shown = power.query("metric == 'regret' or (metric == 'skill' and view == 'all')")
    for measure, rows in shown.groupby("measure"):
        print(f"\nPower: a planted effect added to the control, against {measure.removeprefix('power ')}")
        print(rows.pivot_table("mean", SETTING[:3], ["metric", "protocol"]).round(2).to_string())
    over = pd.concat(
        [part[part["mean"] - 2 * part["error"] > most] for part, most in [(false, 0.08), (skill, 0.03)]]
    )
    print(f"\nOver 8% or 0.03 by two standard errors: {len(over)} of {len(false) + len(skill)} figures")
    print(over.round(3).to_string(index=False) if len(over) else "", f"\n{time.process_time():.0f} CPU s")
    return bool(len(over))


if __name__ == "__main__":
    raise SystemExit(main())
