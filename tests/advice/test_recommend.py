import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import xlbench


def column(rows, key="source"):
    return [row[key] for row in rows]


def text(ran):
    return " ".join((ran.stdout + ran.stderr).split())


def test_a_measured_target_gets_its_measured_scores(advise, small_matrix, scores):
    rows = advise("recommend", "ukr", "--matrix", small_matrix).json
    expected = scores[scores.target == "ukr"].sort_values("score", ascending=False)
    assert column(rows) == list(expected.source)
    for key in ("predicted", "low", "high", "measured"):
        assert column(rows, key) == list(expected.score)
    assert {row["source"]: row["glottocode"] for row in rows}["eng"] == "stan1293"


def test_measured_and_predicted_cells_are_ranked_together(advise, scores, save):
    kept = scores[(scores.target != "ukr") | scores.source.isin(["rus", "fin"])]
    rows = advise("recommend", "ukr", "--matrix", save(kept)).json
    measured = kept[kept.target == "ukr"].set_index("source").score
    expected = measured.combine_first(kept.groupby("source").score.mean()).drop("ukr")
    assert column(rows) == list(expected.sort_values(ascending=False).index)
    assert column(rows, "predicted") == pytest.approx(sorted(expected, reverse=True))
    assert {row["source"] for row in rows if row["measured"] is not None} == {"rus", "fin"}
    table = advise("recommend", "ukr", "--matrix", save(kept), format="table").stdout.splitlines()
    ends = table[table.index("") + 1].index("measured") + len("measured")
    rows = table[table.index("") + 2 :][:7]
    assert {line.split()[1] for line in rows if line[ends - 1] != " "} == {"Russian", "Finnish"}


def test_a_language_that_is_only_a_source_is_not_offered_to_itself(advise, scores, save):
    ran = advise("recommend", "Ukrainian", "--matrix", save(scores[scores.target != "ukr"]))
    assert set(column(ran.json)) == set(scores.source) - {"ukr"}
    assert set(column(ran.json, "measured")) == {None}
    assert "Measured only as a source" in ran.stderr


def test_an_absent_target_is_predicted_with_intervals(advise, small_matrix, scores):
    ran = advise("recommend", "bel", "--matrix", small_matrix, "--top", 3)
    best = scores.groupby("source").score.mean().nlargest(3)
    assert column(ran.json) == list(best.index)
    assert column(ran.json, "low") == pytest.approx(list(best - 1))
    assert column(ran.json, "high") == pytest.approx(list(best + 1))
    assert "7 of its family" in ran.stderr and "2 in its script (Cyrillic)" in ran.stderr


@pytest.mark.parametrize(
    ("in_file", "asked"),
    [
        *(("cmn", label) for label in ("zh", "zho", "Mandarin")),
        *[("arb", "ara"), ("fas", "pes"), ("zsm", "msa"), ("swa", "swh"), ("no", "nob"), ("heb", "iw")],
        *(("eng", label) for label in ("eng-Latn", "EN", "stan1293", "English", "UD_English-EWT")),
        ("nan", "Min Nan"),
    ],
)
def test_other_spellings_find_the_matrixs_language(advise, scores, save, in_file, asked):
    path = save(scores.replace("eng", in_file))
    ran = advise("recommend", asked, "--matrix", path)
    expected = scores[scores.target == "eng"].score.sort_values(ascending=False)
    assert column(ran.json, "measured") == list(expected)
    assert set(column(ran.json, "target")) == {asked}
    assert f"taken as the matrix's {in_file} " in ran.stderr


def test_cantonese_is_not_mandarin(advise, scores, save):
    rows = advise("recommend", "yue", "--matrix", save(scores.replace("eng", "cmn"))).json
    assert "cmn" in column(rows) and set(column(rows, "measured")) == {None}


def test_varieties(advise, scores, save):
    path = save(scores.replace({"eng": "srp_Latn", "rus": "srp_Cyrl"}))
    ran = advise("recommend", "sr", "--matrix", path)
    assert "taken as the matrix's srp_Cyrl" in ran.stderr and "Left out srp_Latn" in ran.stderr
    assert not {"srp_Latn", "srp_Cyrl"} & set(column(ran.json))
    named = advise("recommend", "srp_Cyrl", "--matrix", path, "--candidates", "srp_Latn,srp_Cyrl,deu")
    assert set(column(named.json)) == {"srp_Latn", "deu"}


def test_scores_in_one_script_are_not_passed_off_as_those_of_another(advise, small_matrix):
    rows = advise("recommend", "hin_Latn", "--matrix", small_matrix).json
    assert "hin" not in column(rows) and set(column(rows, "measured")) == {None}


