import io
import subprocess
import sys

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

from xlbench.report import Report, figure_bytes, file_names, interval_chart, null_histogram

MARKUP = '<script>alert("x")</script>'


def test_every_text_stays_text():
    report = Report(MARKUP, MARKUP)
    report.section(MARKUP)
    report.text(MARKUP)
    report.bullets([MARKUP])
    report.table("t", pd.DataFrame({MARKUP: [MARKUP]}), MARKUP, folded=True)
    report.figure("f", interval_chart([r"$\broken{$", "日本語"], [1, 2], label="$x"), MARKUP)
    page = report.html()
    assert "<script" not in page
    assert page.count("&lt;script&gt;alert(&#34;x&#34;)&lt;/script&gt;") == 11
    assert "http:" not in page and "https:" not in page


def test_files_are_those_announced():
    report = Report("Title")
    report.table("scores", pd.DataFrame({"label": ["=1+1", "a_b"], "value": [0.12345, np.nan]}))
    report.table(None, pd.DataFrame({"only on the page": [1]}))
    report.figure("null", null_histogram({"r": ([0.1, 0.2, np.nan], 0.7)}))
    files = report.files()
    assert sorted(files) == sorted(file_names(["scores"], ["null"]))
    assert files["scores.csv"] == "label,value\n'=1+1,0.12345\na_b,\n"
    assert r"a\_b" in files["scores.tex"]
    assert files["null.pdf"].startswith(b"%PDF") and b"/Type3" not in files["null.pdf"]
    assert imread(io.BytesIO(files["null.png"])).shape[1] > 600
    assert '<td class="number">0.123</td>' in files["report.html"]


def test_two_tables_cannot_share_a_name():
    report = Report("Title")
    for _ in range(2):
        report.table("same", pd.DataFrame({"a": [1]}))
    with pytest.raises(ValueError, match="two tables named 'same'"):
        report.files()


def test_a_long_table_is_cut_on_the_page_only():
    report = Report("Title")
    report.table("long", pd.DataFrame({"n": range(600)}))
    files = report.files()
    assert files["report.html"].count("<td") == 500
    assert "The first 500 of 600 rows" in files["report.html"]
    assert files["long.csv"].count("\n") == 601


def test_a_histogram_marks_the_null_mean_and_the_observed_value():
    [axes] = null_histogram({"r": ([0.0, 0.1, 0.5], 0.9)}).axes
    assert [line.get_xdata()[0] for line in axes.lines] == pytest.approx([0.2, 0.9])
    assert sum(bar.get_height() for bar in axes.patches) == 3


def test_a_figure_ignores_and_keeps_the_users_settings():
    def draw():
        return figure_bytes(interval_chart(["a"], [1], label="x"), "pdf")

    plain = draw()
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        assert draw() == plain
        assert matplotlib.rcParams["font.size"] == 30


def test_matplotlib_loads_only_to_draw_and_pyplot_never():
    code = (
        "import sys, xlbench.report as r; r.Report('t').html(); print('matplotlib' in sys.modules);"
        "r.figure_bytes(r.interval_chart(['a'], [1], label='x'), 'png');"
        "print('matplotlib.pyplot' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False", "False"]


def test_one_huge_interval_leaves_the_dots_readable():
    [axes] = interval_chart(list("abc"), [1, 2, 2], [0.5, 1.5, -90], [1.5, 2.5, 90], label="x").axes
    left, right = axes.get_xlim()
    assert -10 < left < 0 and 2.5 < right < 10


def test_a_chart_s_names_can_be_read_and_told_apart():
    sweep = [f"a-forest-with-a-long-name(features=wals, trees={trees})" for trees in (10, 20)]
    [axes] = interval_chart(["中文", "עברית", *sweep], [1, 2, 3, 4], label="x").axes
    chinese, hebrew, *cut = (text.get_text() for text in axes.get_yticklabels())
    assert chinese == "ZhongWen" and hebrew.isascii() and "?" not in hebrew
    assert [name[-9:] for name in cut] == ["trees=10)", "trees=20)"] and len(cut[0]) == 40
