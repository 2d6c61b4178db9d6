"""`recommend --task` and its ranker, on made-up studies whose best sources are known."""

import itertools
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import xlbench
from xlbench.advice.outlook import Outlook
from xlbench.advice.reasons import Grounds
from xlbench.advice.standings import Standings
from xlbench.languages.kinship import Kinship

pytestmark = pytest.mark.usefixtures("only_installed")
SOURCES = ["deu", "rus", "tur", "hin", "jpn", "swh", "fin", "tha", "arb", "vie"]
TARGETS = ["ces", "kor", "yor", "tam", "hun", "ind"]


@pytest.fixture(scope="module")
def only_installed(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("XLBENCH_MIRROR", raising=False)
        patch.setenv("XLBENCH_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


def study(seed, best="tha", partner=("vie", "ces")):
    """Thai helps every target, Vietnamese helps Czech more still, and the rest is noise."""
    cells = pd.DataFrame(itertools.product(SOURCES, TARGETS), columns=["source", "target"])
    special = (cells.source == partner[0]) & (cells.target == partner[1])
    noise = np.random.default_rng(seed).normal(0, 1, len(cells))
    return cells.assign(accuracy=50 + 10 * (cells.source == best) + 30 * special + noise)


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    folder = tmp_path_factory.mktemp("registry")
    for seed in range(4):
        study(seed).to_csv(folder / f"qa-{seed}.csv", index=False)
        (folder / f"qa-{seed}.toml").write_text(
            f'version = 1\ntask = "qa"\nmetric = "accuracy"\nfile = "qa-{seed}.csv"\n'
        )
    return folder


@pytest.fixture(scope="module")
def ask(registry, only_installed):
    harness = xlbench.Harness(registry=[registry])
    return lambda target, **options: xlbench.recommendation(target, task="qa", harness=harness, **options)


def test_the_users_registry_is_evidence_and_has_tasks_of_its_own(ask):
    new, czech = ask("Wolof", candidates=SOURCES).table, ask("ces", candidates=SOURCES).table
    assert new.source[0] == "tha" and "strong source overall (1st of 10 in qa-" in new.reasons[0]
    assert czech.source[0] == "vie" and czech.measured_in[0].startswith("1st of 10 in qa-0")
    assert new.chance_best.sum() == pytest.approx(1) and set(new.matrix) == {"qa-0"}


def test_a_measurement_is_evidence_with_noise(ask):
    table = ask("ces", candidates=SOURCES).table
    expected = study(0).query("target == 'ces'").set_index("source").accuracy
    assert list(table.measured) == pytest.approx(list(expected[table.source]))
    assert (
        table.predicted.mean() == pytest.approx(expected.mean()) and table.predicted.is_monotonic_decreasing
    )
    assert (table.low < table.high).all() and 0.2 < table.chance_best[0] < 1
    assert list(table.gap) == pytest.approx(list(table.predicted[0] - table.predicted))


def test_any_studys_source_is_a_candidate_and_has_a_reason(ask):
    found = ask("Wolof", top=1000)
    table = found.table.set_index("name")
    assert "never tried as a source for this task" in table.reasons["Italian"]
    assert table.reasons.all() and table.source.is_unique and table.reasons[:10].nunique() > 1
    assert max(map(len, repr(found).splitlines())) <= 80


def test_trust_is_the_new_study_figure_for_every_target(ask, registry):
    board = xlbench.run([f"qa-{seed}" for seed in range(4)], "cross-study", "new-study", registry=[registry])
    regret = board.query("metric == 'regret' and matrix.str.match('qa-.$')").value.mean()
    said = {line for target in ("ces", "Wolof") for line in ask(target).remarks if line.startswith("Trust")}
    assert len(said) == 1 and f"has regret {regret:.2f} " in said.pop() and regret < 0.3


def test_no_score_of_a_study_helps_to_rank_it(registry, tmp_path):
    def predicted(frame):
        frame.to_csv(tmp_path / "own.csv", index=False)
        (tmp_path / "own.toml").write_text('version = 1\ntask = "qa"\nfile = "own.csv"\n')
        done = xlbench.evaluate("own", "cross-study", "new-study", registry=[registry, tmp_path])
        return done.predictions.query("method == 'cross-study'").predicted.tolist()

    assert predicted(study(8, "fin")) == predicted(study(9, "arb", ("jpn", "yor")))


def test_several_targets_get_the_advice_that_each_would(ask):
    together = ask("ces,Wolof", candidates=SOURCES).table
    for target, rows in together.groupby("target"):
        alone = ask(target, candidates=SOURCES).table
        assert list(rows.source) == list(alone.source)
        assert list(rows.gap) == pytest.approx(list(alone.gap))


def test_pick_serves_every_target(ask):
    found = ask(TARGETS, candidates=SOURCES, pick=2)
    assert set(found.table.source) == {"tha", "vie"} and set(found.table.target) == set(TARGETS)
    assert "not a prediction of joint training" in " ".join(found.remarks)


def test_a_side_matrix_moves_its_best_source_up(ask, tmp_path):
    study(7, "fin", ("arb", "kor")).to_csv(tmp_path / "mine.csv", index=False)
    tables = {
        target: ask(target, candidates=SOURCES, sides=tmp_path / "mine.csv").table
        for target in ("kor", "wol")
    }
    assert tables["kor"].source[0] == "arb" and "1st of 10 in mine" in tables["kor"].reasons[0]
    assert tables["wol"].source[0] == "fin"


def test_more_training_data_counts(ask, tmp_path):
    def gap(sizes):
        (tmp_path / "sizes.csv").write_text("language,train size\ndeu,{}\nrus,{}\ntur,5000\n".format(*sizes))
        table = ask("wol", candidates="deu,rus", features=tmp_path / "sizes.csv").table.set_index("source")
        return table.predicted["deu"] - table.predicted["rus"], table.reasons

    (ahead, reasons), (behind, _) = gap([1000000, 50]), gap([50, 1000000])
    assert ahead > 0 > behind and "more training data" in reasons["deu"]


@pytest.mark.parametrize(
    ("title", "stated"), [("dialogue examples", float), ("log_size", np.log), ("log10 tokens", np.log10)]
)
def test_ten_times_the_data_counts_the_same_however_it_is_stated(tmp_path, title, stated):
    def gap(german):
        rows = [f"{code},{stated(size)}" for code, size in {"deu": german, "rus": 500, "tur": 70}.items()]
        (tmp_path / "sizes.csv").write_text("\n".join([f"language,{title}", *rows]))
        asked = {"task": "ner", "candidates": "deu,rus", "features": tmp_path / "sizes.csv", "jobs": 0}
        gaps = xlbench.recommend("wol", **asked).set_index("source").gap  # in standard deviations
        return gaps["rus"] - gaps["deu"]

    assert gap(90000) - gap(9000) == pytest.approx(0.28, abs=0.02)


def test_a_corpus_counts_where_it_has_both_languages(cli, registry, tmp_path):
    words = ["".join(letters) for letters in itertools.product("bdgkl", "aeiou", "mnprs", "aeiou")]
    for code, text in {"wol": words[:300], "fin": words[:300], "deu": words[300:]}.items():
        (tmp_path / f"{code}.txt").write_text(" ".join(text * 20))
    asked = ["recommend", "wol", "--task", "qa", "--registry", registry, "--candidates", "fin,deu,rus,tur"]
    usual, own = cli(*asked, "--format", "json"), cli(*asked, "--format", "json", "--corpus", tmp_path)
    assert "covers 2 of 4 sources and 1 of 1 target" in " ".join(own.stderr.split())
    usual, own = (pd.DataFrame(ran.json).set_index("source").predicted for ran in (usual, own))
    assert own["fin"] - own["rus"] > usual["fin"] - usual["rus"]
    assert own["tur"] - own["rus"] == pytest.approx(usual["tur"] - usual["rus"])


def test_a_published_matrix_is_judged_on_another_study(cli, registry):
    said = " ".join(cli("recommend", "wol", "--matrix", "atlas-38").stdout.split())
    assert "Expect a larger regret with your own model" in said
    said = " ".join(cli("recommend", "wol", "--matrix", "qa-0", "--registry", registry).stdout.split())
    assert "Over 6 held-out targets of qa-0" in said and "Expect a larger" not in said


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([","], "Name a target"),
        (["wol", "--rows", "source"], "only to a file"),
        (["wol", "--task", "q"], "qa"),
    ],
)
def test_bad_input(cli, registry, arguments, message):
    ran = cli("recommend", *arguments, "--registry", registry)
    assert (ran.status, ran.stdout) == (2, "") and message in ran.stderr


