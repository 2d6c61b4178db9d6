"""`--features FILE`: a researcher's own vectors or distances, as a provider and three board rows."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..base.errors import InputError
from ..base.notes import note
from ..base.options import as_list, current_style, option, spelling
from ..catalog.methods import Method
from ..catalog.names import Paths
from ..core.features import Features
from ..core.interfaces import FeatureProvider
from ..core.matrix import Matrix
from ..languages import Language
from ..reading import read_features
from .agenda import FEATURE_READING
from .session import Harness


class FeatureFile(FeatureProvider):
    def __init__(self, path: Path, reading: Mapping[str, Any]) -> None:
        self.path, self.reading = path, reading

    def fingerprint(self) -> object:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def compute(self, languages: Sequence[Language]) -> Features:
        try:
            with spelling(current_style()) as spelt:
                return read_features(self.path, languages, **self.reading)
        except InputError as error:
            if spelt.named <= set(FEATURE_READING):
                raise
            raise InputError(
                f"{error}\nOptions such as {option('where')} apply to the matrix, not to a file of features. "
                "Save a copy of it that has only the rows and columns that you mean."
            ) from error


@spelling("reading")
def add_feature_files(
    harness: Harness, paths: Paths, matrices: Sequence[Matrix], reading: Mapping[str, Any]
) -> dict[str, Path]:
    """Makes each file a provider, checked against `matrices`. Gives them by that provider's name."""
    files: dict[str, Path] = {}
    for path in (Path(each).expanduser() for each in as_list(paths)):
        if not path.is_file():
            raise InputError(f"{option('features', str(path))}: no such file.")
        if files.setdefault(f"file {path.name}".replace(":", " "), path) != path:
            raise InputError(f"Two feature files are called {path.name}. Rename one.")
    for name, path in files.items():
        harness.features.add(name, FeatureFile(path, reading))
        for matrix in matrices:
            table = harness.features.table(matrix, name)
            note(*table.notes)
            harness.features.require_no_score(matrix, name, table, list(table.pairs))
    return files


def methods_for_file(harness: Harness, name: str, path: Path) -> list[Method]:
    defaults, methods = harness.catalog.defaults, []
    rows = [(suffix, method, f"{name}:distance") for suffix, method in defaults.feature_methods.items()]
    for suffix, predictor, feature in [*rows, ("effects", defaults.fair_method, name)]:
        row = f"{path.stem}-{suffix}"
        row = f"own-{row}" if row in harness.catalog.methods else row
        description = f"{suffix.capitalize()}, with the features of {path.name}."
        methods += [
            replace(method.with_features([feature]), name=row, description=description)
            for method in harness.methods(predictor)
        ]
    return methods
