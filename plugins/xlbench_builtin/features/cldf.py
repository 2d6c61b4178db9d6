"""Reading the values and languages of a CLDF structure data set."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from xlbench import DataSource, Download, FeatureProvider, InputError, listed

from .categorical import UNKNOWN, Database
from .data_files import file_source

TABLES = {"ValueTable": "values.csv", "LanguageTable": "languages.csv"}
# The default name of the column for each term of the CLDF ontology.
COLUMNS = {
    "id": "ID",
    "name": "Name",
    "glottocode": "Glottocode",
    "latitude": "Latitude",
    "longitude": "Longitude",
    "languageReference": "Language_ID",
    "parameterReference": "Parameter_ID",
    "value": "Value",
}


@dataclass(frozen=True)
class Table:
    """A file, with what the data set's metadata says of it."""

    path: Path
    renames: Mapping[str, str] = field(default_factory=dict)
    delimiter: str = ","

    def read(self, *required: str) -> pd.DataFrame:
        """Every cell as text: `nan` is a language in both ISO 639-3 and WALS."""
        try:
            table = pd.read_csv(
                self.path,
                sep=self.delimiter,
                dtype=object,
                na_filter=False,
                encoding="utf-8-sig",
                index_col=False,
            )
        except ValueError as error:
            raise InputError(f"{self.path} is not a CLDF table (comma-separated, UTF-8): {error}") from error
        displaced = (set(self.renames.values()) - set(self.renames)) & set(table.columns)
        table = table.drop(columns=list(displaced)).rename(columns=self.renames)
        if missing := [name for name in required if name not in table.columns]:
            raise InputError(
                f"{self.path} has no column {', '.join(missing)}. A CLDF table is comma-separated, with its "
                f"header on the first line; this one has: {', '.join(table.columns[:8])}."
            )
        return table


class CldfProvider(FeatureProvider):
    """Reads a pinned release, or the user's CLDF folder in its place."""

    downloads: tuple[Download, ...] = ()

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = folder

    def fingerprint(self) -> object:
        return folder_sources(self.folder) if self.folder else None

    def fetch(self) -> None:
        for download in () if self.folder else self.downloads:
            download.path()


def read_folder(folder: str | Path) -> Database:
    values, languages = _locate(folder)[0]
    return read_tables(values, languages, folder_sources(folder))


def folder_sources(folder: str | Path) -> list[DataSource]:
    tables, metadata = _locate(folder)
    paths = [*(table.path for table in tables), *metadata]
    return [file_source(f"CLDF {path.name}", "own folder", path) for path in paths]


def read_tables(value_table: Table, language_table: Table, sources: Sequence[DataSource]) -> Database:
    """Lects that share a Glottocode unite their codes; features are ordered as text."""
    lects = language_table.read("ID", "Glottocode")
    values = value_table.read("Language_ID", "Parameter_ID", "Value")
    located = lects[lects["Glottocode"] != ""]
    glottocodes = dict(zip(located["ID"], located["Glottocode"], strict=True))
    rows = {code: row for row, code in enumerate(sorted(set(glottocodes.values())))}
    columns = {
        name: column for column, name in enumerate(sorted(set(values["Parameter_ID"].unique()) - {""}))
    }
    cells = np.full((len(rows), len(columns)), np.nan, object)
    known = values[values["Language_ID"].isin(glottocodes) & ~values["Value"].isin(UNKNOWN)]
    known = known[known["Parameter_ID"] != ""]
    if known.empty:
        raise InputError(
            f"{value_table.path}: no value belongs to a language with a Glottocode in {language_table.path}."
        )
    if strays := sorted(set(values["Language_ID"]) - {*lects["ID"], ""}):
        raise InputError(
            f"{value_table.path}: {language_table.path.name} has no ID {listed([repr(id) for id in strays])}."
        )
    for lect, feature, code in known[["Language_ID", "Parameter_ID", "Value"]].to_numpy().tolist():
        cell = rows[glottocodes[lect]], columns[feature]
        earlier = cells[cell]
        cells[cell] = "|".join(sorted({code, *earlier.split("|")})) if isinstance(earlier, str) else code
    return Database(pd.DataFrame(cells, list(rows), list(columns), dtype=object), lects, sources)


def _locate(folder: str | Path) -> tuple[list[Table], list[Path]]:
    """The two tables and the metadata file that describes them, or else those with the default names."""
    root = Path(folder).expanduser()
    for place in (root, root / "cldf"):
        for metadata in sorted(place.glob("*-metadata.json")):
            if tables := _described(metadata):
                return tables, [metadata]
        if all((place / name).is_file() for name in TABLES.values()):
            return [Table(place / name) for name in TABLES.values()], []
    raise InputError(
        f"{folder} is not a CLDF folder: it needs {' and '.join(TABLES.values())}, or a metadata file "
        f"that names a {' and a '.join(TABLES)}, there or in cldf/."
    )


def _described(metadata: Path) -> list[Table]:
    def term(item: dict[str, Any], key: str) -> str:
        return str(item.get(key)).partition("cldf.clld.org/v1.0/terms.rdf#")[2]

    found = {}
    try:
        group = json.loads(metadata.read_bytes())
        for table in group.get("tables", []):
            if (kind := term(table, "dc:conformsTo")) in TABLES:
                terms = {
                    column["name"]: term(column, "propertyUrl") for column in table["tableSchema"]["columns"]
                }
                renames = {name: COLUMNS[meaning] for name, meaning in terms.items() if meaning in COLUMNS}
                dialect = table.get("dialect") or group.get("dialect") or {}
                found[kind] = Table(metadata.parent / table["url"], renames, dialect.get("delimiter", ","))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{metadata} is not CLDF metadata: {error!r}.") from None
    if len(found) < len(TABLES):
        return []
    if missing := [table.path.name for table in found.values() if not table.path.is_file()]:
        raise InputError(f"{metadata} names {' and '.join(missing)}, which its folder lacks.")
    return [found[kind] for kind in TABLES]
