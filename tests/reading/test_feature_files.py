import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from xlbench import InputError, read_features, resolve_all

LANGUAGES = resolve_all(["en", "zh", "de", "sw"])
LABELS = ["deu", "cmn_Hans", "English", "zul", "xxq9"]
VECTORS = np.array([[1, 0.5, 2], [0.25, 1, -1], [2, 1, 0.5], [3, 3, 3], [4, 1, 4]])
ALIGNED = np.vstack([VECTORS[[2, 1, 0]], [np.nan] * 3])
FRAME = pd.DataFrame(VECTORS, pd.Index(LABELS, name="lang"))


def check_vectors(features):
    np.testing.assert_array_equal(features.languages, ALIGNED)
    np.testing.assert_allclose(features.pairs["distance"], cdist(ALIGNED, ALIGNED, "cosine"), atol=1e-12)
    assert "covers 3 of 4 languages (lacks sw)" in features.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        FRAME.to_csv(),
        FRAME.rename_axis("id").to_csv(),
        FRAME.rename_axis(None).to_csv(),
        FRAME.reset_index().to_csv(),
        FRAME.to_csv(header=False),
        "5 3\n" + FRAME.to_csv(header=False, sep=" "),
        "My vectors\n\n" + FRAME.to_csv(sep=";", decimal=","),
        FRAME.set_axis(["gen", "geo", "syn"], axis=1).to_csv(),
        FRAME.set_axis(["a1", "a2", "a3"], axis=1).T.to_csv(),
        FRAME.assign(name=["German", "Mandarin", "English", "Zulu", "?"]).to_csv(),
        FRAME.reset_index().to_json(orient="records", lines=True),
        FRAME.T.to_json(),
    ],
)
def test_vectors_are_matched_by_identity(text, write):
    check_vectors(read_features(write(text), LANGUAGES))


@pytest.mark.parametrize(
    "arrays",
    [
        dict(zip(LABELS, VECTORS, strict=True)),
        {"languages": LABELS, "vectors": VECTORS},
        {"feats": ["S_1", "S_2", "S_3"], "langs": LABELS, "data": VECTORS[:, :, None]},
    ],
)
def test_npz(arrays, tmp_path):
    np.savez(tmp_path / "vectors.npz", **arrays)
    check_vectors(read_features(tmp_path / "vectors.npz", LANGUAGES))


def test_npz_of_similarities_and_of_pickles(tmp_path):
    path = tmp_path / "pairs.npz"
    np.savez(path, languages=["de", "en"], similarity=[[1, 0.75], [0.75, 1]])
    assert read_features(path, LANGUAGES).pairs["distance"][0, 2] == 0.25
    np.savez(path, languages=np.array(["de", "en"], object), vectors=np.eye(2))
    with pytest.raises(InputError, match="dtype=str"):
        read_features(path, LANGUAGES)


def test_counts_and_categories_get_the_gower_distance(write):
    features = read_features(
        write("lang,speakers,order\nen,1000,SVO\nde,200,SOV\nzh,600,SVO\nsw,,SOV\n"), LANGUAGES
    )
    assert list(features.languages["order"]) == ["SVO", "SVO", "SOV", "SOV"]
    assert features.pairs["distance"][0].tolist() == [0, 0.25, 1, 1]


def test_scripts_relatives_and_label_fixes(write):
    path = write("lang,x\nsrp_Cyrl,1\nsrp_Latn,2\ntgl,3\nmine,4\nyue,5\n")
    features = read_features(path, resolve_all(["sr-Latn", "sr", "fil", "de", "zh"]), label={"mine": "deu"})
    np.testing.assert_array_equal(features.languages["x"], [2, 1, 3, 4, np.nan])
    assert features.fallbacks == {"fil": "tgl"}


