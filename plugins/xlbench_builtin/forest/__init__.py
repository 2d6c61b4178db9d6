"""A random forest for the 0/1 design [M_s, M_t, delta]."""

from .predictor import Forest

__all__ = ["Forest"]
