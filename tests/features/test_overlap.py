import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import jaccard_score
from sklearn.metrics.pairwise import cosine_similarity

import xlbench
from xlbench_builtin.features import BpeOverlap, NgramOverlap, VocabOverlap
from xlbench_builtin.features.text import measures
from xlbench_builtin.features.text.sib200 import Sib200
from xlbench_builtin.features.text.udhr import Udhr

SENTENCES = st.lists(st.text("abcé", min_size=1, max_size=6), min_size=1, max_size=12).map(" ".join)


def languages(*labels):
    return [xlbench.resolve(label) for label in labels]


def write(folder, **texts):
    for label, text in texts.items():
        (folder / f"{label}.txt").write_text(text, encoding="utf-8")
    return folder


def numbered_words(start, stop):
    """Words of 8 characters with their space."""
    return "".join(f"w{number:06} " for number in range(start, stop)) + "."


@given(SENTENCES, SENTENCES)
def test_measures_agree_with_scikit_learn(first, second):
    def counts(**settings):
        return CountVectorizer(**settings).fit_transform([first, second]).toarray()

    words, ngrams = counts(analyzer=str.split), counts(analyzer="char_wb", ngram_range=(1, 3))
    trigrams = counts(analyzer="char_wb", ngram_range=(3, 3))
    assert measures.word_jaccard([first, second])[0, 1] == pytest.approx(jaccard_score(*(words > 0)))
    assert measures.ngram_jaccard([first, second])[0, 1] == pytest.approx(jaccard_score(*(ngrams > 0)))
    np.testing.assert_allclose(measures.trigram_cosine([first, second]), cosine_similarity(trigrams))


def test_words_keep_their_vowel_signs_and_lose_case_and_numbers():
    assert measures.word_jaccard(["किताब Fix 1948", "कुतुब ﬁx 1948"])[0, 1] == pytest.approx(1 / 3)


def test_bpe_compares_learnt_entries_only():
    # Each text learns one entry for each word that it repeats: " a" and " b"; " a" and " c"; " d"; none.
    table = measures.bpe_jaccard(["a a b b", "a a c c", "d d", "e"])
    np.testing.assert_allclose(table[0], [1, 1 / 3, 0, np.nan])


@pytest.mark.parametrize("provider", [NgramOverlap, BpeOverlap, VocabOverlap])
def test_udhr_puts_neighbours_first_and_has_no_sorani(provider, no_mirror):
    found = provider().compute(languages("spa", "por", "fin", "rus", "ckb"))
    spanish = found.pairs["jaccard"][0]
    assert spanish[0] == 1 > spanish[1] > spanish[2] >= spanish[3]
    assert np.isnan(spanish[4])
    assert found.select([""]).names == ["jaccard"]
    assert found.notes[0] == "UDHR: samples of 30 articles each."
    assert "ckb" in found.notes[1]


def test_udhr_texts_are_the_standard_in_the_right_script():
    expected = {
        **{"de": "deu_1996", "pt": "por_PT", "el": "ell_monotonic", "ro": "ron_2006", "fa": "pes_1"},
        **{"zh": "cmn_hans", "zho_Hant": "cmn_hant", "srp_Latn": "srp_latn", "srp_Cyrl": "srp_cyrl"},
        **{"no": "nob", "nn": "nno", "ps": "pbu", "fil": "tgl", "ms": "mly_latn", "sw": "swh", "fr": "fra"},
        **{"ja": "jpn", "ko": "kor", "yue": "yue", "lv": "lav", "kaz_Arab": None, "arz": None},
    }
    texts = {label: Udhr().text(xlbench.resolve(label)) for label in expected}
    assert {label: text and text.name for label, text in texts.items()} == expected


def test_a_borrowed_text_is_recorded():
    assert VocabOverlap().compute(languages("fil", "eng")).fallbacks == {"fil": "tgl"}


