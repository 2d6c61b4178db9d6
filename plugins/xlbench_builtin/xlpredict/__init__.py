"""xlpredict: source and target effects, similarity and what similar languages scored, with intervals."""

from .estimator import XLPredict

__all__ = ["XLPredict"]
