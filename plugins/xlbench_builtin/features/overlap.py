"""The text providers."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path

import xlbench

from .text import folder, measures, sib200, udhr, wikipedia
from .text.corpus import Corpus
from .text.samples import Measure, compare


class Overlap(xlbench.FeatureProvider):
    """How much two languages' texts have in common.

    corpus: "udhr", "sib-200", "wikipedia", or a folder of text files named by language.
    contact: for "wikipedia", the operator's e-mail address or URL; by default XLBENCH_CONTACT.
    """

    def __init__(self, corpus: str | Path = "udhr", contact: str | None = None) -> None:
        self.corpus = corpus
        self.contact = contact

    @abstractmethod
    def measures(self) -> dict[str, Measure]:
        """The pair tables by name. All but `jaccard` are extras."""

    def compute(self, languages: Sequence[xlbench.Language]) -> xlbench.Features:
        return compare(self._open(), languages, self.measures())

    def fingerprint(self) -> object:
        return self._open().fingerprint()

    def fetch(self) -> None:
        self._open().fetch()

    def _open(self) -> Corpus:
        match self.corpus.lower() if isinstance(self.corpus, str) else None:
            case "udhr":
                return udhr.Udhr()
            case "sib-200":
                return sib200.Sib200()
            case "wikipedia":
                return wikipedia.Wikipedia(self.contact)
        return folder.Folder(Path(self.corpus).expanduser())


class NgramOverlap(Overlap):
    """The overlap of two languages' character 1-, 2- and 3-grams."""

    name = "ngram-overlap"

    def measures(self) -> dict[str, Measure]:
        return {"jaccard": measures.ngram_jaccard, "trigram_cosine": measures.trigram_cosine}


class BpeOverlap(Overlap):
    """The overlap of byte-level BPE vocabularies, trained on each language's text."""

    name = "bpe-overlap"

    def measures(self) -> dict[str, Measure]:
        return {"jaccard": measures.bpe_jaccard}


class VocabOverlap(Overlap):
    """The overlap of two languages' commonest words."""

    name = "vocab-overlap"

    def measures(self) -> dict[str, Measure]:
        return {"jaccard": measures.word_jaccard}
