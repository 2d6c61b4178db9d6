"""Overlaps between samples of text. Each measure takes the samples and gives a square table."""

import os
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, repeat

import numpy as np
import pandas as pd
import regex

from xlbench import Floats

COMMON_WORDS = 10_000
NGRAM_WORDS = 5_000
BPE_ENTRIES = 8_000
# Marks belong to words: `\w` in `re`, and ByteLevel's own pattern, cut Indic words at every vowel sign.
WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
BPE_PIECE = r" ?[\p{L}\p{M}]+| ?\p{N}+| ?[^\s\p{L}\p{M}\p{N}]+|\s+"


def word_jaccard(samples: Sequence[str]) -> Floats:
    return _jaccard([_commonest(sample, COMMON_WORDS) for sample in samples])


def ngram_jaccard(samples: Sequence[str]) -> Floats:
    vocabularies = [_commonest(sample, NGRAM_WORDS) for sample in samples]
    return _jaccard([{*_ngrams(words, 1), *_ngrams(words, 2), *_ngrams(words, 3)} for words in vocabularies])


def trigram_cosine(samples: Sequence[str]) -> Floats:
    counters = [Counter(_ngrams(_words(sample), 3)) for sample in samples]
    products = _products(counters, chain.from_iterable(counter.values() for counter in counters))
    with np.errstate(invalid="ignore"):
        return np.asarray(products / np.sqrt(np.outer(products.diagonal(), products.diagonal())))


def bpe_jaccard(samples: Sequence[str]) -> Floats:
    with _one_thread():
        return _jaccard([_bpe_merges(sample) for sample in samples])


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


def _words(sample: str) -> list[str]:
    return [
        word for word in WORD.findall(unicodedata.normalize("NFKC", sample).casefold()) if not word.isdigit()
    ]


def _commonest(sample: str, limit: int) -> list[str]:
    """Equal counts rank by first occurrence."""
    return [word for word, _ in Counter(_words(sample)).most_common(limit)]


def _ngrams(words: Iterable[str], n: int) -> list[str]:
    padded = (f" {word} " for word in words)
    return [word[start : start + n] for word in padded for start in range(len(word) - n + 1)]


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


def _jaccard(sets: Sequence[Collection[str]]) -> Floats:
    """NaN for an empty set: a sample without words says nothing."""
    shared = _products(sets, repeat(1, sum(map(len, sets))))
    sizes = np.where(shared.diagonal() > 0, shared.diagonal(), np.nan)
    return np.asarray(shared / (sizes[:, None] + sizes - shared))


def _products(rows: Sequence[Collection[str]], weights: Iterable[int]) -> Floats:
    """The dot products of sparse rows, given each row's items and all their weights in that order."""
    from scipy import sparse  # a cached run imports no SciPy

    columns, items = pd.factorize(np.fromiter(chain.from_iterable(rows), object))
    starts = np.cumsum([0, *map(len, rows)])
    table = sparse.csr_array((np.fromiter(weights, float), columns, starts), shape=(len(rows), len(items)))
    return np.asarray((table @ table.T).toarray())
