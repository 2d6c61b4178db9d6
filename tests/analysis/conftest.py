import itertools

import numpy as np
import pandas as pd
import pytest

import xlbench

CODES = ["eng", "deu", "fra", "fin", "hun", "rus", "ukr", "hin", "mar", "tur", "heb", "tha"]


class Planted(xlbench.FeatureProvider):
    """`signal` carries the scores of the `planted` matrix; the other columns carry nothing."""

    name = "planted"

    def compute(self, languages):
        rows = [CODES.index(language.label) for language in languages]
        rng = np.random.default_rng(1)
        table = pd.DataFrame({f"noise{i}": rng.choice(["a", "b"], len(CODES)) for i in range(4)})
        table["signal"] = ["a", "b"] * 6
        table["constant"] = "a"
        table["sparse"] = ["a"] * 3 + [None] * 9
        return xlbench.Features(table.iloc[rows].reset_index(drop=True).astype(object))


@pytest.fixture
def planted_harness():
    harness = xlbench.Harness()
    harness.features.providers["planted"] = Planted()
    return harness


@pytest.fixture
def planted():
    """Transfer is better by 1 between languages that agree on `signal`."""
    cells = list(itertools.permutations(range(len(CODES)), 2))
    values = [(s - t) % 2 == 0 for s, t in cells] + np.random.default_rng(0).normal(0, 0.2, len(cells))
    ends = [[CODES[i] for i in end] for end in zip(*cells, strict=True)]
    return xlbench.Matrix.from_pairs("planted", *ends, values)


@pytest.fixture
def planted_ridge(planted_harness):
    return planted_harness.method("ridge").with_features(["planted"]).with_params(standardize=False)
