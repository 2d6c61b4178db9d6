"""The registered matrices, loaded together as evidence about one another."""

import functools
from dataclasses import replace

from ..base.errors import InputError, Unavailable, Unreachable
from ..base.hashing import digest
from ..base.sealing import require_unsealed
from ..catalog.names import Catalog
from ..core.features import Features
from ..core.interfaces import MatrixSource
from ..core.matrix import Matrix
from ..engine.cache import Cache, installation
from ..reading import TomlMatrix
from ..scoring.same_scores import holds_same_scores
from .alignment import aligned
from .matrix_sources import is_shipped, load_source


class Studies:
    """Each is read once, and kept in the cache without its own columns."""

    def __init__(self, catalog: Catalog, cache: Cache) -> None:
        self.catalog, self.cache = catalog, cache
        self._loaded: dict[str, Matrix] = {}
        self._missing: dict[str, str] = {}
        self._restates = functools.cache(_restates)

    def load(self, download: bool = True, shipped_only: bool = False) -> tuple[list[Matrix], dict[str, str]]:
        """The matrices that can be had, less those that restate another, and why any cannot be had."""
        require_unsealed("of another study")
        sources = {n: s for n, s in self.catalog.matrices.items() if is_shipped(s) or not shipped_only}
        unreachable = ""
        for name, source in sources.items():
            if name in self._loaded or name in self._missing:
                continue
            key = _key(source)
            if key and (cached := self.cache.get(key)):
                self._loaded[name] = cached
                continue
            at_hand = not isinstance(source, TomlMatrix) or all(each.at_hand for each in source.downloads)
            if unreachable and not at_hand:  # one wait for the network is enough
                self._missing[name] = unreachable
            elif at_hand or download:
                try:
                    self._loaded[name] = _as_study(load_source(source))
                except (InputError, Unavailable) as error:
                    self._missing[name] = reason = str(error).removeprefix(f"{name}: ")
                    unreachable = reason if isinstance(error, Unreachable) else unreachable
                    continue
                if key:
                    self.cache.put(key, self._loaded[name])
        loaded = [self._loaded[name] for name in sources if name in self._loaded]
        distinct = [each for each in loaded if not any(self._restates(each, other) for other in loaded)]
        return distinct, {name: self._missing[name] for name in sources if name in self._missing}


def _restates(part: Matrix, whole: Matrix) -> bool:
    """Whether a larger matrix of the same experiment holds its scores, perhaps transposed."""
    if len(part) >= len(whole) or (part.study, part.info.model) != (whole.study, whole.info.model):
        return False
    return holds_same_scores(part, aligned(whole, part).table)


def _as_study(matrix: Matrix) -> Matrix:
    info = replace(matrix.info, task=matrix.info.task.lower())  # a user's NER is our ner
    return replace(matrix, info=info, features=Features(), notes=())


def _key(source: MatrixSource) -> str | None:
    """None for a plugin's matrix or a folder of runs, which are read afresh."""
    if type(source) is not TomlMatrix:
        return None
    try:
        files = [file.read_bytes() for file in source.files]
    except OSError:
        return None
    return digest("study", installation(), source.name, source.entry.model_dump_json(), files)
