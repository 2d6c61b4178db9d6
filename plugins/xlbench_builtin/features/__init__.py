"""The built-in feature providers."""

from xlbench import FeatureProvider

from .metadata import Metadata
from .overlap import BpeOverlap, NgramOverlap, VocabOverlap
from .typology import Grambank, Uriel, UrielGrambank, Wals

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
