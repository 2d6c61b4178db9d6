"""The typological providers."""

from collections.abc import Sequence
from pathlib import Path

import xlbench

from . import cldf, grambank, uriel, wals


class Grambank(xlbench.FeatureProvider):
    """Grambank's 195 grammatical features, by Glottocode."""

    name = "grambank"

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = folder

    def compute(self, languages: Sequence[xlbench.Language]) -> xlbench.Features:
        return grambank.features(cldf.read(self.folder) if self.folder else grambank.pinned(), languages)

    def fingerprint(self) -> object:
        return cldf.sources(self.folder) if self.folder else None

    def fetch(self) -> None:
        if not self.folder:
            grambank.VALUES.path()
            grambank.LANGUAGES.path()


class Wals(xlbench.FeatureProvider):
    """The 192 features of the World Atlas of Language Structures, by Glottocode."""

    name = "wals"

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = folder

    def compute(self, languages: Sequence[xlbench.Language]) -> xlbench.Features:
        return wals.features(cldf.read(self.folder) if self.folder else wals.pinned(), languages)

    def fingerprint(self) -> object:
        return cldf.sources(self.folder) if self.folder else None

    def fetch(self) -> None:
        if not self.folder:
            wals.VALUES.path()
            wals.LANGUAGES.path()


class Uriel(xlbench.FeatureProvider):
    """URIEL's typological vectors and six distances, from lang2vec's data."""

    name = "uriel"

    def __init__(self, all_vectors: bool = False) -> None:
        self.all_vectors = all_vectors  # also the 3,718 family and 299 geography columns

    def compute(self, languages: Sequence[xlbench.Language]) -> xlbench.Features:
        return uriel.features(languages, self.all_vectors)


class UrielGrambank(xlbench.FeatureProvider):
    """Grambank as URIEL+ binarised it: 196 features that need no download."""

    name = "uriel-grambank"

    def compute(self, languages: Sequence[xlbench.Language]) -> xlbench.Features:
        return grambank.binarised_features(languages)
