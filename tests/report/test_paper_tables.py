import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt

import xlbench


def scores(*rows, **shared):
    usual = {
        "matrix": "m",
        "protocol": "lolo",
        "view": "all",
        "metric": "skill",
        "low": np.nan,
        "high": np.nan,
    }
    usual |= {"status": "ok", "control": False, "reason": None, "uses": (), "rank": 2, "tied": False}
    return pd.DataFrame([usual | shared | row for row in rows]).astype({"tied": "boolean", "rank": "Int64"})


def lines(markdown):
    return [line.strip("| ").split(" | ") for line in markdown.splitlines() if line.startswith("|")]


TWO = scores(
    {"method": "plain", "value": 0.0, "control": True, "rank": 3},
    {"method": "close", "value": 0.4, "tied": True, "uses": ("model",)},
    {"method": "best", "value": 0.5, "rank": 1, "tied": True, "reason": "not re-run"},
    {"method": "broken", "value": np.nan, "status": "failed", "rank": None, "tied": None},
    {"matrix": "n", "method": "plain", "value": 0.0, "control": True, "rank": 1, "tied": True},
    {"matrix": "n", "method": "close", "value": -0.25},
)


def test_methods_by_matrices():
    table = xlbench.paper_table(TWO, "markdown")
    assert lines(table)[:1] + lines(table)[2:] == [
        ["Method", "m", "n"],
        ["best (n)", "**0.500**", "–"],
        ["close (m)", "0.400†", "-0.250"],
        ["*Controls*"],
        ["plain", "0.000", "**0.000**"],
    ]
    for said in (
        "share of the squared error",
        "higher is better",
        "not re-run",
        "pretrained",
        "Failed: broken",
    ):
        assert said in table
    assert MarkdownIt("commonmark").enable("table").render(table).count("<strong>") == 2
    latex = xlbench.paper_table(TWO)
    assert r"close\textsuperscript{m} & 0.400\rlap{$^\dagger$} & $-$0.250 \\" in latex
    assert latex.index("close") < latex.rindex(r"\midrule") < latex.index("plain")


def test_a_table_for_each_matrix_by_protocol():
    table = xlbench.paper_table(TWO, "markdown", across="protocols")
    assert [line for line in lines(table) if line[0] == "Method"] == [["Method", "lolo"]] * 2


def test_an_untested_tie_is_not_marked_and_the_caption_says_so():
    rows = [{"method": "a", "value": 0.2}, {"method": "b", "value": 0.1, "rank": 1}]
    table = xlbench.paper_table(scores(*rows, metric="rmse", tied=None), "markdown", rank_by="rmse")
    assert lines(table)[2:] == [["b", "**0.100**"], ["a", "0.200"]]
    assert "†" not in table and "Ties are not tested." in table and "lower is better" in table


def test_rankers_get_a_table_of_regret():
    regret = scores({"method": "ranker", "value": 0.3, "rank": 1}, metric="regret", view="new-target")
    skill, rest = xlbench.paper_table(pd.concat([TWO, regret]), "markdown").split("Skill under lolo")
    assert "ranker" not in skill and "| ranker | **0.300** |" in rest and "Regret under lolo" in rest


def test_a_suite_s_stand_in_protocol_shares_the_table(small_matrix, tmp_path):
    for name in ("a", "b"):
        (tmp_path / f"{name}.toml").write_text('version = 1\nfile = "small.csv"')
    (tmp_path / "suites").mkdir()
    suite = 'version = 1\nmatrices = ["a", "b"]\nprotocols = ["lolo"]\nrepeats = 1'
    suite += '\n[instead.b]\nlolo = "groups-4"'
    (tmp_path / "suites/both.toml").write_text(suite)
    table = xlbench.evaluate((), "mean", suite="both", registry=tmp_path).table("markdown")
    assert [name for name in lines(table)[0] if "CI" not in name] == ["Method", "a", "b", "average"]
    assert "On b, groups-4 stands in for lolo." in table and "each of 4 random groups" in table


def test_many_methods_on_many_matrices_fit_their_pages(pdflatex):
    rows = [
        {"matrix": f"massive-intent-smollm-{m}", "method": f"forest(trees={k}, a_b&c)", "value": -k / 70}
        for m in range(21)
        for k in range(64)
    ]
    latex = xlbench.paper_table(scores(*rows, low=-1.0, high=1.0, tied=True))
    assert latex.count(r"\dagger$}") == len(rows)
    assert "multiply defined" not in pdflatex(latex)


@pytest.mark.parametrize(
    "wrong", [{"format": "docx"}, {"across": "rows"}, {"rank_by": "mae"}, {"view": "paper"}]
)
def test_bad_options_are_named(wrong):
    with pytest.raises(xlbench.InputError, match=next(iter(wrong.values()))):
        xlbench.paper_table(TWO, **wrong)


def test_saved_tables_follow_rank_by_and_leave_with_their_run(cli, small_matrix, tmp_path):
    options = [
        "run",
        small_matrix,
        "-m",
        "mean",
        "-m",
        "script-ridge",
        "--out",
        tmp_path / "out",
        "--rank-by",
    ]
    printed = cli(*options, "mae", "-p", "lolo", "--format", "markdown").stdout
    assert printed == (tmp_path / "out/scores.md").read_text(encoding="utf-8")
    assert lines(printed)[0][1] == "mae"
    assert cli(*options, "macro-skill", "-p", "lolo").status == 2  # lolo has no groups
    assert {path.suffix for path in (tmp_path / "out").iterdir()} == {".csv", ".json", ".html", ".bib"}


def test_a_comparison_names_its_two_methods(cli, small_matrix):
    ran = cli("compare", "mean", "script-ridge", small_matrix, "-p", "lolo", "--format", "markdown")
    assert lines(ran.stdout)[0][3:6] == ["mean", "script-ridge", "difference"]


def test_a_method_may_lack_all_the_matrices_of_a_page():
    rows = [{"matrix": f"m{m}", "method": "a", "value": 0.5} for m in range(12)]
    latex = xlbench.paper_table(scores(*rows, {"matrix": "m0", "method": "b", "value": 0.25}))
    assert latex.count(r"\caption") == 2 and latex.count("0.250") == 1


@pytest.mark.parametrize(
    ("value", "shown"), [(1234.5678, "1235"), (999.7, "1000"), (13.04, "13.0"), (0.01234, "0.0123")]
)
def test_an_error_of_any_size_keeps_its_digits(value, shown):
    table = xlbench.paper_table(
        scores({"method": "a", "value": value}, metric="mae"), "markdown", rank_by="mae"
    )
    assert lines(table)[2] == ["a", shown]


def test_tables_and_figures_name_the_view_that_they_hold(cli, small_matrix):
    results = xlbench.evaluate(small_matrix, ["mean", "random"], ["lolo", "loso"], view="new-source")
    for metric, follows in [("skill", True), ("regret", False), ("macro-skill", False)]:
        assert ("new-source" in results.table("markdown", rank_by=metric)) == follows
        for kind in ("board", "by-matrix"):
            text = " ".join(each.get_text() for each in results.plot(kind, rank_by=metric).texts)
            assert ("new-source" in text) == follows
            assert f"{'lower' if metric == 'regret' else 'higher'} is better" in text
    ran = cli(
        "run", small_matrix, "-m", "mean", "-p", "loso", "--rank-by", "macro-skill", "--view", "new-source"
    )
    assert "macro-skill under loso, view all" in ran.stdout