def test_no_prediction_passes_the_best_score_on_record():
    table = xlbench.recommend("Galician,Afrikaans,Belarusian,Malay", task="asr")
    assert table.predicted.max() <= xlbench.load_matrix("cltm-asr").values.max() + 1e-9


def register(folder, name, frame, **fields):
    frame.to_csv(folder / f"{name}.csv", index=False)
    lines = [f'{key} = "{value}"' for key, value in {"file": f"{name}.csv", **fields}.items()]
    (folder / f"{name}.toml").write_text("\n".join(["version = 1", *lines]))


def test_a_registered_side_matrix_counts_once(tmp_path):
    study(0).to_csv(tmp_path / "copy.csv", index=False)
    register(tmp_path, "mine", study(0), task="qa")

    def chances(side, **setup):
        table = xlbench.recommend("ces", task="qa" if setup else "ner", sides=side, **asked, **setup)
        return dict(zip(table.source, table.chance_best, strict=True))

    asked = {"candidates": SOURCES, "jobs": 0}
    unregistered = chances(tmp_path / "copy.csv")
    assert chances("mine", registry=[tmp_path]) == pytest.approx(unregistered, abs=0.01)
    assert chances(tmp_path / "copy.csv", registry=[tmp_path]) == pytest.approx(unregistered, abs=0.01)


