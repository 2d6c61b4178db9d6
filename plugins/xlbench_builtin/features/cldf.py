"""Reading a CLDF structure data set: values.csv and languages.csv."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from xlbench import DataSource, InputError

from .categorical import UNKNOWN, Database
from .data_files import file_source

TABLES = ("values.csv", "languages.csv")


def read_folder(folder: str | Path) -> Database:
    values, languages = _paths(folder)
    return read_tables(values, languages, folder_sources(folder))


def folder_sources(folder: str | Path) -> list[DataSource]:
    return [file_source(f"CLDF {path.name}", "own folder", path) for path in _paths(folder)]


def read_tables(values_path: Path, languages_path: Path, sources: Sequence[DataSource]) -> Database:
    """Lects that share a Glottocode unite their codes; features are ordered as text."""
    lects = read_table(languages_path, "ID", "Glottocode")
    values = read_table(values_path, "Language_ID", "Parameter_ID", "Value")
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
            f"{values_path}: no value belongs to a language with a Glottocode in {languages_path}."
        )
    for lect, feature, code in known[["Language_ID", "Parameter_ID", "Value"]].to_numpy().tolist():
        cell = rows[glottocodes[lect]], columns[feature]
        earlier = cells[cell]
        cells[cell] = "|".join(sorted({code, *earlier.split("|")})) if isinstance(earlier, str) else code
    return Database(pd.DataFrame(cells, list(rows), list(columns), dtype=object), lects, sources)


def read_table(path: Path, *required: str) -> pd.DataFrame:
    """Every cell as text: `nan` is a language in both ISO 639-3 and WALS."""
    try:
        table = pd.read_csv(path, dtype=object, na_filter=False, encoding="utf-8-sig", index_col=False)
    except ValueError as error:
        raise InputError(f"{path} is not a CLDF table (comma-separated, UTF-8): {error}") from error
    if missing := [name for name in required if name not in table.columns]:
        raise InputError(
            f"{path} has no column {', '.join(missing)}. A CLDF table is comma-separated, with its header on "
            f"the first line; this one has: {', '.join(table.columns[:8])}."
        )
    return table


def _paths(folder: str | Path) -> list[Path]:
    root = Path(folder).expanduser()
    for place in (root, root / "cldf"):
        if all((place / name).is_file() for name in TABLES):
            return [place / name for name in TABLES]
    raise InputError(f"{folder} is not a CLDF folder: it needs {' and '.join(TABLES)}, there or in cldf/.")
