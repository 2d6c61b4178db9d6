import numpy as np
import pandas as pd
import pytest

import xlbench


def all_pairs(table, labels=None):
    """Every pair of different languages. The table has a row a language."""
    table = pd.DataFrame(table, dtype=object)
    labels = labels or [f"l{position:03}" for position in range(len(table))]
    languages = [xlbench.Language(label, label, None, None, label) for label in labels]
    source, target = np.nonzero(~np.eye(len(table), dtype=bool))
    return xlbench.Pairs(languages, source, target, {"toy": xlbench.Features(table)})


def random_problem(n_languages=9, n_features=8, seed=0):
    """Pairs and scores. Features have gaps, cells of two codes, a copy, a constant and an empty column."""
    rng = np.random.default_rng(seed)
    cells = np.array(["a", "b", "c", "a|b", None], object)
    table = {f"f{i}": rng.choice(cells[: 2 + i % 4], n_languages) for i in range(n_features)}
    table |= {"copy": table["f0"], "constant": ["a"] * n_languages, "empty": [None] * n_languages}
    pairs = all_pairs(table)
    effects = rng.normal(size=(2, n_languages))
    alike = table["f0"][pairs.source] == table["f0"][pairs.target]
    return pairs, effects[0, pairs.source] + effects[1, pairs.target] + alike + rng.normal(
        size=len(pairs)
    ) / 2


@pytest.fixture(scope="session", name="all_pairs")
def all_pairs_fixture():
    return all_pairs


@pytest.fixture(scope="session", name="random_problem")
def random_problem_fixture():
    return random_problem
