"""Whether the chances, shortlists and gaps of `recommend` hold, and how long it takes.

python benchmarks/advice.py studies   each matrix of the suite new-study, advised from the other studies
python benchmarks/advice.py matrix    a third of each core matrix's targets at a time, advised from the rest
python benchmarks/advice.py speed     CPU time, against that of importing pandas
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace

import click
import numpy as np
import pandas as pd

import xlbench
from xlbench.advice.other_studies import ranker_for
from xlbench.advice.outlook import NEAR_BEST, Choice, Outlook

BINS = [0, 0.01, 0.03, 0.1, 0.2, 0.4, 1]
MOST_TARGETS = 100  # of a matrix, evenly spaced
GAPS = 10  # the rows that `recommend` shows


def judged(truth: np.ndarray, chances: np.ndarray, shortlist: int, covered: np.ndarray) -> pd.DataFrame:
    """A row for each source of one target, in the order advised."""
    regret = (truth.max() - truth) / (truth.max() - truth.mean())
    return pd.DataFrame(
        {
            "chance": chances,
            "best": (regret == 0) / (regret == 0).sum(),
            "regret": regret[0],
            "best of three": regret[:3].min(),
            "shortlist holds": float(regret[:shortlist].min() <= NEAR_BEST),
            "shortlist's share": shortlist / len(truth),
            "gap holds": covered[1:GAPS].mean(),
        }
    )


def from_studies(harness: xlbench.Harness, matrix: xlbench.Matrix) -> Iterator[pd.DataFrame]:
    method = harness.method(harness.catalog.defaults.ranker)
    fitted = ranker_for(harness, method, matrix.info.task, [matrix])
    pairs = harness.features.pairs(matrix, method.features)
    predicted, targets = fitted.predict(pairs), np.unique(matrix.target)
    for target in targets[:: -(-len(targets) // MOST_TARGETS)]:
        rows = matrix.target == target
        mean, order = predicted[rows], np.argsort(-predicted[rows])
        covariance, truth = fitted.covariance(pairs[rows], mean), matrix.scores[rows][order]
        if truth.std():
            choice = Choice(
                Outlook(target, matrix.source[rows], order, mean, covariance, mean, None), order, 0
            )
            gap, (_, low, high) = (truth[0] - truth) / truth.std(), choice.gaps
            yield judged(truth, choice.chances[0], choice.shortlist, (low <= gap) & (gap <= high))


def from_matrix(harness: xlbench.Harness, matrix: xlbench.Matrix) -> Iterator[pd.DataFrame]:
    targets, scores = np.unique(matrix.target), matrix.to_frame().set_index(["target", "source"])["score"]
    for held in (targets[start::3] for start in range(3)):
        kept = ~np.isin(matrix.target, held)
        cells = {name: getattr(matrix, name)[kept] for name in ("source", "target", "values")}
        rest = replace(matrix, features=xlbench.Features(), **cells)
        table = xlbench.recommend([matrix.labels[i] for i in held], rest, top=1000, harness=harness)
        for target, rows in table.groupby("target"):
            truth = scores[target].reindex(rows["source"]).to_numpy()
            if truth.std() > 0:
                covered = (truth[0] - truth >= rows["gap_low"]) & (truth[0] - truth <= rows["gap_high"])
                yield judged(
                    truth, rows["chance_best"].to_numpy(), rows["shortlist"].iloc[0], covered.to_numpy()
                )


def speed() -> None:
    def seconds(*arguments: str) -> float:
        before = os.times()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        return sum(os.times()[2:4]) - sum(before[2:4])

    def ask(targets: list[str]) -> float:
        return seconds("-m", "xlbench", "recommend", ",".join(targets), "--task", "ner", "-j", "0")

    # Drawn afresh, so that no earlier run has cached them.
    codes = list({each.iso639_3 for each in xlbench.load_matrix("taxi1500").languages if each.iso639_3})
    codes = np.random.default_rng().permutation(codes).tolist()
    ask(["Luganda"])
    pandas = np.median([seconds("-c", "import pandas") for _ in range(5)])
    one, hundred = np.median([ask([code]) for code in codes[:3]]), ask(codes[3:103])
    click.echo(f"A new target: {one:.2f} s, {one / pandas:.1f} times import pandas.")
    click.echo(f"100 targets: {hundred:.2f} s, {hundred / one:.1f} times one.")


@click.command(help=__doc__)
@click.argument("what", type=click.Choice(["studies", "matrix", "speed"]))
def main(what: str) -> None:
    if what == "speed":
        return speed()
    harness = xlbench.Harness(jobs=0)
    suite, advise = ("new-study", from_studies) if what == "studies" else ("core", from_matrix)
    sources, matrices = [], {}
    for name in harness.catalog.suite(suite).matrices:
        targets = list(advise(harness, harness.matrix(name)))
        sources += [each[["chance", "best"]].assign(weight=1 / len(targets)) for each in targets]
        matrices[name] = pd.DataFrame([each.iloc[0, 2:] for each in targets]).mean()
    table, every = pd.DataFrame(matrices).T, pd.concat(sources, ignore_index=True)
    table.loc["mean"] = table.mean()
    click.echo(xlbench.render(table.reset_index(names="matrix")))
    bins = pd.cut(every["chance"], BINS, include_lowest=True)
    sums = (
        every.mul(every["weight"], axis=0)
        .assign(weight=every["weight"], sources=1)
        .groupby(bins, observed=True)
        .sum()
    )
    shares = sums[["chance", "best"]].div(sums["weight"], axis=0).assign(sources=sums["sources"])
    click.echo(xlbench.render(shares))


if __name__ == "__main__":
    main()
