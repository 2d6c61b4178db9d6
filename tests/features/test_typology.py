import json
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cosine

import xlbench
from xlbench_builtin.features import PROVIDERS, Grambank, Metadata, Uriel, UrielGrambank, Wals
from xlbench_builtin.features.uriel import cosine as cosine_table

DOWNLOADED = ("grambank", "wals", "mplm-sim", "asjp", "corpus-size")
LECTS = """ID,Name,Glottocode,Family,Genus,Latitude,Longitude,lineage
eng,English,stan1293,Indo-European,Germanic,0,0,a/b
nan,French,stan1290,Indo-European,Romance,0,90,a/c
fr2,French (2),stan1290,,,,,
ind,Indonesian,stin1234,Austronesian,Malayic,,,
deu,Deuri,deor1238,Sino-Tibetan,Bodo,,,
"""
VALUES = """ID,Language_ID,Parameter_ID,Value
1,eng,81A,2
2,eng,100A,1
3,eng,9A,1
4,nan,81A,1
5,fr2,81A,2
6,nan,100A,3
7,nan,9A,?
8,ind,9A,2
9,deu,81A,1
"""


def languages(*labels):
    return [xlbench.resolve(label) for label in labels]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "cldf").mkdir()
    (tmp_path / "cldf/languages.csv").write_text(LECTS, encoding="utf-8-sig")
    (tmp_path / "cldf/values.csv").write_text(VALUES, newline="\r\n")
    return tmp_path


def test_a_cldf_folder_is_joined_by_glottocode(folder):
    found = Wals(folder).compute(languages("eng", "fra", "deu", "ind"))
    assert found.select([""]).names == ["100A", "81A", "9A"]
    assert found.languages.fillna("").to_numpy().tolist() == [
        ["1", "2", "1", "Indo-European", "Germanic"],
        ["3", "1|2", "", "Indo-European", "Romance"],
        ["", "", "", "", ""],
        ["", "", "2", "Austronesian", "Malayic"],
    ]
    np.testing.assert_array_equal(found.pairs["distance"][0], [0, 0.5, np.nan, 1])
    assert np.isnan(found.pairs["distance"][1, 3])
    assert found.pairs["family_differs"][0].tolist() == [0, 0, 1, 1]
    assert found.pairs["genus_differs"][0].tolist() == [0, 1, 1, 1]
    assert found.fallbacks == {"ind": "stin1234 (Indonesian)"}
    assert found.notes == ["No values for deu."]


def test_without_fallbacks_only_the_own_glottocode_counts(folder):
    found = Wals(folder).compute([replace(xlbench.resolve("ind"), fallbacks=False)])
    assert found.languages.isna().all(axis=None)
    assert not found.fallbacks


def test_grambank_places_come_from_its_table_or_else_from_the_language(folder):
    english, french, german = languages("eng", "fra", "deu")
    german = replace(german, latitude=0.0, longitude=180.0, lineage=("a", "b", "x", "y"))
    pairs = Grambank(folder).compute([english, french, german]).pairs
    np.testing.assert_allclose(pairs["geo_km"][0], [0, np.pi * 6371 / 2, np.pi * 6371], rtol=1e-6)
    np.testing.assert_allclose(pairs["lineage_distance"][0], [0, 1 - 2 / 6, 1 - 4 / 8], rtol=1e-6)


def test_an_edit_changes_the_fingerprint_and_the_source(folder):
    provider = Grambank(folder)
    before = xlbench.digest(provider.fingerprint()), provider.compute(languages("eng")).sources
    (folder / "cldf/values.csv").write_text(VALUES.replace("eng,81A,2", "eng,81A,3"))
    assert xlbench.digest(provider.fingerprint()) != before[0]
    assert provider.compute(languages("eng")).sources != before[1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (VALUES.replace(",", ";").encode(), "comma-separated"),
        (VALUES.encode("utf-16"), "UTF-8"),
        (VALUES.replace("3,eng", "3,ENG").encode(), "no ID 'ENG'"),
        (b"", "not a CLDF table"),
        (b"Language_ID,Parameter_ID,Value\nxyz,81A,1\n", "no value belongs"),
    ],
)
def test_a_bad_table_is_named_with_its_cause(folder, content, message):
    (folder / "cldf/values.csv").write_bytes(content)
    with pytest.raises(xlbench.InputError, match=rf"values\.csv.*{message}"):
        Wals(folder).compute(languages("eng"))


def described(url, kind, columns, **more):
    terms = "http://cldf.clld.org/v1.0/terms.rdf#"
    schema = {"columns": [{"name": name, "propertyUrl": terms + term} for name, term in columns.items()]}
    return {"url": url, "dc:conformsTo": terms + kind, "tableSchema": schema, **more}


def test_tables_and_columns_are_found_by_their_metadata(folder):
    asked, place = languages("eng", "fra", "ind"), folder / "cldf"
    expected = Wals(folder).compute(asked)
    (place / "lects.csv").write_text(LECTS.replace("ID,Name,Glottocode", "key,Name,code"))
    renamed = VALUES.replace("ID,Language_ID,Parameter_ID,Value", "Value,lect,feature,answer")
    (place / "data.tsv").write_text(renamed.replace(",", "\t"))
    (place / "values.csv").write_text("not the values")
    columns = {"lect": "languageReference", "feature": "parameterReference", "answer": "value"}
    tables = [
        described("data.tsv", "ValueTable", columns, dialect={"delimiter": "\t"}),
        described("lects.csv", "LanguageTable", {"key": "id", "code": "glottocode"}),
    ]
    metadata = place / "StructureDataset-metadata.json"
    metadata.write_text(json.dumps({"tables": tables}))
    assert Wals(folder).compute(asked).digest == expected.digest

    (place / "lects.csv").unlink()
    with pytest.raises(xlbench.InputError, match=r"names lects\.csv"):
        Wals(folder).compute(asked)
    metadata.write_text("[")
    with pytest.raises(xlbench.InputError, match="not CLDF metadata"):
        Wals(folder).compute(asked)


