import numpy as np
import pytest

import xlbench
from xlbench.advice.trust import HeldOutTargets


@pytest.mark.parametrize(
    ("sources", "targets", "n_folds", "n_trained"),
    [(30, 500, 10, 450), (30, 1500, 10, 900), (1500, 1500, 1, 900)],
)
def test_a_very_large_matrix_is_tested_on_a_part(sources, targets, n_folds, n_trained):
    languages = [xlbench.Language(f"l{i}", f"l{i}", None, None, f"l{i}") for i in range(sources + targets)]
    source, target = np.nonzero(np.ones((sources, targets)))
    pairs = xlbench.Pairs(languages, source, sources + target)
    folds = list(HeldOutTargets().folds(pairs, np.random.default_rng(0)))
    assert len(folds) == n_folds
    for fold in folds:
        assert len(np.unique(target[fold.train])) == n_trained
        assert len(np.unique(source[fold.train])) == min(sources, 1000)
        assert set(np.unique(source[fold.test])) == set(np.unique(source[fold.train]))
        assert not np.isin(pairs.target[fold.train], fold.held_out).any()
