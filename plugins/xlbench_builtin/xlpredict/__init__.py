"""xlpredict: source and target effects, similarity and what similar languages scored, with intervals."""

from .predictor import XLPredict

__all__ = ["XLPredict"]
