"""The built-in feature providers."""

from xlbench import FeatureProvider

from .asjp import Asjp
from .corpus_size import CorpusSize
from .grambank import Grambank, UrielGrambank
from .metadata import Metadata
from .mplm_sim import MplmSim
from .overlap import BpeOverlap, NgramOverlap, VocabOverlap
from .udhr_similarity import UdhrSimilarity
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
    UdhrSimilarity,
    MplmSim,
    Asjp,
    CorpusSize,
]
