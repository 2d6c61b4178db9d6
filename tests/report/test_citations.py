import re
from pathlib import Path

import pytest

import xlbench
from xlbench.report.bibtex import bibliography


def entries(text):
    found = re.findall(r"^@misc\{(.*?),\n(.*?)^\}", text, re.M | re.S)
    return {key: " ".join(fields.split()) for key, fields in found}


def test_a_citation_gives_its_fields_and_each_work_comes_once():
    first = "de Vries, Roe and von Doe 2022, A Title: With 100% (ACL; arXiv 1), Figure 2"
    found = entries(bibliography([("a", f"{first}; tables from Poe et al. 2020"), ("b", first), ("c", "")]))
    assert list(found) == ["xlbench", "devries2022", "poe2020"]
    assert found["devries2022"] == (
        r"author = {{de Vries} and {Roe} and {von Doe}}, title = {{A Title: With 100\%}}, year = {2022}, "
        "howpublished = {ACL; arXiv 1},"
    )
    assert found["poe2020"] == "author = {{Poe} and others}, year = {2020},"
    assert "author" not in found["xlbench"]


def test_two_works_of_one_author_and_year_get_two_keys():
    assert list(entries(bibliography([("a", "Roe 2020, One"), ("b", "Roe 2020, Two")])))[1:] == [
        "roe2020",
        "roe2020-2",
    ]


@pytest.mark.parametrize(
    "text", ["Doe, J. (2020). A title.", "Doe, Jane 2020, A title", "Our runs, unpublished"]
)
def test_other_text_is_not_taken_apart(text):
    [_, fields] = entries(bibliography([("a", text)])).values()
    assert f"howpublished = {{{text}}}" in fields and "author" not in fields


def test_every_registered_citation_compiles_and_says_nothing_new(pdflatex, tmp_path):
    catalog = xlbench.Harness().catalog
    text = xlbench.cite([*catalog.matrices, *catalog.methods, *catalog.providers])
    stated = [each.citation for each in [*catalog.methods.values(), *catalog.providers.values()]]
    stated += [source.info.citation for source in catalog.matrices.values()]
    known = set(re.findall(r"\w+", " ".join(stated))) | {"others"}
    for key, fields in list(entries(text).items())[1:]:
        assert set(re.findall(r"\w+", re.sub(r"\w+ = ", "", fields))) <= known | {key}
    assert "Output written" in pdflatex("", text)
    assert (tmp_path / "paper.bbl").read_text(encoding="utf-8").count(r"\bibitem") == len(entries(text)) > 20


def test_users_text_stays_text_and_their_bibtex_stays_theirs(pdflatex, tmp_path):
    own = "@article{mine,\n author={Roe, R.}, title={T}, journal={J}, year={2020}}"
    citations = [("me@home", r"ǃXóõ 2020, a_b&c } \input{x} $ # (日本 {)"), ("b", "}{ @misc{ %"), ("c", own)]
    text = bibliography(citations)
    assert own in text
    pdflatex("", text)
    assert (tmp_path / "paper.bbl").read_text(encoding="utf-8").count(r"\bibitem") == 4


def test_a_run_its_folder_and_its_names_cite_the_same(cli, tmp_path):
    results = xlbench.evaluate("atlas-24", ["uriel-ridge", "mean"], "loso", out=tmp_path)
    named = cli("cite", "ATLAS-24", "uriel-ridge", "mean")
    assert named.stdout == cli("cite", tmp_path).stdout == xlbench.cite(results)
    assert list(entries(named.stdout)) == ["xlbench", "longpre2026", "harmsen2026", "littell2017"]
    assert "mean" in named.stderr


def test_the_corpus_in_use_is_cited():
    assert "adelani2024" in entries(xlbench.cite("ngram-overlap", corpus="sib-200"))
    assert "adelani2024" not in entries(xlbench.cite("ngram-overlap"))


def test_a_run_of_the_first_release_is_cited():
    assert "xlbench" in entries(xlbench.cite(Path(__file__).parents[1] / "stored/results-1"))


def test_what_cannot_be_cited_is_named(cli, tmp_path):
    assert "atlas-24" in cli("cite", "atlas24").stderr
    for content in (None, "{", '{"version": 1, "citations": [[1, 2]]}'):
        if content:
            (tmp_path / "provenance.json").write_text(content)
        ran = cli("cite", tmp_path)
        assert ran.status == 2 and "does not hold whole xlbench results" in ran.stderr


def test_one_plugin_s_bibtex_cannot_break_the_others(pdflatex, tmp_path):
    own = "@misc{same, author={Roe}, title={%s}}"
    citations = [("a", "@misc{open, title={T}"), ("b", own % "One"), ("c", own % "Two"), ("d", "xlbench")]
    assert "Output written" in pdflatex("", bibliography(citations))
    assert (tmp_path / "paper.bbl").read_text(encoding="utf-8").count(r"\bibitem") == 5
