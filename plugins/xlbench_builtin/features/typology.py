"""The typological providers. Each imports its tables only when asked, so registering stays quick."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import xlbench


class Grambank(xlbench.FeatureProvider):
    """Grambank's 195 grammatical features, by Glottocode."""

    name = "grambank"

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = folder

    def compute(self, languages: Sequence[xlbench.Language]) -> xlbench.Features:
        from . import cldf, grambank

        return grambank.features(cldf.read(self.folder) if self.folder else grambank.pinned(), languages)

    def fingerprint(self) -> object:
        return _folder_fingerprint(self.folder)

    def fetch(self) -> None:
        from . import grambank

        if not self.folder:
            grambank.VALUES.path()
            grambank.LANGUAGES.path()


class Wals(xlbench.FeatureProvider):
    """The 192 features of the World Atlas of Language Structures, by Glottocode."""

    name = "wals"

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = folder

    def compute(self, languages: Sequence[xlbench.Language]) -> xlbench.Features:
        from . import cldf, wals

        return wals.features(cldf.read(self.folder) if self.folder else wals.pinned(), languages)

    def fingerprint(self) -> object:
        return _folder_fingerprint(self.folder)

    def fetch(self) -> None:
        from . import wals

        if not self.folder:
            wals.VALUES.path()
            wals.LANGUAGES.path()


class Uriel(xlbench.FeatureProvider):
    """URIEL's typological vectors and six distances, from lang2vec's data."""

    name = "uriel"

    def __init__(self, all_vectors: bool = False) -> None:
        self.all_vectors = all_vectors  # also the 3,718 family and 299 geography columns

    def compute(self, languages: Sequence[xlbench.Language]) -> xlbench.Features:
        from . import uriel

        return uriel.features(languages, self.all_vectors)


class UrielGrambank(xlbench.FeatureProvider):
    """Grambank as URIEL+ binarised it: 196 features that need no download."""

    name = "uriel-grambank"

    def compute(self, languages: Sequence[xlbench.Language]) -> xlbench.Features:
        from . import grambank

        return grambank.binarised_features(languages)


def _folder_fingerprint(folder: str | Path | None) -> object:
    if not folder:
        return None
    from . import cldf

    return cldf.sources(folder)
