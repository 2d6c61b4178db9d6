"""Other names for languages, the notes on doubtful codes, and suggestions."""

import itertools
import logging
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xlbench
from xlbench import InputError, resolve, resolve_all, try_resolve
from xlbench.languages import label_notes
from xlbench.languages.languoids import TABLES, table
from xlbench.languages.suggestions import near_matches

NAMES = {
    "Français": "fra", "Espanol": "spa", "Türkçe": "tur", "ČEŠTINA": "ces", "Русский": "rus", "中文": "cmn",
    "한국어": "kor", "suomi": "fin", "isiXhosa": "xho", "chiShona": "sna", "Bahasa Indonesia": "ind",
    "Barasano": "bsn", "Khalkha": "khk", "Hebrew_Modern": "heb", "Mixtec (Chalcatongo)": "mig",
    "Arabic_Egyptian": "arz", "chinese_simplified": "cmn", "Hawaiian Creole": "hwc",
}  # fmt: skip


@pytest.mark.parametrize("name", NAMES)
def test_own_and_other_names_resolve(name):
    assert resolve(name).key == NAMES[name]


@settings(max_examples=30, derandomize=True)
@given(st.permutations(["Old", "Church", "Slavonic"]), st.sampled_from([" ", "_", ", "]))
def test_word_order_does_not_matter(words, separator):
    assert resolve(separator.join(words)).key == "chu"


def test_two_letters_are_never_a_name():
    for letters in map("".join, itertools.product(string.ascii_lowercase, repeat=2)):
        found = {
            one.key for spelt in (letters, letters.title(), letters.upper()) if (one := try_resolve(spelt))
        }
        assert len(found) <= (letters in table("codes")), letters


@pytest.mark.parametrize(
    "word",
    ["total", "Mean", "test", "model", "average", "baseline", "bleu", "LoRA", "test_score", "xxq9", "qwerty"],
)
def test_an_ordinary_word_is_no_language_and_suggests_none(word):
    assert try_resolve(word) is None and near_matches(word) == []


@pytest.mark.parametrize(
    ("label", "first"),
    [
        ("Sorbian", "hsb dsb"),
        ("Algerian", "arq"),
        ("Portugese", "por"),
        ("Spansih", "spa"),
        ("ptBR", "por"),
        ("egn", "eng"),
        ("eng_Ltan", "eng"),
        ("stan12933", "eng"),
        ("Wu", "wuu"),
    ],
)
def test_the_likeliest_language_is_suggested_first(label, first):
    assert [one.key for one in near_matches(label)][: len(first.split())] == first.split()


@pytest.mark.parametrize(("country", "code"), [("ua", "uk"), ("JP", "ja"), ("cz", "cs"), ("ir", "fa")])
def test_a_country_code_is_refused_with_its_language(country, code):
    with pytest.raises(InputError, match=f"main language is {code} "):
        resolve(country)


@pytest.mark.parametrize(
    ("label", "code"), [("kr", "ko"), ("se", "sv"), ("ee", "et"), ("si", "sl"), ("tw", "zh")]
)
def test_a_code_beside_a_country_gets_a_note(label, code):
    (said,) = label_notes(["en", "dk", label], {"dk"})
    assert repr(label) in said and f"is {code} (" in said
    assert label_notes(["en", "dk", label], {"dk", label}) == []
    with pytest.raises(InputError, match=f"is {code} "):
        resolve_all(["en", "dk", label])


@pytest.mark.parametrize(
    "labels", ["ee tw yo ha sw", "en si ne", "en se sv fi", "en ar ca be br my", "Gio Hausa"]
)
def test_codes_that_mean_what_they_say_get_no_note(labels):
    assert label_notes(labels.split()) == []


def test_retired_codes_name_their_successors(caplog):
    with caplog.at_level(logging.INFO, "xlbench"):
        found = xlbench.language("wit", "gio", "iw", "mol")
    assert found.family.tolist() == ["Wintuan", "Tai-Kadai", "Afro-Asiatic", "Indo-European"]
    for said, heirs in zip(caplog.messages, ["wnw nol pwi", "gqu aou", "heb", "ron"], strict=True):
        assert all(f"{code} (" in said for code in heirs.split())


def test_the_notes_reach_whoever_reads_a_file(tmp_path):
    (file := tmp_path / "scores.csv").write_text("source,target,f1\nen,jp,51\nen,kr,56\njp,kr,68\njp,iw,40\n")
    notes = " ".join(xlbench.read_matrix(file, label={"jp": "ja"}).notes)
    assert "ko (Korean)" in notes and "heb (Hebrew)" in notes


def test_an_override_leaves_another_spelling_beside_it_alone():
    assert [one.key for one in resolve_all(["Ga", "ga"], {"Ga": "gaa"})] == ["gaa", "gle"]


@pytest.mark.parametrize("name", TABLES)
def test_the_tables_are_sorted_as_the_search_needs(name):
    assert table(name).rows == sorted(table(name).rows)
