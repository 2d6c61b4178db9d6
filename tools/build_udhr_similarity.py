"""Rebuild the shipped similarities of the UDHR translations in XLM-R base. It takes a few minutes.

pip install -e . -e plugins/xlbench_models && python tools/build_udhr_similarity.py
"""

import numpy as np
from tqdm import tqdm

from xlbench_builtin.features.text.udhr import translations
from xlbench_builtin.features.udhr_similarity import FILE, SCALE
from xlbench_models.providers import EmbeddingSimilarity, centred_cosine, mean_vector


def main() -> None:
    default = EmbeddingSimilarity()
    encoder, texts = default.encoder(), translations().articles
    vectors = [
        encoder.cached(mean_vector, text[: default.segments]) for text in tqdm(texts.values(), disable=None)
    ]
    cosine = centred_cosine(encoder, vectors, default.segments)
    np.savez_compressed(
        FILE,
        version=1,
        release=f"{encoder.model} {encoder.source().release[:7]}, layer {encoder.layer}",
        names=list(texts),
        below_diagonal=np.rint(SCALE * np.tril(cosine, -1)).astype(np.int16),
    )
    print(f"{len(texts)} texts, {FILE.stat().st_size:,} bytes in {FILE}")


if __name__ == "__main__":
    main()
