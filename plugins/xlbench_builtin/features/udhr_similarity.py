"""Model similarities that need no model: tools/build_udhr_similarity.py has computed them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from xlbench import FeatureProvider, Features, Language, listed

from .data_files import file_source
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
        cosine = np.pad((half + half.T) / SCALE + np.eye(len(half)), (0, 1), constant_values=np.nan)
        row_of = {name: row for row, name in enumerate(names)}
        texts = [(language.label, Udhr().text(language)) for language in languages]
        rows = [row_of[text.name] if text else -1 for _, text in texts]
        lacking = listed([label for label, text in texts if not text], 8)
        return Features(
            pairs={"cosine": cosine[np.ix_(rows, rows)]},
            fallbacks={label: text.name for label, text in texts if text and text.borrowed},
            notes=[f"No text, or none in the language's script, for {lacking}."] if -1 in rows else [],
            sources=[file_source("UDHR similarities", release, FILE)],
        )

    def fingerprint(self) -> object:
        return [file_source(self.name, "", FILE).sha256, Udhr().fingerprint()]
