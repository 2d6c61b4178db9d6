"""The page in Chromium. Expected scores come from the run's own table, which the page never sees whole."""

import io
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

import xlbench

from .page_reading import download, matches, names, numbers, scored, shown

MARKUP, FORMULA = "<script>alert(1)</script>", "=1+1"


def test_switches_change_the_board_and_survive_a_reload(visit, local_run):
    results, folder = local_run
    page = visit(folder)
    assert matches(page, results)
    page.get_by_role("radio", name="loso").check()
    page.get_by_role("radio", name="new-source").check()
    page.get_by_label("Metric").select_option("rmse")
    assert matches(page, results, protocol="loso", view="new-source", metric="rmse")
    page.reload()
    assert matches(page, results, protocol="loso", view="new-source", metric="rmse")
    page.go_back()
    page.locator("#board th.main", has_text="skill").wait_for()
    assert matches(page, results, protocol="loso", view="new-source")
    page.get_by_label("Metric").select_option("regret")
    assert matches(page, results, protocol="loso", view="new-target", metric="regret")
    assert page.get_by_role("radio", name="new-source").is_disabled()


def test_a_hash_that_names_nothing_gives_the_first_board(visit, local_run):
    results, folder = local_run
    assert matches(visit(folder, "#matrix=__proto__&metric=constructor&view=%&sort=x:y&method=1"), results)


def test_every_metric_draws(visit, local_run):
    sweep = """() => ["protocol=lolo&view=paper", "protocol=loso"].flatMap((board) =>
        JSON.parse(document.getElementById("data").textContent).metrics.map(({ name }) => {
            history.replaceState(null, "", `#${board}&metric=${name}`);
            dispatchEvent(new Event("hashchange"));
            return /NaN|undefined|Infinity|object /.test(document.querySelector("main").innerHTML);
        }))"""
    assert set(visit(local_run[1]).evaluate(sweep)) == {False}


def test_columns_sort_both_ways_by_keyboard(visit, local_run):
    results, folder = local_run
    page = visit(folder)
    methods = "#board tbody:first-of-type"
    regret = scored(results, view="new-target", metric="regret").drop("english-first")["value"].sort_values()
    page.locator("#board").get_by_role("button", name="regret").focus()
    for direction, order in [("ascending", list(regret)), ("descending", list(regret)[::-1])]:
        page.keyboard.press("Enter")
        assert list(regret[page.locator(f"{methods} th button").all_inner_texts()]) == pytest.approx(order)
        assert page.locator(f"#board th[aria-sort={direction}]").inner_text() == "regret"
    page.get_by_role("radio", name="all").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    assert matches(page, results, view="new-target")


def test_each_kind_of_row_has_its_place(visit, local_run):
    results, folder = local_run
    page = visit(folder)
    groups = [body.locator("th button").all_inner_texts() for body in page.locator("#board tbody").all()]
    assert [set(group) for group in groups] == [
        {"script-ridge", "source-mean", "two-way-means", "mean"},
        {"english-first"},
        {"absent", "broken"},
    ]
    assert page.locator("#board td.rank span").all_inner_texts()[-1] == "4"
    absent, broken = page.locator("#board .problem").all_inner_texts()
    assert absent.startswith("unavailable") and "needs a download" in absent
    assert broken.startswith("failed") and MARKUP in broken
    page.get_by_role("radio", name="loso").check()
    page.get_by_label("Metric").select_option("mae")
    expected = scored(results, "loso", "all", "mae")
    assert 1 < expected["tied"].sum() < len(expected)
    for name, row in expected.iterrows():
        rank = page.locator("#board tr", has=page.get_by_role("button", name=name, exact=True)).locator(
            ".rank"
        )
        assert rank.inner_text() == f"{row['rank']}{'=' * row.tied}"
    assert "Not proven" in (verdict := page.locator(".verdict").inner_text()) and "could be chance" in verdict


def test_bars_share_a_linear_scale(visit, local_run):
    results, folder = local_run
    page, expected = visit(folder, "#metric=pearson"), scored(results, metric="pearson")
    spans = {
        name: page.locator("#board tr", has_text=name).locator(".span").bounding_box()
        for name in ("two-way-means", "source-mean")
    }
    (a, first), (b, second) = [(expected.loc[name], box) for name, box in spans.items()]
    pixels = first["width"] / (a.high - a.low)
    assert second["width"] == pytest.approx(pixels * (b.high - b.low), abs=2)
    assert second["x"] - first["x"] == pytest.approx(pixels * (b.low - a.low), abs=2)


