import io
import json

import numpy as np
import pandas as pd
import pytest

import xlbench
from xlbench.report import tables

FRAME = pd.DataFrame(
    {
        "source": ["中文", "=1+1", "a,b\nc", None],
        "score": [1.23456, np.nan, -2e-5, -1000.0],
        "runs": [1, 22, 3, 3],
        "measured": [True, False, False, True],
    }
)


def test_a_long_table_says_what_a_short_one_does(monkeypatch):
    text, csv = tables.to_text(FRAME), tables.to_csv(FRAME)
    monkeypatch.setattr(tables, "LONG", 1)
    assert tables.to_text(FRAME) == text
    pd.testing.assert_frame_equal(*(pd.read_csv(io.StringIO(each)) for each in (tables.to_csv(FRAME), csv)))


@pytest.mark.filterwarnings("error")
def test_json_has_null_for_all_that_is_unknown():
    frame = pd.DataFrame({"a": [np.inf, 1.5], "b": [None, True], "c": [("x",), ()], "d": [-np.inf, "inf"]})
    frame["e"] = pd.array([None, 2], "Int64")
    assert json.loads(tables.render(frame, "json")) == [
        {"a": None, "b": None, "c": ["x"], "d": None, "e": None},
        {"a": 1.5, "b": True, "c": [], "d": "inf", "e": 2},
    ]


def test_an_unknown_format_is_named():
    with pytest.raises(xlbench.InputError, match="tex"):
        tables.render(FRAME, "tex")
