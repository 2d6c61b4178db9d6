"""Model similarities that need no model: tools/build_udhr_similarity.py has computed them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from xlbench import FeatureProvider, Features, Language

from .data_files import file_source
from .found import NO_TEXT, between, borrowed_texts, lacking
from .text.udhr import Udhr

FILE = Path(__file__).with_name("udhr_similarity.npz")
SCALE = 1000  # cosines are kept as whole thousandths


class UdhrSimilarity(FeatureProvider):
    """How alike XLM-R base finds two languages' UDHR translations. Shipped, so it needs no model."""

    name = "udhr-similarity"
    citation = f"Conneau et al. 2020, XLM-R (model); {Udhr.citation}"
    uses = ("model",)

    def compute(self, languages: Sequence[Language]) -> Features:
        with np.load(FILE) as stored:
            half, names, release = stored["below_diagonal"], stored["names"].tolist(), str(stored["release"])
        cosine = (half + half.T) / SCALE + np.eye(len(half))
        texts = [Udhr().text(language) for language in languages]
        return Features(
            pairs={"cosine": between([text.name if text else None for text in texts], cosine, names)},
            fallbacks=borrowed_texts(languages, texts),
            notes=lacking(NO_TEXT, languages, texts),
            sources=[file_source("UDHR similarities", release, FILE)],
        )

    def fingerprint(self) -> object:
        return [file_source(self.name, "", FILE).sha256, Udhr().fingerprint()]
