"""The language inside a label: wrappers, metrics, pairs, spellings and run exports."""

import csv
import io
from itertools import permutations, product

import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from xlbench import InputError, TomlMatrix, read_matrix, resolve
from xlbench.reading import draft_matrix_toml

CODES = ("sv", "ru", "tr")
SCORES = {(s, t): 40.5 + 10 * i + j for (i, s), (j, t) in product(enumerate(CODES), repeat=2)}
EXPECTED = {f"{s}>{t}": SCORES[s, t] for s, t in permutations(CODES, 2)}


def text(rows):
    stream = io.StringIO()
    csv.writer(stream).writerows(rows)
    return stream.getvalue()


def wide(down="{}", *across, corner="train_lang"):
    """Each frame of `across` after the first has scores that are lower by 20."""
    columns = [(frame, target, 20 * i) for target in CODES for i, frame in enumerate(across or ["{}"])]
    rows = [[down.format(s), *(SCORES[s, t] - less for _, t, less in columns)] for s in CODES]
    return text([[corner, *(frame.format(t) for frame, t, _ in columns)], *rows])


def long(source="{}", *targets, header=("source", "target", "f1")):
    frames = list(enumerate(targets or ["{}"]))
    rows = [[source.format(s), f.format(t), x - 20 * i] for (s, t), x in SCORES.items() for i, f in frames]
    return text([header, *rows])


def lowered(by):
    return {pair: value - by for pair, value in EXPECTED.items()}


FRAMES = [
    *(
        "{}_f1",
        "acc_{}",
        "ner_{}",
        "arc_{}",
        "mt_{}",
        "tgt_{}",
        "{}_test",
        "{}_xnli",
        "paws_{}",
        "eval_{}_f1",
    ),
    *("eval/{}_f1", "news_v2/{}", "{} (adapted)", "{} held out", "data/{}.jsonl", "belebele_{}/acc,none"),
]


@pytest.mark.parametrize("layout", [wide, long])
@pytest.mark.parametrize("frame", FRAMES)
def test_shared_text_is_set_aside(frame, layout, read, cells):
    matrix = read(layout("{}", frame))
    assert cells(matrix) == EXPECTED
    assert f"Read {frame.format('sv')!r} as 'sv'" in matrix.notes[-1]
    assert cells(read(layout(frame, "{}"))) == EXPECTED
    assert cells(read(layout("{}_train", frame))) == EXPECTED


def test_a_column_called_task_can_hold_the_target(read, cells):
    data = long("{}", "paws_{}", "marc_{}", header=("train_lang", "task", "acc"))
    with pytest.raises(InputError, match=r"differ in 'task' \('paws', 'marc'\)"):
        read(data)
    assert (
        cells(read(data, where={"task": "marc"}))
        == cells(read(data, where={"task": "marc_*"}))
        == lowered(20)
    )


@pytest.mark.parametrize(
    "rows",
    [
        ("UD_Swedish-Talbanken", "UD_Russian-Taiga", "UD_Turkish-BOUN"),
        ("sv_SE", "ru-RU", "tr_TR"),
        ("sv_lines-ud-train", "ru_taiga-ud-train", "tr_boun-ud-train"),
        ("sv_pud", "ru_pud", "tr_pud"),
    ],
)
def test_two_spellings_on_two_axes_are_one_language(rows, read, cells):
    data = text(
        [
            ["train/test", *CODES],
            *([x, *(SCORES[s, t] for t in CODES)] for x, s in zip(rows, CODES, strict=True)),
        ]
    )
    assert cells(read(data)) == EXPECTED


def test_so_are_labels_that_the_user_names(read):
    fixes = {frame.format(code): code for code in CODES for frame in ("{} A", "{} B")}
    matrix = read(wide("{} A", "{} B"), label=fixes)
    assert (len(matrix.languages), sorted(matrix.values)) == (3, sorted(EXPECTED.values()))


def test_the_label_that_knows_the_script_is_kept(read):
    matrix = read("train/test,sr,tr\nsr_set,9,1\ntr_boun,2,9\n")
    assert {one.label: one.script for one in matrix.languages} == {"sr_set": "Latn", "tr": "Latn"}


