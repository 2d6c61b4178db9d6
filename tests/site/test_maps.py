"""A run's heatmaps and languages in Chromium, on perplexities with labels as people write them."""

import itertools

import numpy as np
import pandas as pd
import pytest

import xlbench

from .page_reading import number, numbers

SOURCES = ["English", "Čeština", "srp_Latn", "srp_Cyrl", "Norwegian Bokmål", "Norwegian Nynorsk", "hi", "fi"]
CODES = "de fr es it pt nl sv da pl ru uk bg el hu et tr ar he fa ur bn ta te th vi id ja ko sw yo"
TARGETS = [*SOURCES, *CODES.split()]
PIXEL = "(map, [x, y]) => [...map.getContext('2d').getImageData(x, y, 1, 1).data]"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """English is every target's best source, one pair is far off, and Zulu has no score."""
    folder, rng = tmp_path_factory.mktemp("perplexities"), np.random.default_rng(0)
    scores = {
        (source, target): round(rng.uniform(5, 9) if source == "English" else rng.uniform(40, 90), 2)
        for source, target in itertools.product(SOURCES, TARGETS)
        if source != target
    } | {("hi", "ja"): 7665.2, ("hi", "zu"): None}
    table = pd.Series(scores, name="perplexity").rename_axis(["source", "target"])
    table.to_csv(folder / "scores.csv")
    methods = ["two-way-means", "english-first"]
    return xlbench.evaluate(
        folder / "scores.csv", methods, "lolo", out=folder / "out", jobs=0
    ), folder / "out"


def labels(page, axis):
    return page.locator(f".maps figure:first-child .{axis} span").all_inner_texts()


def place(page, source, target):
    return [labels(page, "targets").index(target), labels(page, "sources").index(source)]


def readout(page):
    return [text.split()[-1] for text in page.locator(".readout span").all_inner_texts()]


def test_a_cell_reads_out_in_the_units_of_the_file(visit, run):
    results, folder = run
    page = visit(folder)
    (x, y), cells = place(page, "hi", "ja"), page.locator(".map").first
    box = cells.bounding_box()
    cells.hover(position={"x": (x + 0.5) * box["width"] / 39, "y": (y + 0.5) * box["height"] / 8})
    rows = results.predictions.query("method == 'two-way-means' and view == 'new-target'")
    predicted = rows.set_index(["source", "target"])["predicted"]["hi", "ja"]
    measured, *others = readout(page)
    assert measured == "7665.2"
    assert list(map(number, others)) == pytest.approx([predicted, predicted / 7665.2], rel=0.005)
    assert "perplexity, lower is better, scored in logs" in page.inner_text("#board .lede")
    assert "lower is better; log colours" in page.locator("figcaption").first.inner_text()
    assert page.locator("figcaption .legend").first.inner_text().startswith("≥")
    assert page.locator(".errors strong").first.inner_text() == "hi (Hindi) → ja (Japanese)"


def test_zero_is_read_as_zero(visit, tmp_path):
    pairs = list(itertools.permutations(["eng", "deu", "fra", "rus"], 2))
    values = [(-1.3, 0.7)[i % 2] * (source != "deu") for i, (source, _) in enumerate(pairs)]
    matrix = xlbench.Matrix.from_pairs("m", *zip(*pairs, strict=True), values)
    xlbench.evaluate(matrix, "mean", "lolo", out=tmp_path / "out", jobs=0)
    page = visit(tmp_path / "out", "#find=deu")
    page.locator(".map").first.press("ArrowLeft" if place(page, "deu", "deu")[0] else "ArrowRight")
    assert readout(page)[0] == "0"


def test_a_rankers_best_source_has_the_colour_of_the_best_scores(visit, run):
    page = visit(run[1], "#method=english-first")
    assert "place for its target, 1 is best" in page.locator("figcaption").nth(1).inner_text()
    for canvas in page.locator("canvas").all():
        best, other = (sum(canvas.evaluate(PIXEL, place(page, source, "de"))) for source in ("English", "fi"))
        assert best < other


@pytest.mark.parametrize("width", [375, 1280])
def test_every_language_has_its_label_and_can_be_found(visit, run, width):
    page = visit(run[1], viewport={"width": width, "height": 700})
    assert sorted(labels(page, "sources")) == sorted(SOURCES)
    assert sorted(labels(page, "targets")) == sorted([*TARGETS, "zu"])
    assert page.locator(".corner").first.inner_text().split() == ["target", "→", "source", "↓"]
    frames = [frame.bounding_box() for frame in page.locator(".frame").all()]
    assert max(frame["x"] + frame["width"] for frame in frames) > 0.94 * width
    assert page.evaluate("document.documentElement.scrollWidth") == width
    page.locator("#search-find").fill("cestina, yoruba")
    assert page.locator("figure:first-child .found").all_inner_texts() == ["Čeština", "yo", "Čeština"]
    page.locator("#search-find").fill("deu")
    assert page.locator("figure:first-child .found").all_inner_texts() == ["de"]
    page.locator("#search-language").fill("ces")
    assert page.locator("#languages tbody th").all_inner_texts() == ["Čeština (Czech)"]
    page.locator("#search-find").fill("yo")
    for part in (page.locator(".targets .found").first, page.locator(".readout")):
        box = part.bounding_box()
        assert 0 < box["x"] < width and 0 < box["y"] < 700
    page.locator("#search-find").fill("klingon")
    assert "No language" in page.inner_text(".readout")


def test_a_gap_is_no_colour_of_the_ramp_in_the_dark(visit, run):
    page = visit(run[1], color_scheme="dark")
    assert page.locator("canvas").last.evaluate(PIXEL, place(page, "hi", "zu")) == [0, 0, 0, 0]
    hatch = page.locator(".map").last.evaluate(
        "map => getComputedStyle(map).backgroundImage.match(/rgb.(\\d+)/)[1]"
    )
    assert int(hatch) > 120


def test_languages_keep_their_labels_and_sort_under_fixed_headings(visit, run):
    page = visit(run[1], "#metric=regret")
    rows = page.locator("#languages tbody th").all_inner_texts()
    assert {"English", "Čeština (Czech)", "srp_Cyrl + srp_Latn (Serbian)"} < set(rows)
    page.locator("#languages").get_by_role("button", name="english-first").click()
    column = page.locator("#languages thead button").all_inner_texts().index("english-first") + 1
    regrets = numbers(page.locator(f"#languages td:nth-child({column})"))
    assert regrets == sorted(regrets) and regrets[0] < regrets[-1]
    top = page.locator("#languages thead th").last.bounding_box()["y"]
    assert page.locator("#languages .scroller").evaluate("box => (box.scrollTop = 200, box.scrollTop)") == 200
    assert page.locator("#languages thead th").last.bounding_box()["y"] == pytest.approx(top, abs=1)
