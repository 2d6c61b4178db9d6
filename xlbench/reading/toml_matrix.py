"""A matrix that a TOML file describes. Nothing heavy is imported until it is loaded."""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..base.downloads import Download
from ..base.sealing import require_unsealed
from ..base.tomlfiles import read_toml
from ..base.wording import about
from ..core.interfaces import MatrixSource
from .matrix_spec import MatrixSpec
from .vocabulary import is_lower_better, is_perplexity

if TYPE_CHECKING:
    from ..core.matrix import Matrix, MatrixInfo


class TomlMatrix(MatrixSource):
    """The matrix that the TOML file at `path` describes. Raises `InputError` if it is invalid."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.entry = read_toml(self.path, MatrixSpec)
        self.name = self.entry.name or self.path.stem

    @property
    def description(self) -> str:
        return self.entry.description

    @cached_property
    def info(self) -> MatrixInfo:
        """What the TOML file says, without the data."""
        from ..core.matrix import MatrixInfo

        entry = self.entry
        metric = entry.metric or entry.score or "score"
        names = [metric, entry.score or ""]
        lower = any(map(is_lower_better, names)) if entry.lower_is_better is None else entry.lower_is_better
        return MatrixInfo(
            description=entry.description,
            task=entry.task,
            model=entry.model,
            metric=metric,
            higher_is_better=not lower,
            transform=entry.transform or ("log" if any(map(is_perplexity, names)) else "none"),
            ranks_only=entry.ranks_only,
            license=entry.license,
            citation=entry.citation,
            study=entry.study,
        )

    @property
    def downloads(self) -> list[Download]:
        return [each.download for each in (self.entry, *self.entry.tables) if each.download]

    @property
    def files(self) -> list[Path]:
        """The local files and folders that it names."""
        return [each.path(self.path.parent) for each in (self.entry, *self.entry.tables) if each.file]

    def fetch(self) -> None:
        """Download the data, for later use without a network."""
        for download in self.downloads:
            download.path()

    def load(self) -> Matrix:
        from .toml_entries import load_entry

        require_unsealed(self.name)
        with about(str(self.path)):
            return load_entry(self.entry, self.path.parent, self.name, self.info)
