"""What a model's vectors and tokenizer say about languages."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from xlbench import FeatureProvider, Features, Floats, Language, resolve_all
from xlbench_builtin.corpora import open_corpus

from .encoder import Encoder
from .texts import Texts

XLM_R = "FacebookAI/xlm-roberta-base"
# Their mean is the centre. It is fixed, so that a pair's similarity does not depend on the other languages.
REFERENCE = "arb ben cmn deu eng fin fra hau hin ind jpn kor rus spa swh tam tha tur vie yor"


def mean_vector(encoder: Encoder, segments: Sequence[str]) -> Floats:
    return np.asarray(encoder.vectors(segments).mean(axis=0))


def subword_ids(encoder: Encoder, segments: Sequence[str]) -> Floats:
    """The text's subwords in order. Those that the tokenizer does not know are -1."""
    ids = np.array([id for row in encoder.subwords(segments) for id in row], np.int64)
    return np.where(ids == encoder.tokenizer.unk_token_id, -1, ids)


def centred_cosine(encoder: Encoder, vectors: Sequence[Floats], segments: int) -> Floats:
    reference = Texts("udhr", None, resolve_all(REFERENCE.split()))
    centre = np.mean(reference.each(partial(encoder.cached, mean_vector), segments), axis=0, dtype=float)
    centred = np.reshape(vectors, (-1, len(centre))) - centre
    centred /= np.linalg.norm(centred, axis=1, keepdims=True)
    return np.asarray(centred @ centred.T)


class ModelProvider(FeatureProvider):
    """Runs a model over the start of each language's text.

    model: a name on the Hugging Face hub, or a folder.
    corpus: "udhr", "sib-200", "wikipedia", or a folder of text files named by language.
    segments: how many articles, sentences or, of running text, pieces of 300 characters.
    contact: for "wikipedia", the operator's e-mail address or URL; by default XLBENCH_CONTACT.
    """

    uses = ("model",)

    def __init__(
        self,
        model: str | Path = XLM_R,
        corpus: str | Path = "udhr",
        segments: int = 700,
        contact: str | None = None,
    ) -> None:
        self.model = model
        self.corpus = corpus
        self.segments = segments
        self.contact = contact

    @abstractmethod
    def measure(self, encoder: Encoder, texts: Texts) -> Features:
        """Tables with a row for each distinct text."""

    def encoder(self) -> Encoder:
        return Encoder(self.model)

    def compute(self, languages: Sequence[Language]) -> Features:
        encoder, texts = self.encoder(), Texts(self.corpus, self.contact, languages)
        found, rows = self.measure(encoder, texts), texts.rows
        padded = {name: np.pad(table, (0, 1), constant_values=np.nan) for name, table in found.pairs.items()}
        return replace(
            found,
            languages=found.languages.reindex(rows) if len(found.languages.columns) else pd.DataFrame(),
            pairs={name: table[np.ix_(rows, rows)] for name, table in padded.items()},
            fallbacks=texts.fallbacks,
            notes=texts.notes,
            sources=[encoder.source(), *texts.sources],
        )

    def fingerprint(self) -> object:
        return [self.encoder().version(), open_corpus(self.corpus, self.contact).fingerprint()]

    def fetch(self) -> None:
        open_corpus(self.corpus, self.contact).fetch()
        _ = self.encoder().tokenizer


class EmbeddingSimilarity(ModelProvider):
    """The cosine of two languages' centred mean vectors in one layer of a model."""

    name = "embedding-similarity"

    def __init__(
        self,
        model: str | Path = XLM_R,
        corpus: str | Path = "udhr",
        segments: int = 10,
        contact: str | None = None,
        layer: int = 8,
    ) -> None:
        super().__init__(model, corpus, segments, contact)
        self.layer = layer

    def encoder(self) -> Encoder:
        return Encoder(self.model, self.layer)

    def measure(self, encoder: Encoder, texts: Texts) -> Features:
        vectors = texts.each(partial(encoder.cached, mean_vector), self.segments)
        return Features(pairs={"cosine": centred_cosine(encoder, vectors, self.segments)})

    def fetch(self) -> None:
        super().fetch()
        _ = self.encoder().network


class TokenizerFertility(ModelProvider):
    """How finely a model's tokenizer cuts each language."""

    name = "tokenizer-fertility"

    def measure(self, encoder: Encoder, texts: Texts) -> Features:
        def counts(segments: list[str]) -> list[float]:
            ids, words = encoder.cached(subword_ids, segments), " ".join(segments).split()
            unknown = np.sum(ids < 0) / max(len(ids), 1)
            return [len(ids) / len(words), len(ids) / sum(map(len, words)), float(unknown)]

        columns = ["per_word", "per_character", "unknown"]
        return Features(pd.DataFrame(texts.each(counts, self.segments), columns=columns, dtype=float))


class TokenOverlap(ModelProvider):
    """The overlap of the subwords that a model's tokenizer uses for two languages."""

    name = "token-overlap"

    def measure(self, encoder: Encoder, texts: Texts) -> Features:
        from scipy.sparse import lil_array

        used = [
            np.unique(ids[ids >= 0])
            for ids in texts.each(partial(encoder.cached, subword_ids), self.segments)
        ]
        uses = lil_array((len(used), 1 + max((int(ids.max(initial=0)) for ids in used), default=0)))
        for row, ids in enumerate(used):
            uses[row, ids.tolist()] = 1
        shared = (uses.tocsr() @ uses.tocsr().T).toarray()
        sizes = np.where(shared.diagonal() > 0, shared.diagonal(), np.nan)
        jaccard = shared / (sizes[:, None] + sizes - shared)
        return Features(
            pairs={"jaccard": jaccard, "target_covered": shared / sizes}, extras=["target_covered"]
        )
