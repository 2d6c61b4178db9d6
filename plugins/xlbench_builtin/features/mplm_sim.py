"""The language similarities that Lin et al. 2024 published with mPLM-Sim."""

from collections.abc import Sequence

import pandas as pd

from xlbench import DataSource, Download, FeatureProvider, Features, Language

from .found import borrowed, lacking
from .tagged import find_tags

RELEASE = "d065e2cf708e10cd624e10990ce163d653fd451f"
REPOSITORY = f"https://raw.githubusercontent.com/cisnlp/mPLM-Sim/{RELEASE}/mplm_sim"
TABLES = {
    "xlmr_flores": Download(
        f"{REPOSITORY}/sim/model_corpus/xlm-roberta-base_flores200/sents_layer8.tsv",
        "5912a395d397782fb51b5fcc4d58776cbb25f049ff335fdaad09411d298015a6",
    ),
    "glot500_flores": Download(
        f"{REPOSITORY}/sim/model_corpus/glot500-base_flores200/sents_layer5.tsv",
        "0740fd516296fd99e8e2e55c8812bb595341bc84c690b713bacba3cd8c3ee992",
    ),
    "glot500_bible": Download(
        f"{REPOSITORY}/sim/model_corpus/glot500-base_bible/sents_layer7.tsv",
        "1793f52fe30ba00ff8b16c70d8a54eb5375ae999246bd9df3c717e05f27f286f",
    ),
}


class MplmSim(FeatureProvider):
    """How alike XLM-R and Glot500 represent two languages' parallel sentences, as published."""

    name = "mplm-sim"
    citation = (
        "Lin et al. 2024, mPLM-Sim: Better Cross-Lingual Similarity and Transfer in Multilingual Pretrained "
        "Language Models (Findings of EACL)"
    )
    uses = ("model",)

    def compute(self, languages: Sequence[Language]) -> Features:
        pairs, notes = {}, []
        fallbacks: dict[str, str] = {}
        # The tables are on different scales, so none fills another's gaps.
        for name, download in TABLES.items():
            table = pd.read_csv(download.path(), sep="\t", index_col=0)
            tags = find_tags(languages, table.index)
            pairs[name] = table.reindex(index=tags, columns=tags).to_numpy(float)
            fallbacks |= borrowed(languages, tags)
            notes += lacking(name + " lacks {}.", languages, tags)
        sources = [DataSource(f"mPLM-Sim {name}", RELEASE[:7], file.sha256) for name, file in TABLES.items()]
        return Features(pairs=pairs, fallbacks=fallbacks, notes=notes, sources=sources)

    def fetch(self) -> None:
        for download in TABLES.values():
            download.path()
