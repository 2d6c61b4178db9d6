"""What the ranker knows of languages without any score."""

import re
from collections.abc import Sequence

import numpy as np

from xlbench import Floats, Language, Mask, Pairs, haversine_km, lineage_distance

from ..xlpredict.known_features import GROUPS, LEAST_SPREADS, KnownFeatures, large_wikipedia

MODEL = "model similarity"
FEATURES = (
    "metadata",
    "uriel:syntactic",
    "uriel:inventory",
    "ngram-overlap:trigram_cosine",
    "vocab-overlap",
    "udhr-similarity",
    "corpus-size:log_bytes",
)
SIMILARITIES = ["script", "lineage", "close lineage", "near", "far", "syntax", "close syntax", "sounds"]
SIMILARITIES += ["trigrams", "words"]
TRAITS = ("wikipedia", "large wikipedia")
PARTS = GROUPS | dict.fromkeys(TRAITS, "resources")
BYTES_AN_ARTICLE, SPEAKERS_AN_ARTICLE = 20_000, 30  # at least
SIZE = re.compile(r"size|examples|sentences|tokens|words|documents|samples|rows|hours|bytes|^n(_|$)", re.I)
LOGARITHM = re.compile(r"(?<![a-z])(?:ln|log(?P<base>10|2)?)(?![a-z])", re.I)
NOT_FOR_TRAINING = re.compile(r"test|eval|dev|valid|target|vocab", re.I)


def added_providers(pairs: Pairs) -> list[str]:
    """Those that the user gave the method besides its own."""
    own = {feature.partition(":")[0] for feature in FEATURES}
    return [name for name in pairs.features if name not in own]


def likeness(pairs: Pairs) -> tuple[dict[str, Floats], dict[str, Floats]]:
    """Similarities as [source, target] tables, and traits of sources. Each varies by about 1."""

    def build() -> tuple[dict[str, Floats], dict[str, Floats]]:
        known = KnownFeatures.of(pairs)
        tables = {name: known.similarities[name] * (0.6 / LEAST_SPREADS[name]) for name in SIMILARITIES}
        cosine = pairs.features["udhr-similarity"].pairs["cosine"]
        typical = 0.5 * known.similarities["lineage"] + 0.2 * known.similarities["script"]
        tables[MODEL] = np.where(np.isnan(cosine), typical, cosine) / 0.25
        for name in added_providers(pairs):
            if (distance := pairs.features[name].pairs.get("distance")) is not None:
                tables[name] = -_standard(distance)
        size = _written_by_people(known.traits["wikipedia"], pairs)
        traits = {"wikipedia": size, "large wikipedia": large_wikipedia(size)}
        return tables, {name: traits[name] * (0.6 / LEAST_SPREADS[name]) for name in TRAITS}

    return pairs.derived("cross-study likeness", build)


def _written_by_people(log_articles: Floats, pairs: Pairs) -> Floats:
    """Bots wrote most of some Wikipedias, such as Cebuano's. Web text, or else speakers, bound the rest."""
    if "corpus-size" in pairs.features:
        most = pairs.features["corpus-size"].languages["log_bytes"] - np.log(BYTES_AN_ARTICLE)
    else:
        most = pairs.features["metadata"].languages["log_speakers"] - np.log(SPEAKERS_AN_ARTICLE)
    return np.asarray(np.fmax(np.fmin(log_articles, most.to_numpy(float)), 7))


def _standard(table: Floats) -> Floats:
    """Around each target's mean over the other languages, which is also what an unknown pair gets."""
    known = np.isfinite(table) & ~np.eye(len(table), dtype=bool)
    around = centred(table, known)
    return around / (np.sqrt(np.sum(around**2) / max(known.sum(), 1)) or 1)


def centred(values: Floats, known: Mask) -> Floats:
    """Less each column's mean over its `known` cells, and 0 in the others."""
    values = np.where(known, values, 0)
    return np.asarray((values - values.sum(axis=0) / np.maximum(known.sum(axis=0), 1)) * known, float)


def log_sizes(pairs: Pairs) -> Floats:
    """The logarithm of each language's amount of training data over the usual amount; 0 if unknown."""
    for name in added_providers(pairs):
        for title, column in pairs.features[name].languages.select_dtypes("number").items():
            if SIZE.search(str(title)) and not NOT_FOR_TRAINING.search(str(title)) and column.notna().any():
                is_log = LOGARITHM.search(str(title))
                logs = column if is_log else np.log(column.clip(lower=1e-3))
                logs = logs * (np.log(int(is_log["base"])) if is_log and is_log["base"] else 1)
                return np.asarray((logs - logs.median()).fillna(0), float)
    return np.zeros(len(pairs.languages))


def kinship(languages: Sequence[Language]) -> Floats:
    """A positive semi-definite table from 0 to 1: closeness in descent and place, halved across scripts."""
    paths = [(*each.lineage, each.glottocode or each.key) for each in languages]
    km = haversine_km([each.latitude for each in languages], [each.longitude for each in languages])
    scripts = np.unique([each.script_group or each.key for each in languages], return_inverse=True)[1]
    table = (1 - lineage_distance(paths) + np.nan_to_num(np.exp(-km / 1000))) / 2
    table *= (1 + (scripts[:, None] == scripts)) / 2
    np.fill_diagonal(table, 1)
    return np.asarray(table)
