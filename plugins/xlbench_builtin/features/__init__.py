"""The built-in feature providers."""

from xlbench import FeatureProvider

from .grambank import Grambank, UrielGrambank
from .metadata import Metadata
from .overlap import BpeOverlap, NgramOverlap, VocabOverlap
from .uriel import Uriel
from .wals import Wals

PROVIDERS: list[type[FeatureProvider]] = [
    Grambank,
    Wals,
    Uriel,
    UrielGrambank,
    Metadata,
    NgramOverlap,
    BpeOverlap,
    VocabOverlap,
]
