"""What a newcomer must learn from the page in Chromium, and links and keys that do what they say."""

import io
import re
from pathlib import Path

import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor

import xlbench

from .page_reading import download, matches, names, numbers, scored, shown

PHONE = {"width": 375, "height": 667}
LEADERBOARD = Path(__file__).parents[2] / "leaderboard"


@pytest.mark.parametrize("screen", [PHONE, {"width": 1280, "height": 720}])
def test_the_first_screen_explains_the_board(visit, published, screen):
    page = visit(published, viewport=screen)
    for words in (
        "A matrix holds",
        "Higher is better",
        "squared error",
        "Is the lead real?",
        "Holds out each",
    ):
        box = page.get_by_text(words).first.bounding_box()
        assert box["y"] + box["height"] < screen["height"], words
    assert page.locator("#board tbody th").first.bounding_box()["y"] < screen["height"]
    assert page.get_by_role("link", name="Submit").bounding_box()["y"] < 60


def test_it_says_how_to_submit_and_cite(visit, published):
    page = visit(published, "#metric=regret")
    page.get_by_role("link", name="Submit").click()
    assert abs(page.locator("#submit").bounding_box()["y"]) < 150 and page.url.endswith("#metric=regret")
    assert re.search("pip install.*xlbench submit.*pull request", page.inner_text("#submit"), re.DOTALL)
    assert "@misc{xlbench," in page.inner_text("#cite")
    assert {"lolo", "matrix", "tied", "regret"} < set(page.locator("#glossary dt").all_inner_texts())
    assert "=1+1" in page.locator("#board td.author").all_inner_texts()


def test_bibtex_is_that_of_the_command_line(visit, local_run):
    results, folder = local_run
    page = visit(folder)
    assert download(page, "BibTeX") == xlbench.cite(results)
    page.locator("#board").get_by_role("button", name="source-mean").click()
    assert "A source is as good as it was" in (own := page.inner_text("dialog pre")) and own.count("@") == 1


def test_a_lead_on_home_ground_is_marked(visit, published):
    page = visit(published, "#matrix=two&metric=regret")
    assert "developed on both" in page.locator("#board tr", has_text="script-ridge").inner_text()
    page = visit(published, "#matrix=one/alone&metric=regret")
    assert "developed" not in page.inner_text(".verdict")
    page = visit(published, "#matrix=one/alone&metric=within-skill")
    assert re.search("script-ridge leads.*developed on both", page.inner_text(".verdict"))


def test_a_run_marks_home_ground_on_its_page_and_in_its_tables(visit, local_run, registry, small_matrix):
    results, folder = local_run
    assert "developed on both" in visit(folder).inner_text(".verdict")
    assert "script-ridge (d)" in (table := results.table("markdown")) and "(d) Developed on" in table
    methods, options = ["script-ridge", "mean"], {"registry": [registry], "jobs": 0}
    by_protocol = xlbench.evaluate((), methods, suite="both", **options).table("markdown", across="protocols")
    assert by_protocol.count("script-ridge (d)") == 3 and "mean (d)" not in by_protocol
    assert "(d)" not in xlbench.evaluate(small_matrix, methods, "lolo", **options).table("markdown")


def test_a_clear_lead_below_the_control_is_no_success(visit, registry, tmp_path):
    rivals = {"my-mean": DummyRegressor(), "lowest": DummyRegressor(strategy="quantile", quantile=0)}
    xlbench.evaluate("one", rivals, "lolo", registry=[registry], out=tmp_path, jobs=0)
    assert re.search(
        "my-mean leads.*loses to a model with no features", visit(tmp_path).inner_text(".verdict")
    )


def test_a_suite_s_mean_error_says_that_units_differ(visit, published):
    assert "large units" in visit(published, "#metric=rmse").inner_text(".summary")
    assert "large units" not in visit(published, "#matrix=one&metric=rmse").inner_text(".summary")


def test_another_suite_s_column_names_a_best_that_has_no_row_here(visit):
    page = visit(LEADERBOARD)
    best = page.locator("#protocols tfoot tr", has_text="its best").locator("td").last.inner_text().split()
    regrets = numbers(page.locator("#board tbody").nth(1).locator("td:nth-child(7)"))
    assert regrets == sorted(regrets) and len(regrets) > 2  # the rankers
    page.get_by_label("Matrix", exact=True).first.focus()
    page.keyboard.type("atlas-24")
    assert page.inner_text("#board h2") == "atlas-24"
    page = visit(LEADERBOARD, "#matrix=new-study")
    assert (best[0], float(best[1])) == next(iter(shown(page).items()))


def test_a_new_entry_on_one_matrix_leaves_old_links_alone(visit, published, clone, registry):
    before = shown(visit(published, "#matrix=one"))
    for path in clone.glob("entries/one-[12].json"):
        path.unlink()
    xlbench.leaderboard(clone, registry=[registry])
    assert shown(visit(clone, "#matrix=one")) == shown(visit(clone, "#matrix=both/one")) == before
    assert len(before) == 4 and "No rival" in visit(clone, "#matrix=one/alone").inner_text(".verdict")


