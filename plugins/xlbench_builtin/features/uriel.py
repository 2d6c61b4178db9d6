"""URIEL, read from the data files of lang2vec."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np
import pandas as pd

from xlbench import DataSource, FeatureProvider, Features, Floats, Language, database_entries, haversine_km

from .data_files import installed_file
from .found import lacking, naming

PREFIXES = {"syntactic": "S_", "phonological": "P_", "inventory": "INV_"}
ANTIPODE_KM = 20015.09
IMPUTED = "No syntax was observed for {}: URIEL imputed all of it."


@dataclass(frozen=True, eq=False)
class Vectors:
    """One of lang2vec's files. Each has its own order of languages."""

    rows: dict[str, int]
    names: list[str]
    values: Floats
    source: DataSource

    @classmethod
    def read(cls, name: str) -> "Vectors":
        return _unpacked(*installed_file("lang2vec", f"data/{name}.npz"))

    def columns(self, prefix: str) -> list[int]:
        return [column for column, name in enumerate(self.names) if name.startswith(prefix)]

    def take(self, codes: Sequence[str | None]) -> Floats:
        rows = np.array([self.rows.get(code or "", -1) for code in codes], int)
        return np.where(rows[:, None] >= 0, self.values[rows], np.nan).astype(np.float32)


@functools.cache  # unpacking takes longer than all that is done with one matrix's languages
def _unpacked(path: Path, source: DataSource) -> Vectors:
    with np.load(path) as file:
        rows = {code: row for row, code in enumerate(file["langs"].tolist())}
        values = file["data"][:, :, 0]
        small = values.astype(np.int8)
        return Vectors(rows, file["feats"].tolist(), small if (small == values).all() else values, source)


def features(languages: Sequence[Language], all_vectors: bool) -> Features:
    observed, imputed, tree = map(
        Vectors.read, ("feature_averages", "feature_predictions", "family_features")
    )
    n_observed = (observed.values[:, observed.columns("S_")] >= 0).sum(axis=1).tolist()
    counts = dict(zip(observed.rows, n_observed, strict=True))
    entries = database_entries(languages, counts)

    vectors = imputed.take(entries)
    with_ancestry = dict.fromkeys(compress(tree.rows, np.asarray(tree.values.any(axis=1))), 1)
    placed = database_entries(languages, with_ancestry)
    ancestry = tree.take(placed)
    pairs = {name: 1 - cosine(vectors[:, imputed.columns(prefix)]) for name, prefix in PREFIXES.items()}
    featural = np.mean(list(pairs.values()), axis=0)
    latitudes, longitudes = np.array([(x.latitude, x.longitude) for x in languages], float).reshape(-1, 2).T
    pairs |= {
        "genetic": _genetic(ancestry, languages),
        "featural": featural,
        "geographic": (haversine_km(latitudes, longitudes) / ANTIPODE_KM).astype(np.float32),
        "cosine": cosine(vectors),
    }

    blocks = [(imputed, vectors)]
    if all_vectors:
        places = Vectors.read("geocoord_features")
        blocks += [(tree, ancestry), (places, places.take(entries))]
    table = pd.concat([pd.DataFrame(values, columns=file.names) for file, values in blocks], axis=1)
    table["observed_syntax"] = np.array([counts.get(entry or "") for entry in entries], np.float32)
    return Features(
        table,
        pairs,
        extras=("cosine", "observed_syntax"),
        fallbacks=_fallbacks(languages, entries, placed),
        notes=lacking("No entry for {}.", languages, entries)
        + naming(IMPUTED, languages, table["observed_syntax"] == 0),
        sources=list(dict.fromkeys(file.source for file in (observed, tree, *(file for file, _ in blocks)))),
    )


def cosine(bits: Floats) -> Floats:
    """Between the rows of a 0/1 table; NaN for a row that is unknown or all zeros."""
    bits = np.nan_to_num(bits)
    bits = bits[:, bits.any(axis=0)]
    sizes = bits.sum(axis=1)
    with np.errstate(invalid="ignore"):
        return np.asarray(bits @ bits.T / np.sqrt(np.outer(sizes, sizes)))


def _genetic(ancestry: Floats, languages: Sequence[Language]) -> Floats:
    """Isolates have no ancestry in URIEL, and so no cosine; but across families the distance is 1."""
    distance = 1 - cosine(ancestry)
    family = pd.factorize(np.array([language.family for language in languages], object))[0]
    unrelated = (family[:, None] != family) & np.outer(family >= 0, family >= 0)
    distance[unrelated & np.isnan(distance)] = 1
    return distance


def _fallbacks(
    languages: Sequence[Language], entries: Sequence[str | None], placed: Sequence[str | None]
) -> dict[str, str]:
    taken = {}
    for language, entry, in_tree in zip(languages, entries, placed, strict=True):
        if entry and entry != language.iso639_3:
            taken[language.label] = entry
        elif in_tree and in_tree != language.iso639_3:
            taken[language.label] = f"{in_tree} (ancestry only)"
    return taken


class Uriel(FeatureProvider):
    """URIEL's vectors from lang2vec's data, and Harmsen et al.'s six distances (not lang2vec's own)."""

    name = "uriel"
    citation = (
        "Littell, Mortensen, Lin, Kairis, Turner and Levin 2017, URIEL and lang2vec: Representing languages "
        "as typological, geographical, and phylogenetic vectors (EACL)"
    )

    def __init__(self, all_vectors: bool = False) -> None:
        self.all_vectors = all_vectors  # also the 3,718 family and 299 geography columns

    def compute(self, languages: Sequence[Language]) -> Features:
        return features(languages, self.all_vectors)
