"""A fold that two protocols have in common is fitted once."""

import numpy as np
import pytest

import xlbench
from xlbench.authoring.specimen import specimen
from xlbench.engine.backends import InProcess


@pytest.mark.parametrize("method", ["random", "two-way-means"])
def test_a_family_of_one_language_is_not_fitted_again(method, monkeypatch):
    harness, matrix = xlbench.Harness(jobs=0, cache=False), specimen()
    methods, splits = [harness.method(method)], [harness.split(matrix, name) for name in ("lolo", "lofo")]
    alone = [harness.predict(matrix, methods, [split])[0] for split in splits]
    fitted, submit = [], InProcess.submit

    def counted(backend, payload, fold, timeout):
        fitted.append(fold.name)
        return submit(backend, payload, fold, timeout)

    monkeypatch.setattr(InProcess, "submit", counted)
    together = harness.predict(matrix, methods, splits)

    # Finnish, Turkish, Arabic and Korean are alone in their families; the other eight are Indo-European.
    assert len(splits[1].folds) == 5
    assert len(fitted) == 12 + 1
    for one, other in zip(alone, together, strict=True):
        np.testing.assert_array_equal(one.values, other.values)
