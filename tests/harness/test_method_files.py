"""Methods and suites from TOML, and what a saved run says about them."""

import pytest

import xlbench


@pytest.fixture
def method_file(tmp_path):
    def write(*lines):
        path = tmp_path / "mine.toml"
        path.write_text("\n".join(["version = 1", 'predictor = "ridge"', *lines]))
        return path

    return write


@pytest.mark.parametrize("tuning", [[], ["[tune]", "alpha = [1, 10]"]])
def test_a_method_file_can_make_a_ranker(method_file, small_matrix, tuning):
    scores = xlbench.run(small_matrix, method_file("ranks_only = true", *tuning), "lolo")
    assert set(scores["metric"]) == {"regret", "ndcg@3", "spearman"}


@pytest.mark.parametrize(
    ("lines", "suggestion"),
    [
        (["[options.ngram_overlap]", 'corpus = "sib-200"'], "ngram-overlap"),
        (["[options.ngram-overlap]", 'corpsu = "sib-200"'], "corpus"),
    ],
)
def test_misspelt_provider_options_are_refused(method_file, lines, suggestion):
    with pytest.raises(xlbench.InputError, match=rf"mine\.toml: .*Did you mean {suggestion}"):
        xlbench.Harness().method(method_file('features = ["ngram-overlap"]', *lines))


def test_a_saved_run_has_the_users_settings_and_no_contact(method_file, small_matrix, tmp_path):
    mine = method_file(
        'features = ["vocab-overlap"]', "[options.vocab-overlap]", 'contact = "me@example.org"'
    )
    xlbench.run(small_matrix, mine, "lolo", corpus="UDHR", out=tmp_path / "out")
    assert [path.name for path in (tmp_path / "out").iterdir() if b"me@example" in path.read_bytes()] == []
    saved = xlbench.load_results(tmp_path / "out")["provenance"]["methods"]["mine"]
    assert saved["options"] == {"vocab-overlap": {"corpus": "UDHR"}}


def test_a_suite_finds_the_files_beside_it(small_matrix):
    suite = small_matrix.with_name("ours.toml")
    suite.write_text('version = 1\nmatrices = ["small.csv"]\nprotocols = ["lolo"]')
    assert set(xlbench.run(methods="mean", suite=str(suite))["matrix"]) == {"small", "ours"}
