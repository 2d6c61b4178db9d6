"""What the features say about languages, in the forms that the model uses. Nothing here sees a score."""

from dataclasses import dataclass

import numpy as np

from xlbench import Floats, Ints, Pairs

OWN = "matrix"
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
    "wikipedia": 0.96,
    "large wikipedia": 0.15,
    "latin": 0.27,
    "has text": 0.12,
    "central": 0.048,
    "neighbour": 0.156,
}
LEAST_OWN_SPREAD = 0.3  # for a matrix's own column: this share of its deviation over all its values


@dataclass(frozen=True)
class Evidence:
    """Tables over all languages.

    similarities: from 0 to 1, with a typical value where unknown.
    kernels: the same with 0 where unknown, which keeps them positive semi-definite.
    traits: a number a language.
    """

    similarities: dict[str, Floats]
    kernels: dict[str, Floats]
    traits: dict[str, Floats]

    @classmethod
    def of(cls, pairs: Pairs) -> "Evidence":
        facts, uriel = pairs.features["metadata"], pairs.features["uriel"].pairs
        script = np.nan_to_num(1 - facts.pairs["script_differs"])
        lineage = np.nan_to_num(1 - facts.pairs["lineage_distance"])
        trigrams = pairs.features["ngram-overlap"].pairs["trigram_cosine"]
        words = pairs.features["vocab-overlap"].pairs["jaccard"]
        known_and_typical: dict[str, tuple[Floats, Floats | float]] = {
            "script": (script, 0),
            "lineage": (lineage, 0),
            "close lineage": (lineage**3, 0),
            "near": (np.exp(-facts.pairs["geo_km"] / 1000), 0.05),
            "far": (np.exp(-facts.pairs["geo_km"] / 5000), 0.4),
            "syntax": (np.exp(-uriel["syntactic"].astype(float) / 0.5), 0.5),
            "close syntax": (np.exp(-uriel["syntactic"].astype(float) / 0.15), 0.12),
            "sounds": (np.exp(-uriel["inventory"].astype(float) / 0.3), 0.4),
            "trigrams": (trigrams, script * (0.15 + 0.4 * lineage)),
            "words": (np.sqrt(words), script * (0.04 + 0.15 * lineage)),
        }
        wikipedia = np.fmax(facts.languages["log_wikipedia"].to_numpy(float), 7)
        return cls(
            {name: _filled(known, typical) for name, (known, typical) in known_and_typical.items()},
            {name: _filled(known, 0) for name, (known, _) in known_and_typical.items()},
            {
                "wikipedia": wikipedia,
                # Multilingual models take the hundred or so largest editions: about e^10.5 articles and up.
                "large wikipedia": 1 / (1 + np.exp(1.5 * (10.5 - wikipedia))),
                "latin": np.array(facts.languages["script"].isin(["Latin"]), float),
                "has text": np.isfinite(trigrams).any(axis=0).astype(float),
            },
        )


def _filled(table: Floats, unknown: Floats | float) -> Floats:
    filled = np.where(np.isnan(table), unknown, table).astype(float)
    np.fill_diagonal(filled, 1)
    return filled


def own_features(pairs: Pairs) -> tuple[list[Floats], list[Floats]]:
    """The matrix's own numeric columns about languages, and its pair tables."""
    if OWN not in pairs.features:
        return [], []
    own = pairs.features[OWN]
    columns = own.languages.select_dtypes(["number", "bool"]).to_numpy(float, na_value=np.nan)
    return list(columns.T), list(own.pairs.values())


def unskewed(values: Floats, seen: Floats) -> Floats:
    """Logarithms for sizes and ratios: when no value in `seen` is negative and logs are less skewed."""
    values, seen = np.where(np.isfinite(values), values, np.nan).astype(float), seen[np.isfinite(seen)]
    if len(np.unique(seen)) < 4 or seen.min() < 0:
        return values
    floor = seen[seen > 0].min() / 2
    if _skew(np.log(np.maximum(seen, floor))) < _skew(seen) - 0.5:
        return np.asarray(np.log(np.maximum(values, floor)))
    return values


def _skew(values: Floats) -> float:
    centred = values.astype(float) - values.mean()
    return float(abs(np.mean(centred * centred * centred)) / centred.std() ** 3)


def spread(seen: Floats, least: float = 0) -> float:
    """The standard deviation, or `least` if more.

    It is infinite, which cancels the values, if they are mostly unknown or it is all but 0.
    """
    known = seen[np.isfinite(seen)]
    if len(known) < max(1, len(seen) / 2):
        return np.inf
    unit = max(float(known.std()), least)
    return unit if unit > 1e-6 * abs(known).max() else np.inf


def least_own_spread(values: Floats) -> float:
    return LEAST_OWN_SPREAD * spread(values[np.isfinite(values)])


def standardised(values: Floats, seen: Ints, least: float) -> Floats:
    """Standard scores relative to the languages `seen`, with 0 for unknown."""
    if np.isinf(unit := spread(values[seen], least)):
        return np.zeros(len(values))
    return np.asarray(np.nan_to_num(np.clip((values - np.nanmean(values[seen])) / unit, -FARTHEST, FARTHEST)))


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