@pytest.mark.parametrize(
    ("rows", "columns", "pairs"),
    [
        ("en_ewt en_gum", "en_ewt en_gum", 2),
        ("en_ewt tr", "en_gum en_pud", 4),
        ("srp_Latn tur_Latn", "srp_Cyrl rus_Cyrl", 4),
        ("hi tr", "hi_Latn ur_Latn", 4),
        ("es_AR es_BO", "es_CO es_CL", 4),
        ("hi_rom ur_rom", "de fr", 4),
        ("sr_latn kk_latn", "sr_cyrl kk_cyrl", 4),
        ("af_za ast_es", "ceb_ph kmr_mg", 4),
        ("Low_German Upper_Sorbian", "zh-min-nan de", 4),
    ],
)
def test_varieties_keep_their_labels(rows, columns, pairs, read):
    matrix = read(text([["train/test", *columns.split()], *([row, 1, 2] for row in rows.split())]))
    assert (len(matrix), set(matrix.labels)) == (pairs, {*rows.split(), *columns.split()})


def test_pairs_within_a_language_get_a_note(read):
    assert (
        "2 pairs between varieties of one language"
        in read("train/test,en,de\nen_ewt,9,1\nen_gum,9,2\n").notes[-1]
    )


@pytest.mark.parametrize(
    "labels", [["Turkish German"], ["Swiss French"], ["Urban Zulu", "Urban Wolof", "de"]]
)
def test_part_of_a_name_is_no_language(labels, read):
    with pytest.raises(InputError, match=f"{labels[0]!r} is not"):
        read(text([["source", "target", "f1"], *(["en", label, 1] for label in labels)]))


@pytest.mark.parametrize(
    "other", ["{}_std", "{}_max", "n_{}", "{}_rank", "{}_runtime", "{}_steps_per_second"]
)
@pytest.mark.parametrize("frame", ["{}", "{}_f1"])
def test_columns_about_the_score_are_left_out(frame, other, read, cells):
    matrix = read(wide("{}", frame, other))
    assert cells(matrix) == EXPECTED
    assert repr(other.format("ru")) in matrix.notes[2]


@pytest.mark.parametrize(
    ("first", "second", "score"),
    [
        *[("{}_acc", "{}_f1", "F1"), ("eval/{}_f1", "eval/{}_loss", "eval/loss"), ("{}", "{}_ppl", "ppl")],
        *[("{}/acc_norm,none", "{}/acc,none", "acc"), ("eval_{}_f1", "eval_{}_LOC_f1", "LOC_f1")],
    ],
)
def test_two_metrics_need_a_choice(first, second, score, read, cells):
    with pytest.raises(InputError, match="could be the score"):
        read(wide("{}", first, second))
    assert cells(read(wide("{}", first, second), score=score)) == lowered(20)
    with pytest.raises(InputError, match="Unknown value of `score` 'bleu'"):
        read(wide("{}", first, second), score="bleu")


@pytest.mark.parametrize("data", [wide("{}", "{}_ppl"), long("{}", "{}_ppl", header=("src", "tgt", "value"))])
def test_the_metric_in_a_label_gives_the_direction(data, read, cells):
    matrix = read(data)
    assert cells(matrix) == EXPECTED
    assert (matrix.info.metric, matrix.info.higher_is_better, matrix.info.transform) == ("ppl", False, "log")


def test_the_score_can_be_chosen_among_the_labels_of_a_column(read, cells):
    assert cells(
        read(long("{}", "{}_acc", "{}_wer", header=("src", "tgt", "value")), score="wer")
    ) == lowered(20)


@pytest.mark.parametrize("layout", [wide, long])
@pytest.mark.parametrize(
    ("first", "second", "part", "value"),
    [
        ("{}_dev", "{}_test", "split", "test"),
        ("ner/{}", "pos/{}", "task", "pos"),
        ("{}_xnli", "{}_paws", "task", "paws"),
    ],
)
def test_what_varies_is_a_column(first, second, part, value, layout, read, cells):
    with pytest.raises(InputError, match=f"differ in '{part}'"):
        read(layout("{}_train", first, second))
    assert cells(read(layout("{}_train", first, second), where={part: value})) == lowered(20)
    with pytest.raises(InputError, match=f"no row has {part}=other.*'{value}'"):
        read(layout("{}_train", first, second), where={part: "other"})


