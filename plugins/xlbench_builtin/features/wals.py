"""The World Atlas of Language Structures."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from xlbench import DataSource, Download, Features, Floats, Language

from .categorical import Database
from .cldf import CldfProvider, Table, read_folder, read_tables

REPOSITORY = "https://raw.githubusercontent.com/cldf-datasets/wals"
# The values did not change between these releases; the later language table has more families and genera.
VALUES = Download(
    f"{REPOSITORY}/014143f81be70ab2923a009035e03e051f4cc2f6/cldf/values.csv",
    "0b2f5e315598ba85f9e57de4d67ffa32b6310bb675cf486379163e1db15b77a5",
)
LANGUAGES = Download(
    f"{REPOSITORY}/3a9efd69074e1ced1da69e31b9aebfd55006eb70/cldf/languages.csv",
    "f802b0993bb0769a877e307e14bdb9ae471f06806a96e292e6ad6aec351b3060",
)


def pinned() -> Database:
    sources = [
        DataSource("WALS values", "v2020", VALUES.sha256),
        DataSource("WALS languages", "v2020.4", LANGUAGES.sha256),
    ]
    return read_tables(Table(VALUES.path()), Table(LANGUAGES.path()), sources)


def features(database: Database, languages: Sequence[Language]) -> Features:
    entries = database.entries(languages)
    found = database.features(languages, entries)
    groups = database.facts("Family", "Genus").reindex(entries).reset_index(drop=True)
    groups = groups.rename(columns=str.lower).astype(object)
    pairs = {**{f"{name}_differs": _differs(groups[name]) for name in groups}, **found.pairs}
    table = pd.concat([found.languages, groups], axis=1)
    return replace(found, languages=table, pairs=pairs, extras=(*groups.columns, *pairs))


def _differs(groups: "pd.Series[str]") -> Floats:
    """0 within a group, else 1; as in Harmsen et al., also when either language has no group."""
    codes = pd.factorize(groups)[0]
    return np.asarray((codes[:, None] != codes) | (codes < 0), np.float32)


class Wals(CldfProvider):
    """The 192 features of the World Atlas of Language Structures, by Glottocode."""

    name = "wals"
    citation = "Dryer and Haspelmath 2013, WALS Online (editors; data set)"
    downloads = (VALUES, LANGUAGES)

    def compute(self, languages: Sequence[Language]) -> Features:
        return features(read_folder(self.folder) if self.folder else pinned(), languages)
