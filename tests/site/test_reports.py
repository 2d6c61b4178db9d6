"""The reports of audit and reproduce, in Chromium on a phone's screen."""

import itertools

import numpy as np
import pandas as pd
import pytest

import xlbench
from xlbench_paper.reproduction import reproduce

WIDTH, HEIGHT = 375, 667
LEVELS = {"eng": 10, "deu": 20, "fin": 40, "rus": 80, "ukr": 160, "hin": 320, "mar": 640, "tur": 1280}


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    """Perplexities that depend on the source alone, and a method that has no features."""
    folder, pairs = tmp_path_factory.mktemp("audited"), list(itertools.permutations(LEVELS, 2))
    info = xlbench.MatrixInfo(metric="perplexity", higher_is_better=False, transform="log")
    matrix = xlbench.Matrix.from_pairs("m", *zip(*pairs, strict=True), [LEVELS[s] for s, _ in pairs], info)
    xlbench.examine(matrix, "english-first", metric="regret", replicates=19, out=folder)
    return folder


@pytest.fixture
def phone(browser):
    page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})

    def visit(path):
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == WIDTH
        return page

    yield visit
    page.close()


def test_the_first_screen_gives_the_metric_its_meaning_and_the_direction(phone, audited):
    page = phone(audited / "audit.html")
    assert "perplexity, lower is better" in page.locator(".subtitle").inner_text()
    meaning = page.locator("dl div", has_text="0 is the best source").first.bounding_box()
    assert meaning["y"] + meaning["height"] < HEIGHT
    page.wait_for_function(
        "() => getComputedStyle(document.querySelector('#section-2 .scroll')).maskImage != 'none'"
    )
    assert "In regret (lower is better)," in page.inner_text("main")
    terms = set(page.locator("dt").all_inner_texts())
    assert {"regret", "spearman", "ndcg@3", "new-target", "lolo", "control", "tied", "p"} <= terms


def test_a_method_without_features_is_not_said_to_have_any(phone, audited):
    text = phone(audited / "audit.html").inner_text("main")
    assert "The true identities" in text and "true features" not in text


def test_every_file_is_linked_and_every_link_is_a_file(phone, audited):
    links = phone(audited / "audit.html").locator(".files a:visible").all()
    assert {link.get_attribute("href") for link in links} == {path.name for path in audited.glob("audit-*")}


def tables_in(folder):
    return "\n".join(path.read_text(encoding="utf-8") for path in folder.glob("*.tex"))


def test_the_tables_compile(audited, pdflatex):
    assert "Output written" in pdflatex(tables_in(audited))


def test_sources_are_in_the_users_units(audited):
    table = pd.read_csv(audited / "audit-sources.csv", index_col="source")
    assert table["measured"].to_dict() == pytest.approx(LEVELS, rel=0.01)
    assert np.all((table["debiased"] > 10) & (table["debiased"] < 1280))


@pytest.mark.mirror
def test_the_papers_values_stand_beside_ours(phone, tmp_path, pdflatex):
    verdicts = reproduce(["E2"], out=tmp_path)
    table = phone(tmp_path / "report.html").locator("table:visible")
    assert table.locator("th").all_inner_texts()[:4] == ["quantity", "paper", "ours", "status"]
    papers = table.locator("td:nth-child(2)").all_inner_texts()
    assert list(map(float, papers)) == pytest.approx(list(verdicts["expected"]), abs=6e-4)
    status = table.locator("th", has_text="status").bounding_box()
    assert status["x"] + status["width"] <= WIDTH
    assert "Output written" in pdflatex(tables_in(tmp_path))
