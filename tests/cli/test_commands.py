import os
import subprocess
import sys

import click
import pandas as pd
import pytest

import xlbench
from xlbench.cli.main import main

HEAVY = {"sklearn", "numba", "scipy", "lightgbm", "matplotlib"}


def imported_by(*arguments):
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "xlbench", *map(str, arguments)],
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    return {line.rpartition("|")[2].strip().split(".")[0] for line in ran.stderr.splitlines()}


def test_with_no_network_the_default_run_prints_a_board_that_fits(cli, small_matrix, no_mirror):
    ran = cli("run", small_matrix, "--repeats", 1)
    board, unavailable = ran.stdout.split("unavailable:", 1)
    assert ran.status == 0
    assert max(map(len, ran.stdout.splitlines())) <= 100
    for name in (
        "two-way-means *",
        "lang2vec-cosine",
        "uriel-ridge",
        "bpe-overlap",
        "tuned-forest-uriel",
        "leave-2",
    ):
        assert name in board
    assert "tuned-forest-grambank" in unavailable
    assert "xlbench fetch" in unavailable
    assert "tuned-forest-sklearn" not in ran.stdout


def test_help_and_a_cached_run_import_nothing_heavy(small_matrix):
    assert not imported_by("--help") & {*HEAVY, "numpy", "pandas"}
    options = ["run", small_matrix, "-m", "tuned-forest-uriel", "-m", "nlperf", "-p", "loso"]
    assert "numba" in imported_by(*options, "--seed", 77)
    assert not imported_by(*options, "--seed", 77) & HEAVY


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "-m", "rigde"], "Did you mean ridge"),
        (["run", "-p", "lol"], "Did you mean lolo"),
        (["run", "-p", "leave-0"], "Unknown protocol"),
        (["run", "atlas24"], "Did you mean atlas-24"),
        (["run", "missing.csv"], "missing.csv"),
        (["run", "--suite", "cor"], "Did you mean core"),
        (["run", "--rank-by", "regrets"], "Did you mean regret"),
        (["run", "--view", "new"], "Unknown view"),
        (["run", "--set", "ridge.alfa=1"], "Did you mean alpha"),
        (["run", "--plugin", "missing.py"], "no such file"),
        (["run", "--features", "missing.csv"], "no such file"),
        (["run", "atlas-24", "--rows", "source"], "--rows applies only to files"),
        (["run", "-m", "bpe-overlap", "--corpus", "no such folder"], "no such folder"),
        (["compare", "mean", "mean"], "two different methods"),
        (["language", "xxq9"], "xxq9"),
        (["fetch", "gramback"], "Did you mean grambank"),
        (["runn"], "Did you mean run"),
    ],
)
def test_bad_input_is_named_before_any_work(cli, empty_cache, arguments, message):
    ran = cli(*arguments)
    assert (ran.status, ran.stdout) == (2, "")
    assert message in ran.stderr
    assert not empty_cache.exists()


def test_rank_by_orders_the_board(cli, small_matrix):
    ran = cli(
        "run",
        small_matrix,
        "-m",
        "mean",
        "-m",
        "english-first",
        "-m",
        "script-ridge",
        "--rank-by",
        "regret",
    )
    regret = [float(line.replace("*", "").split()[2]) for line in ran.stdout.splitlines()[4:7]]
    assert regret == sorted(regret)
    assert len(set(regret)) > 1


def test_set_changes_a_method_s_parameter(cli, small_matrix):
    ran = cli(
        "compare",
        "script-ridge",
        "mean",
        small_matrix,
        "--set",
        "script-ridge.alpha=1e15",
        "--format",
        "json",
    )
    assert ran.json[0]["metric"] == "skill"
    assert ran.json[0]["difference"] == pytest.approx(0, abs=1e-9)


def test_a_file_of_features_adds_a_ridge_a_ranker_and_a_fair_row(cli, small_matrix, tmp_path):
    table = pd.read_csv(small_matrix)
    best = table["score"] == table.groupby("target")["score"].transform("max")
    blur = 1.5 * (table.index % 2) * ~best  # the score itself would be refused
    table.assign(distance=100 - table.pop("score") + blur).to_csv(tmp_path / "oracle.csv", index=False)
    ran = cli(
        "run",
        small_matrix,
        "-m",
        "mean",
        "-p",
        "lolo",
        "--features",
        tmp_path / "oracle.csv",
        "--format",
        "json",
    )
    scores = {(row["method"], row["view"], row["metric"]): row["value"] for row in ran.json}
    assert scores["oracle-nearest", "new-target", "regret"] == 0
    assert scores["oracle-ridge", "all", "pearson"] > 0.99
    assert scores["oracle-effects", "all", "skill"] > 0.5
    assert "covers 8 of 8" in ran.stderr


def test_inspect_shows_resolution_coverage_and_variance(cli, tmp_path):
    path = tmp_path / "few.csv"
    path.write_text(
        "source,target,score\nazj,eng,1\nazj,fil,1\nEnglish (US),fil,3\n".replace("English (US)", "eng")
    )
    text = cli("inspect", path).stdout
    assert "2 sources x 2 targets, 3 pairs, 0 gaps" in text
    assert "source 0.88, target 0.12" in text
    assert "aze for azj" in text
    record = {
        "source": "eng",
        "target": "fil",
        "score": 3,
        "source_glottocode": "stan1293",
        "target_glottocode": "fili1244",
        "metric": "score",
        "better": "higher",
        "scale": "linear",
    }
    assert record in cli("inspect", path, "--format", "json").json


@pytest.mark.parametrize("kind", ["matrices", "features", "methods", "protocols", "suites", "plugins"])
def test_lists_have_the_same_names_in_python(cli, kind):
    names = list(xlbench.list_registered(kind)["name"])
    assert [row["name"] for row in cli("list", kind, "--format", "json").json] == names
    assert names[0] in cli("list", kind).stdout


@pytest.mark.parametrize("format", ["table", "json", "csv"])
def test_a_name_outside_the_locale_is_printed(format):
    environment = os.environ | {
        "LC_ALL": "C",
        "PYTHONCOERCECLOCALE": "0",
        "PYTHONUTF8": "0",
        "PYTHONIOENCODING": "latin-1",
    }
    command = [sys.executable, "-m", "xlbench", "language", "ngh", "--format", format]
    ran = subprocess.run(command, capture_output=True, env=environment)
    assert ran.returncode == 0
    assert b"nuuu1241" in ran.stdout


@pytest.mark.parametrize("group", [(), ("new",)])
def test_help_cuts_no_summary_short(cli, group):
    assert "..." not in cli(*group, "--help").stdout.split("Commands:")[1]


def test_help_explains_every_option():
    context = click.Context(main)
    bare = [
        (name, option.name)
        for name in main.list_commands(context)
        for option in main.get_command(context, name).params
        if isinstance(option, click.Option) and not option.help and not isinstance(option.type, click.Choice)
    ]
    assert bare == []


def test_a_suites_repeats_are_listed_as_a_whole_number(cli):
    repeats = {row["name"]: row["repeats"] for row in cli("list", "suites", "--format", "json").json}
    assert repr(repeats["core"]) == "1" and repeats["new-study"] is None
