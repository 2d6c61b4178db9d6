import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlbench
from xlbench import InputError, pin, resolve, resolve_all, try_resolve

GLOTTOCODES = {
    "stan1293": "eng-Latn|eng_Latn|en|EN|En|stan1293|STAN1293|English|UD_English-EWT|en_ewt|en-US| eng ",
    "mand1415": "zh|zho|chi|cmn|zh-Hant|cmn_Hans|zh-TW|zh-cmn-Hans|Mandarin|Chinese (Simplified)|zh_gsd",
    "yuec1235": "yue|zh-yue|Cantonese|yue_Hant",
    "minn1241": "nan|zh-min-nan|zh_min_nan",
    "lite1248": "lzh|zh-classical|Classical Chinese|UD_Classical_Chinese-Kyoto",
    "stan1318": "ar|ara|arb|ar_padt|Arabic",
    "egyp1253": "arz|ar-arz|Arabic (Egyptian)",
    "west2369": "fa|fas|per|pes|Farsi|Persian|Western Farsi",
    "stan1306": "ms|msa|zsm|Malay",
    "swah1253": "sw|swa|swh|Swahili",
    "norw1258": "no|nor|Norwegian",
    "norw1259": "nb|nob|no_bokmaal|UD_Norwegian-Bokmaal|Norwegian Bokmal",
    "norw1262": "nn|no_nynorsk-ud-test|UD_Norwegian-Nynorsk",
    "sout1528": "sh|hbs|Serbo-Croatian",
    "taga1270": "tl|tgl",
    "fili1244": "fil|Filipino",
    "hebr1245": "iw|he|heb",
    "roma1327": "mol|mo|ro|rum",
    "stan1295": "ger|deu|de_lit|de-CH-1996|de-x-legal",
    "akan1250": "ak|aka",
    "mode1248": "el|Greek|Modern Greek",
    "nige1257": "pcm|Naija",
    "nort2671": "Saami (Northern)|North Sami|se",
    "iris1253": "ga|GA",
    "gaaa1244": "Gã|gaa",
    "ukra1253": "uk_iu",
    "port1283": "pt_br|Portuguese (Brazil)",
}


@pytest.mark.parametrize("glottocode", GLOTTOCODES)
def test_every_spelling_gives_one_language_and_is_kept(glottocode):
    labels = GLOTTOCODES[glottocode].split("|")
    found = [resolve(label) for label in labels]
    assert [(one.label, one.glottocode) for one in found] == [(label, glottocode) for label in labels]
    assert len({(one.key, one.iso639_3, one.family, one.wikipedia_articles) for one in found}) == 1


@pytest.mark.parametrize(
    "label",
    [
        *["", " ", "xxq9", "0.41", "NaN", "und", "mul", "zzzz9999", "Turkish German", "English Creole"],
        *["old_model", "new_data", "min_length"],
        *["not_a_language", "dev_acc", "eng_Ltan", "eng_deu", "de-en", "Aka-Biada", "score", "en" * 500],
    ],
    ids=lambda label: label[:20],
)
def test_what_is_no_language_does_not_resolve(label):
    assert try_resolve(label) is None
    with pytest.raises(InputError, match="not a language code or name"):
        resolve(label)


def test_an_ambiguous_name_lists_its_meanings():
    with pytest.raises(InputError, match=r"can mean .*toi \(Tonga \(Zambia\)\)"):
        resolve("Tonga")
    assert resolve("Tonga (Zambia)").iso639_3 == "toi"


def test_all_bad_labels_are_listed_with_near_matches_and_the_remedy():
    with pytest.raises(InputError) as error:
        resolve_all(["he", "swhh", "Germann", "xxq9", "swhh", "stan1239x", *(f"bad{i}" for i in range(3000))])
    lines = str(error.value).splitlines()
    assert lines[0].startswith("3,004 labels")
    assert "'swhh'" in lines[1] and "Closest: swh (Swahili)" in lines[1]
    assert "Closest: deu (German)" in lines[2]
    assert "'xxq9'" in lines[3] and "Closest: " not in lines[3]
    assert "'bad2999'" in lines[-2] and '{"LABEL": "CODE"}' in lines[-1]


def test_overrides_replace_the_meaning_and_keep_the_label():
    found = resolve_all(["Hinglish ", "als", "de"], {"hinglish": "qaa_Latn", "als": "gsw", "unused": "fr"})
    assert [(one.label, one.key) for one in found] == [("Hinglish ", "qaa"), ("als", "gsw"), ("de", "deu")]
    assert found[0].script_group == "Latin"
    with pytest.raises(InputError, match=r"mine=swhh: .*swh \(Swahili\)"):
        resolve_all(["mine"], {"mine": "swhh"})


def test_private_use_codes_have_no_facts():
    one, other = resolve("qaa"), resolve("qtd_sagt")
    assert (one.glottocode, one.script, one.family, one.latitude, one.wikipedia_articles) == (None,) * 5
    assert one.key != other.key


@pytest.mark.parametrize(
    ("labels", "last"),
    [
        ("Hausa Wolof Dan", "dnj"),
        ("Deu Swe Dan", "dan"),
        ("En De Ga", "gle"),
        ("English German Fra", "fra"),
        ("english german en", "eng"),
        ("Hausa Wolof Ewe", "ewe"),
        ("hausa wolof ewe", "ewe"),
        ("eng deu als", "als"),
    ],
)
def test_a_short_label_is_read_like_its_neighbours(labels, last):
    assert resolve_all(labels.split())[-1].iso639_3 == last


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("en de sq als", r"'als' can mean als \(Tosk Albanian\) or gsw"),
        ("hausa wolof dan", r"'dan' can mean dan \(Danish\) or dnj"),
        ("en de Ga", r"'Ga' can mean gle \(Irish\) or gaa"),
        ("Hausa Wolof All", "'All' is not a language"),
    ],
)
def test_a_short_label_that_its_neighbours_cast_in_doubt_is_refused(labels, message):
    with pytest.raises(InputError, match=message):
        resolve_all(labels.split())


