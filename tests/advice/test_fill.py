import numpy as np
import pandas as pd
import pytest

import xlbench


def pairs(rows):
    return {(row["source"], row["target"]) for row in rows}


@pytest.fixture
def partial(scores):
    return scores.sample(frac=0.6, random_state=0)


def test_measured_scores_stay_and_gaps_are_predicted(advise, partial, scores, save):
    path = save(partial)
    before = path.read_bytes()
    table = pd.DataFrame(advise("fill", path).json).set_index(["source", "target"])
    assert sorted(table.index) == sorted(zip(scores.source, scores.target, strict=True))
    known = partial.set_index(["source", "target"]).score
    assert table[table.measured].score.to_dict() == known.to_dict()
    gaps = table[~table.measured].reset_index()
    expected = gaps.source.map(partial.groupby("source").score.mean())
    assert np.allclose(gaps[["low", "score", "high"]], expected.to_numpy()[:, None] + [-1, 0, 1])
    assert path.read_bytes() == before


def test_the_advisor_beats_the_mean_and_ignores_the_order_of_rows(partial, scores):
    table = xlbench.fill(partial)
    gaps = table[~table.measured].merge(scores, on=["source", "target"], suffixes=("", "_true"))
    assert (gaps.score - gaps.score_true).std() < 0.6 * scores.score.std()
    assert ((gaps.low < gaps.score) & (gaps.score < gaps.high)).all()
    pd.testing.assert_frame_equal(table, xlbench.fill(partial[::-1]))


def test_logged_scores_come_back_exactly(advise, partial, save):
    table = pd.DataFrame(advise("fill", save(partial.rename(columns={"score": "ppl"}))).json)
    assert sorted(table[table.measured].score) == sorted(partial.score)
    gaps = table[~table.measured]
    assert np.allclose(gaps.high / gaps.score, np.e) and np.allclose(gaps.score / gaps.low, np.e)


@pytest.mark.parametrize("rows", ["source", "target"])
def test_a_wide_table_keeps_its_shape_with_empty_rows_and_columns(advise, tmp_path, rows):
    path = tmp_path / "wide.csv"
    path.write_text(",swh,yor,hau,deu\neng,50,40,,70\nfra,45,,,65\ndeu,,35,,-\nrus,,,,\n")
    expected = {(a, b) for a in ("eng", "fra", "deu", "rus") for b in ("swh", "yor", "hau", "deu") if a != b}
    found = pairs(advise("fill", path, "--rows", rows).json)
    assert found == (expected if rows == "source" else {pair[::-1] for pair in expected})


def test_adding_languages(advise, scores, save):
    path = save(scores[scores.source.isin(["eng", "deu", "rus"]) & scores.target.isin(["hin", "mar"])])
    ran = advise("fill", path, "--add", "Polish", "--add-targets", "sw,German", "--add-sources", "ja")
    sources, targets = ["eng", "deu", "rus", "Polish", "ja"], ["hin", "mar", "Polish", "sw", "deu"]
    assert pairs(ran.json) == {(s, t) for s in sources for t in targets if s != t}
    assert "German is taken as the matrix's deu" in ran.stderr
    assert len(advise("fill", path, "--square").json) == 5 * 4


@pytest.mark.parametrize(
    ("metric", "divisor", "options", "limits"),
    [
        ("accuracy", 1, [], (0, 100)),
        ("f1", 100, [], (0, 1)),
        ("score", 1, [], (0, 100)),
        ("score", 1, ["--range", 20, 90], (20, 90)),
        ("wer", 1, [], (0, None)),
        ("accuracy gain", 1, [], (None, None)),
        ("score", -1, [], (None, None)),
    ],
)
def test_predictions_stay_possible(advise, partial, save, metric, divisor, options, limits):
    path = save(partial.assign(score=partial.score / divisor).rename(columns={"score": metric}))
    gaps = pd.DataFrame(advise("fill", path, "--set", "means.reach=1000", *options).json).query(
        "not measured"
    )
    assert np.allclose(gaps.low, gaps.score - 1000 if limits[0] is None else limits[0])
    assert np.allclose(gaps.high, gaps.score + 1000 if limits[1] is None else limits[1])


def test_out_saves_the_table_and_a_heatmap_and_spares_the_input(advise, partial, save, tmp_path):
    out = tmp_path / "out"
    printed = advise("fill", save(partial), "--out", out, format="csv").stdout
    assert (out / "filled.csv").read_text() == printed
    assert (out / "heatmap.png").read_bytes().startswith(b"\x89PNG")
    again = advise("fill", out / "filled.csv", "--add", "pol", "--out", out)
    assert again.status == 2 and "would replace the input" in again.stderr
    assert (out / "filled.csv").read_text() == printed
    assert advise("fill", save(partial, "filled.csv"), "--out", tmp_path).status == 2


def test_predictions_are_not_read_back_as_measurements(advise, partial, save):
    filled = pd.DataFrame(advise("fill", save(partial)).json)
    again = advise("fill", save(filled, "again.csv"))
    pd.testing.assert_frame_equal(pd.DataFrame(again.json), filled)
    assert "as gaps" in again.stderr


def test_a_complete_matrix_is_returned_as_it_is(advise, small_matrix):
    ran = advise("fill", small_matrix)
    assert [row["measured"] for row in ran.json] == [True] * 56 and "Every pair" in ran.stderr


def test_refusals(advise, partial, save, tmp_path):
    ranker = advise("fill", save(partial), method="ranker")
    assert ranker.status == 2 and "predicts no scores" in ranker.stderr
    (tmp_path / "list.txt").write_text("en\nde\nfr\n")
    for path in (tmp_path / "list.txt", save(partial.assign(score=np.nan))):
        ran = advise("fill", path)
        assert ran.status == 2 and "xlbench plan" in ran.stderr
    assert advise("fill", save(partial), "--add", "xxq9").status == 2


def test_own_columns_follow_their_languages_when_others_are_added(advise, scores, save):
    hinted = scores.assign(hint=scores.score.to_numpy()[::-1], size=scores.target.str.len())
    hinted.loc[::5, "score"] = np.nan
    path = save(hinted)
    reading = ["--score", "score", "--feature", "hint", "--feature", "size"]
    table = pd.DataFrame(advise("fill", path, *reading, method="nosy").json)
    expected = hinted.sort_values(["source", "target"])
    assert table.score.tolist() == expected.score.fillna(expected.hint).tolist()
    larger = pd.DataFrame(advise("fill", path, *reading, "--add-targets", "afr", method="nosy").json)
    assert ((larger.score == 0) == (larger.target == "afr")).all()