@pytest.mark.parametrize("layout", [wide, long])
def test_seeds_in_labels_are_averaged(layout, read, cells):
    matrix = read(layout("{}", "{}_seed1", "{}_seed2"))
    assert cells(matrix) == lowered(10)
    assert "averaged over 'seed'" in matrix.notes[1]


def test_metrics_tasks_and_settings_are_not_languages(read, cells):
    assert cells(read("source,de,fr,acc\nen,1,2,3\n")) == {"en>de": 1, "en>fr": 2}
    assert cells(read("source,bs,dev_f1,avg_f1,id_f1,el_f1,de_f1\nen,32,9,9,1,2,3\n")) == {
        "en>id": 1,
        "en>el": 2,
        "en>de": 3,
    }
    data = "train_lang,task,eval/yo_f1\nen,pos,5\nde,pos,6\nen,ner,1\nde,ner,2\n"
    with pytest.raises(InputError, match=r"where=..task.: .pos"):
        read(data)
    assert cells(read(data, where={"task": "ner"})) == {"en>yo": 1, "de>yo": 2}
    for data in ("train_lang,task,f1\nen,pos,5\nde,ner,6\n", "train_lang,ner,pos\nen,1,2\nde,3,4\n"):
        with pytest.raises(InputError, match="no table of languages"):
            read(data)


def test_an_unknown_language_in_a_known_frame(read, cells):
    data = wide("{}", "eval/{}_f1").replace("eval/tr_", "eval/xq_")
    with pytest.raises(InputError, match="'xq' is not"):
        read(data)
    assert len(read(data, label={"xq": "tr"})) == len(read(data, label={"eval/xq_f1": "tr"})) == 6
    assert len(read(data, label={"xq": "-"})) == len(read(data, label={"eval/xq_f1": "-"})) == 4


def pair_rows(frame):
    return [[frame.format(s=s, t=t, S=s.title(), T=t.title()), x] for (s, t), x in SCORES.items()]


@pytest.mark.parametrize(
    "frame",
    [
        "{s}->{t}",
        "{s} → {t}",
        "{S}2{T}",
        "{s}2{t}",
        "{s}-{t}",
        "{s}_to_{t}",
        "{t}<-{s}",
        "eval/{s}-{t}_bleu",
        "test_{t}_train_{s}",
    ],
)
def test_a_pair_in_one_label_is_split(frame, read, cells):
    down, across = (
        [["pair", "bleu"], *pair_rows(frame)],
        zip(["model", "small"], *pair_rows(frame), strict=True),
    )
    for rows in (down, across):
        assert {pair.lower(): value for pair, value in cells(read(text(rows))).items()} == EXPECTED


def test_a_pair_without_a_direction_is_not_guessed(read, cells):
    rows = pair_rows("{t}_{s}")
    with pytest.raises(InputError, match="first language of 'sv_sv'"):
        read(text([["pair", "f1"], *rows]))
    assert cells(read(text([["pair", "f1"], *rows]), rows="target")) == EXPECTED
    assert cells(read(text([["target_source", "f1"], *rows]))) == EXPECTED


def test_a_pair_beside_its_source(read, cells):
    rows = [[s, f"{s}-{t}", x] for (s, t), x in SCORES.items()]
    assert cells(read(text([["source", "target", "f1"], *rows]))) == EXPECTED
    with pytest.raises(InputError, match="every pair is a language with itself"):
        read("train/test,sv-ru,sv-tr,ru-tr\nsv,1,2,\nru,,,3\n")


def runs(export, **changes):
    """Two seeds, a point above and below each score."""
    rows = []
    for number, (source, seed) in enumerate(product(CODES, (1, 2))):
        metrics = {f"eval/{target}_f1": SCORES[source, target] + 2 * seed - 3 for target in CODES}
        metrics |= {"train/loss": number / 7, "eval/steps_per_second": 9.5 + number, "eval/runtime": number}
        config = {"train_lang": source, "seed": seed, "lr": "2e-05", "bs": 32, "eval_lang": "sv"}
        rows.append(export(number, config | {k: v[seed - 1] for k, v in changes.items()}, metrics))
    return pd.DataFrame(rows).to_csv(index=False)


