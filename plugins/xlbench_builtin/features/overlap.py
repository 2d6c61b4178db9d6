"""The text providers: pair tables from equal-sized samples of a corpus."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from xlbench import FeatureProvider, Features, Floats, Language

from .found import NO_TEXT, between, borrowed_texts, lacking, naming
from .text import measures
from .text.corpus import Corpus, CorpusText
from .text.opening import open_corpus
from .text.sib200 import Sib200
from .text.udhr import Udhr

Measure = Callable[[Sequence[str]], Floats]  # samples to a square table


class Overlap(FeatureProvider):
    """How much two languages' texts have in common.

    corpus: "udhr", "sib-200", "wikipedia", or a folder of text files named by language.
    contact: for "wikipedia", the operator's e-mail address or URL; by default XLBENCH_CONTACT.
    """

    def __init__(self, corpus: str | Path = "udhr", contact: str | None = None) -> None:
        self.corpus = corpus
        self.contact = contact

    @property
    def citation(self) -> str:  # type: ignore[override]
        return {"udhr": Udhr.citation, "sib-200": Sib200.citation}.get(str(self.corpus).lower(), "")

    @abstractmethod
    def measures(self) -> dict[str, Measure]:
        """The pair tables by name. All but `jaccard` are extras."""

    def compute(self, languages: Sequence[Language]) -> Features:
        return _compare(self._open(), languages, self.measures())

    def fingerprint(self) -> object:
        return self._open().fingerprint()

    def fetch(self) -> None:
        self._open().fetch()

    def _open(self) -> Corpus:
        return open_corpus(self.corpus, self.contact)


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


def _compare(corpus: Corpus, languages: Sequence[Language], measures: Mapping[str, Measure]) -> Features:
    found = [corpus.text(language) for language in languages]
    texts = list({text.name: text for text in found if text}.values())
    full = corpus.sample_size(texts)
    sizes = {text.name: _usable_size(len(text.units), full, corpus.min_size) for text in texts}
    names = [text.name if text else None for text in found]
    size_of = [sizes[text.name] if text else None for text in found]

    notes = [f"{corpus.title}: samples of {full:,} {corpus.unit} each."]
    for size in sorted(set(sizes.values()) - {full, 0}, reverse=True):
        note = f"Less text for {{}}: their pairs compare {size:,} {corpus.unit} a side."
        notes += naming(note, languages, (own == size for own in size_of))
    notes += naming("Too little text to compare for {}.", languages, (own == 0 for own in size_of))
    notes += lacking(NO_TEXT, languages, found)
    for name in (name for name, count in Counter(names).items() if name and count > 1):
        note = f"{{}} have one text, {name}, so their overlap is 1."
        notes += naming(note, languages, (own == name for own in names))
    return Features(
        pairs={
            name: between(names, _table(measure, texts, sizes), sizes) for name, measure in measures.items()
        },
        extras=[name for name in measures if name != "jaccard"],
        fallbacks=borrowed_texts(languages, found),
        notes=[*notes, *corpus.notes()],
        sources=corpus.sources(texts),
    )


def _usable_size(length: int, full: int, least: int) -> int:
    """Short texts are cut to a power of two, since each distinct size costs a pass over all texts."""
    if length >= full:
        return full
    return 1 << (length.bit_length() - 1) if length >= least else 0


def _table(measure: Measure, texts: Sequence[CorpusText], sizes: Mapping[str, int]) -> Floats:
    """Each pair at the smaller of its two sizes."""
    table = np.full((len(texts), len(texts)), np.nan, np.float32)
    for size in sorted(set(sizes.values()) - {0}):
        rows = [row for row, text in enumerate(texts) if sizes[text.name] >= size]
        table[np.ix_(rows, rows)] = measure([texts[row].sample(size) for row in rows])
    return table
