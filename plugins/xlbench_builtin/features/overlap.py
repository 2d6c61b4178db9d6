"""The text providers: pair tables from equal-sized samples of a corpus."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from xlbench import FeatureProvider, Features, Floats, Language, listed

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
    row_of = {text.name: row for row, text in enumerate(texts)}
    rows = np.array([row_of[text.name] if text else len(texts) for text in found], int)
    labelled = [(language.label, text) for language, text in zip(languages, found, strict=True)]

    notes = [f"{corpus.title}: samples of {full:,} {corpus.unit} each."]
    for size in sorted(set(sizes.values()) - {full, 0}, reverse=True):
        short = [label for label, text in labelled if text and sizes[text.name] == size]
        notes.append(f"Less text for {listed(short, 8)}: their pairs compare {size:,} {corpus.unit} a side.")
    if thin := [label for label, text in labelled if text and not sizes[text.name]]:
        notes.append(f"Too little text to compare for {listed(thin, 8)}.")
    if lacking := [label for label, text in labelled if not text]:
        notes.append(f"No text, or none in the language's script, for {listed(lacking, 8)}.")
    for text in texts:
        if len(sharing := [label for label, own in labelled if own and own.name == text.name]) > 1:
            notes.append(f"{listed(sharing, 8)} have one text, {text.name}, so their overlap is 1.")
    return Features(
        pairs={name: _table(measure, texts, sizes)[np.ix_(rows, rows)] for name, measure in measures.items()},
        extras=[name for name in measures if name != "jaccard"],
        fallbacks={label: text.name for label, text in labelled if text and text.borrowed},
        notes=[*notes, *corpus.notes()],
        sources=corpus.sources(texts),
    )


def _usable_size(length: int, full: int, least: int) -> int:
    """Short texts are cut to a power of two, since each distinct size costs a pass over all texts."""
    if length >= full:
        return full
    return 1 << (length.bit_length() - 1) if length >= least else 0


def _table(measure: Measure, texts: Sequence[CorpusText], sizes: Mapping[str, int]) -> Floats:
    """Each pair at the smaller of its two sizes. A last row and column of NaN stand for having no text."""
    table = np.full((len(texts) + 1,) * 2, np.nan, np.float32)
    for size in sorted(set(sizes.values()) - {0}):
        rows = [row for row, text in enumerate(texts) if sizes[text.name] >= size]
        table[np.ix_(rows, rows)] = measure([texts[row].sample(size) for row in rows])
    return table
