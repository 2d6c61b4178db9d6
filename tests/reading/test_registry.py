"""The registered matrices, against counts and cells read off the upstream files."""

import itertools
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import xlbench
from xlbench import TomlMatrix, read_matrix
from xlbench.entries.benchmarks import data_key

REGISTRY = Path(__file__).parents[2] / "registry" / "matrices"
PUBLISHED = {  # sources, targets, pairs, and some cells
    "langrank-mt": (54, 54, 2862, {"tha>ron": 0.3208, "bel>est": 0.0678, "kaz>ita": 0.3573}),
    "langrank-el": (54, 9, 477, {"jv>ug": 0.19, "ru>uk": 0.42, "so>bn": 0.09}),
    "langrank-pos": (60, 26, 1531, {"bxr>am": 0.134, "he>lt": 0.5981, "ur>wbp": 0.4068, "la>am": 0}),
    "langrank-dep": (30, 30, 870, {"ru>fr": 66.57, "no>bg": 66.92, "en>ko": 16.31, "ko>en": 20.45}),
    "xpos": (65, 105, 6760, {"en>nl": 90.3910664, "mr>fro": 48.582786, "zh>it": 57.284505}),
    "xpos-20000": (65, 105, 6760, {"en>nl": 90.0997528}),
    "nnrank-ner": (51, 72, 3621, {"mk>it": 69.206854, "de>es": 77.581985, "eo>am": 50}),
    "nnrank-ner-mbert": (51, 72, 3621, {"cs>el": 75.089768, "bg>es": 78.105437, "ckb>th": 1.1779315}),
    "nnrank-pos": (58, 84, 4821, {}),
    "blood-bank": (22, 22, 462, {"ja>ko": 1.1553604, "ko>ja": 0.9897395, "ta>he": 1.2556054}),
    "super-donors": (
        *(210, 46, 9630),
        {"Abaza>Akan": 546.25375, "Slovene>Tsakhur": 25.600396, "Afrikaans>Zhuang (Northern)": 24.748184},
    ),
    "taxi1500": (
        *(33, 799, 26334),
        {"stan1293>stan1290": 0.5043151, "thai1261>telu1262": 0.2571383, "basq1248>mara1378": 0.2587254},
    ),
    "xnli": (15, 15, 210, {"stan1293>swah1253": 0.5097804, "swah1253>stan1293": 0.7518962}),
    "pragmatic-sa": (16, 16, 240, {"eng>zho": 0.5964, "zho>spa": 0.7175, "tur>fra": 0.2806}),
    "pragmatic-dep": (16, 16, 240, {"eng>zho": 21.44, "zho>spa": 37.24, "tur>fra": 24.16}),
    "masakhaner2": (42, 42, 1722, {"hau>kin": 1, "xho>zul": 1, "eng>zul": 12}),
    "massive-intent": (51, 51, 2550, {"en>sw": 24.478816, "sw>en": 43.678547}),
    "massive-intent-llama3": (51, 51, 2550, {"en>sw": 54.337592}),
    "massive-intent-bloomz": (51, 51, 2550, {"en>sw": 46.133154}),
    "massive-intent-smollm-360m": (51, 51, 2550, {"en>sw": 10.860794}),
    "massive-intent-smollm-135m": (51, 51, 2550, {"en>sw": 9.112307}),
    "nnrank-pos-xlmr": (58, 84, 4821, {}),
    "ud-parsers": (47, 67, 3102, {}),
    "xnli-xlmr": (15, 15, 210, {"en>sw": 0.62716, "sw>en": 0.77501}),
    "cltm-speaker": (44, 44, 1892, {"ru>be": 1.46, "ca>es": -1.86}),
    "cltm-asr": (9, 9, 72, {"be>mhr": 0.7, "mhr>be": 0.63}),
}
IDENTITIES = {  # where the data is not in the language or script that its label usually means
    "langrank-mt": {"kur": "ckb_Arab", "srp": "srp_Latn"},
    "langrank-pos": {"got": "got_Latn", "sr": "srp_Latn", "zh": "cmn_Hant", "sa": "san_Deva"},
    "langrank-dep": {"zh": "cmn_Hant"},
    "nnrank-ner": {"crh": "crh_Latn"},
    "nnrank-ner-mbert": {"crh": "crh_Latn"},
    "taxi1500": {"wola1242": "wal_Latn", "midd1317": "enm_Latn"},
    "super-donors": {"Crimean Tatar": "crh_Latn", "Zhuang (Northern)": "zgb_Latn", "Udi": "udi_Cyrl"},
    "massive-intent": {"zh-CN": "cmn_Hans", "zh-TW": "cmn_Hant"},
    "ud-parsers": {"Gothic": "got_Latn", "Serbian": "srp_Latn", "Hindi_English": "qhe_Latn"},
    "cltm-speaker": {"zh-HK": "yue_Hant"},
}


