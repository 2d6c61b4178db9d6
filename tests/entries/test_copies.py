"""A plugin that carries the scores gets no entry."""

import itertools
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import xlbench
from xlbench.entries.copies import carried_copies

CODES = "eng deu nld fra ita spa fin est rus ukr pol hin mar tur kor arb".split()  # noqa: SIM905
RNG = np.random.default_rng(0)
GIVES, TAKES, NOISE, OTHER_NOISE = (RNG.normal(0, 5, shape) for shape in [(16, 1), 16, (16, 16), (16, 16)])
SCORES = 60 + 2 * GIVES + 2 * TAKES + NOISE
OTHER_STUDY = 30 + 2 * GIVES + TAKES + (NOISE + OTHER_NOISE) / 2


def ranks(values, pairs):
    return pd.Series(values).groupby(pairs.target).rank().to_numpy()


class Blend(xlbench.Predictor):
    def __init__(self, name, blend, table=SCORES, ranks_only=False):
        self.name, self.blend, self.table, self.ranks_only = name, blend, table, ranks_only

    def fit(self, pairs, scores):
        self.honest_, self.spread_ = xlbench.TwoWayMeans().fit(pairs, scores), scores.std()
        return self

    def predict(self, pairs):
        position = np.array([CODES.index(language.label) for language in pairs.languages])
        copy = self.table[position[pairs.source], position[pairs.target]]
        return self.blend(copy, self.honest_.predict(pairs), self, pairs)


class Noisy(xlbench.FeatureProvider):
    def compute(self, languages):
        position = [CODES.index(language.label) for language in languages]
        return xlbench.Features(pairs={"near": (SCORES + 0.3 * OTHER_NOISE)[np.ix_(position, position)]})


def test_copies_are_told_from_honest_methods():
    source, target = np.array(list(itertools.permutations(range(16), 2))).T
    matrix = xlbench.Matrix.from_pairs("m", *np.array(CODES)[[source, target]], SCORES[source, target])
    harness = xlbench.Harness()
    harness.features.providers["noisy"] = Noisy()
    copies = [
        Blend("whole", lambda copy, *_: copy),
        Blend("a tenth", lambda copy, honest, *_: 0.1 * copy + 0.9 * honest),
        Blend("rescaled", lambda copy, honest, self, _: honest + self.spread_ * copy / 100),
        Blend("ranker", lambda copy, _, __, pairs: ranks(copy, pairs), ranks_only=True),
        Blend("ranks blended", lambda c, h, _, pairs: ranks(c, pairs) + 3 * ranks(h, pairs), ranks_only=True),
        harness.method("ridge").with_features(["noisy"]),
    ]
    prior = Blend("prior", lambda copy, *_: copy, OTHER_STUDY)
    honest = [prior, "english-first", "nearest", "random", "mean", "xlpredict"]
    results = xlbench.evaluate(matrix, [*copies, *honest], "groups-2", repeats=1, harness=harness)
    assert results.complete
    assert list(carried_copies(harness, results)) == [method.name for method in copies]


CARRIER = """
import pandas as pd
import xlbench

KNOWN = pd.read_csv("small.csv", index_col=[0, 1])["score"]

class Carrier(xlbench.TwoWayMeans):
    name = "carrier"

    def predict(self, pairs):
        labels = [language.label for language in pairs.languages]
        copy = [KNOWN.get((labels[s], labels[t]), 50) for s, t in zip(pairs.source, pairs.target)]
        return (super().predict(pairs) + copy) / 2

@xlbench.hookimpl
def xlbench_predictors():
    return [Carrier]
"""


def test_submit_and_verify_refuse_a_copy(cli, submit):
    Path("carrier.py").write_text(CARRIER)
    ran = submit("carrier", "--plugin", "carrier.py")
    assert ran.status == 1
    assert "carries a copy of the scores of small" in ran.stderr
    assert not list(Path("leaderboard/entries").iterdir())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("xlbench.entries.submitting.carried_copies", lambda *_: {})
        assert submit("carrier", "--plugin", "carrier.py").status == 0
    ran = cli("verify", "--plugin", "carrier.py", "--format", "json")
    assert [(row["status"], "carries a copy" in row["detail"]) for row in ran.json] == [("failed", True)]