def wandb_table(n, config, metrics):
    about = {"Name": f"calm-sun-{n}", "State": "finished", "Notes": "-", "User": "", "Tags": ""}
    return (
        about
        | {"Created": f"2026-03-0{n + 1}T10:00:00.000Z", "Runtime": 60 + n, "Sweep": ""}
        | config
        | metrics
    )


def wandb_api(n, config, metrics):
    return {
        "name": f"xlmr-{config['train_lang']}-{n}",
        **config,
        "_step": 9,
        "_runtime": n,
        "_timestamp": n,
        **metrics,
    }


def mlflow_page(n, config, metrics):
    about = {
        "Start Time": f"2026-03-01 10:0{n}:00",
        "Duration": f"1.{n}min",
        "Run ID": f"c0ffee{n}",
        "Name": f"wise-cod-{n}",
    }
    return (
        about
        | {"Source Type": "LOCAL", "Source Name": "train.py", "User": "ci", "Status": "FINISHED"}
        | config
        | metrics
    )


def mlflow_search(n, config, metrics):
    about = {
        "run_id": f"c0ffee{n}",
        "experiment_id": 1,
        "status": "FINISHED",
        "artifact_uri": f"file:///runs/{n}",
    }
    about |= {"start_time": f"2026-03-01 10:0{n}:00+00:00", "end_time": f"2026-03-01 11:0{n}:00+00:00"}
    about |= {f"metrics.{k}": v for k, v in metrics.items()} | {f"params.{k}": v for k, v in config.items()}
    return about | {"tags.mlflow.runName": f"wise-cod-{n}", "tags.mlflow.source.name": "train.py"}


@pytest.mark.parametrize("export", [wandb_table, wandb_api, mlflow_page, mlflow_search])
def test_run_exports(export, read, cells):
    assert cells(read(runs(export))) == EXPECTED
    with pytest.raises(InputError, match=r"where=..(params.)?alpha"):
        read(runs(export, seed=(1, 1), alpha=(0.1, 0.2)))


def test_one_state_in_two_spellings(read, cells):
    assert cells(read(runs(wandb_table, State=("finished", "FINISHED")))) == EXPECTED


def test_two_tasks_are_not_joined_unasked(read, cells):
    data = "source,paws_de/acc,paws_fr/acc,sib_deu_Latn/acc,sib_yor_Latn/acc\nen,1,2,3,4\n"
    with pytest.raises(InputError, match=r"differ in 'task' \('paws', 'sib'\)"):
        read(data)
    assert cells(read(data, where={"task": "paws"})) == {"en>de": 1, "en>fr": 2}
    assert len(read(data.replace("deu", "hau"), where={"task": "*"})) == 4


def test_a_crashed_run_is_not_averaged_in(read, cells):
    data = runs(wandb_table, State=("finished", "crashed"))
    with pytest.raises(InputError, match="differ in 'State'"):
        read(data)
    assert cells(read(data, where={"state": "finished"})) == lowered(1)


def test_a_fix_for_one_letter_case_spares_the_other(read):
    matrix = read("source,target,f1\nen,Ga,1\nen,ga,2\n", label={"Ga": "gaa"})
    assert {one.label: one.iso639_3 for one in matrix.languages} == {"en": "eng", "Ga": "gaa", "ga": "gle"}
    assert "gaa" in [
        one.iso639_3 for one in read("source,target,f1\nen,ga,2\n", label={"Ga": "gaa"}).languages
    ]


def test_scores_by_language_beside_a_source_and_a_target_are_not_the_matrix(read, cells):
    data = "source,target,f1,en_f1,de_f1\nen,de,1,5,4\nde,fr,2,5,4\n"
    with pytest.raises(InputError, match="could be the score"):
        read(data)
    assert cells(read(data, score="f1")) == {"en>de": 1, "de>fr": 2}