def source(name):
    return TomlMatrix(REGISTRY / f"{name}.toml")


def test_every_entry_is_checked_here_and_credited():
    names = {path.stem for path in REGISTRY.glob("*.toml")}
    assert names == {*PUBLISHED, "atlas-24", "atlas-38", "atlas-24-harmsen"}
    for info in (source(name).info for name in names):
        assert info.description and info.task and info.license and info.citation


def test_atlas_rows_are_targets(cells):
    full, small, paper = (source(name).load() for name in ("atlas-38", "atlas-24", "atlas-24-harmsen"))
    assert (len(full), len(small)) == (1406, 552)
    assert (cells(full)["uk>ru"], cells(full)["id>en"]) == (0.3, 0.3)
    assert small.values.mean() == pytest.approx(-0.3118, abs=5e-5)
    assert small.to_frame().query("target == 'en'").score.mean() == pytest.approx(0.022, abs=5e-4)
    assert cells(paper) == {">".join(pair.split(">")[::-1]): value for pair, value in cells(small).items()}


def test_atlas_pins_the_identities_of_the_paper():
    paper = source("atlas-24-harmsen").load()
    assert (
        " ".join(paper.labels) == "fil he it ko zh mr el tr ja pt ru hr ps ca fr en ms ar sw sv uk vi cy fa"
    )
    by_label = dict(zip(paper.labels, paper.languages, strict=True))
    assert (by_label["hr"].glottocode, by_label["ps"].glottocode) == ("sout1528", "sout2649")
    assert (by_label["ps"].iso639_3, by_label["zh"].script_group) == ("pbu", "Han")
    assert by_label["fil"].wikipedia_articles == 49164
    assert not any(language.fallbacks for language in paper.languages)
    assert all(language.fallbacks for language in source("atlas-24").load().languages)


@pytest.mark.mirror
@pytest.mark.parametrize("name", PUBLISHED)
def test_published_matrix(name, cells, caplog):
    *size, spots = PUBLISHED[name]
    with caplog.at_level("INFO", "xlbench"):
        matrix = source(name).load()
    assert not caplog.messages  # a doubt about it would reach every user of `fill`
    assert [len(set(matrix.source)), len(set(matrix.target)), len(matrix)] == size
    measured = cells(matrix)
    assert {pair: measured[pair] for pair in spots} == pytest.approx(spots, rel=1e-6)
    identities = {each.label: f"{each.iso639_3}_{each.script}" for each in matrix.languages}
    assert identities.items() >= IDENTITIES.get(name, {}).items()
    assert not [column for column in matrix.features.names if "accuracy" in column.lower()]
    assert matrix.info == source(name).info
    assert matrix.info.higher_is_better == (name not in ("super-donors", "masakhaner2"))
    assert (matrix.info.transform == "log", matrix.info.ranks_only) == (
        name == "super-donors",
        name == "masakhaner2",
    )
    assert not [column for column in matrix.features.names if column == "Rank" or column.endswith(" level")]


@pytest.mark.mirror
@pytest.mark.parametrize(
    ("name", "pair", "value"),
    [
        ("nnrank-pos", ("ru_taiga-ud-train", "lb_luxbank-ud-test"), 0.6826923),
        ("nnrank-pos-xlmr", ("fi_ftb-ud-train", "ky_tuecl-ud-test"), 0.6980583),
    ],
)
def test_nnrank_pos_is_the_mean_over_test_treebanks(name, pair, value, cells):
    rows = pd.read_csv(source(name).downloads[0].path()).query("eval_file != 'sa_vedic-ud-test'")
    rows = rows[rows.eval_file.str.endswith("-ud-test")].drop_duplicates(["train_file", "eval_file"])
    by_treebank = rows.set_index(["train_file", "eval_file"]).accuracy
    assert by_treebank[pair] == pytest.approx(value)
    means = rows.groupby(rows.train_file.str.split("_").str[0] + ">" + rows.eval_file.str.split("_").str[0])
    expected = {pair: mean for pair, mean in means.accuracy.mean().items() if len(set(pair.split(">"))) == 2}
    assert cells(source(name).load()) == pytest.approx(expected)


