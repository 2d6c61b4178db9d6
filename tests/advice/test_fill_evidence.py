"""`fill` with the user's side matrices, feature files and corpus."""

import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import xlbench

CODES = ["eng", "deu", "fra", "spa", "rus", "pol", "hin", "tur", "fin", "jpn", "ara", "vie"]
GRID = pd.DataFrame(itertools.permutations(CODES, 2), columns=["source", "target"])


def error(filled, truth):
    both = filled.query("not measured").merge(truth, on=["source", "target"])
    return np.sqrt(np.mean((both.score_x - both.score_y) ** 2))


def test_a_side_matrix_gives_what_no_feature_could():
    rng = np.random.default_rng(0)
    side = GRID.assign(score=rng.normal(50, 10, len(GRID)))
    truth = GRID.assign(score=0.8 * side.score + 5 + rng.normal(0, 2, len(GRID)))
    some = truth.sample(50, random_state=0)
    assert error(xlbench.fill(some, sides=side, jobs=0), truth) < 4 < error(xlbench.fill(some, jobs=0), truth)


def test_a_feature_file_tells_how_good_an_unmeasured_source_is(save):
    sizes = dict(zip(CODES, [3, 8, 1, 6, 2, 9, 4, 7, 5, 0, 10, 0], strict=True))
    truth = GRID.assign(
        score=40 + 3 * GRID.source.map(sizes) + np.random.default_rng(0).normal(0, 1, len(GRID))
    )
    path = save(pd.DataFrame({"language": CODES, "quality": sizes.values()}), "facts.csv")
    some = truth.assign(score=truth.score.mask(truth.source.isin(["ara", "vie"])))
    told, untold = (error(xlbench.fill(some, features=each, jobs=0), truth) for each in (path, ()))
    assert told < untold / 2


def test_it_says_how_many_languages_a_corpus_covers(cli, scores, save, tmp_path):
    (corpus := tmp_path / "corpus").mkdir()
    for code, text in {"eng": "the cat sat ", "deu": "die Katze sass ", "fra": "le chat assis "}.items():
        (corpus / f"{code}.txt").write_text(text * 200)
    ran = cli("fill", save(scores[5:]), "--corpus", corpus)
    assert "covers 3 of 8 sources and 3 of 8 targets" in ran.stderr


def test_the_output_does_not_replace_a_side_matrix(cli, scores, save, tmp_path):
    side = save(scores.assign(score=scores.score.to_numpy()[::-1]), "filled.csv")
    before = side.read_text()
    assert cli("fill", save(scores[5:]), "--with", side, "--out", tmp_path).status != 0
    assert side.read_text() == before


@pytest.mark.mirror
@pytest.mark.parametrize("seed", range(3))
def test_few_scores_of_mbert_with_those_of_xlmr_beat_an_offset_for_each_target(seed):
    mbert, xlmr = map(xlbench.load_matrix, ("nnrank-ner-mbert", "nnrank-ner"))
    kept = np.sort(np.random.default_rng(seed).permutation(len(mbert))[: round(0.05 * len(mbert))])
    few = replace(mbert, source=mbert.source[kept], target=mbert.target[kept], values=mbert.values[kept])
    truth = mbert.to_frame()
    gap = truth.score - truth.merge(xlmr.to_frame(), "left", ["source", "target"]).score_y
    offset = truth.target.map(gap[kept].groupby(truth.target).mean()).fillna(gap[kept].mean())
    by_offset = np.sqrt(np.mean((gap - offset).drop(kept) ** 2))
    assert error(xlbench.fill(few, sides=xlmr, jobs=0), truth) < by_offset
