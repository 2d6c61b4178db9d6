"""How much text the web has of a language, and which models were pretrained on it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from xlbench import DataSource, Download, FeatureProvider, Features, Language

from .found import borrowed, lacking
from .mplm_sim import RELEASE, REPOSITORY, MplmSim
from .tagged import find_tags

SIZES = Download(
    "https://raw.githubusercontent.com/huggingface/fineweb-2/"
    "d0defb24f193bb9a5a11b8b14524a03c4858e1b6/fineweb2-language-distribution.csv",
    "0c6e6fbcef62cb034aff493187dee8d327c6bb2c08bb14a81a9c7221b091e0a5",
)
PRETRAINED = {
    model: Download(f"{REPOSITORY}/lang_list/{model}.txt", sha256)
    for model, sha256 in {
        "mbert": "3133af543f350d2665ab06b71a37207bbcee95da8e44e00efcf8c8784f0411c6",
        "xlmr": "ed5dae82fac85abf6a53866e7d28b1bebe7bc448ac41066f55bb4449e8bc43cf",
        "mt5": "09e9d711be22244d33e219dad70ebdc6d683bd197cadf84adcafb06790865996",
        "bloom": "09dc73a4e509c2e42da58aa2889be644c683d927da78903583548cf925824347",
    }.items()
}
ENGLISH = "eng_Latn"


def web_bytes() -> dict[str, float]:
    table = pd.read_csv(SIZES.path(), dtype=object, keep_default_na=False)
    kept = table[(table.split == "train") & (table.code != "und") & ~table.subset.str.endswith("_removed")]
    sizes = dict(zip(kept.subset, kept.utf8_bytes.astype(float), strict=True))
    # English has a corpus of its own, FineWeb. Left unknown, it would be imputed as an average language.
    return sizes | {ENGLISH: max(sizes.values())}


class CorpusSize(FeatureProvider):
    """A language's size in FineWeb-2, and whether mBERT, XLM-R, mT5 and BLOOM were pretrained on it."""

    name = "corpus-size"
    citation = f"FineWeb-2, github.com/huggingface/fineweb-2; lists from {MplmSim.citation}"

    def compute(self, languages: Sequence[Language]) -> Features:
        sizes = web_bytes()
        tags = find_tags(languages, sizes)
        columns = {"log_bytes": np.log([sizes[tag] if tag else np.nan for tag in tags])}
        sources = [DataSource("FineWeb-2 sizes", "d0defb2", SIZES.sha256)]
        for model, download in PRETRAINED.items():
            seen = find_tags(languages, download.path().read_text("utf-8").split())
            columns[f"in_{model}"] = np.array([tag is not None for tag in seen], float)
            sources.append(DataSource(f"mPLM-Sim languages of {model}", RELEASE[:7], download.sha256))
        notes = []
        if ENGLISH in tags:
            notes.append("FineWeb-2 has no English. It takes the largest size there, which is a lower bound.")
        notes += lacking("No size for {}.", languages, tags)
        fallbacks = borrowed(languages, tags)
        return Features(pd.DataFrame(columns), fallbacks=fallbacks, notes=notes, sources=sources)

    def fetch(self) -> None:
        for download in (SIZES, *PRETRAINED.values()):
            download.path()