@pytest.mark.mirror
def test_ud_parsers_is_the_mean_over_treebanks(cells):
    table = pd.read_csv(source("ud-parsers").downloads[0].path(), sep="\t", index_col=0)
    assert table.loc["UD_Russian-GSD", "UD_Belarusian-HSE"] == pytest.approx(0.7780428)
    expected = table.filter(like="UD_English-", axis=0).filter(like="UD_Japanese-").to_numpy().mean()
    assert cells(source("ud-parsers").load())["English>Japanese"] == pytest.approx(expected)


@pytest.mark.mirror
@pytest.mark.parametrize("name", ["langrank-mt", "langrank-pos"])
def test_languages_that_share_many_words_share_a_script(name):
    matrix = source(name).load()
    overlap = matrix.features.pairs["Overlap word-level"]
    scripts = np.array([language.script_group for language in matrix.languages])
    close = np.argwhere(overlap > 0.08)
    assert len(close) and list(scripts[close[:, 0]]) == list(scripts[close[:, 1]])


@pytest.mark.mirror
def test_sorani_is_not_taken_for_kurmanji():
    def measured(target):
        return xlbench.recommend(target, task="mt", method="two-way-means")["measured"].notna().any()

    assert (measured("Kurmanji"), measured("ckb")) == (False, True)


def test_matrices_with_a_file_or_a_paper_in_common_are_one_study():
    entries = [source(path.stem).entry for path in REGISTRY.glob("*.toml")]
    assert all(entry.study for entry in entries)
    for one, other in itertools.combinations(entries, 2):
        if one.citation == other.citation or (one.url or one.file) == (other.url or other.file):
            assert one.study == other.study


def test_every_task_has_a_matrix_of_that_task_to_recommend_from():
    tasks = tomllib.loads((REGISTRY.parent / "defaults.toml").read_text())["tasks"]
    assert {source(path.stem).info.task for path in REGISTRY.glob("*.toml")} == set(tasks)
    assert [source(name).info.task for name in tasks.values()] == list(tasks)


@pytest.mark.mirror
def test_own_features_and_label_fixes():
    parsing = source("langrank-dep").load()
    czech, russian = parsing.labels.index("cs"), parsing.labels.index("ru")
    sizes = parsing.features.languages.loc[czech, ["Transfer lang dataset size", "Target lang dataset size"]]
    assert (list(sizes), parsing.features.pairs["GENETIC"][russian, czech]) == ([114304, 12203], 0.4)
    tagging = source("xpos").load()
    trained = tagging.features.languages["train size"][np.unique(tagging.source)]
    assert (trained.count(), trained.min(), trained.max()) == (65, 127, 163106)
    codes = {language.label: language.iso639_3 for language in source("super-donors").load().languages}
    assert [codes[f"{name} (Northern)"] for name in ("Saami", "Sotho")] == ["sme", "nso"]


@pytest.mark.mirror
def test_the_raw_file_of_nnrank_ner_needs_no_pattern(cells):
    entry = source("nnrank-ner")
    raw = read_matrix(entry.downloads[0].path(), source="train_file", target="eval_file", score="f1")
    assert len(raw) == 3621
    assert cells(raw) == cells(entry.load())


def test_a_study_is_the_matrix_itself_by_default_and_no_part_of_its_data(tmp_path):
    (tmp_path / "scores.csv").write_text("source,target,f1\nen,de,1\nde,en,2\nen,fr,3\n")
    for name, study in {"alone": "", "twin": 'study = "ours"'}.items():
        (tmp_path / f"{name}.toml").write_text(f'version = 1\nfile = "scores.csv"\n{study}')
    alone, twin = (TomlMatrix(tmp_path / f"{name}.toml") for name in ("alone", "twin"))
    assert (twin.info.study, twin.load().study, alone.load().study) == ("ours", "ours", "alone")
    assert xlbench.read_matrix(tmp_path / "scores.csv").study == "scores"
    assert data_key(alone) == data_key(twin)
