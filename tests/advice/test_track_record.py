import re

import numpy as np
import pandas as pd
import pytest

import xlbench
from xlbench.advice.trust import HeldOutTargets


@pytest.mark.parametrize(
    ("sources", "targets", "n_trained"), [(30, 500, 450), (30, 1500, 900), (1100, 20, 18)]
)
def test_a_very_large_matrix_is_tested_on_a_part(sources, targets, n_trained):
    languages = [xlbench.Language(f"l{i}", f"l{i}", None, None, f"l{i}") for i in range(sources + targets)]
    source, target = np.nonzero(np.ones((sources, targets)))
    pairs = xlbench.Pairs(languages, source, sources + target)
    folds = list(HeldOutTargets().folds(pairs, np.random.default_rng(0)))
    assert len(folds) == 10
    for fold in folds:
        assert len(np.unique(target[fold.train])) == n_trained
        assert len(np.unique(source[fold.train])) == min(sources, 1000)
        assert set(np.unique(source[fold.test])) == set(np.unique(source[fold.train]))
        assert not np.isin(pairs.target[fold.train], fold.held_out).any()


def test_one_group_of_targets_still_has_an_interval(monkeypatch):
    codes = [each.iso639_3 for each in xlbench.all_languages() if each.iso639_3 == each.key][:80]
    rng = np.random.default_rng(0)
    scores = pd.DataFrame(rng.normal(size=(80, 1)) + rng.normal(size=(80, 80)), codes, codes)
    monkeypatch.setattr("xlbench.advice.trust.ONE_GROUP_OVER", 0)
    found = xlbench.recommendation("lug", scores, method="two-way-means", reading={"rows": "source"}, jobs=0)
    assert re.search(r"Over 8 held-out targets .* \(95% interval", " ".join(found.remarks))