def test_two_treebanks_need_a_choice(advise, scores, save):
    ran = advise("recommend", "en", "--matrix", save(scores.replace({"eng": "en_ewt", "deu": "en_gum"})))
    assert ran.status == 2 and "en_ewt, en_gum" in ran.stderr


def test_candidates_keep_their_spelling_and_may_be_new(advise, small_matrix, scores):
    given = ["--candidates", "German, pl,Polish", "--candidates", "de,uk"]
    ran = advise("recommend", "ukr", "--matrix", small_matrix, *given)
    by_source = {row["source"]: row for row in ran.json}
    assert len(ran.json) == 2 and "Left out uk" in ran.stderr
    assert by_source["German"]["measured"] == scores.query("source == 'deu' and target == 'ukr'").score.item()
    assert by_source["pl"]["predicted"] == pytest.approx(scores.score.mean())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["swhh"], "swh"),
        ([""], "language"),
        (["bel", "--candidates", "xxq9,deu,yyq8"], "yyq8"),
        (["bel", "--candidates", "be"], "no source to rank"),
        (["bel", "--candidates", ","], "names no language"),
        (["bel", "--top", 0], "--top"),
        (["bel", "--task", "ner"], "not a matrix of the task ner"),
        (["bel", "--range", 0, 1], "scores run from"),
    ],
)
def test_bad_input(advise, small_matrix, arguments, message):
    ran = advise("recommend", *arguments, "--matrix", small_matrix)
    assert (ran.status, ran.stdout) == (2, "") and message in ran.stderr


def test_perplexities_come_lowest_first_in_their_own_units(advise, scores, save):
    path = save(scores.rename(columns={"score": "perplexity"}))
    rows = advise("recommend", "bel", "--matrix", path).json
    expected = np.exp(np.log(scores.score).groupby(scores.source).mean()).sort_values()
    assert column(rows) == list(expected.index)
    assert column(rows, "predicted") == pytest.approx(list(expected))
    assert column(rows, "low") == pytest.approx(list(expected / np.e))
    assert column(rows, "high") == pytest.approx(list(expected * np.e))


def test_the_order_survives_the_end_of_the_scale(advise, small_matrix, scores):
    rows = advise("recommend", "bel", "--matrix", small_matrix, "--set", "means.shift=100").json
    assert column(rows) == list(scores.groupby("source").score.mean().sort_values(ascending=False).index)
    assert {row[key] for row in rows for key in ("predicted", "high")} == {100}


def test_a_matrix_of_ranks(advise, scores, save):
    ranks = scores.assign(rank=scores.groupby("target").score.rank(ascending=False)).drop(columns="score")
    ran = advise("recommend", "bel", "--matrix", save(ranks), "--score", "rank", "--set", "means.reach=9")
    assert column(ran.json, "predicted") == pytest.approx(sorted(ranks.groupby("source")["rank"].mean()))
    assert (set(column(ran.json, "low")), set(column(ran.json, "high"))) == ({1}, {8})
    assert "only ranks" in ran.stderr


def test_a_ranker_gives_an_order_and_never_contradicts_measurements(advise, small_matrix, scores):
    new = advise("recommend", "bel", "--matrix", small_matrix, method="ranker").json
    assert column(new) == list(scores.groupby("source").score.mean().sort_values(ascending=False).index)
    assert {row[key] for row in new for key in ("predicted", "low", "high")} == {None}
    known = advise("recommend", "ukr", "--matrix", small_matrix, method="ranker").json
    assert column(known, "predicted") == sorted(scores[scores.target == "ukr"].score, reverse=True)
    table = advise("recommend", "bel", "--matrix", small_matrix, method="ranker", format="table").stdout
    assert "predicts no scores" in " ".join(table.split()) and "interval  " not in table


def test_a_method_without_intervals(advise, small_matrix):
    ran = advise("recommend", "bel", "--matrix", small_matrix, method="two-way-means")
    assert set(column(ran.json, "low")) == {None} and "gives no intervals" in ran.stderr


def test_reasons_follow_the_model_but_never_belie_the_facts(advise, small_matrix):
    rows = advise("recommend", "bel", "--matrix", small_matrix, method="explained").json
    reasons = {row["source"]: row["reasons"] for row in rows}
    assert reasons["rus"] == "same script (Cyrillic)" and reasons["hin"].startswith("same family (")
    assert reasons["fin"] == "same climate" and all(reasons.values())


def test_without_an_explanation_reasons_are_facts(advise, small_matrix):
    rows = advise("recommend", "bel", "--matrix", small_matrix).json
    reasons = {row["source"]: row["reasons"] for row in rows}
    assert reasons["ukr"].startswith("close relative (East Slavic); same script")
    assert "same family" not in reasons["fin"] and "strong source overall" in rows[0]["reasons"]


