import pytest

from xlbench import (
    InputError,
    corpus_codes,
    database_entries,
    language_level,
    match,
    pin,
    relatives,
    resolve,
    resolve_all,
)


@pytest.mark.parametrize(
    ("label", "first"),
    [
        ("azj", "aze"),
        ("lvs", "lav"),
        ("fil", "tgl"),
        ("pbt", "pus"),
        ("hr", "hbs"),
        ("nb", "nor"),
        ("no", "nob"),
        ("zh", "zho"),
        ("stin1234", "ind"),
    ],
)
def test_the_best_fallback(label, first):
    assert relatives(resolve(label))[0].iso639_3 == first


def test_pashto_reaches_the_entries_of_grambank_and_wals():
    assert {"sout2649", "cent1973"} <= {one.glottocode for one in relatives(resolve("ps"))}


def test_some_languages_have_no_fallback():
    assert (
        relatives(resolve("de")) == relatives(resolve("qaa")) == relatives(pin("fil", fallbacks=False)) == []
    )


def test_a_dialect_climbs_to_its_language():
    levels = {"stin1234": "indo1316", "croa1245": "sout1528", "stan1293": "stan1293", "zzzz9999": "zzzz9999"}
    assert {code: language_level(code) for code in levels} == levels


@pytest.mark.parametrize(
    ("asked", "matrix", "expected"),
    [
        ("zh zho Mandarin cmn_Hans", "cmn yue en", "cmn"),
        ("ara", "arb arz", "arb"),
        ("pes Farsi", "fas en", "fas"),
        ("msa", "zsm ind", "zsm"),
        ("swh", "sw en", "sw"),
        ("yue", "zh en", ""),
        ("zh", "yue en", ""),
        ("ms", "id en", ""),
        ("nob nn", "no sv", "no"),
        ("nob", "nb nn no", "nb"),
        ("no", "nb nn sv", "nb nn"),
        ("nn", "nb sv", ""),
        ("sr", "hr bs", ""),
        ("hr", "sh en", "sh"),
        ("pbt", "ps fa", "ps"),
        ("ps", "pbt_Arab en", "pbt_Arab"),
        ("tl", "fil en", "fil"),
        ("lvs", "lv ltg", "lv"),
        ("sr Serbian", "srp_Latn srp_Cyrl", "srp_Latn srp_Cyrl"),
        ("sr-Latn SRP_LATN", "srp_Latn srp_Cyrl", "srp_Latn"),
        ("zh-TW", "zho_Hans zho_Hant", "zho_Hant"),
        ("en EN", "en en_ewt", "en"),
        ("ga", "Gã Irish", "Irish"),
    ],
)
def test_match(asked, matrix, expected):
    languages = resolve_all(matrix.split())
    for label in asked.split():
        assert [one.label for one in match(label, languages)] == expected.split()


def test_the_labels_of_a_matrix_come_before_the_table():
    languages = resolve_all(["Hinglish", "als", "sq"], {"Hinglish": "qaa", "als": "gsw"})
    assert match("hinglish", languages) == languages[:1]
    assert match("als", languages) == match("gsw", languages) == [languages[1]]
    assert match("Albanian", languages) == [languages[2]]
    with pytest.raises(InputError, match="Closest"):
        match("swhh", languages)


@pytest.mark.parametrize(
    ("counts", "entry"),
    [
        ({"fil": 10, "tgl": 20}, "fil"),
        ({"fil": 10, "tgl": 21}, "tgl"),
        ({"fili1244": 10, "taga1270": 21}, "taga1270"),
        ({"tgl": 0}, "tgl"),
        ({"eng": 5}, None),
    ],
)
def test_an_own_entry_gives_way_only_to_one_more_than_twice_as_full(counts, entry):
    assert database_entries([resolve("fil")], counts) == [entry]


def test_a_corpus_lends_no_neighbours_text():
    assert "arb" in [other.iso639_3 for other in relatives(resolve("arz"))]
    assert corpus_codes(resolve("arz")) == ["arz"]
    assert corpus_codes(resolve("fil")) == ["fil", "tgl"]


def test_another_script_matches_only_if_allowed():
    hindi = resolve_all(["hin_Deva"])
    assert match("hin_Latn", hindi) == list(hindi)
    assert match("hin_Latn", hindi, any_script=False) == []
