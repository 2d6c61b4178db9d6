"""Features and methods that run a multilingual model. They are apart, so that xlbench needs no torch."""

import xlbench


@xlbench.hookimpl
def xlbench_features() -> list[type[xlbench.FeatureProvider]]:
    from .providers import EmbeddingSimilarity, TokenizerFertility, TokenOverlap

    return [EmbeddingSimilarity, TokenizerFertility, TokenOverlap]
