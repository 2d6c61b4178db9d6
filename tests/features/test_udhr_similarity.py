import numpy as np

from xlbench import Pairs, resolve_all
from xlbench_builtin.features.overlap import NgramOverlap
from xlbench_builtin.features.udhr_similarity import UdhrSimilarity
from xlbench_builtin.predictors.nearest import Nearest


def cosine(labels):
    return UdhrSimilarity().compute(resolve_all(labels.split())).pairs["cosine"]


def test_each_language_is_closest_to_its_sister():
    table = cosine("es pt cs sk hi mr da sv zu xh")
    assert np.array_equal(table, table.T) and np.all(table.diagonal() == 1)
    assert (table - 2 * np.eye(10)).argmax(axis=1).tolist() == [1, 0, 3, 2, 5, 4, 7, 6, 9, 8]


def test_a_pair_does_not_depend_on_the_other_languages():
    assert cosine("de fi")[0, 1] == cosine("ja fi sw de")[3, 1] < 1


def test_it_takes_the_texts_that_the_overlaps_take():
    languages = resolve_all(["en", "no", "fil", "ckb", "qaa", "hin_Latn", "zh-Hant", "ms"])
    ours, overlap = UdhrSimilarity().compute(languages), NgramOverlap().compute(languages)
    assert ours.fallbacks == overlap.fallbacks != {}
    assert np.array_equal(np.isnan(ours.pairs["cosine"]), np.isnan(overlap.pairs["jaccard"]))
    assert "qaa" in ours.notes[0]


def test_nearest_ranks_by_a_similarity_with_the_unknown_last():
    languages = resolve_all(["pt", "ja", "qaa", "es"])
    pairs = Pairs(languages, [0, 1, 2], [3, 3, 3], {"alike": UdhrSimilarity().compute(languages)})
    portuguese, japanese, unknown = Nearest(similarity=True).fit(pairs, np.zeros(3)).predict(pairs)
    assert portuguese > japanese > unknown
