import math

import pandas as pd
import pytest

import xlbench
from xlbench.advice.estimates import limits_of


@pytest.mark.parametrize(
    ("metric", "limits"),
    [
        ("accuracy", (0, 100)),
        ("performance", (0, 100)),
        ("perplexity", (1, math.inf)),
        ("loss", (0, math.inf)),
        *((change, (-math.inf, math.inf)) for change in ("f1 gain", "f1 improvement", "error reduction")),
    ],
)
def test_a_metric_has_its_range_and_a_change_in_it_has_none(metric, limits):
    frame = pd.DataFrame({"source": ["eng", "deu"], "target": ["deu", "eng"], metric: [20.0, 30.0]})
    assert limits_of(xlbench.read_matrix(frame)) == limits
