"""Databases of categorical features by Glottocode, and their rows for the languages asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from xlbench import DataSource, Features, Language, Profiles, database_entries

from .found import lacking

UNKNOWN = ("", "?", "no_cov", "-1")


@dataclass(frozen=True, eq=False)
class Database:
    """values: a row a Glottocode, a column a feature. lects: the language table, as text."""

    values: pd.DataFrame
    lects: pd.DataFrame
    sources: Sequence[DataSource]

    def entries(self, languages: Sequence[Language]) -> list[str | None]:
        counts = self.values.notna().to_numpy().sum(axis=1)
        return database_entries(languages, dict(zip(self.values.index, counts.tolist(), strict=True)))

    def facts(self, *columns: str) -> pd.DataFrame:
        """By Glottocode, the first lect that has all of `columns`."""
        table = self.lects.reindex(columns=["Glottocode", *columns], fill_value="")
        return table[(table != "").all(axis=1)].drop_duplicates("Glottocode").set_index("Glottocode")

    def features(self, languages: Sequence[Language], entries: Sequence[str | None]) -> Features:
        """The rows of `entries`, with the extra pair table `distance`."""
        table = self.values.reindex(list(entries)).reset_index(drop=True).astype(object)
        similarity = Profiles.encode({"": Features(table)}, len(languages)).similarity()
        names = self.facts("Name")["Name"].to_dict()
        return Features(
            table,
            {"distance": (1 - similarity).astype(np.float32)},
            extras=("distance",),
            fallbacks={
                language.label: f"{entry} ({names[entry]})" if entry in names else entry
                for language, entry in zip(languages, entries, strict=True)
                if entry and entry != language.glottocode
            },
            notes=lacking("No values for {}.", languages, table.notna().any(axis=1)),
            sources=self.sources,
        )


def read_wide(path: Path) -> pd.DataFrame:
    """A table with a row a Glottocode and a column a feature."""
    return pd.read_csv(path, dtype=object, index_col=0, keep_default_na=False, na_values=UNKNOWN)