@pytest.mark.parametrize(
    ("label", "script", "group"),
    [
        ("srp_Latn", "Latn", "Latin"),
        ("srp_cyrl", "Cyrl", "Cyrillic"),
        ("Serbian (Latin)", "Latn", "Latin"),
        ("UD_Serbian-SET", "Latn", "Latin"),
        ("zho_Hans", "Hans", "Han"),
        ("zho_Hant", "Hant", "Han"),
        ("zh-TW", "Hant", "Han"),
        ("ko", "Kore", "Hangul"),
        ("kor_Hang", "Hang", "Hangul"),
        ("hi_romanized", "Latn", "Latin"),
        ("kk", "Cyrl", "Cyrillic"),
        ("pa", "Guru", "Gurmukhi"),
        ("pa-PK", "Arab", "Arabic"),
        ("pbt", "Arab", "Arabic"),
        ("ar_padt", "Arab", "Arabic"),
        ("grc", "Grek", "Greek"),
        ("swl", None, None),
    ],
)
def test_scripts(label, script, group):
    assert (resolve(label).script, resolve(label).script_group) == (script, group)


def test_varieties_share_a_key_and_languages_do_not():
    for labels in [
        "srp_Latn srp_Cyrl",
        "fi_ftb fi_tdt",
        "lv lvs",
        "no nb",
        "id stin1234",
        "ajp ajp_madar apc",
    ]:
        assert len({one.key for one in resolve_all(labels.split())}) == 1
    apart = "nb nn zh yue hr sr ms id ar arz".split()  # noqa: SIM905
    assert len({one.key for one in resolve_all(apart)}) == len(apart)


def test_isolates_and_pseudo_families_are_their_own_families():
    assert {resolve("eng").family, resolve("deu").family} == {"Indo-European"}
    loners = resolve_all(["eng", "eus", "bsk", "epo", "ido", "vol", "ase", "swl"])
    assert len({one.family for one in loners} - {None}) == len(loners)
    assert [one.lineage for one in loners[1:]] == [()] * 7


def test_no_two_families_share_a_name():
    languages = [one for one in xlbench.all_languages() if one.glottocode]
    tops = {(one.family, (*one.lineage, one.glottocode)[0]) for one in languages}
    assert len(languages) > 7000
    assert len({name for name, _ in tops}) == len(tops)


def test_every_listed_language_resolves_to_itself():
    languages = xlbench.all_languages()
    assert resolve_all(one.label for one in languages) == languages


def test_a_wikipedia_belongs_to_the_language_it_is_written_in():
    editions = {"cmn": "zh", "arb": "ar", "nob": "no", "fil": "tl", "gsw": "als", "als": "sq", "acm": None}
    assert {code: resolve(code).wikipedia for code in editions} == editions
    assert resolve("acm").wikipedia_articles == 0


def test_pin_brings_what_a_fact_implies():
    pashto = pin("ps", glottocode="sout2649", iso639_3="pbu", wikipedia_articles=5, fallbacks=False)
    southern = resolve("pbt")
    assert (pashto.label, pashto.key, pashto.wikipedia_articles, pashto.fallbacks) == ("ps", "pbu", 5, False)
    assert (pashto.lineage, pashto.latitude) == (southern.lineage, southern.latitude)
    assert pin("sr", script="latn").script_group == "Latin"
    assert pin("Genoese Italian", "lij").key == pin("Genoese Italian", iso639_3="lij").key == "lij"


@pytest.mark.parametrize(
    ("facts", "message"),
    [
        ({"scrpt": "Latn"}, "Did you mean script"),
        ({"script": "Ltan"}, "ISO 15924"),
        ({"glottocode": "eng"}, "not a Glottocode"),
        ({"speakers": "many"}, "must be a number"),
    ],
)
def test_pin_refuses_bad_facts(facts, message):
    with pytest.raises(InputError, match=message):
        pin("en", **facts)


def test_language_gives_a_row_a_label():
    rows = xlbench.language("nan", "Nǁng").to_dict("records")
    assert [(row["label"], row["iso639_3"], row["family"]) for row in rows] == [
        ("nan", "nan", "Sino-Tibetan"),
        ("Nǁng", "ngh", "Tuu"),
    ]
    assert {"name", "glottocode", "script"} < rows[0].keys()


def test_resolving_needs_no_heavy_library_and_no_utf8_locale():
    code = "import sys, xlbench; print(xlbench.resolve('Swahili').key, 'numpy' in sys.modules)"
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    output = subprocess.check_output([sys.executable, "-c", code], env=ascii_only, text=True)
    assert output.split() == ["swh", "False"]


def test_the_source_names_its_releases():
    source = xlbench.language_table_source()
    assert "qwanqwa" in source.release and len(source.sha256) == 64


@given(
    st.lists(
        st.text(max_size=12) | st.from_regex(r"(UD_|en|zh|qaa)[-_ (]?[a-zA-Z()_-]{0,8}", fullmatch=True),
        max_size=3,
    )
)
def test_any_text_resolves_or_is_refused_with_a_message(labels):
    try:
        assert [one.label for one in resolve_all(labels)] == labels
    except InputError as error:
        assert "LABEL" in str(error)
