"""The built-in predictors. registry/methods turns them into board rows."""

from xlbench import Predictor, TwoWayMeans

from ..cross_study import CrossStudy
from ..forest import Forest
from ..xlpredict import XLPredict
from .boosted import LangRank, NLPerf, ProxyLM
from .borrowing import LangRankStudies, OneMatrix
from .controls import EnglishFirst, Mean, Random
from .effects_ridge import EffectsRidge
from .nearest import Nearest
from .nn_rank import NnRank
from .ridge import Ridge
from .scikit import ScikitLearn

PREDICTORS: list[type[Predictor]] = [
    Mean,
    TwoWayMeans,
    Random,
    EnglishFirst,
    Ridge,
    EffectsRidge,
    Nearest,
    Forest,
    ScikitLearn,
    LangRank,
    LangRankStudies,
    NLPerf,
    ProxyLM,
    OneMatrix,
    NnRank,
    XLPredict,
    CrossStudy,
]
