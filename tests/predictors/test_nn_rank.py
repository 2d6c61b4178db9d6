import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.neighbors import NearestNeighbors

import xlbench
from xlbench_builtin.predictors.nn_rank import NnRank, Search


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.lists(st.integers(1, 12), min_size=5, max_size=5))
def test_votes_are_those_of_a_plain_search(seed, sizes):
    rng = np.random.default_rng(seed)
    vectors = [rng.normal(size=(size, 6)).astype(np.float32) for size in [9, 5, *sizes[2:]]]
    vectors = [rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in vectors]

    def votes(source, pool):
        owners = np.repeat(pool, [len(vectors[i]) for i in pool])
        search = NearestNeighbors(n_neighbors=5, metric="cosine").fit(np.vstack([vectors[i] for i in pool]))
        return np.sum(owners[search.kneighbors(vectors[0])[1]] == source)

    shares = Search(vectors, 5).shares(0, np.array([1, 2, 3, 4]), np.array([1, 2, 3]))
    expected = [*(votes(source, [1, 2, 3]) for source in (1, 2, 3)), votes(4, [1, 2, 3, 4])]
    assert np.floor(45 * shares).tolist() == expected


def test_a_source_without_text_comes_last_and_a_target_without_text_ties():
    search = Search([np.eye(2), None, -np.eye(2)], 5)
    without, opposite = search.shares(0, np.array([1, 2]), np.array([1, 2]))
    assert without < opposite
    assert len(set(search.shares(1, np.array([0, 2]), np.array([0, 2])))) == 1


@pytest.mark.parametrize("missing", ["xlbench_models.subwords", "huggingface_hub"])
def test_without_the_package_it_is_unavailable_with_the_remedy(monkeypatch, missing):
    monkeypatch.setitem(sys.modules, missing, None)
    pairs = xlbench.Pairs(xlbench.resolve_all(["en", "de"]), [0, 1], [1, 0])
    assert NnRank().fingerprint() is None
    with pytest.raises(xlbench.Unavailable, match=r"pip install \./plugins/xlbench_models"):
        NnRank().fit(pairs, np.ones(2)).predict(pairs)
