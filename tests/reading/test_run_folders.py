"""A folder of runs is a matrix. The layouts follow transformers 5.27 and lm-eval 0.4.13."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xlbench
from xlbench import InputError, read_matrix

SCORES = {"en": {"de": 71, "fi": 66}, "de": {"en": 73, "fi": 61}, "fi": {"en": 64, "de": 60}}
CELLS = {f"{source}>{target}": x for source, row in SCORES.items() for target, x in row.items()}
DATE = "2025-01-02T03-04-05.678901"


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content, indent=4)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def trainer(source, shift=0, prefix="eval"):
    scores = {"epoch": 3.0 + shift}
    for target, x in {**SCORES[source], source: 99}.items():
        speeds = {"runtime": 1.5, "samples_per_second": 80.2, "steps_per_second": 10.1}
        scores |= {f"{prefix}_{target}_{name}": y for name, y in {"f1": x + shift, **speeds}.items()}
    return scores


def lm_eval(source, shift=0, metric="acc", higher=True, shots=0):
    tasks = {f"xnli_{target}": x + shift for target, x in SCORES[source].items()} | {"xnli": 50}
    return {
        "results": {
            task: {"alias": task, "sample_len": 9, f"{metric},none": x, f"{metric}_stderr,none": "N/A"}
            for task, x in tasks.items()
        },
        "configs": {task: {"task": task, "metric_list": [{"metric": metric}]} for task in tasks},
        "versions": dict.fromkeys(tasks, 1.0),
        "n-shot": dict.fromkeys(tasks, shots),
        "higher_is_better": {task: {metric: higher} for task in tasks},
        "config": {"model": "hf", "limit": None, "fewshot_seed": 1234},
        "model_name_sanitized": f"models__llama-{source}",
    }


def table(source, header="target,f1"):
    return "\n".join([header, *(f"{target},{x}" for target, x in SCORES[source].items())]) + "\n"


def each_pair(path):
    return {path.format(*pair.split(">")) + "/eval_results.json": {"eval_f1": x} for pair, x in CELLS.items()}


@pytest.fixture
def folder(tmp_path):
    return lambda files: save(tmp_path / "runs", files)


def test_trainer_runs_with_all_that_lies_around_them(folder, cells):
    files = {"README.md": "Runs", "summary.csv": "a,b\n1,2\n", "xlm-r_sw_seed1/config.json": {"a": 1}}
    for source in SCORES:
        for seed, shift in ((1, -1), (42, 1)):
            run, log = (
                f"xlm-r_{source}_seed{seed}",
                {"train_loss": 0.3, "train_runtime": 9, "total_flos": 1e9},
            )
            files[f"{run}/eval_results.json"] = trainer(source, shift)
            files[f"{run}/all_results.json"] = trainer(source, shift) | log
            files |= {f"{run}/train_results.json": log, f"{run}/tokenizer.json": "{"}
            files[f"{run}/checkpoint-500/eval_results.json"] = trainer(source, -30)
    matrix = read_matrix(folder(files))
    assert (cells(matrix), matrix.name) == (CELLS, "runs")
    assert "xlm-r_{source}_seed{seed}" in matrix.notes[2]
    assert "'summary.csv', 'xlm-r_sw_seed1/'" in matrix.notes[3]
    early = read_matrix(folder({}), pattern="xlm-r_{source}_seed{seed}/checkpoint-{step}")
    assert cells(early) == {pair: x - 30 for pair, x in CELLS.items()}


def test_splits_saved_under_the_same_keys_stay_apart(folder, cells):
    files = {}
    for source in SCORES:
        files[f"{source}/eval_results.json"] = trainer(source, 5)
        files[f"{source}/test_results.json"] = files[f"{source}/all_results.json"] = trainer(source)
    with pytest.raises(InputError, match="split"):
        read_matrix(folder(files))
    assert cells(read_matrix(folder({}), where={"split": "test"})) == CELLS
    assert cells(read_matrix(folder({}), pattern="{source}/eval_results.json"))["en>de"] == 76


def test_a_file_saved_for_each_target(folder, cells):
    files = {}
    for pair, x in CELLS.items():
        source, target = pair.split(">")
        files[f"{source}/eval_{target}_results.json"] = files[f"{source}/all_results.json"] = {"eval_f1": x}
    assert cells(read_matrix(folder(files))) == CELLS


def test_lm_eval_runs_take_the_latest_evaluation(folder, cells):
    files = {}
    for source in SCORES:
        run = f"{source}/models__llama-{source}"
        files |= {f"{run}/results_{DATE}.json": lm_eval(source), f"{run}/samples_xnli_de_{DATE}.jsonl": "{"}
    files["en/models__llama-en/results_2024-12-31T23-59-59.json"] = lm_eval("en", -20)
    matrix = read_matrix(folder(files))
    assert (cells(matrix), matrix.info.metric) == (CELLS, "acc")
    assert any("latest" in note for note in matrix.notes)


def test_lm_eval_gives_the_direction(folder):
    files = {f"models__llama-{s}/results_{DATE}.json": lm_eval(s, 0, "brier_score", False) for s in SCORES}
    assert not read_matrix(folder(files)).info.higher_is_better


def test_other_numbers_of_shots_are_other_experiments(folder, cells):
    files = {
        f"models__llama-{source}/results_{DATE}{shots}.json": lm_eval(source, shots, shots=shots)
        for source in SCORES
        for shots in (0, 5)
    }
    with pytest.raises(InputError, match="shots"):
        read_matrix(folder(files))
    assert cells(read_matrix(folder({}), where={"shots": 0})) == CELLS


@pytest.mark.parametrize(
    "files",
    [
        {f"{source}.csv": table(source) for source in SCORES},
        {
            f"train_{source}.csv": "\ufeffTitle\n\n" + table(source, "lang,f1").replace(",", ";")
            for source in SCORES
        },
        {
            f"{s}/{name}": table(s, f"target,{x}")
            for s in SCORES
            for name, x in (("metrics.csv", "f1"), ("p.csv", "p"))
        },
        {
            f"job{i}.csv": table(s).replace("\n", f",{s}\n").replace(f"f1,{s}", "f1,source")
            for i, s in enumerate(SCORES)
        },
        {f"{s}-seed3/scores.json": {t: {"f1": x} for t, x in row.items()} for s, row in SCORES.items()},
        each_pair("{}_to_{}"),
        each_pair("ner/{}2{}"),
        each_pair("test_{1}/train_{0}"),
        each_pair("src={},tgt={}"),
    ],
    ids=lambda files: next(iter(files)),
)
def test_layouts_that_need_no_pattern(folder, cells, files):
    assert cells(read_matrix(folder(files))) == CELLS


@pytest.mark.parametrize("path", ["{}_{}", "{}/{}", "eval/{}_train_{}_test"])
def test_two_languages_in_a_path_are_never_guessed(folder, cells, path):
    runs, pattern = folder(each_pair(path)), path.format("{source}", "{target}")
    with pytest.raises(InputError, match="which language is the source") as refusal:
        read_matrix(runs)
    assert pattern in str(refusal.value)
    assert cells(read_matrix(runs, pattern=pattern)) == CELLS
    assert cells(read_matrix(runs, pattern=path.format("{target}", "{source}")))["de>en"] == 71


def test_nor_is_a_files_name_where_nothing_says_what_was_evaluated(folder):
    with pytest.raises(InputError, match="pattern"):
        read_matrix(folder({f"{source}.csv": table(source, "language,f1") for source in SCORES}))


def test_a_path_unlike_the_others_is_named(folder):
    files = {f"m_{source}_seed1/eval_results.json": trainer("en") for source in ("en", "de", "zzzz")}
    with pytest.raises(InputError, match=r"'m_zzzz_seed1'.*m_\{source\}_seed\{seed\}"):
        read_matrix(folder(files))


def test_a_bare_number_is_not_taken_for_a_seed(folder):
    with pytest.raises(InputError, match="pattern"):
        read_matrix(folder({f"{s}_{n}/eval_results.json": trainer(s) for s in SCORES for n in (100, 1000)}))


def test_what_a_pattern_leaves_out_is_not_averaged(folder):
    files = {f"{task}/{s}_seed1/eval_results.json": trainer(s) for s in SCORES for task in ("news", "wiki")}
    with pytest.raises(InputError, match="differ in 'path'"):
        read_matrix(folder(files), pattern="{source}_seed{seed}")


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    order=st.permutations(["{model}", "{source}", "seed{seed}"]),
    join=st.sampled_from("_-/"),
    model=st.sampled_from(["mbert", "xlm_roberta-base", "mt5-small", "aya_23"]),
    stated=st.booleans(),
)
def test_any_naming_gives_the_same_cells(tmp_path_factory, order, join, model, stated):
    pattern = join.join(order)
    files = {
        pattern.format(model=name, source=source, seed=seed) + "/all_results.json": trainer(
            source, shift + seed
        )
        for name, shift in ((model, -1), ("other", 9))
        for source in SCORES
        for seed in (0, 2)
    }
    try:
        runs = save(tmp_path_factory.mktemp("runs"), files)
        frame = read_matrix(runs, pattern=pattern if stated else None, where={"model": model}).to_frame()
    except InputError as refusal:
        assert not stated and "pattern" in str(refusal) and model == "aya_23"  # aya is a language's code
    else:
        assert dict(zip(frame.source + ">" + frame.target, frame.score, strict=True)) == CELLS


@pytest.mark.parametrize("content", ["", "{}", '{"eval_de_f1": 7', '{"epoch": 3}', "[1]", "\0" * 50])
def test_a_broken_file_is_named(folder, content):
    files = {f"{source}/eval_results.json": trainer(source) for source in SCORES}
    with pytest.raises(InputError, match=r"de/eval_results\.json: "):
        read_matrix(folder(files | {"de/eval_results.json": content}))


@pytest.mark.parametrize(
    "content", ["\n", "target,f1\n", "target,f1\nen", "en,7\nfi,8\n", "target,f1\nen,x7"]
)
def test_a_broken_table_is_named(folder, content):
    with pytest.raises(InputError, match=r"de\.csv"):
        read_matrix(folder({f"{source}.csv": table(source) for source in SCORES} | {"de.csv": content}))


def test_links_count_no_run_twice(folder, cells):
    runs = folder({f"{source}/eval_results.json": trainer(source) for source in SCORES})
    (runs / "latest").symlink_to(runs / "en")
    (runs / "en/up").symlink_to(runs)
    assert cells(read_matrix(runs)) == CELLS


def test_a_folder_can_be_registered(folder, cells, cli):
    runs = folder(each_pair("{}_{}"))
    assert cli("new", "matrix", runs, "--pattern", "{source}_{target}").status == 0
    assert cells(xlbench.load_matrix(runs.with_suffix(".toml"))) == CELLS


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("fi.txt", table("fi"), "fi.txt"),
        ("fi.csv.part", "target", "fi.csv.part"),
        ("fi.csv", table("fi", "target,acc"), "fi.csv"),
        ("fi.csv", "target,f1\nen,nan\n", "fi.csv"),
        ("fi/log.txt", "out of memory", "fi/"),
    ],
)
def test_a_run_without_scores_is_named(folder, name, content, named):
    files = {f"news/{source}.csv": table(source) for source in ("en", "de")} | {f"news/{name}": content}
    matrix = read_matrix(folder(files), score="f1")
    assert len(matrix) == 4 and any(f"news/{named}" in note for note in matrix.notes)


def test_part_of_a_models_name_is_no_source(folder, cells):
    with pytest.raises(InputError, match="which language is the source"):
        read_matrix(folder({f"gemma-it/seed{n}/eval_results.json": trainer("en") for n in (1, 2)}))
    runs = folder({f"all/gemma-it/{s}/eval_results.json": trainer(s) for s in SCORES}) / "all"
    with pytest.raises(InputError, match=r'as in pattern="gemma-it/\{source\}"'):
        read_matrix(runs)


def test_sacrebleu_names_its_metric(folder, cells):
    files = {f"{pair.replace('>', '2')}.json": {"name": "TER", "score": x} for pair, x in CELLS.items()}
    matrix = read_matrix(folder(files))
    assert (cells(matrix), matrix.info.metric, matrix.info.higher_is_better) == (CELLS, "TER", False)


def test_a_size_is_not_taken_for_a_seed(folder):
    with pytest.raises(InputError, match="differ in"):
        read_matrix(folder({f"{s}_s{n}/eval_results.json": trainer(s) for s in SCORES for n in (100, 1000)}))


def test_a_score_is_found_without_trainers_prefix(folder, cells):
    assert cells(read_matrix(folder(each_pair("{}_to_{}")), score="f1")) == CELLS
