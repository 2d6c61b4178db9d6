import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from sklearn.metrics.pairwise import haversine_distances

from xlbench import haversine_km, lineage_distance, pin, resolve_all
from xlbench.languages.kinship import Kinship
from xlbench_builtin.features.metadata import Metadata
from xlbench_builtin.features.regions import regions

PAPER_REGIONS = ["mr ps fa", "it pt hr ca fr en sv cy", "fil ms vi", "he el tr ru ar uk", "sw", "ko zh ja"]
PAPER_GLOTTOCODES = {"ps": "sout2649", "hr": "sout1528"}


@pytest.fixture(scope="module")
def atlas():
    labels = " ".join(PAPER_REGIONS).split()
    return [pin(c, glottocode=PAPER_GLOTTOCODES[c]) if c in PAPER_GLOTTOCODES else pin(c) for c in labels]


def test_atlas_has_the_papers_regions_and_scripts(atlas):
    table = Metadata().compute(atlas).languages.assign(label=[one.label for one in atlas])
    assert table.groupby("region").label.agg(" ".join).tolist() == PAPER_REGIONS
    assert table.script.value_counts().to_dict() == {"Latin": 13, "Arabic": 3, "Cyrillic": 2} | dict.fromkeys(
        ["Devanagari", "Greek", "Han", "Hangul", "Hebrew", "Japanese"], 1
    )


def test_order_changes_nothing(atlas):
    order = np.random.default_rng(0).permutation(len(atlas))
    shuffled = Metadata().compute([atlas[i] for i in order])
    assert shuffled.digest == Metadata().compute(atlas).take(order).digest


def test_the_size_bin_counts_quartiles_strictly_below():
    features = Metadata().compute([pin("en", wikipedia_articles=n) for n in (0, 10, 20, 30, 40)])
    assert features.languages.size_bin.tolist() == ["0", "0", "1", "2", "3"]
    assert features.languages.log_wikipedia.tolist() == pytest.approx(np.log([1, 11, 21, 31, 41]))
    assert "size_bin" not in features.select([""]).names


def test_pair_tables_and_unknowns():
    features = Metadata().compute(resolve_all(["en", "de", "ru", "eu", "qaa"]))
    np.testing.assert_array_equal(features.pairs["script_differs"][0], [0, 0, 1, 0, np.nan])
    np.testing.assert_array_equal(features.pairs["family_differs"][0], [0, 0, 0, 1, np.nan])
    itself, german, russian, basque, _ = features.pairs["lineage_distance"][0]
    assert 0 == itself < german < russian < basque == 1
    assert features.languages.iloc[4].isna().all()
    assert all(np.isnan(table[4]).all() for table in features.pairs.values())


def test_languages_without_any_facts():
    table = Metadata().compute(resolve_all(["qaa", "qab"])).languages
    assert table.isna().all(axis=None)
    assert not pd.api.types.is_numeric_dtype(table.script)


@given(st.lists(st.tuples(st.floats(-90, 90), st.floats(-180, 180)), min_size=1, max_size=6))
def test_haversine_agrees_with_scikit_learn(places):
    expected = 6371 * haversine_distances(np.radians(places))
    np.testing.assert_allclose(haversine_km(*np.transpose(places)), expected, atol=1e-3)


@given(st.lists(st.text("ab", max_size=4), min_size=1, max_size=6))
def test_lineage_distance_follows_its_definition(paths):
    def shared(a, b):
        return sum(a[:n] == b[:n] for n in range(1, min(len(a), len(b)) + 1))

    expected = [
        [1 - 2 * shared(a, b) / (len(a) + len(b)) if a and b else np.nan for b in paths] for a in paths
    ]
    np.testing.assert_allclose(lineage_distance([list(path) for path in paths]), expected)


@pytest.mark.parametrize("seed", range(5))
def test_regions_agree_with_scikit_learn(seed):
    places = np.random.default_rng(seed).uniform(-90, 90, (40, 2))
    expected = KMeans(6, n_init=10, random_state=42).fit_predict(places)
    np.testing.assert_array_equal(regions(*places.T), expected)


def test_advice_and_features_measure_the_same_distances():
    languages = resolve_all(["eng", "mri", "deu", "hin"])
    kin, pairs = Kinship.of(languages), Metadata().compute(languages).pairs
    places = np.radians([(x.latitude, x.longitude) for x in languages])
    np.testing.assert_allclose(kin.km, 6371 * haversine_distances(places), atol=1e-3)
    assert round(kin.km[0, 1]) == round(pairs["geo_km"][0, 1]) == 18_368
    np.testing.assert_allclose(kin.descent, 1 - pairs["lineage_distance"])
