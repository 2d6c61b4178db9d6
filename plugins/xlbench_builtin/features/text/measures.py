"""Overlaps between samples of text. Each measure takes the samples and gives a square table."""

import functools
import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import regex
from numpy.typing import NDArray

from xlbench import Floats, Ints

COMMON_WORDS = 10_000
NGRAM_WORDS = 5_000
BPE_ENTRIES = 8_000
# Marks belong to words: `\w` in `re`, and ByteLevel's own pattern, cut Indic words at every vowel sign.
WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
BPE_PIECE = r" ?[\p{L}\p{M}]+| ?\p{N}+| ?[^\s\p{L}\p{M}\p{N}]+|\s+"


class Counts(NamedTuple):
    """What the measures need of one sample. N-grams are numbers, as `_ngrams` gives them."""

    common_words: NDArray[np.object_]
    ngrams: Ints
    trigrams: Ints
    trigram_counts: Floats


def word_jaccard(samples: Sequence[str]) -> Floats:
    return _jaccard([_counts(sample).common_words for sample in samples])


def ngram_jaccard(samples: Sequence[str]) -> Floats:
    return _jaccard([_counts(sample).ngrams for sample in samples])


def trigram_cosine(samples: Sequence[str]) -> Floats:
    counts = [_counts(sample) for sample in samples]
    products = _products([each.trigrams for each in counts], [each.trigram_counts for each in counts])
    with np.errstate(invalid="ignore"):
        return np.asarray(products / np.sqrt(np.outer(products.diagonal(), products.diagonal())))


def bpe_jaccard(samples: Sequence[str]) -> Floats:
    with _one_thread():
        return _jaccard([np.fromiter(_bpe_merges(sample), object) for sample in samples])


@contextmanager
def _one_thread() -> Iterator[None]:
    """The trainer shares out every merge among its threads, which costs more than it saves on such texts."""
    if "TOKENIZERS_PARALLELISM" in os.environ:
        yield
        return
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    try:
        yield
    finally:
        del os.environ["TOKENIZERS_PARALLELISM"]


@functools.lru_cache(maxsize=600)  # matrices share languages, and measures share samples
def _counts(sample: str) -> Counts:
    found = Counter(WORD.findall(unicodedata.normalize("NFKC", sample).casefold()))
    # Equal counts rank by first occurrence.
    words = [word for word, _ in found.most_common() if not word.isdigit()]
    ngrams = pd.unique(np.concatenate(_ngrams(words[:NGRAM_WORDS])))
    repeats = np.repeat([found[word] for word in words], list(map(len, words)))
    which, trigrams = pd.factorize(_ngrams(words)[2])
    counts = np.bincount(which, repeats).astype(float)
    return Counts(np.array(words[:COMMON_WORDS], object), ngrams, trigrams, counts)


def _ngrams(words: Iterable[str]) -> tuple[Ints, Ints, Ints]:
    """The 1-, 2- and 3-grams of words with a space on each side, at 21 bits a character."""
    text = " ".join(["", *words, ""])
    ones = np.frombuffer(text.encode("utf-32-le") if text.strip() else b"", "<u4").astype(np.int64)
    twos = ones[:-1] << 21 | ones[1:]
    return ones, twos, (twos[:-1] << 21 | ones[2:])[ones[1:-1] != ord(" ")]


def _bpe_merges(sample: str) -> set[str]:
    """The learnt entries only: every vocabulary has the same 256 single bytes."""
    from tokenizers import Regex, Tokenizer, models, pre_tokenizers, trainers

    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(BPE_PIECE), "isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=BPE_ENTRIES, min_frequency=2, initial_alphabet=alphabet, show_progress=False
    )
    tokenizer.train_from_iterator([f" {line}" for line in sample.splitlines()], trainer)
    return set(tokenizer.get_vocab()) - set(alphabet)


def _jaccard(sets: Sequence[NDArray[Any]]) -> Floats:
    """NaN for an empty set: a sample without words says nothing."""
    shared = _products(sets, [np.ones(len(each)) for each in sets])
    sizes = np.where(shared.diagonal() > 0, shared.diagonal(), np.nan)
    return np.asarray(shared / (sizes[:, None] + sizes - shared))


def _products(rows: Sequence[NDArray[Any]], weights: Sequence[Floats]) -> Floats:
    """The dot products of sparse rows, given each row's items and their weights."""
    from scipy import sparse  # a cached run imports no SciPy

    columns, items = pd.factorize(np.concatenate(rows))
    starts = np.cumsum([0, *map(len, rows)])
    table = sparse.csr_array((np.concatenate(weights), columns, starts), (len(rows), len(items)), float)
    return np.asarray((table @ table.T).toarray())