def test_a_link_to_what_is_not_there_says_so(visit, published):
    page = visit(published, "#matrix=both&protocol=loso")
    assert "no result for protocol “loso” here, so this is lolo" in page.inner_text("#board .notice")
    assert (
        visit(published, "#matrix=both&protocol=lolo&view=all&metric=regret")
        .locator("#board .notice")
        .count()
        == 0
    )


def test_protocols_and_providers_stand_side_by_side(visit, local_run, published):
    results, folder = local_run
    cells = visit(folder).locator("#protocols tr", has_text="script-ridge").locator("td")
    expected = [scored(results, protocol)["value"]["script-ridge"] for protocol in ("lolo", "loso")]
    assert numbers(cells) == pytest.approx(expected, abs=6e-4)
    assert visit(published).locator("#worth tbody :is(th, td)").all_inner_texts() == [
        *["<script>alert(1)</script>", "+0.200 helps\n0.100 to 0.300", "+0.010 not tested\nno interval"],
        *["wals", "+0.050 no clear effect\n−0.020 to 0.120", "−0.040 hurts\n−0.070 to −0.010"],
    ]


def test_a_download_holds_the_view_that_it_names(visit, local_run):
    results, folder = local_run
    table = pd.read_csv(io.StringIO(download(visit(folder, "#metric=regret"), "CSV")), index_col="method")
    assert set(table["view"]) == {"new-target"}
    expected = scored(results, view="new-target")["value"].to_dict()
    assert table["skill"].dropna().to_dict() == pytest.approx(expected, abs=6e-4)


def test_a_menu_takes_a_typed_name_and_keys_make_one_step_of_history(visit, local_run):
    results, folder = local_run
    page = visit(folder)
    steps = page.evaluate("history.length")
    page.get_by_label("Metric").focus()
    page.keyboard.type("regret")
    assert matches(page, results, view="new-target", metric="regret")
    page.keyboard.press("ArrowDown")
    assert page.get_by_label("Metric").input_value() == "ndcg@3"
    assert page.evaluate("history.length") == steps + 1
    page.go_back()
    page.locator("#board th.main", has_text="skill").wait_for()
    assert page.get_by_label("Metric").input_value() == "skill"


def test_a_run_opens_as_it_was_ranked(visit, registry, tmp_path):
    options = {"rank_by": "mae", "view": "new-source", "registry": [registry], "jobs": 0}
    results = xlbench.evaluate("one", ["mean", "two-way-means"], "lolo", out=tmp_path / "run", **options)
    page = visit(tmp_path / "run")
    assert matches(page, results, view="new-source", metric="mae")
    assert page.get_by_label("Predicted when").input_value() == "new-source"
    page.get_by_role("radio", name="new-target").check()
    assert page.get_by_label("Predicted when").input_value() == "new-target"


def test_a_phone_shows_intervals_and_the_column_that_sorts(visit, local_run):
    results, folder = local_run
    page = visit(folder, "#sort=pearson:ascending", viewport=PHONE)
    row, expected = page.locator("#board tr", has_text="source-mean"), scored(results).loc["source-mean"]
    assert row.locator("small").is_visible()
    assert row.locator("small").inner_text() == f"{expected.low:.3f} to {expected.high:.3f}".replace("-", "−")
    pearson = scored(results, metric="pearson")["value"].sort_values()
    assert names(page)[:4] == list(pearson.index)
    assert numbers(page.locator("#board td.sorted:visible"))[:4] == pytest.approx(list(pearson), abs=6e-4)
    assert page.locator("#board .scroller").evaluate("box => box.scrollWidth - box.clientWidth") == 0


def test_predictions_made_elsewhere_are_marked_and_meet_no_limit(visit, local_run, registry, tmp_path):
    own = local_run[0].predictions.query("method == 'source-mean' and protocol == 'lolo'")
    own[["fold", "source", "target"]].assign(predicted=own["score"]).to_csv(
        tmp_path / "mine.csv", index=False
    )
    options = {"predictions": tmp_path / "mine.csv", "registry": [registry], "jobs": 0}
    xlbench.evaluate("one", ["mean", "nearest-udhr"], "lolo", out=tmp_path / "run", **options)
    page = visit(tmp_path / "run")
    assert re.search("mine leads.*not re-run", page.inner_text(".verdict"))
    assert "mine (not re-run) &" in download(page, "LaTeX")
    page.get_by_label("Uses").select_option("none")
    assert names(page) == ["mean"]


def test_a_table_that_goes_on_past_a_phone_s_edge_fades_there(visit):
    page = visit(LEADERBOARD, viewport=PHONE)
    fades = "id => getComputedStyle(document.querySelector(`#${id} .scroller`)).maskImage != 'none'"
    page.wait_for_function(fades, arg="protocols")
    assert not page.evaluate(fades, "board")


def test_a_protocol_s_description_has_its_size(small_matrix):
    assert "groups of 2 languages" in xlbench.evaluate(small_matrix, "mean", "leave-2").table("markdown")
