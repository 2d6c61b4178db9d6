import logging

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xlbench
from xlbench.scoring.same_scores import holds_same_scores

CODES = ["deu", "eng", "fin", "fra", "hin", "jpn", "rus", "spa", "swh", "tur"]


def frame(seed, codes=CODES):
    rng = np.random.default_rng(seed)
    rows = [(s, t, rng.uniform(20, 90)) for s in codes for t in codes if s != t]
    return pd.DataFrame(rows, columns=["source", "target", "score"])


class Curious(xlbench.Predictor):
    name = "curious"
    wants = ("other-studies", "side-matrix")

    def fit(self, pairs, scores):
        return self

    def predict(self, pairs):
        return pairs.evidence.sides[0].at(pairs)


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    folder = tmp_path_factory.mktemp("registry")
    for seed, (name, study) in enumerate([("ours-a", "ours"), ("ours-b", "ours"), ("theirs", "theirs")]):
        frame(seed).to_csv(folder / f"{name}.csv", index=False)
        (folder / f"{name}.toml").write_text(
            f'version = 1\nfile = "{name}.csv"\nstudy = "{study}"\ntask = "ner"\nmodel = "M"\n'
        )
    (folder / "far.toml").write_text('version = 1\nfile = "gone.csv"\n')
    return folder


@pytest.fixture(scope="module")
def harness(registry):
    return xlbench.Harness(registry=[registry], jobs=0)


def evidence(harness, matrix, predictor=Curious):
    return harness.pairs(harness.matrix(matrix), harness.method(predictor)).evidence


def names(found):
    return {other.name for other in found.others}


def test_a_matrix_learns_from_every_study_but_its_own(harness):
    found = evidence(harness, "ours-a")
    assert (found.task, found.model, found.study) == ("ner", "M", "ours")
    assert {"theirs", "atlas-38"} <= names(found)
    assert not {"ours-a", "ours-b"} & names(found)


def test_a_predictor_that_wants_nothing_gets_nothing(harness):
    found = evidence(harness, "ours-a", "mean")
    assert (found.study, found.others, found.sides) == ("", (), ())


DISGUISES = {
    "copy": lambda f: f,
    "subset": lambda f: f[f.source.isin(CODES[:3]) & f.target.isin(CODES[:3])],
    "transposed": lambda f: f.assign(source=f.target, target=f.source),
    "rescaled": lambda f: f.assign(score=1 - f.score / 100),
    "rounded": lambda f: f.assign(score=f.score.round(-1)),
    "logged": lambda f: f.assign(score=np.log(f.score)),
    "centred by target": lambda f: f.assign(score=f.score - f.groupby("target").score.transform("max")),
    "ranked": lambda f: f.assign(score=f.groupby("target").score.rank()),
    "renamed": lambda f: f.replace({"deu": "German", "eng": "en", "fin": "fi"}),
    "partly measured again": lambda f: f.assign(score=f.score.where(f.index % 3 > 0, 50) / 7),
    "extended": lambda f: pd.concat([f, frame(9, ["eng", "kor", "vie", "tha"])]),
}


@pytest.mark.parametrize("disguise", DISGUISES.values(), ids=DISGUISES)
def test_a_disguised_copy_is_known_as_its_study_and_refused_as_a_side(harness, disguise):
    copy = harness.matrix(disguise(frame(0)))
    found = evidence(harness, copy)
    assert found.study == "ours"
    assert "theirs" in names(found)
    assert not {"ours-a", "ours-b"} & names(found)
    with pytest.raises(xlbench.InputError, match="itself"):
        harness.with_sides(copy, "ours-a")


def test_the_study_is_told_without_other_scores(harness):
    class WithPriors(Curious):
        wants = ("study",)

    found = evidence(harness, frame(2), WithPriors)
    assert (found.study, found.others) == ("theirs", ())


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(4, 10), st.sampled_from([-1, 0, 3]))
def test_a_model_that_merely_agrees_is_no_copy(seed, n, digits):
    one = frame(seed, CODES[:n])
    matrix = xlbench.Matrix.from_pairs("one", one.source, one.target, one.score.round(digits))
    table = np.full((n, n), np.nan)
    table[matrix.source, matrix.target] = matrix.values + np.random.default_rng(seed).normal(0, 8, len(one))
    assert not holds_same_scores(matrix, table)


def test_what_cannot_be_had_is_reported_and_stops_an_official_score(registry, caplog, monkeypatch, tmp_path):
    monkeypatch.setenv("XLBENCH_OFFLINE", "1")
    with caplog.at_level(logging.WARNING, "xlbench"):
        assert "far" in evidence(xlbench.Harness(registry=[registry], jobs=0), "ours-a").missing
    assert "The other studies lack" in caplog.text
    monkeypatch.delenv("XLBENCH_MIRROR", raising=False)
    monkeypatch.setenv("XLBENCH_CACHE", str(tmp_path))
    official = xlbench.Harness(jobs=0)
    with official.evidence.officially(), pytest.raises(xlbench.Unavailable, match="other studies lack"):
        evidence(official, "atlas-24")


