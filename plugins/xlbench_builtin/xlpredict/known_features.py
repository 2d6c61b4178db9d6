"""The features whose meaning the model knows, in the forms that it uses. Nothing here sees a score."""

from dataclasses import dataclass

import numpy as np

from xlbench import Features, Floats, Pairs

# The model does without any that it is not given.
KNOWN = {
    "metadata": ("script", "log_wikipedia", "script_differs", "lineage_distance", "geo_km"),
    "uriel": ("syntactic", "inventory"),
    "ngram-overlap": ("trigram_cosine",),
    "vocab-overlap": ("jaccard",),
    "udhr-similarity": ("cosine",),
}
MOST_IN_DOUBLE = 1000  # languages: the tables take 128 bytes a pair in double precision

# Each similarity, and the group that `explain` files it under.
GROUPS = {
    "script": "script",
    "lineage": "lineage",
    "close lineage": "lineage",
    "near": "geography",
    "far": "geography",
    "syntax": "typology",
    "close syntax": "typology",
    "sounds": "typology",
    "trigrams": "text overlap",
    "words": "text overlap",
    "model": "model similarity",
    "close model": "model similarity",
}
AS_KERNELS = ("script", "lineage", "close lineage", "near", "syntax", "close syntax", "trigrams", "model")

# Slopes are in standard deviations over the training languages. Where those are few or alike, a trifling
# difference would become the unit, and a new language lie hundreds of units away. So no unit is smaller than
# these: about 0.6 of the feature's standard deviation over a varied set of languages.
LEAST_SPREADS = {
    "script": 0.27,
    "lineage": 0.096,
    "close lineage": 0.036,
    "near": 0.096,
    "far": 0.144,
    "syntax": 0.084,
    "close syntax": 0.09,
    "sounds": 0.066,
    "trigrams": 0.066,
    "words": 0.024,
    "model": 0.12,
    "close model": 0.06,
    "wikipedia": 0.96,
    "large wikipedia": 0.15,
    "latin": 0.27,
    "has text": 0.12,
    "central": 0.048,
    "aligned": 0.08,
    "neighbour": 0.156,
}


@dataclass(frozen=True)
class KnownFeatures:
    """Tables over all languages.

    similarities: from 0 to 1, with a typical value where unknown.
    kernels: some of the same with 0 where unknown, which keeps them positive semi-definite.
    traits: a number a language.
    """

    similarities: dict[str, Floats]
    kernels: dict[str, Floats]
    traits: dict[str, Floats]

    @classmethod
    def of(cls, pairs: Pairs) -> "KnownFeatures":
        n = len(pairs.languages)
        precision = np.float32 if n > MOST_IN_DOUBLE else np.float64
        metadata = pairs.features.get("metadata", Features()).languages
        columns = metadata.reset_index(drop=True).reindex(range(n), columns=["script", "log_wikipedia"])

        def table(provider: str, name: str) -> Floats:
            given = pairs.features.get(provider, Features()).pairs
            return np.asarray(given[name] if name in given else np.full((n, n), np.nan), precision)

        script = np.fmax(1 - table("metadata", "script_differs"), 0)
        lineage = np.fmax(1 - table("metadata", "lineage_distance"), 0)
        km, syntactic = table("metadata", "geo_km"), table("uriel", "syntactic")
        trigrams, words = table("ngram-overlap", "trigram_cosine"), table("vocab-overlap", "jaccard")
        cosine = table("udhr-similarity", "cosine")
        similarities, kernels = {}, {}

        def add(name: str, known: Floats, typical: Floats | float | None = None) -> None:
            similarities[name] = filled(known, 0 if typical is None else typical)
            if name in AS_KERNELS:
                kernels[name] = similarities[name] if typical is None else filled(known, 0)

        add("script", script)
        add("lineage", lineage)
        add("close lineage", lineage * lineage * lineage)
        add("near", np.exp(km / -1000), 0.05)
        add("far", np.exp(km / -5000), 0.4)
        add("syntax", np.exp(syntactic / -0.5), 0.5)
        add("close syntax", np.exp(syntactic / -0.15), 0.12)
        add("sounds", np.exp(table("uriel", "inventory") / -0.3), 0.4)
        add("trigrams", trigrams, script * (0.15 + 0.4 * lineage))
        add("words", np.sqrt(words), script * (0.04 + 0.15 * lineage))
        add("model", cosine)
        add("close model", np.exp((cosine - 1) / 0.25), 0.02 + 0.3 * lineage**2)
        wikipedia = np.fmax(columns["log_wikipedia"].to_numpy(float), 7)
        return cls(
            similarities,
            kernels,
            {
                "wikipedia": wikipedia,
                "large wikipedia": large_wikipedia(wikipedia),
                "latin": np.array(columns["script"].isin(["Latin"]), float),
                "has text": np.isfinite(trigrams).any(axis=0).astype(float),
            },
        )


def large_wikipedia(log_articles: Floats) -> Floats:
    """From 0 to 1. Multilingual models take the hundred or so largest editions: e^10.5 articles and up."""
    return np.asarray(1 / (1 + np.exp(1.5 * (10.5 - log_articles))))


def filled(table: Floats, unknown: Floats | float) -> Floats:
    whole = np.where(np.isnan(table), unknown, table)
    np.fill_diagonal(whole, 1)
    return whole
