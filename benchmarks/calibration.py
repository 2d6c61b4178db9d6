"""False winners, skill from nothing, and power, on made-up matrices: python benchmarks/calibration.py

The rivals are regressions on a random pair distance, alone or added to the control, or on a random number
for each source. Any two of a kind are equally good by construction.
"""

import argparse
import itertools
import time
from collections import defaultdict

import numpy as np
import pandas as pd

import xlbench
from xlbench.scoring.jackknife import differences
from xlbench.scoring.metrics import better, metric_named
from xlbench.scoring.tally import Scorer

KINDS, SIZES, SHARES = ("noise", "effects", "symmetric"), (8, 24, 60), (0.15, 0.3, 1.0)
PROTOCOLS = ("lolo", "loso", "lofo", "leave-2")
SETTING = ["kind", "languages", "measured", "protocol"]
RIVALS = 4  # of each kind
RIVAL_KINDS = ("alone", "added", "by source")
PLANTED = 1.0  # the deviation of the planted effect, as a share of the noise's


def distances(rng, count, n):
    vectors = rng.normal(size=(count, n, 5))
    vectors /= np.linalg.norm(vectors, axis=2, keepdims=True)
    return vectors @ vectors.transpose(0, 2, 1) * 5**0.5  # of variance 1


def made_up(rng, pool, kind, n, share, planted):
    """A matrix of n random languages, and features; the first is behind the scores if `planted`."""
    scores, measured = rng.normal(size=(n, n)), rng.random((n, n)) < share
    if kind == "symmetric":
        scores, measured = (scores + scores.T) / 2**0.5, np.triu(measured) | np.triu(measured).T
    features = np.vstack([distances(rng, RIVALS, n), rng.normal(size=(RIVALS, n, 1)).repeat(n, axis=2)])
    scores += planted * PLANTED * features[0]
    if kind == "effects":
        scores += (rng.normal(size=(n, 1)) + rng.normal(size=n)) / 0.3
    source, target = np.nonzero(measured & ~np.eye(n, dtype=bool))
    used, ends = np.unique([source, target], return_inverse=True)
    languages = tuple(pool[i] for i in np.sort(rng.choice(len(pool), len(used), replace=False)))
    matrix = xlbench.Matrix("made-up", languages, *ends.reshape(2, -1), scores[source, target])
    return matrix, features[:, source, target]


def regression(x, y, train, test):
    """For each row of x, least squares on that row alone."""
    centre = x[:, train].mean(axis=1, keepdims=True)
    seen = x[:, train] - centre
    slope = seen @ y[train] / np.maximum((seen**2).sum(axis=1), 1e-9)
    return y[train].mean() + slope[:, None] * (x[:, test] - centre)


def predictions(split, scores, features):
    """Rows: the control, the mean, and the rivals of each kind."""
    folds = []
    for fold in split.folds:
        train = fold.train(len(scores))
        control = xlbench.TwoWayMeans().fit(split.pairs[train], scores[train]).predict(split.pairs)
        alone, added = (regression(features, y, train, fold.test) for y in (scores, scores - control))
        mean = np.full(len(fold.test), scores[train].mean())
        folds.append(
            np.vstack(
                [
                    control[fold.test],
                    mean,
                    alone[:RIVALS],
                    control[fold.test] + added[:RIVALS],
                    alone[RIVALS:],
                ]
            )
        )
    return np.hstack(folds)


def trial(split, scores, features, planted):
    """Figures by (measure, view, metric). A comparison that is given no p names no winner."""
    control, mean, *rivals = predictions(split, scores, features)
    scorer = Scorer(split, scores, control)
    tallies = [scorer.tally(each).values for each in ([rivals[RIVALS], control] if planted else rivals)]
    found = {}
    for view, metric in tallies[0]:
        rows = np.array([tally[view, metric] for tally in tallies])
        if not (better(metric) and metric_named(metric).testable and np.isfinite(rows[:, 0]).all()):
            continue
        if planted:
            found["power", view, metric] = differences(rows[0], rows[1], metric)[0].sign == better(metric)
            continue
        for name, kind in zip(RIVAL_KINDS, np.split(rows, 3), strict=True):
            gaps = differences(kind, np.roll(kind, 1, axis=0), metric)
            found[f"false {name}", view, metric] = np.mean([gap.sign != 0 for gap in gaps])
            if (view, metric) == ("all", "skill"):
                found[f"skill {name}", view, metric] = kind[:, 0].mean()
    if not planted:
        found["skill mean", "all", "skill"] = scorer.scores(mean)["all", "skill"]
    return found


def simulate(settings, trials, planted=False, seed=0):
    """A row for each setting, measure, view and metric: the mean over trials, and its standard error."""
    harness = xlbench.Harness(jobs=0, cache=False)
    labels = harness.matrix("atlas-38").labels + MORE_LANGUAGES.split()
    pool = sorted(map(xlbench.resolve, labels), key=lambda language: language.sort_key)
    results = defaultdict(list)
    for kind, n, share, protocol in settings:
        rng = np.random.default_rng([seed, KINDS.index(kind), n, int(100 * share), *protocol.encode()])
        for number in range(trials):
            matrix, features = made_up(rng, pool, kind, n, share, planted)
            if len(matrix) and (split := harness.split(matrix, protocol, number, repeats=1)).folds:
                for what, value in trial(split, matrix.scores, features, planted).items():
                    results[kind, n, share, protocol, *what].append(value)
    rows = [[*key, len(v), np.mean(v), np.std(v) / len(v) ** 0.5] for key, v in results.items()]
    return pd.DataFrame(rows, columns=[*SETTING, "measure", "view", "metric", "trials", "mean", "error"])


MORE_LANGUAGES = (
    "amh ben bul kat hye khm kan mal mya sin urd yor hau zul wol eus est lit kaz kir mon tgk bel npi"
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=60, help="matrices for each setting")
    parser.add_argument("--protocols", nargs="+", default=PROTOCOLS)
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", help="a CSV file for every figure")
    options = parser.parse_args()
    grid = list(itertools.product(KINDS, options.sizes, SHARES, options.protocols))
    null = simulate(grid, options.trials, seed=options.seed)
    power = simulate([s for s in grid if s[0] != "symmetric"], options.trials // 3, True, options.seed)
    if options.out:
        pd.concat([null, power]).to_csv(options.out, index=False)
    null = null[null["trials"] >= options.trials / 5]
    false, skill = (null[null["measure"].str.startswith(word)] for word in ("false", "skill"))
    print("Share of false winners over all settings and views")
    print(false.groupby("metric")["mean"].agg(["mean", "max"]).round(3))
    print(f"\nThe highest mean skill of meaningless features: {skill['mean'].max():.3f}")
    print("\nPower: a planted effect added to the control, against the control")
    shown = power.query("metric == 'regret' or (metric == 'skill' and view == 'all')")
    print(
        shown.pivot_table("mean", ["kind", "languages", "measured"], ["metric", "protocol"])
        .round(2)
        .to_string()
    )
    over = pd.concat(
        [part[part["mean"] - 2 * part["error"] > most] for part, most in [(false, 0.08), (skill, 0.03)]]
    )
    print(f"\nOver 8% or 0.03 by two standard errors: {len(over)} of {len(false) + len(skill)} figures")
    print(over.round(3).to_string(index=False) if len(over) else "", f"\n{time.process_time():.0f} CPU s")
    return bool(len(over))


if __name__ == "__main__":
    raise SystemExit(main())