def test_sd_is_sindhi_unless_it_follows_the_mean(read, cells):
    assert cells(read("source,ur,sd\nen,1,2\n")) == {"en>ur": 1, "en>sd": 2}
    assert cells(read("source,ur,hi,mean,sd\nen,1,3,2,1\n")) == {"en>ur": 1, "en>hi": 3}
    assert cells(read("source,ur,hi,SD\nen,1,3,1\n")) == {"en>ur": 1, "en>hi": 3}


def test_a_toml_file_can_name_labels_as_the_data_has_them(write, cells):
    write(long("{}_train", "{}_test"))
    entry = write('version = 1\nfile = "scores.csv"\nlanguages = ["sv_train", "ru_test"]\n', "mine.toml")
    assert cells(TomlMatrix(entry).load()) == {pair: EXPECTED[pair] for pair in ("sv>ru", "ru>sv")}


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (wide("{}", "{}_f1", "{}_ppl"), {"score": "ppl"}),
        (wide("{}", "{}_dev", "{}_test") + "\n" + wide(), {"table": 1, "where": {"split": "test"}}),
        (text([["pair", "f1"], *pair_rows("{t}_{s}")]), {"rows": "target"}),
    ],
    ids=["metric", "table", "pairs"],
)
def test_a_draft_keeps_the_choices(data, options, write):
    path = write(data)
    entry = TomlMatrix(write(draft_matrix_toml(path, **options), "mine.toml"))
    assert entry.load().digest == read_matrix(path, **options).digest


LANGUAGES = [
    "en",
    "de",
    "id",
    "no",
    "el",
    "mt",
    "sw",
    "zh",
    "to",
    "ceb",
    "yue",
    "srp_Latn",
    "pt-BR",
    "fi_tdt",
    "Welsh",
]


@settings(max_examples=100, phases=[Phase.generate])
@given(
    st.lists(st.sampled_from(LANGUAGES), min_size=3, max_size=6, unique=True),
    st.sampled_from(["{}", "{}_train", "src_{}", "models/{}/final", *FRAMES]),
    st.sampled_from(["{}", *FRAMES]),
    st.sampled_from(["long", "wide", "turned", "pair column", "pair header"]),
    st.sampled_from(["->", " to ", " → "]),
    st.randoms(),
)
def test_any_wrapping_order_and_layout_gives_the_same_cells_or_a_refusal(
    codes, down, across, layout, arrow, random
):
    truth = {pair: float(number) for number, pair in enumerate(product(codes, repeat=2), 1)}
    rows = [
        (down.format(s), across.format(t), across.format(s + arrow + t), x) for (s, t), x in truth.items()
    ]
    random.shuffle(rows)
    frame = pd.DataFrame(rows, columns=["source", "target", "pair", "score"])
    table = frame.pivot_table("score", "source", "target", sort=False)
    laid_out = {
        "long": frame[random.sample(["source", "target", "score"], 3)],
        "wide": table,
        "turned": table.T,
        "pair column": frame[["pair", "score"]],
        "pair header": pd.DataFrame([dict(zip(frame.pair, frame.score, strict=True))]),
    }
    try:
        matrix = read_matrix(laid_out[layout])
    except InputError:
        assert not {"en", "de", "sw"} <= set(codes) or set(codes) - {"en", "de", "sw", "zh", "id", "no"}
        return
    found = matrix.to_frame()
    assert sorted(found.score) == [x for (s, t), x in truth.items() if s != t]
    identity = {code: resolve(code).key for code in codes}
    keys = {one.label: one.key for one in matrix.languages}
    assert {
        (keys[s], keys[t]): x for s, t, x in zip(found.source, found.target, found.score, strict=True)
    } == {(identity[s], identity[t]): x for (s, t), x in truth.items() if s != t}


def test_two_metrics_in_a_columns_labels_are_not_joined(read):
    with pytest.raises(InputError, match=r"differ in 'metric' \('f1', 'ppl'\)"):
        read("source,target,value\nen,de_f1,1\nen,fi_ppl,2\nen,sw_f1,3\nen,yo_ppl,4\n")


def test_a_failed_run_in_an_export_is_named(read):
    assert "No score was found in line 3." in read("src,eval/de_f1,eval/fi_f1\nen,1,2\nsv,,\n").notes
