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


@pytest.mark.parametrize("format", ["table", "json", "markdown", "latex"])
def test_a_long_table_says_what_a_short_one_does(format, monkeypatch):
    text = tables.render(FRAME, format)
    monkeypatch.setattr(tables, "LONG", 3)
    assert tables.render(FRAME, format) == text


def test_a_long_csv_holds_what_a_short_one_does(monkeypatch):
    csv = tables.to_csv(FRAME)
    monkeypatch.setattr(tables, "LONG", 1)
    pd.testing.assert_frame_equal(*(pd.read_csv(io.StringIO(each)) for each in (tables.to_csv(FRAME), csv)))


def test_json_keeps_odd_names_and_texts():
    records = [{'100% "s"': "a, b", "%s": 0.1 + 0.2}, {'100% "s"': None, "%s": 1e300}]
    assert json.loads(tables.render(pd.DataFrame(records), "json")) == records
    assert json.loads(tables.render(FRAME[:0], "json")) == []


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
