"""Lexical distance, from the word lists of the Automated Similarity Judgment Program."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from xlbench import (
    DataSource,
    Download,
    FeatureProvider,
    Features,
    Floats,
    Language,
    corpus_codes,
    try_resolve,
)

from .found import between, borrowed, lacking

LISTS = Download(
    "https://raw.githubusercontent.com/lexibank/asjp/989cfe68a65338b9564f9b5ffd313e4d4474dcc3/raw/lists.txt",
    "d7d38a25df8c5735221ddedd067664f06586d08176426c422a3e170718411a7a",
)
FEWEST_CONCEPTS = 20
# In ASJPcode, * and " modify a symbol; ~ makes one sound of the two before it, and $ of the three.
SOUND = re.compile(r'(?:(?:[^~$*"][*"]*){3}\$|(?:[^~$*"][*"]*){2}~|[^~$*"])[*"]*')


class WordList(NamedTuple):
    name: str
    words: list[str]  # the first word for each concept, or ""

    @property
    def size(self) -> int:
        return sum(map(bool, self.words))


def read_lists(text: str, codes: Container[str]) -> dict[str, list[WordList]]:
    """Of these ISO 639-3 codes. The file's head numbers the concepts that count; many lists have more."""
    head, *parts = re.split(r"^([^\s{]+)\{.*\n(.*)\n", text, flags=re.MULTILINE)
    concepts = re.findall(r"^ +(\d+) +[A-Za-z]", head, re.MULTILINE)
    lists = defaultdict(list)
    for name, facts, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if (code := facts[39:42].strip()) in codes:
            first = dict(re.findall(r"^(\d+)[^\t\n]*\t([^,/\n]*)", body, re.MULTILINE))
            # % marks a loan, and XXX a gap.
            words = [re.sub(r"XXX|[\s%]", "", first.get(concept, "")) for concept in concepts]
            lists[code].append(WordList(name, words))
    return lists


def standard(code: str, lists: Sequence[WordList]) -> WordList:
    """Of a language's usable lists, the one called standard or by the language's name, else the fullest."""
    language = try_resolve(code)
    name = language.name.upper().replace(" ", "_") if language else ""

    def merit(each: WordList) -> tuple[int, ...]:
        named = (each.name.startswith("STANDARD"), each.name == name)
        return (each.size >= FEWEST_CONCEPTS, *named, each.size, -len(each.name))

    return max(lists, key=merit)


def ldnd(lists: Sequence[Sequence[str]]) -> Floats:
    """Over the concepts that two lists share: the mean normalised edit distance between words for the same
    concept, divided by that between words for different concepts."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    # One for each sound, but not NUL, at which pandas 2.2 cuts a string short.
    letters: dict[str, str] = defaultdict(lambda: chr(1 + len(letters)))
    spelt = ["".join(letters[sound] for sound in SOUND.findall(word)) for row in lists for word in row]
    # Relatives share many words, so each spelling is compared once. They are numbered as they first occur.
    numbers, vocabulary = pd.factorize(np.array(spelt, object))
    words = numbers.reshape(len(lists), len(lists[0]) if lists else 0)
    lengths = np.array([len(word) for word in vocabulary], np.float32)
    known = (lengths[words] > 0).astype(np.float32)
    table = np.full((len(lists), len(lists)), np.nan)
    for row, own in enumerate(words):
        so_far = slice(row + 1)
        met = slice(words[so_far].max() + 1)
        # The many words go first: rapidfuzz compares those side by side, in vector registers.
        edits = cdist(vocabulary[met], vocabulary[own], scorer=Levenshtein.distance, dtype=np.float32)
        distances = (edits / np.maximum(lengths[met, None], lengths[own].clip(1)))[words[so_far]]
        shared = known[row] * known[so_far]
        n = shared.sum(axis=1)
        same = np.einsum("lcc,lc->l", distances, shared)
        different = (shared[:, None] @ distances @ shared[..., None]).ravel() - same
        usable = (n >= FEWEST_CONCEPTS) & (different > 0)
        np.divide(same * (n - 1), different, out=table[row, so_far], where=usable)
        table[so_far, row] = table[row, so_far]
    return table


class Asjp(FeatureProvider):
    """How differently two languages say 40 basic words, whatever their scripts."""

    name = "asjp"
    citation = "The ASJP Database, version 12, github.com/lexibank/asjp"

    def compute(self, languages: Sequence[Language]) -> Features:
        # As with text, a neighbour's words would put the two at a distance of 0.
        own_codes = [corpus_codes(language) for language in languages]
        lists = read_lists(LISTS.path().read_text("latin-1"), set().union(*own_codes))
        usable = {code for code in lists if any(each.size >= FEWEST_CONCEPTS for each in lists[code])}
        entries = [next((code for code in own if code in usable), None) for own in own_codes]
        codes = sorted(set(filter(None, entries)))
        table = ldnd([standard(code, lists[code]).words for code in codes])
        return Features(
            pairs={"ldnd": between(entries, table, codes)},
            fallbacks=borrowed(languages, entries),
            notes=lacking("No word list for {}.", languages, entries),
            sources=[DataSource("ASJP word lists", "12", LISTS.sha256)],
        )

    def fetch(self) -> None:
        LISTS.path()
