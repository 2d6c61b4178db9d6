import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlbench

CODES = [
    "eng",
    "deu",
    "fra",
    "fin",
    "rus",
    "ukr",
    "hin",
    "mar",
    "srp_Latn",
    "srp_Cyrl",
    "zho_Hans",
    "zho_Hant",
]


def full(codes):
    source, target = zip(*itertools.permutations(codes, 2), strict=True)
    return xlbench.Matrix.from_pairs("full", source, target, np.arange(len(source)))


def held_out(matrix, protocol, **options):
    folds = xlbench.Harness().split(matrix, protocol, **options).folds
    return [{matrix.labels[position] for position in fold.held_out} for fold in folds]


@given(
    st.sampled_from(["lolo", "loso", "lofo", "leave-2", "leave-5", "groups-4", "unseen"]), st.integers(0, 99)
)
def test_training_pairs_touch_no_held_out_language(protocol, seed):
    matrix = full(CODES)
    folds = xlbench.Harness().split(matrix, protocol, seed).folds
    assert folds
    for fold in folds:
        source, target = np.isin(matrix.source, fold.held_out), np.isin(matrix.target, fold.held_out)
        assert (fold.train(len(matrix)) == ~(source | target)).all()
        assert list(fold.test) == list(
            np.flatnonzero(source & target if protocol == "unseen" else source | target)
        )


def test_scripts_of_one_language_leave_together_under_lolo_and_apart_under_loso():
    assert {"srp_Latn", "srp_Cyrl"} in held_out(full(CODES), "lolo")
    by_script = held_out(full(CODES), "loso")
    assert {"rus", "ukr", "srp_Cyrl"} in by_script
    assert {"zho_Hans", "zho_Hant"} in by_script


def test_isolates_and_constructed_languages_are_their_own_families():
    groups = held_out(full(["eng", "deu", "eus", "bsk", "epo", "ido"]), "lofo")
    assert sorted(map(sorted, groups)) == [["bsk"], ["deu", "eng"], ["epo"], ["eus"], ["ido"]]


def test_leave_k_repeats_partitions_that_follow_the_seed():
    matrix = full(CODES[:8])
    groups = held_out(matrix, "leave-2")
    assert len(groups) == 5 * 4
    assert set().union(*groups[:4]) == set(CODES[:8])
    assert groups == held_out(matrix, "leave-2") != held_out(matrix, "leave-2", seed=1)
    assert len(held_out(matrix, "leave-2", repeats=2)) == 8


def test_a_large_group_has_a_short_name():
    folds = xlbench.Harness().split(full(CODES), "leave-6").folds
    assert any(fold.name.endswith(" more") for fold in folds)
    assert max(fold.name.count("+") for fold in folds) == 4


def test_new_target_keeps_the_language_as_a_source():
    matrix = full(CODES[:5])
    split = xlbench.Harness().split(matrix, "new-target")
    for fold in split.folds:
        assert (
            list(fold.excluded) == list(fold.test) == list(np.flatnonzero(matrix.target == fold.held_out[0]))
        )
    assert split.new_target.all()
    assert not split.new_source.any()


def test_random_pairs_predicts_each_pair_once():
    matrix = full(CODES)
    split = xlbench.Harness().split(matrix, "random-pairs")
    assert len(split.folds) == 5
    assert sorted(split.rows) == list(range(len(matrix)))


def test_a_fold_seed_depends_on_its_languages_and_not_on_scores_or_spelling():
    def seeds(matrix):
        return {
            matrix.languages[f.held_out[0]].key: f.seed for f in xlbench.Harness().split(matrix, "lolo").folds
        }

    few, more = seeds(full(["en", "German", "fr", "fi"])), seeds(full(CODES))
    assert few.items() <= more.items()
    assert len(set(few.values())) == 4


def test_one_script_stops_loso_alone(cli, tmp_path):
    path = tmp_path / "latin.csv"
    full(CODES[:4]).to_frame()[["source", "target", "score"]].to_csv(path, index=False)
    ran = cli("run", path, "-m", "mean", "--format", "json")
    assert ran.status == 0
    assert "loso cannot run: holding out Latin leaves under 3" in ran.stderr
    assert "lofo skips 1 of its folds: holding out Indo-European" in ran.stderr
    assert {row["protocol"] for row in ran.json} == {"lolo", "lofo"}
    assert cli("run", path, "-m", "mean", "-p", "loso").status == 2


def test_a_protocol_that_trains_on_its_test_pairs_is_refused():
    class Leaky(xlbench.Protocol):
        name = "leaky"

        def folds(self, pairs, rng):
            yield xlbench.Fold("all", np.ones(len(pairs), bool), np.array([0]))

    with pytest.raises(xlbench.InputError, match="trains on pairs that it tests"):
        xlbench.run(full(CODES), "mean", Leaky())