def test_reading_options_describe_the_side_matrix(ask):
    side = study(7, "fin", ("arb", "kor")).rename(columns={"accuracy": "xq"})
    flipped = ask(
        "kor", candidates=SOURCES, sides=side.assign(xq=-side.xq), reading={"lower_is_better": True}
    )
    assert flipped.table.source[0] == "arb"


@pytest.mark.parametrize("frame", [study(0).assign(accuracy=50), study(0).query("source == 'tha'")])
def test_a_study_that_compares_no_sources_gives_no_scale_and_no_certainty(tmp_path, frame):
    register(tmp_path, "mine", frame, task="qa")
    table = xlbench.recommend("wol", task="qa", candidates=SOURCES, registry=[tmp_path], jobs=0)
    assert table.predicted.isna().all() and table.shortlist[0] > 1
    assert not table.reasons.str.contains("mine").any()


def test_a_tasks_letter_case_does_not_matter(tmp_path):
    register(tmp_path, "mine", study(0), task="ASR")
    asked = {"task": "Asr", "candidates": SOURCES, "registry": [tmp_path], "jobs": 0}
    assert "1st of 10 in mine" in " ".join(xlbench.recommend("ces", **asked).measured_in.dropna())
    assert xlbench.recommend("ces", "mine", **asked).source[0] == "vie"


def test_a_part_or_transpose_of_a_study_is_no_judge():
    [trust] = [line for line in xlbench.recommendation("wol", jobs=0).remarks if line.startswith("Trust")]
    assert "(atlas-38)" in trust


def test_a_published_matrix_is_judged_by_a_method_that_never_saw_the_judge(tmp_path):
    class Peeks(xlbench.Predictor):
        """Knows that Thai is best if it may learn from the judge, and otherwise takes it to be worst."""

        wants = ("other-studies",)
        ranks_only = True

        def fit(self, pairs, scores):
            evidence = pairs.evidence
            self.saw_ = "judge" not in evidence.withheld or "judge" in [x.name for x in evidence.others]
            return self

        def predict(self, pairs):
            thai = np.array([each.iso639_3 == "tha" for each in pairs.languages])[pairs.source]
            return thai * (1.0 if self.saw_ else -1.0)

    register(tmp_path, "judge", study(0, partner=("", "")), task="pretraining")
    found = xlbench.recommendation("wol", "atlas-24", method=Peeks, registry=[tmp_path], jobs=0)
    assert float(re.search(r"Judged on other .* has regret (\S+)", " ".join(found.remarks))[1]) > 0.8


def test_a_side_matrix_of_ranks_counts_as_the_normal_scores_behind_them(ask):
    """Taken as scores, ranks would put the first source no further ahead than any other is of the next."""
    cells = pd.DataFrame(itertools.product(SOURCES, TARGETS), columns=["source", "target"])
    places = cells.source.map(SOURCES.index)
    drawn = np.sort(np.random.default_rng(0).normal(size=(100_000, len(SOURCES)))).mean(axis=0)[::-1]

    def gaps(values, **info):
        side = xlbench.Matrix.from_pairs("s", cells.source, cells.target, values, xlbench.MatrixInfo(**info))
        return ask("kor", candidates=SOURCES, sides=side).table.set_index("source").gap[SOURCES].to_numpy()

    behind = gaps(drawn[places])
    ranked = gaps(places + 1, ranks_only=True, higher_is_better=False)
    assert abs(ranked - behind).max() < abs(gaps(-places) - behind).max() / 5


def test_a_source_that_is_strong_in_several_places_gets_different_words_for_each():
    def standings(name, task):
        info = xlbench.MatrixInfo(task=task)
        return Standings(replace(xlbench.read_matrix(study(0)), name=name, info=info))

    languages = xlbench.resolve_all(["tha", "deu", "wol"])
    parts = ["source", "source in any task", "side matrices"]
    evidence = ([standings(*each)] for each in (("own", "qa"), ("other", "pos"), ("side", "qa")))
    lifts = pd.DataFrame([[3, 2, 1], [0, 0, 0]], columns=parts)
    outlook = Outlook(2, np.arange(2), np.arange(2), np.array([6, 0]), None, np.zeros((3, 2)), lifts)
    [reasons] = Grounds(languages, Kinship.of(languages), *evidence).reasons(outlook, np.array([0]))
    assert reasons.split("; ") == [
        "strong source overall (1st of 10 in own)",
        "strong source in another task (1st of 10 in other)",
        "strong source in a side matrix (1st of 10 in side)",
    ]


def test_a_file_of_facts_is_reported_on_the_languages_asked_about(ask, tmp_path, caplog):
    (tmp_path / "two.csv").write_text("language,train size\ndeu,10\nrus,5000\n")
    with caplog.at_level("INFO", "xlbench"):
        ask("wol", candidates="deu,rus", features=tmp_path / "two.csv")
    assert "covers 2 of 3 languages (lacks wol)" in caplog.text
    assert len(ask("wol", candidates="tha,vie", features=tmp_path / "two.csv").table) == 2
