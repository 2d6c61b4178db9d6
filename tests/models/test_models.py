"""The models package on real models. .ci/run shows how to install and download what these tests need."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import xlbench
from xlbench import InputError, Unavailable, resolve_all
from xlbench_builtin.corpora import open_corpus
from xlbench_builtin.features.udhr_similarity import UdhrSimilarity
from xlbench_builtin.predictors.nn_rank import NnRank

torch = pytest.importorskip("torch", reason="needs torch: pip install ./plugins/xlbench_models")
transformers = pytest.importorskip("transformers")

from huggingface_hub import try_to_load_from_cache  # noqa: E402

from xlbench_models.encoder import Encoder  # noqa: E402
from xlbench_models.providers import (  # noqa: E402
    REFERENCE,
    XLM_R,
    EmbeddingSimilarity,
    TokenizerFertility,
    TokenOverlap,
)

SMALL = "sentence-transformers/all-MiniLM-L6-v2"


def downloaded(name):
    weights = try_to_load_from_cache(name, "model.safetensors")
    if not isinstance(weights, str):
        pytest.skip(f"needs a model: hf download {name}")
    return Path(weights).parent


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    downloaded(SMALL)
    monkeypatch.setenv("XLBENCH_OFFLINE", "1")
    monkeypatch.setenv("XLBENCH_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def own_text(tmp_path):
    (folder := tmp_path / "texts").mkdir()
    # In this tokenizer each word is one subword, but unaffable is una ##ffa ##ble and the snowman is unknown.
    for name, text in {"en": "the cat sat on the mat", "de": "the unaffable cat ☃", "fi": " "}.items():
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    return folder


def test_similarity_is_that_of_the_whole_model_run_an_article_at_a_time():
    tokenizer = transformers.AutoTokenizer.from_pretrained(downloaded(SMALL))
    model = transformers.AutoModel.from_pretrained(downloaded(SMALL))

    @torch.inference_mode()
    def mean(language):
        articles = open_corpus("udhr").text(language).units[:2]
        inputs = [tokenizer(article, truncation=True, return_tensors="pt") for article in articles]
        return torch.cat(
            [model(**one, output_hidden_states=True).hidden_states[3][0, 1:-1] for one in inputs]
        ).mean(0)

    languages = resolve_all(["es", "pt", "qaa", "nl"])
    centre = torch.stack([mean(language) for language in resolve_all(REFERENCE.split())]).mean(0)
    es, pt, nl = (mean(languages[i]) - centre for i in (0, 1, 3))
    found = EmbeddingSimilarity(SMALL, segments=2, layer=3).compute(languages)
    expected = [float(torch.cosine_similarity(es, other, 0)) for other in (es, pt, nl)]
    assert found.pairs["cosine"][0, [0, 1, 3]] == pytest.approx(expected, abs=0.01)
    assert np.isnan(found.pairs["cosine"][2]).all() and "qaa" in found.notes[0]


def test_one_more_language_costs_only_its_own_text(monkeypatch):
    provider = EmbeddingSimilarity(SMALL, segments=1, layer=1)
    before = provider.compute(resolve_all(["nl", "pt"])).pairs["cosine"]
    seen, vectors = [], Encoder.vectors
    monkeypatch.setattr(Encoder, "vectors", lambda self, text: seen.append(text) or vectors(self, text))
    after = provider.compute(resolve_all(["nl", "pt", "it"])).pairs["cosine"]
    assert len(seen) == 1 and seen[0][0].startswith("Tutti gli esseri umani")
    assert after[:2, :2] == pytest.approx(before)


def test_fertility_and_overlap_of_own_text_by_hand(own_text):
    languages = resolve_all(["en", "de", "fi", "sw"])
    fertility = TokenizerFertility(SMALL, own_text).compute(languages).languages.to_numpy()
    np.testing.assert_allclose(fertility[:2], [[1, 6 / 17, 0], [6 / 4, 6 / 16, 1 / 6]])
    overlap = TokenOverlap(downloaded(SMALL), own_text).compute(languages).pairs
    assert (overlap["jaccard"][0, 1], overlap["target_covered"][0, 1]) == (2 / 8, 2 / 5)
    assert np.isnan(fertility[2:]).all() and np.isnan(overlap["jaccard"][2:]).all()


@pytest.mark.parametrize("kind", [EmbeddingSimilarity, TokenizerFertility, TokenOverlap])
def test_languages_without_any_text_are_unknown(kind):
    settings = {"layer": 1} if kind is EmbeddingSimilarity else {}
    assert not kind(SMALL, segments=1, **settings).compute(resolve_all(["qaa", "qab"])).coverage().any()


def test_offline_a_model_that_is_not_here_is_unavailable_with_the_remedy():
    with pytest.raises(Unavailable, match=r"XLBENCH_OFFLINE.*hf download example/absent"):
        EmbeddingSimilarity("example/absent").compute(resolve_all(["en", "de"]))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"layer": 8}, "layers 0 to 6"),
        ({"layer": -1}, "layer must be"),
        ({"segments": 0}, "segments must be"),
        ({"model": "./no/such/folder"}, "not a folder"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        EmbeddingSimilarity(**{"model": SMALL} | settings).compute(resolve_all(["en", "de"]))


def test_a_folder_without_its_tokenizer_is_refused(tmp_path):
    shutil.copy(downloaded(SMALL) / "config.json", tmp_path)
    with pytest.raises(InputError, match="not a usable model"):
        TokenOverlap(tmp_path).compute(resolve_all(["en", "de"]))


@pytest.mark.parametrize("trained", [9, 0])
def test_nn_rank_puts_the_sister_language_first(trained):
    languages = resolve_all(["es", "nl", "ru", "gl", "af", "bg"])
    pairs = xlbench.Pairs(languages, [0, 1, 2] * 3, np.repeat([3, 4, 5], 3))
    shares = NnRank(SMALL, layer=4).fit(pairs[:trained], np.zeros(trained)).predict(pairs).reshape(3, 3)
    assert shares.argmax(axis=1).tolist() == [0, 1, 2]
    assert shares.sum(axis=1) == pytest.approx(1, abs=0.01)


def test_the_shipped_similarities_are_the_default_ones():
    downloaded(XLM_R)
    languages = resolve_all(["en", "nl", "zh-Hant", "fil", "qaa"])
    shipped, fresh = (kind().compute(languages) for kind in (UdhrSimilarity, EmbeddingSimilarity))
    np.testing.assert_allclose(shipped.pairs["cosine"], fresh.pairs["cosine"], atol=0.02)
    assert shipped.fallbacks == fresh.fallbacks