@pytest.mark.parametrize(
    "text",
    [
        "lang1,lang2,distance\neng,deu,0.25\neng,cmn,0.75\ncmn,deu,0.5\nzul,xxq9,1\n",
        "source,target,cosine_similarity\nen,de,0.75\nen,zh,0.25\nzh,de,0.5\n",
        "a,b,cosine distance\nen,de,0.25\nEN,zh,0.75\nzh,de,0.5\n",
        "pair,distance\nen-de,0.25\nen-zh,0.75\nzh-de,0.5\n",
        "pair,similarity\nen_de,0.75\nen_zh,0.25\nzh_de,0.5\n",
        ",eng,deu,cmn\nEnglish,0,0.25,0.75\nGerman,0.25,0,0.5\nMandarin,0.75,0.5,0\n",
        ",en,de,zh\nen,1,0.75,0.25\nde,0.75,1,0.5\nzh,0.25,0.5,1\n",
        ",en,de,zh\nen\nde,0.25\nzh,0.75,0.5\n",
    ],
)
def test_pair_distances(text, write):
    expected = [[0, 0.75, 0.25, np.nan], [0.75, 0, 0.5, np.nan], [0.25, 0.5, 0, np.nan], [np.nan] * 4]
    np.testing.assert_array_equal(read_features(write(text), LANGUAGES).pairs["distance"], expected)


def test_asymmetric_distances_need_a_direction(write):
    square = ",en,de\nen,0,1\nde,2,0\n"
    with pytest.raises(InputError, match="differ by direction"):
        read_features(write(square), LANGUAGES)
    assert read_features(write(square), LANGUAGES, rows="source").pairs["distance"][0, 2] == 1
    assert read_features(write("target\\source" + square), LANGUAGES).pairs["distance"][0, 2] == 2


def test_several_pair_columns_are_kept_and_combined(write):
    path = write("source,target,geo,overlap\nen,de,0,0.5\nen,zh,100,0\nde,zh,50,0.125\n")
    pairs = read_features(path, LANGUAGES).pairs
    assert (pairs["geo"][0, 1], pairs["overlap"][0, 2]) == (100, 0.5)
    assert [pairs["distance"][pair] for pair in [(0, 2), (0, 1), (2, 1)]] == [0, 1, 0.625]


def test_a_file_about_other_languages_covers_none(write):
    features = read_features(write("lang,x,y\nzul,1,2\nxho,2,1\n"), LANGUAGES)
    assert np.isnan(features.pairs["distance"]).all()
    assert "covers 0 of 4" in features.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lang,x,y\nen,1,2\nde,1,2\nen,3,4\n", "'en' has different features on lines 2, 4"),
        ("lang,x,y\nen,1,2\nde,1\nzh,3,4\n", "line 3 has fewer cells"),
        ("lang,x,y\nen,1,2\nde,1,oops\nzh,3,4\n", "line 3, column 'y'"),
        ("x,y\n1,2\n3,4\n", "no table of languages"),
    ],
)
def test_bad_feature_files(text, message, write):
    with pytest.raises(InputError, match=message):
        read_features(write(text), LANGUAGES)


@pytest.mark.parametrize("column", ["model", "layer"])
def test_two_sets_of_distances_are_not_averaged_and_no_option_is_advised(column, write):
    path = write(f"a,b,{column},distance\nen,de,1,0.1\nen,de,2,0.3\nen,sw,1,0.5\nen,sw,2,0.7\n")
    with pytest.raises(InputError, match=r"\('1', '2'\)\. Keep only one of them in the file\.$"):
        read_features(path, LANGUAGES)


def test_locales_are_no_pairs(write):
    features = read_features(write("lang,x\nde_de,1\nfr_fr,2\nit_it,3\n"), LANGUAGES)
    assert features.languages["x"][2] == 1


def test_npz_labels_that_are_not_text(tmp_path):
    np.savez(tmp_path / "v.npz", languages=[b"en", b"\xff"], vectors=np.ones((2, 3)))
    with pytest.raises(InputError, match="dtype=str"):
        read_features(tmp_path / "v.npz", LANGUAGES)


def test_a_misspelt_label_that_costs_one_pair_is_named(write):
    path = write("source,target,distance\nen.,de,1\nen,zh,2\nzh,de,3\n")
    assert "Unknown labels in it: 'en.'" in read_features(path, LANGUAGES[:3]).notes[-1]