def test_a_part_or_transpose_of_a_study_is_no_further_evidence(tmp_path):
    whole = frame(7)
    part = whole[whole.source.isin(CODES[:7]) & whole.target.isin(CODES[:7])]
    turned = part.rename(columns={"source": "target", "target": "source"})
    for name, table in {"whole": whole, "part": part, "turned": turned, "rerun": frame(8, CODES[:7])}.items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
        (tmp_path / f"{name}.toml").write_text(f'version = 1\nfile = "{name}.csv"\nstudy = "one"\n')
    others = evidence(xlbench.Harness(registry=[tmp_path], jobs=0), frame(5)).others
    assert {other.name for other in others if other.info.study == "one"} == {"whole", "rerun"}
    assert [other.name for other in others if other.info.study == "atlas"] == ["atlas-38"]


def test_an_edited_study_is_read_again(tmp_path):
    (tmp_path / "mine.toml").write_text('version = 1\nfile = "mine.csv"\n')
    for seed in (1, 2):
        frame(seed).to_csv(tmp_path / "mine.csv", index=False)
        others = evidence(xlbench.Harness(registry=[tmp_path], jobs=0), frame(5)).others
        assert next(o for o in others if o.name == "mine").scores.sum() == pytest.approx(
            frame(seed).score.sum()
        )


def test_a_side_is_aligned_by_language_with_higher_better(harness):
    rows = [("de", "en_ewt", 10), ("de", "en_gum", 20), ("fi", "de", 7), ("ko", "de", 1)]
    side = pd.DataFrame(rows, columns=["source", "target", "wer"])
    matrix = harness.with_sides(harness.matrix(frame(5)), side)
    table = pd.DataFrame(evidence(harness, matrix).sides[0].table, matrix.labels, matrix.labels)
    assert table.stack().dropna().to_dict() == {("deu", "eng"): -15, ("fin", "deu"): -7}


def test_a_side_file_is_read_as_the_matrix_is(tmp_path):
    ours = frame(5)
    side = ours.assign(score=ours.score + np.random.default_rng(0).normal(0, 5, len(ours)))
    for name, scores in (("ours", ours), ("side", side)):
        wide = scores.pivot(index="target", columns="source", values="score").rename_axis(index=None)
        wide.to_csv(tmp_path / f"{name}.csv")
    reading = {"rows": "target", "lower_is_better": True}
    scores = xlbench.run(
        tmp_path / "ours.csv", Curious, "lolo", sides=tmp_path / "side.csv", reading=reading, jobs=0
    )
    [mae] = scores.query("view == 'all' and metric == 'mae'").value
    assert mae == pytest.approx((ours.score - side.score).abs().mean())


def test_no_reading_option_is_lost_between_a_registered_matrix_and_its_side(harness):
    both = pd.concat([frame(6).assign(model="a"), frame(7).assign(model="b")])
    with pytest.raises(xlbench.InputError, match=r"(?s)where = .* matrix TOML"):
        xlbench.run("ours-a", "mean", sides=both, harness=harness)
    with pytest.raises(xlbench.InputError, match="ours-a states how it is read"):
        xlbench.run("ours-a", "mean", sides=frame(6), reading={"lower_is_better": True}, harness=harness)
    side = frame(6).assign(other=frame(7).score)
    results = xlbench.evaluate(
        "ours-a", Curious, "lolo", sides=side, reading={"score": "other"}, harness=harness
    )
    assert set(results.predictions.predicted.round(6)) == set(side.other.round(6))


def test_a_tuned_method_does_without_the_same_providers(harness):
    ranker = harness.method("mean").with_features([])
    ranker.predictor.optional = ("corpus-size",)
    assert ranker.with_tuning([{}], harness.protocol("lolo")).predictor.optional == ("corpus-size",)


def test_another_study_comes_with_features_for_the_languages_at_hand(harness):
    class Borrowing(Curious):
        features = ("metadata:geo_km",)

        def fitted_on(self, evidence):
            return [other for other in evidence.others if other.name == "theirs"]

    matrix = harness.matrix(frame(5, ["eng", "kor", "vie", "tha"]))
    pairs = harness.pairs(matrix, harness.method(Borrowing))
    [other] = Borrowing().fitted_on(pairs.evidence)
    theirs = other.pairs.between(other.position[pairs.source], other.position[pairs.target])
    np.testing.assert_allclose(theirs.numeric["metadata:geo_km"], pairs.numeric["metadata:geo_km"])