def test_a_folder_without_tables_is_refused(tmp_path):
    with pytest.raises(xlbench.InputError, match="not a CLDF folder"):
        Wals(tmp_path).fingerprint()


@pytest.mark.parametrize("provider", [Grambank(), Wals()], ids=lambda provider: provider.name)
def test_a_download_that_cannot_be_had_gives_the_remedy(provider, no_mirror):
    with pytest.raises(xlbench.Unavailable, match="xlbench fetch"):
        provider.compute(languages("eng"))
    with pytest.raises(xlbench.Unavailable):
        provider.fetch()


@pytest.mark.mirror
def test_grambank_lacks_german_and_keeps_categories_apart():
    found = Grambank().compute(languages("eng", "deu", "abad1241", "arb", "hrv"))
    assert np.isnan(found.pairs["distance"][0, 1])
    assert np.isfinite(found.pairs["geo_km"][0, 1])
    assert found.coverage()[1] == 0
    assert found.fallbacks["hrv"].startswith("sout1528")
    profiles = xlbench.Profiles.encode({"grambank": found.select(["GB024"])}, 5)
    assert profiles.columns == ("grambank:GB024=1", "grambank:GB024=2", "grambank:GB024=3")
    assert profiles.onehot.sum(axis=1)[:3].tolist() == [1, 0, 1]


@pytest.mark.mirror
def test_wals_finds_german_and_climbs_between_dialect_and_language():
    found = Wals().compute(languages("deu", "ind", "fil", "ps", "hrv"))
    assert found.languages.loc[0, ["81A", "genus"]].tolist() == ["7", "Germanic"]  # no dominant order
    entries = {label: entry[:8] for label, entry in found.fallbacks.items()}
    assert entries == {"ind": "stin1234", "fil": "taga1270", "ps": "cent1973", "hrv": "sout1528"}


def test_uriel_takes_the_better_attested_entry():
    found = Uriel().compute(languages("azj", "lvs", "fil", "pbt", "eng", "yue", "nob", "dan"))
    assert found.fallbacks == {
        "azj": "aze",
        "lvs": "lav",
        "fil": "tgl",
        "pbt": "pus",
        "nob": "nor (ancestry only)",
    }
    assert found.languages["observed_syntax"][2:4].tolist() == [74, 75]
    assert 0 < found.pairs["genetic"][6, 7] < 0.5
    assert "lang2vec" not in sys.modules


def test_uriel_without_fallbacks_says_what_was_imputed():
    found = Uriel().compute([replace(xlbench.resolve("fil"), fallbacks=False)])
    assert not found.fallbacks
    assert found.notes == ["No syntax was observed for fil: URIEL imputed all of it."]


def test_uriel_distances_follow_from_its_vectors():
    unknown = xlbench.Language("qqq", "Unknown", None, "qqq", "qqq", fallbacks=False)
    found = Uriel(all_vectors=True).compute([*languages("eng", "hin", "eus"), unknown])
    table, pairs = found.languages, found.pairs
    assert table.shape == (4, 289 + 3718 + 299 + 1)
    assert table.loc[:1, ["S_SVO", "S_SOV"]].to_numpy().tolist() == [[1, 0], [0, 1]]
    prefixes = {"syntactic": "S_", "phonological": "P_", "inventory": "INV_", "genetic": "F_"}
    expected = [cosine(*table.filter(regex=f"^{prefix}")[:2].to_numpy()) for prefix in prefixes.values()]
    np.testing.assert_allclose([pairs[name][0, 1] for name in prefixes], expected, atol=1e-6)
    assert pairs["featural"][0, 1] == pytest.approx(np.mean(expected[:3]), abs=1e-6)
    assert pairs["genetic"][0, 2] == 1
    assert all(np.isnan(values[0, 3]) for values in pairs.values())
    assert list(found.select([""]).pairs) == [*prefixes, "featural", "geographic"]


def test_binarised_grambank_is_categorical_and_needs_no_download(no_mirror):
    found = UrielGrambank().compute(languages("eng", "rus", "deu"))
    assert found.languages.shape == (3, 196)
    assert found.languages["S_DEFINITE_ARTICLE"].fillna("").tolist() == ["1", "0", ""]
    assert len(xlbench.Profiles.encode({"": found}, 3).features) == 196
    assert "urielplus" not in sys.modules


@pytest.mark.parametrize(
    "provider",
    [
        pytest.param(cls, marks=[pytest.mark.mirror] * (cls.name in DOWNLOADED))
        for cls in PROVIDERS
        if cls is not Metadata
    ],
    ids=lambda cls: cls.name,
)
def test_values_do_not_depend_on_the_other_languages(provider):
    many = languages("fin", "nob", "ike", "eng", "cmn", "fil", "eus")
    chosen = np.array([5, 3, 0])
    whole, part = provider().compute(many).take(chosen), provider().compute([many[i] for i in chosen])
    assert xlbench.digest(whole.languages) == xlbench.digest(part.languages)
    assert whole.names == part.names
    for name, values in part.pairs.items():
        np.testing.assert_array_equal(values, whole.pairs[name])
    assert part.sources
    assert all(source.release and len(source.sha256) == 64 for source in part.sources)


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=40))
def test_cosine_agrees_with_scipy(columns):
    bits = np.array(columns, np.float32).T
    expected = 1 - cosine(*bits) if bits.any(axis=1).all() else np.nan
    np.testing.assert_allclose(cosine_table(bits)[0, 1], expected, atol=1e-6)