def test_the_paper_view_never_ranks(visit, local_run):
    results, folder = local_run
    page = visit(folder, "#view=paper&metric=pearson")
    assert matches(page, results, view="paper", metric="pearson")
    assert "never ranks" in page.locator("#board .notice").inner_text()
    assert set(page.locator("#board td.rank").all_inner_texts()) == {""}
    assert page.locator(".verdict, #board .top, .scatter").count() == 0
    assert pd.read_csv(io.StringIO(download(page, "CSV")))["rank"].isna().all()


def test_downloads_are_the_board_as_sorted(visit, local_run):
    results, folder = local_run
    page = visit(folder, "#sort=method:descending")
    table = pd.read_csv(io.StringIO(download(page, "CSV")), index_col="method")
    assert list(table.index) == names(page)
    expected = scored(results)
    for column, theirs in [("skill", "value"), ("low", "low"), ("high", "high"), ("rank", "rank")]:
        assert table[column].dropna().to_dict() == pytest.approx(expected[theirs].to_dict(), abs=6e-4)
    assert table.loc["broken", "status"] == "failed"
    latex = download(page, "LaTeX")
    rows = [line for line in latex.splitlines() if line.endswith(r"\\")]
    assert {row.count(" & ") for row in rows} == {6} and len(rows) == 1 + len(table)
    assert "of methods that use anything" in latex
    assert f"source-mean & ${expected['value']['source-mean']:.3f}$" in latex
    assert "two-way-means (control) &" in latex and "english-first (ranker, control) &" in latex


def test_groups_and_languages(visit, local_run):
    results, folder = local_run
    page = visit(folder, "#protocol=loso")
    groups = results.groups.query("method == 'script-ridge'")
    assert page.locator("#groups thead button").all_inner_texts()[1:] == list(groups["group"])
    cells = page.locator("#groups tr", has_text="script-ridge").locator("td")
    assert numbers(cells) == pytest.approx(list(groups["skill"]), abs=0.006)
    sizes = page.locator("#groups tr", has_text="training pairs").locator("td")
    assert numbers(sizes) == list(groups["train_pairs"])

    page = visit(folder)
    held_out = results.predictions.query("protocol == 'lolo' and fold == 'fin'")
    error = ((held_out["predicted"] - held_out["score"]) ** 2).groupby(held_out["method"]).sum()
    skill = 1 - error / error["two-way-means"]
    page.get_by_label("Find a language").first.fill("finnish")
    assert page.locator("#languages thead button").all_inner_texts()[1:] == names(page)[:4]
    assert page.locator("#languages tbody th").all_inner_texts() == ["fin (Finnish)"]
    assert numbers(page.locator("#languages td")) == pytest.approx(list(skill[names(page)[:4]]), abs=0.006)


def test_awkward_names_stay_text(visit, published):
    page = visit(published)
    assert {MARKUP, FORMULA} < set(names(page))
    for name in (MARKUP, FORMULA):
        page.locator("#board").get_by_role("button", name=name).click()
        facts = page.locator("dialog .facts div").all_inner_texts()
        assert {f"cite\n{name}", f"author\n{name}"} < set(facts)
        page.keyboard.press("Escape")
    assert MARKUP in page.locator("#stale").inner_text()
    assert page.locator("script").count() == 2
    assert {MARKUP, "'=1+1"} < set(pd.read_csv(io.StringIO(download(page, "CSV")))["method"])
    assert r"& \textless{}script\textgreater{}alert(1)\textless{}/script\textgreater{} &" in download(
        page, "LaTeX"
    )


def test_downloads_escape_as_the_command_line_does(visit, small_matrix, tmp_path):
    awkward = ["__proto__", '@a,"b"', "\\input{x}\n%$#_~^&", " -1", "</script><!--", "Nǁng"]
    mean = xlbench.Harness().method("mean")
    methods = [xlbench.Method(name, mean.predictor) for name in awkward]
    xlbench.evaluate(small_matrix, methods, "lolo", out=tmp_path / "out")
    page, frame = visit(tmp_path / "out"), pd.DataFrame({"method": awkward})
    ours, theirs = (
        pd.read_csv(io.StringIO(text)) for text in (download(page, "CSV"), xlbench.render(frame, "csv"))
    )
    assert set(ours["method"]) == set(theirs["method"])
    latex = download(page, "LaTeX")
    for line in xlbench.render(frame, "latex").splitlines()[6:-2]:
        assert "& " + line.removesuffix(r"\\") + "&" in latex


