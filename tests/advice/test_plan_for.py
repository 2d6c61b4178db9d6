import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import xlbench

SOURCES = ["eng", "deu", "fra", "spa", "rus", "pol", "hin", "tur", "fin", "jpn", "ara", "vie"]
TARGETS = ["nld", "ita", "ukr", "mar", "kaz", "est", "kor", "heb", "tha", "swh"]


@pytest.fixture(scope="module", autouse=True)
def harness(tmp_path_factory):
    """With only the installed studies, whose features take little time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("XLBENCH_MIRROR", raising=False)
        patch.setenv("XLBENCH_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield xlbench.Harness(jobs=0)


def table(scores):
    rows = [(s, t, scores(s, t)) for s in SOURCES for t in TARGETS]
    return pd.DataFrame(rows, columns=["source", "target", "score"])


def with_runs(others, **scores):
    own = pd.DataFrame({"source": list(scores), "target": "ces", "score": list(scores.values())})
    return pd.concat([others, own])


def test_with_no_scores_it_starts_with_a_close_relative(harness):
    plan = xlbench.plan(SOURCES, 3, for_target="Czech", task="pos", harness=harness)
    assert plan.source[0] == "pol"
    assert set(plan.source) <= set(SOURCES)
    assert plan["rank"].tolist() == [1, 2, 3]
    assert plan.reason.nunique() == 3


@pytest.mark.parametrize("lower", [False, True])
def test_a_source_that_wins_on_all_other_targets_comes_first_and_ends_the_search(harness, lower, capsys):
    rng, sign = np.random.default_rng(0), -1 if lower else 1
    others = table(lambda s, t: 50 + sign * (20 * (s == "vie") + rng.normal()))
    options = {"for_target": "ces", "reading": {"lower_is_better": lower}, "harness": harness}
    assert xlbench.plan(others, 1, **options).source[0] == "vie"
    later = xlbench.plan(with_runs(others, vie=50 + sign * 20, pol=50), 3, **options)
    assert not later.worthwhile.any()
    assert not {"vie", "pol"} & set(later.source)
    assert set(later.better) == {"lower" if lower else "higher"}


@pytest.mark.parametrize("winner", [0, 1])
def test_its_own_scores_show_which_of_the_other_targets_it_is_like(harness, winner):
    groups, rng = (["eng", "hin", "jpn"], ["fra", "tur", "ara"]), np.random.default_rng(1)
    others = table(lambda s, t: 50 + 15 * (s in groups[TARGETS.index(t) % 2]) + rng.normal(0, 2))
    scores = {groups[winner][0]: 65, groups[1 - winner][0]: 50, "pol": 50}
    plan = xlbench.plan(with_runs(others, **scores), 2, for_target="ces", harness=harness)
    assert set(plan.source) == set(groups[winner][1:])


def test_other_targets_that_are_noise_do_not_end_the_search_early(harness):
    rng = np.random.default_rng(2)
    runs = with_runs(table(lambda s, t: rng.normal(50, 5)), pol=52, rus=48, eng=50)
    assert xlbench.plan(runs, 2, for_target="ces", harness=harness).worthwhile.all()


@pytest.mark.parametrize(
    "rows",
    [
        [("eng", "ces", 5.0)],
        [("eng", "ces", 5.0), ("deu", "ces", 5.0), ("fra", "ces", 5.0)],
        [("eng", "nld", 5.0), ("deu", "nld", 7.0)],
        [("eng", "nld", 5.0), ("deu", "ita", 7.0), ("fra", "ukr", 1.0)],
        [("eng", "nld", 0.1), ("deu", "nld", 0.1), ("fra", "nld", 0.1), ("eng", "ces", 0.3)],
        [("eng", "nld", 5.0), ("deu", "nld", 7.0), ("fra", "nld", 1.0), ("eng", "ces", 500.0)],
    ],
)
def test_a_tiny_file_still_gives_a_sound_plan(harness, rows):
    scores = pd.DataFrame(rows, columns=["source", "target", "score"])
    plan = xlbench.plan(scores, 2, for_target="ces", add_sources="pol,jpn,vie", harness=harness)
    assert "pol" in set(plan.source)
    assert plan.chance_better.between(0, 1).all()
    assert plan.gain.between(0, 1).all()


def test_a_saved_plan_reads_back_and_goes_on_among_all_studies(cli, save):
    first = cli("plan", "--for", "Czech", "--task", "asr", "--budget", 3, "--format", "csv")
    plan = pd.read_csv(io.StringIO(first.stdout))
    assert len(xlbench.load_matrix(save(plan))) == 0
    assert cli("plan", save(plan), "--for", "Czech", "--budget", 3, "--format", "csv").stdout == first.stdout
    plan["score"] = [60, 70, np.nan]
    second = cli("plan", save(plan), "--for", "cs", "--format", "json")
    rows = json.loads(second.stdout)
    assert len(rows) == 5
    assert not {row["source"] for row in rows} & set(plan.source[:2])
    assert {row["task"] for row in rows} == {"asr"}
    assert f"The best is {plan.source[1]} (70)" in second.stderr


def test_candidates_may_be_a_file_and_the_direction_is_kept(cli, tmp_path):
    (path := tmp_path / "candidates.txt").write_text("pol\ndeu\njpn\n")
    for arguments in ([path], ["--candidates", path]):
        rows = json.loads(
            cli("plan", *arguments, "--for", "ces", "--lower-is-better", "--format", "json").stdout
        )
        assert {row["source"] for row in rows} == {"pol", "deu", "jpn"}
        assert {row["better"] for row in rows} == {"lower"}


def test_a_target_with_every_source_measured_has_no_runs(cli, small_matrix):
    ran = cli("plan", small_matrix, "--for", "rus", "--format", "json")
    assert json.loads(ran.stdout) == []
    assert "None is left to try" in ran.stderr


def test_a_registered_study_is_no_evidence_for_its_own_hidden_scores(harness):
    whole, none = harness.matrix("cltm-asr"), slice(0)
    empty = replace(whole, source=whole.source[none], target=whole.target[none], values=whole.values[none])
    stranger = replace(empty, name="mine", info=replace(whole.info, study=""))
    own, other = (xlbench.plan(each, 3, for_target="de", harness=harness) for each in (empty, stranger))
    assert own.gain.tolist() != other.gain.tolist()


def test_a_side_matrix_steers_the_first_run(harness):
    side = with_runs(
        table(lambda s, t: 50.0 + 30 * (s == "vie")), **dict.fromkeys(SOURCES, 50.0) | {"vie": 80}
    )
    assert xlbench.plan(SOURCES, 1, for_target="ces", sides=side, harness=harness).source[0] == "vie"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "--for"),
        (["atlas-24"], "--budget"),
        (["atlas-24", "--budget", 2, "--task", "ner"], "add --for"),
        (["--for", "ces", "--task", "nerr"], "Unknown task"),
        (["--for", "ces", "--square"], "--square does not go"),
    ],
)
def test_options_that_do_not_fit_are_refused(cli, arguments, said):
    ran = cli("plan", *arguments)
    assert ran.status != 0
    assert said in ran.stderr