def test_the_regret_is_that_of_held_out_targets(advise, small_matrix, scores):
    regrets = []
    for target, measured in scores.groupby("target"):
        training = scores[(scores.source != target) & (scores.target != target)]
        truth = measured.set_index("source").score
        chosen = truth[training.groupby("source").score.mean().idxmax()]
        regrets.append((truth.max() - chosen) / (truth.max() - truth.mean()))
    board = xlbench.run(small_matrix, "two-way-means", "lolo").query("metric == 'regret'")
    said = advise("recommend", "bel", "--matrix", small_matrix).stderr
    assert (
        f"Over 8 held-out targets of small, the first choice of means has regret {np.mean(regrets):.2f}"
        in said
    )
    assert f"against {board.value.item():.2f} for the control" in said


def test_a_tiny_matrix_says_that_it_cannot_be_tested(advise, scores, save):
    three = ["eng", "deu", "rus"]
    ran = advise(
        "recommend", "bel", "--matrix", save(scores[scores.source.isin(three) & scores.target.isin(three)])
    )
    assert len(ran.json) == 3 and "too small to test" in ran.stderr


def test_own_columns_that_a_new_target_lacks_flatter_neither_advice_nor_trust(advise, scores, save):
    strength = {label: i for i, label in enumerate(scores.source.unique())}
    exact = scores.assign(score=scores.source.map(strength) + scores.target.map(strength) / 10)
    hint = exact.score.where(exact.score >= 6, -exact.score)  # right only about the best two sources
    path = save(exact.assign(hint=hint, size=exact.target.map(strength)))
    reading = ["--matrix", path, "--score", "score", "--feature", "hint", "--feature", "size"]
    assert "has regret 0.00" in advise("recommend", "ukr", *reading, method="nosy").stderr
    ran = advise("recommend", "bel", *reading, method="nosy")
    assert ran.status == 0 and "Not using the columns hint" in ran.stderr
    assert float(ran.stderr.split("has regret ")[1][:4]) > 1.5  # without `size` it takes the worst source


def test_the_default_names_its_task_and_the_others(cli, no_mirror):
    ran = cli("recommend", "Kinyarwanda")
    assert ran.status == 0 and max(map(len, ran.stdout.splitlines())) <= 80
    for phrase in ("atlas-38", "task: pretraining", "ATLAS language models", "--task: pos, ner, parsing, mt"):
        assert phrase in text(ran)
    assert "Most scores are below 0" in text(ran) and "No study of pretraining measured it" in text(ran)


def test_a_language_that_no_provider_knows(cli, small_matrix):
    ran = cli("recommend", "qaa", "--matrix", small_matrix, "--format", "json")
    assert all(row["low"] < row["predicted"] < row["high"] for row in ran.json) and len(ran.json) == 8
    assert "No feature provider knows it" in ran.stderr


def test_a_task_whose_data_is_missing_is_not_swapped_for_another(cli, no_mirror):
    ran = cli("recommend", "sme", "--task", "POS", "--format", "json")
    assert set(column(ran.json, "predicted")) == set(column(ran.json, "matrix")) == {None}
    for phrase in ("No study of pos is at hand", "Lacking ", "xlbench fetch", "untested for this task"):
        assert phrase in text(ran)
    ran = cli("recommend", "sme", "--task", "POS", "-m", "two-way-means")
    assert (ran.status, ran.stdout) == (1, "") and "xpos" in ran.stderr and "xlbench fetch" in ran.stderr
    assert "parsing" in cli("recommend", "sme", "--task", "parse").stderr


def test_each_task_has_a_matrix_of_that_task():
    catalog = xlbench.Harness().catalog
    tasks = catalog.defaults.tasks
    assert {task: catalog.matrices[name].info.task for task, name in tasks.items()} == {t: t for t in tasks}


@pytest.mark.mirror
def test_a_published_task():
    table = xlbench.recommend("Galician", task="parsing", top=3, method="xlpredict")
    assert {"Portuguese", "Spanish"} & set(table["name"]) and table["high"].max() <= 100


def test_a_cached_answer_imports_no_heavy_library(small_matrix):
    expected = xlbench.recommend("bel", small_matrix)
    assert isinstance(expected, pd.DataFrame)
    code = (
        "import sys, xlbench; print(xlbench.recommend('bel', sys.argv[1]).source[0], "
        "*{'scipy', 'sklearn', 'numba', 'lightgbm'} & set(sys.modules))"
    )
    ran = subprocess.run(
        [sys.executable, "-c", code, small_matrix], capture_output=True, text=True, check=True
    )
    assert ran.stdout.split() == [expected["source"][0]]