def test_the_downloaded_latex_compiles_and_fits(visit, small_matrix, tmp_path, pdflatex):
    methods = {"ǃXóõ": "script-ridge", "a_b&c": "uriel-ridge", "two-way-means": "two-way-means"}
    xlbench.evaluate(small_matrix, methods, ["lolo", "loso", "lofo"], out=tmp_path / "out")
    latex = download(visit(tmp_path / "out"), "LaTeX")
    assert "!Xóõ" in latex and "Output written" in pdflatex(latex)


def test_a_suite_leads_to_its_matrices_and_keeps_stale_entries_out(visit, published):
    page = visit(published)
    assert page.locator("#choose-matrix option").all_inner_texts() == ["both", "one", "two", "one/alone"]
    assert "mean" not in names(page)
    assert "older data (two)" in page.locator("#stale tr", has_text="mean").inner_text()
    mean = shown(page)["script-ridge"]
    each = numbers(page.locator("#matrices tr", has_text="script-ridge").locator("td"))
    assert sum(each) / 2 == pytest.approx(mean, abs=0.006)
    assert page.locator(".scatter .point").count() == len(shown(page))
    page.get_by_role("button", name="Open two").click()
    assert shown(page)["script-ridge"] == pytest.approx(each[1], abs=0.006)
    page.get_by_label("Metric").select_option("pearson")
    assert "Unknown" in (verdict := page.locator(".verdict").inner_text()) and "not tested here" in verdict


def test_the_board_can_be_limited_to_methods_that_use_the_same(visit, small_matrix, tmp_path):
    methods = ["nearest-udhr", "english-first", "random"]
    results = xlbench.evaluate(small_matrix, methods, "new-study", out=tmp_path / "run", jobs=0)
    page = visit(tmp_path / "run")
    assert page.locator("#board tr", has_text="nearest-udhr").locator(".tag").inner_text() == "model"
    assert "Uses a pretrained model" in page.inner_text("#board .legend")
    page.get_by_label("Uses").select_option("none")
    left = scored(results, "new-study", "new-target", "regret").drop("nearest-udhr")
    assert names(page) == list(left.sort_values("value").index)
    assert [rank[0] for rank in page.locator("#board tbody td.rank").all_inner_texts()] == ["1", "2"]


def test_a_limit_that_hides_the_best_tests_ties_anew(visit, registry, tmp_path):
    class Modelled(xlbench.TwoWayMeans):
        name, uses, control = "modelled", ("model",), False

        def predict(self, pairs):
            scripts = pd.Series([language.script for language in pairs.languages]).to_numpy()
            return super().predict(pairs) + 8 * (scripts[pairs.source] == scripts[pairs.target])

    plain = ["two-way-means", "english-first", "mean", "random"]
    options = {"registry": [registry], "jobs": 0}
    everyone = xlbench.evaluate("one", [Modelled, *plain], "lolo", out=tmp_path / "run", **options)
    assert scored(everyone, view="new-target", metric="regret")["rank"]["modelled"] == 1
    expected = scored(xlbench.evaluate("one", plain, "lolo", **options), view="new-target", metric="regret")
    assert expected["tied"].sum() > 1
    page = visit(tmp_path / "run", "#uses=none&metric=regret")
    ranks = dict(zip(names(page), page.locator("#board tbody .rank").all_inner_texts(), strict=True))
    assert ranks == {name: f"{row['rank']}{'=' * row.tied}" for name, row in expected.iterrows()}


def test_a_dark_phone_needs_no_sideways_scrolling(visit, local_run, published):
    for folder in (local_run[1], published):
        page = visit(folder, viewport={"width": 360, "height": 740}, color_scheme="dark")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.locator("#board .scroller").evaluate("box => box.scrollWidth - box.clientWidth") == 0
        assert max(Image.open(io.BytesIO(page.screenshot())).convert("RGB").getpixel((2, 2))) < 40


def test_a_run_in_which_nothing_worked_still_has_a_page(visit, no_mirror, tmp_path):
    xlbench.evaluate("xpos", "mean", "lolo", out=tmp_path / "out")
    assert visit(tmp_path / "out").locator("#board .problem").inner_text().startswith("unavailable")


def test_the_screenshot_tool(browser, published, tmp_path):
    tool = Path(__file__).parents[2] / "tools" / "screenshot.py"
    subprocess.run([sys.executable, tool, published / "index.html", tmp_path / "board.png"], check=True)
    picture = Image.open(tmp_path / "board.png")
    assert picture.width > picture.height > 600 and len(picture.getcolors(10**6)) > 100