@pytest.mark.mirror
def test_sib200_is_read_by_script_and_named_by_hash():
    found = VocabOverlap("sib-200").compute(languages("no", "fil", "ps", "zh", "zho_Hant", "ajp_Arab", "lat"))
    names = ["nob_Latn", "tgl_Latn", "pbt_Arab", "zho_Hans", "zho_Hant", "ajp_Arab"]
    assert [source.name for source in found.sources] == [f"SIB-200 {name}" for name in names]
    assert found.coverage().tolist() == [1, 1, 1, 1, 1, 1, 0]
    assert len(Sib200().read("eng_Latn")) == 701


def test_sib200_is_never_swapped_for_another_corpus(no_mirror):
    with pytest.raises(xlbench.Unavailable, match="xlbench fetch"):
        VocabOverlap("sib-200").compute(languages("eng", "deu"))


def test_texts_of_very_different_sizes_give_equal_samples(tmp_path):
    sizes = {"eng": (0, 1000), "deu": (500, 2000), "fra": (0, 50_000), "nld": (64, 200), "spa": (0, 3)}
    write(tmp_path, **{label: numbered_words(*span) for label, span in sizes.items()})
    found = VocabOverlap(tmp_path).compute(languages(*sizes))
    # 1,000 words a side; 128 for the short Dutch text. The 8,001st character is the start of a word.
    np.testing.assert_allclose(
        found.pairs["jaccard"][0], [1, 500 / 1501, 1000 / 1001, 64 / 192, np.nan], 1e-6
    )
    assert "samples of 8,001 characters" in found.notes[0]
    assert found.notes[1:] == [
        "Less text for nld: their pairs compare 1,024 characters a side.",
        "Too little text to compare for spa.",
    ]
    alone = VocabOverlap(tmp_path).compute(languages("deu", "fra"))
    assert alone.pairs["jaccard"][0, 1] == found.pairs["jaccard"][1, 2]


def test_files_are_found_under_any_label_and_as_people_save_them(tmp_path):
    write(tmp_path, English="café au\nlait", srp="kafa sa mlekom", README="about these files")
    saved = unicodedata.normalize("NFD", "\r\n\r\ncafé   au\r\n\r\nlait\r\n")
    (tmp_path / "FR.TXT").write_text(saved, encoding="utf-8-sig", newline="")
    found = NgramOverlap(str(tmp_path)).compute(languages("en", "fra_Latn", "srp_Latn", "srp_Cyrl", "deu"))
    assert found.pairs["jaccard"][0, 1] == 1
    assert found.coverage().tolist() == [1, 1, 1, 0, 0]
    assert found.notes[-1] == "Not named by a known language: README.txt."


def test_simplified_text_does_not_stand_for_traditional(tmp_path):
    found = NgramOverlap(write(tmp_path, zho_Hans="人人生而自由")).compute(languages("cmn", "zho_Hant"))
    np.testing.assert_array_equal(found.pairs["jaccard"].diagonal(), [1, np.nan])


def test_an_edited_file_changes_the_fingerprint(tmp_path):
    provider = BpeOverlap(write(tmp_path, eng="one"))
    before = provider.fingerprint()
    assert provider.fingerprint() == before
    write(tmp_path, eng="two")
    assert provider.fingerprint() != before


def test_empty_texts_are_unknown(tmp_path):
    found = NgramOverlap(write(tmp_path, eng="", deu="1 2 3")).compute(languages("eng", "deu", "fra"))
    assert all(np.isnan(table).all() for table in found.pairs.values())


def test_bad_folders_are_refused_with_the_cause(tmp_path):
    def refused(corpus, message):
        with pytest.raises(xlbench.InputError, match=message):
            VocabOverlap(corpus).compute(languages("eng"))

    refused("sib200", "is not udhr, sib-200, wikipedia or a folder")
    refused(tmp_path, "has no text files")
    (tmp_path / "eng.txt").write_bytes("café".encode("cp1252"))
    refused(tmp_path, r"eng\.txt is not UTF-8")
    (tmp_path / "ENG").write_text("tea")
    refused(tmp_path, "have the same label")
