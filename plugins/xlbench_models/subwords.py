"""A vector for each subword, for `nn-rank`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from xlbench import Floats, Language

from .encoder import Encoder
from .texts import Texts, require_count


def first_vectors(encoder: Encoder, segments: Sequence[str], count: int) -> Floats:
    """Unit vectors of the text's first `count` subwords. The rest never goes through the model."""
    lengths = np.cumsum([len(ids) for ids in encoder.subwords(segments)])
    needed = segments[: int(np.searchsorted(lengths, count)) + 1]
    vectors = encoder.vectors(needed, most=count)[:count]
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def subword_vectors(
    languages: Sequence[Language], model: str | Path, layer: int, corpus: str | Path, count: int
) -> list[Floats | None]:
    """For each language, a row for each of its first `count` subwords; None if it has no text."""
    # Votes turn on small differences, so 16 bits would give other ranks on other processors.
    encoder, texts = Encoder(model, layer, exact=True), Texts(corpus, None, languages)
    most_segments = max(require_count("subwords", count) // 4, 1)
    found = texts.each(lambda segments: encoder.cached(first_vectors, segments, count), most_segments)
    return [found[row] if row >= 0 and len(found[row]) else None for row in texts.rows]


def model_version(model: str | Path) -> str | None:
    return Encoder(model).version()
