"""The corpora, for any provider that works on text. This module is public."""

from .features.text.corpus import Corpus, CorpusText
from .features.text.opening import open_corpus

__all__ = ["Corpus", "CorpusText", "open_corpus"]
