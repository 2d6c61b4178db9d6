"""Grambank v1.0.3, raw and as URIEL+ binarised it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from xlbench import DataSource, Download, FeatureProvider, Features, Language, haversine_km, lineage_distance

from .categorical import Database, read_wide
from .cldf import CldfProvider, Table, read_folder
from .data_files import installed_file

# The release's values as one 1 MB table, a row a language.
VALUES = Download(
    "https://raw.githubusercontent.com/esther2000/typdiv-sampling/"
    "b628a5e14c7e5c37369cae6847680ad566230875/data/gb_lang_feat_vals.csv",
    "637b2bae43f6f95d8677e7919c0935cc5803c5c8aea9482e2676e9e71b9295e3",
)
LANGUAGES = Download(
    "https://raw.githubusercontent.com/grambank/grambank/"
    "7ae000cf740f93cdb3e4ec67010668d6795337a9/cldf/languages.csv",
    "25042195d5fb84806fba3877fd47ad47b4946c84e32a822adcf5bb4832a5b416",
)


def pinned() -> Database:
    sources = [
        DataSource("Grambank values", "v1.0.3 (typdiv-sampling b628a5e)", VALUES.sha256),
        DataSource("Grambank languages", "v1.0.3", LANGUAGES.sha256),
    ]
    return Database(read_wide(VALUES.path()).sort_index(axis=1), Table(LANGUAGES.path()).read(), sources)


def features(database: Database, languages: Sequence[Language]) -> Features:
    found = database.features(languages, database.entries(languages))
    places = database.facts("Latitude", "Longitude").apply(pd.to_numeric, errors="coerce")
    place_of = dict(zip(places.index, places.to_numpy().tolist(), strict=True))
    points = [place_of.get(each.glottocode, (each.latitude, each.longitude)) for each in languages]
    latitudes, longitudes = np.array(points, float).reshape(-1, 2).T
    lineages = database.facts("lineage")["lineage"].to_dict()
    paths = [_path(language, lineages.get(language.glottocode)) for language in languages]
    pairs = {
        **found.pairs,
        "lineage_distance": lineage_distance(paths).astype(np.float32),
        "geo_km": haversine_km(latitudes, longitudes).astype(np.float32),
    }
    return replace(found, pairs=pairs, extras=tuple(pairs))


def _path(language: Language, lineage: str | None) -> tuple[str, ...]:
    if not language.glottocode:
        return ()
    return (*(lineage.split("/") if lineage else language.lineage), language.glottocode)


class Grambank(CldfProvider):
    """Grambank's 195 grammatical features, by Glottocode."""

    name = "grambank"
    citation = (
        "Skirgård et al. 2023, Grambank reveals the importance of genealogical constraints on linguistic "
        "diversity and highlights the impact of language loss (Science Advances)"
    )
    downloads = (VALUES, LANGUAGES)

    def compute(self, languages: Sequence[Language]) -> Features:
        return features(read_folder(self.folder) if self.folder else pinned(), languages)


class UrielGrambank(FeatureProvider):
    """Grambank as URIEL+ binarised it: 196 features that need no download."""

    name = "uriel-grambank"
    citation = (
        f"{Grambank.citation}; binarised by Khan et al. 2025, URIEL+: Enhancing Linguistic Inclusion and "
        "Usability in a Typological and Multilingual Knowledge Base "
        "(31st International Conference on Computational Linguistics)"
    )

    def compute(self, languages: Sequence[Language]) -> Features:
        path, source = installed_file("urielplus", "database/urielplus_csvs/grambank_data.csv")
        database = Database(read_wide(path), pd.DataFrame(), [source])
        return database.features(languages, database.entries(languages))
