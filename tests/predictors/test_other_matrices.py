import numpy as np
import pytest

import xlbench
from xlbench_builtin.xlpredict import XLPredict


@pytest.mark.parametrize("predictor", [xlbench.TwoWayMeans, XLPredict])
def test_another_matrix_s_pairs_are_refused(small_matrix, predictor):
    matrix = xlbench.load_matrix(small_matrix)
    own, again = (xlbench.featurize(each, predictor.features) for each in (matrix, small_matrix))
    model = predictor().fit(own, matrix.scores)
    assert model.predict(again) == pytest.approx(model.predict(own))
    with pytest.raises(xlbench.InputError, match="another matrix's languages"):
        model.predict(pairs=xlbench.load_matrix("atlas-24").pairs[:3])


def test_a_portable_predictor_takes_any_pairs(small_matrix):
    class Anywhere(xlbench.TwoWayMeans):
        portable = True

        def predict(self, pairs):
            return np.full(len(pairs), self.mean_)

    model = Anywhere().fit(xlbench.load_matrix(small_matrix).pairs, np.full(56, 3.0))
    assert list(model.predict(xlbench.load_matrix("atlas-24").pairs[:2])) == [3, 3]
