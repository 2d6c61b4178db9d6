"""From a TOML entry to its matrix, and from a file to the draft of an entry."""

import os
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import pandas as pd
import tomli_w

from ..base.errors import InputError, unknown_name
from ..base.options import option, spelling
from ..base.provenance import DataSource
from ..base.wording import about
from ..core.matrix import Matrix, MatrixInfo
from .files import File
from .headed_table import HeadedTable
from .header_rows import tables_with
from .lexicon import Lexicon
from .loading import read
from .matrix_spec import LanguageTable, Located, MatrixSpec
from .own_features import column_values
from .read_options import Options

_TO_COMPLETE = """\
version = 1
description = ""
study = "" # a name that the matrices of one paper share; by default, this matrix's own
task = "" # pretraining, pos, ner, parsing, mt, entity-linking, sentiment, nli, topic, intent, asr, ...
model = ""
license = ""
citation = ""

# To share the matrix, replace `file` by a `url` and its `sha256`.
"""


@spelling("toml")
def load_entry(entry: MatrixSpec, folder: Path, name: str, info: MatrixInfo) -> Matrix:
    tables = [(side, *_language_table(side, folder)) for side in entry.tables]
    options = Options(**{field.name: getattr(entry, field.name) for field in fields(Options)})
    # The entry's `metric` can settle these too; if it does not, the file's own names may.
    if not info.higher_is_better:
        options = replace(options, lower_is_better=True)
    if info.transform == "log":
        options = replace(options, transform="log")
    lexicon = _lexicon(entry, [(side, table) for side, table, _ in tables])
    reading = read(entry.path(folder), options, lexicon, name)
    matrix = reading.matrix
    if entry.languages:
        wanted = [reading.labels.get(label, label) for label in entry.languages]
        for label in set(wanted) - set(matrix.labels):
            raise unknown_name("label in `languages`", label, matrix.labels)
        matrix = matrix.restrict(wanted)
    columns = dict(matrix.features.languages.items())
    for side, table, _ in tables:
        for feature, column in side.features.items():
            values = column_values(table, table.column(column, "features"))
            by_label = dict(zip(_cells(table, side.label), values, strict=True))
            by_label = {reading.labels.get(label, label): x for label, x in by_label.items()} | by_label
            columns[feature] = pd.Series([by_label.get(label, float("nan")) for label in matrix.labels])
    sources = [_verified(entry, matrix.sources[0]), *(source for _, _, source in tables)]
    info = replace(
        info,
        metric=entry.metric or matrix.info.metric,
        higher_is_better=matrix.info.higher_is_better,
        transform=matrix.info.transform,
        ranks_only=entry.ranks_only or matrix.info.ranks_only,
    )
    return reading.described(
        replace(
            matrix,
            languages=tuple(replace(language, fallbacks=entry.fallbacks) for language in matrix.languages),
            info=info,
            features=replace(matrix.features, languages=pd.DataFrame(columns)),
            sources=sources,
        )
    )


def _verified(located: Located, source: DataSource) -> DataSource:
    if located.sha256 not in (None, source.sha256):
        raise InputError(f"{source.name} has changed: its sha256 is now {source.sha256}.")
    return replace(source, release=located.url or source.release)


def _language_table(side: LanguageTable, folder: Path) -> tuple[HeadedTable, DataSource]:
    path = side.path(folder)
    with about(str(path)):
        file = File.read(path)
        grids, remedy = file.grids(Options(encoding=side.encoding)), "Set `label` to its column of labels."
        return tables_with(grids, [side.label], remedy)[0], _verified(side, file.source)


def _cells(table: HeadedTable, name: str) -> list[str]:
    return table.labels(table.column(name, "`tables`")).tolist()


def _lexicon(entry: MatrixSpec, tables: list[tuple[LanguageTable, HeadedTable]]) -> Lexicon:
    """The corrections of the tables and, over them, those of `labels`."""
    fixes: dict[str, str] = {}
    pins: dict[str, dict[str, Any]] = {}
    for side, table in tables:
        labels = _cells(table, side.label)
        if side.code:
            fixes |= {
                label: code for label, code in zip(labels, _cells(table, side.code), strict=True) if code
            }
        for fact in side.facts:
            is_count = fact == "wikipedia_articles"
            values = table.numbers([table.column(fact, "facts")])[:, 0] if is_count else _cells(table, fact)
            for label, value in zip(labels, values, strict=True):
                if value != "" and not pd.isna(value):
                    pins.setdefault(label, {})[fact] = int(value) if is_count else value
    for label, identity in entry.labels.items():
        if identity.code:
            fixes[label] = identity.code
        if facts := identity.model_dump(exclude={"code"}, exclude_none=True):
            pins.setdefault(label, {}).update(facts)
    return Lexicon(fixes, pins, entry.label_pattern, entry.unwrap)


def draft_matrix_toml(
    path: str | os.PathLike[str],
    *,
    folder: str | os.PathLike[str] | None = None,
    label: Mapping[str, str] | None = None,
    name: str | None = None,
    **options: Any,
) -> str:
    """TOML that loads to the same matrix as `read_matrix` with these options, and leaves nothing to infer.

    It names the file relative to `folder`, where the TOML is to be saved, or else by its absolute path.
    """
    if options.pop("by", None):
        raise InputError(f"A TOML file describes one matrix. Choose it with {option('where')}.")
    reading = read(path, Options.from_keywords(**options), Lexicon(label), name)
    info, file = reading.matrix.info, Path(path).expanduser().resolve()
    if folder is not None and file.drive == Path(folder).resolve().drive:
        file = Path(os.path.relpath(file, Path(folder).resolve()))
    draft = {"file": file.as_posix(), "name": name, "metric": info.metric, **vars(reading.settled)}
    draft |= {
        "ranks_only": info.ranks_only or None,
        "unwrap": any(language != label for label, language in reading.labels.items()) or None,
        "where": {column: str(value) for column, value in reading.settled.where.items()},
        "labels": dict(label or {}),
    }
    return _TO_COMPLETE + tomli_w.dumps({key: x for key, x in draft.items() if x not in (None, {}, [], ())})
