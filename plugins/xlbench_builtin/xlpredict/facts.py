"""What the features say about languages, in the forms that the model uses. Nothing here sees a score."""

from dataclasses import dataclass

import numpy as np

from xlbench import Features, Floats, Ints, Pairs

# The features whose meaning the model knows. It does without any that it is not given.
KNOWN = {
    "metadata": ("script", "log_wikipedia", "script_differs", "lineage_distance", "geo_km"),
    "uriel": ("syntactic", "inventory"),
    "ngram-overlap": ("trigram_cosine",),
    "vocab-overlap": ("jaccard",),
    "udhr-similarity": ("cosine",),
}
FEWEST_KNOWN = 8  # values of a feature that is mostly unknown
FARTHEST = 3  # standard deviations: a trend is not followed beyond this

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
class Facts:
    """Tables over all languages.

    similarities: from 0 to 1, with a typical value where unknown.
    kernels: the same with 0 where unknown, which keeps them positive semi-definite.
    traits: a number a language.
    """

    similarities: dict[str, Floats]
    kernels: dict[str, Floats]
    traits: dict[str, Floats]

    @classmethod
    def of(cls, pairs: Pairs) -> "Facts":
        n = len(pairs.languages)
        metadata = pairs.features.get("metadata", Features()).languages
        columns = metadata.reset_index(drop=True).reindex(range(n), columns=["script", "log_wikipedia"])

        def table(provider: str, name: str) -> Floats:
            return np.asarray(
                pairs.features.get(provider, Features()).pairs.get(name, np.full((n, n), np.nan)), float
            )

        script = np.nan_to_num(1 - table("metadata", "script_differs"))
        lineage = np.nan_to_num(1 - table("metadata", "lineage_distance"))
        km, syntactic = table("metadata", "geo_km"), table("uriel", "syntactic")
        trigrams, words = table("ngram-overlap", "trigram_cosine"), table("vocab-overlap", "jaccard")
        cosine = table("udhr-similarity", "cosine")
        known_and_typical: dict[str, tuple[Floats, Floats | float]] = {
            "script": (script, 0),
            "lineage": (lineage, 0),
            "close lineage": (lineage**3, 0),
            "near": (np.exp(-km / 1000), 0.05),
            "far": (np.exp(-km / 5000), 0.4),
            "syntax": (np.exp(-syntactic / 0.5), 0.5),
            "close syntax": (np.exp(-syntactic / 0.15), 0.12),
            "sounds": (np.exp(-table("uriel", "inventory") / 0.3), 0.4),
            "trigrams": (trigrams, script * (0.15 + 0.4 * lineage)),
            "words": (np.sqrt(words), script * (0.04 + 0.15 * lineage)),
            "model": (cosine, 0),
            "close model": (np.exp((cosine - 1) / 0.25), 0.02 + 0.3 * lineage**2),
        }
        wikipedia = np.fmax(columns["log_wikipedia"].to_numpy(float), 7)
        return cls(
            {name: filled(known, typical) for name, (known, typical) in known_and_typical.items()},
            {name: filled(known, 0) for name, (known, _) in known_and_typical.items()},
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
    whole = np.where(np.isnan(table), unknown, table).astype(float)
    np.fill_diagonal(whole, 1)
    return whole


def spread(seen: Floats, least: float = 0) -> float:
    """The standard deviation, or `least` if more.

    It is infinite, which cancels the values, if they are mostly unknown or it is all but 0.
    """
    known = seen[np.isfinite(seen)]
    if len(known) < np.clip(len(seen) / 2, 1, FEWEST_KNOWN):
        return np.inf
    unit = max(float(known.std()), least)
    return unit if unit > 1e-6 * abs(known).max() else np.inf


def standardised(columns: Floats, seen: Ints, least: Floats) -> Floats:
    """Each column's standard scores relative to the languages `seen`, with 0 for unknown."""
    known = np.isfinite(columns[seen])
    counts = np.maximum(known.sum(axis=0), 1)
    centred = columns - columns[seen].sum(axis=0, where=known) / counts
    units = np.maximum(np.sqrt((centred[seen] ** 2).sum(axis=0, where=known) / counts), least)
    usable = known.sum(axis=0) >= np.clip(len(seen) / 2, 1, FEWEST_KNOWN)
    scores = np.clip(centred / np.where(usable & (units > 0), units, np.inf), -FARTHEST, FARTHEST)
    return np.asarray(np.where(np.isnan(scores), 0, scores))


def towards(table: Floats, others: Ints) -> Floats:
    """A copy of the columns `others`, in which a language's cell with itself is unknown."""
    columns = table[:, others].astype(float, copy=False)
    columns[others, np.arange(len(others))] = np.nan
    return columns


def mean_towards(table: Floats, others: Ints) -> Floats:
    """Each language's mean over its known cells with `others`."""
    columns = towards(table, others)
    known = np.isfinite(columns)
    with np.errstate(invalid="ignore"):
        return np.asarray(columns.sum(axis=1, where=known) / known.sum(axis=1))
