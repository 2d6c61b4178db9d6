"""Pair tables from equal-sized samples of a corpus."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from xlbench import Features, Floats, Language, listed

from .corpus import Corpus, Text

Measure = Callable[[Sequence[str]], Floats]  # samples to a square table


def compare(corpus: Corpus, languages: Sequence[Language], measures: Mapping[str, Measure]) -> Features:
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


def _table(measure: Measure, texts: Sequence[Text], sizes: Mapping[str, int]) -> Floats:
    """Each pair at the smaller of its two sizes. A last row and column of NaN stand for having no text."""
    table = np.full((len(texts) + 1,) * 2, np.nan, np.float32)
    for size in sorted(set(sizes.values()) - {0}):
        rows = [row for row, text in enumerate(texts) if sizes[text.name] >= size]
        table[np.ix_(rows, rows)] = measure([texts[row].sample(size) for row in rows])
    return table
