import io

import numpy as np
import pandas as pd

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
