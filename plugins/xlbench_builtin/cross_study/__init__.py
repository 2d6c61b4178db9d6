"""Our ranker for a model and data set that nobody has measured. docs/contributing.md has its equations."""

from .ranker import CrossStudy

__all__ = ["CrossStudy"]
