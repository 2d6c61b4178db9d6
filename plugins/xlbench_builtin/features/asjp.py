"""Lexical distance, from the word lists of the Automated Similarity Judgment Program."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlbench import (
    DataSource,
    Download,
    FeatureProvider,
    Features,
    Floats,
    Language,
    corpus_codes,
    listed,
    try_resolve,
)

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


def read_lists(text: str) -> dict[str, list[WordList]]:
    """By ISO 639-3 code. The file's head numbers the concepts that count; many lists have more."""
    head, *parts = re.split(r"^([^\s{]+)\{.*\n(.*)\n", text, flags=re.MULTILINE)
    concepts = re.findall(r"^ +(\d+) +[A-Za-z]", head, re.MULTILINE)
    lists = defaultdict(list)
    for name, facts, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        first = dict(re.findall(r"^(\d+)[^\t\n]*\t([^,/\n]*)", body, re.MULTILINE))
        # % marks a loan, and XXX a gap.
        words = [re.sub(r"XXX|[\s%]", "", first.get(concept, "")) for concept in concepts]
        if code := facts[39:42].strip():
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

    letters: dict[str, str] = defaultdict(lambda: chr(len(letters)))  # one for each sound
    spelt = [["".join(letters[sound] for sound in SOUND.findall(word)) for word in row] for row in lists]
    known = np.array([[bool(word) for word in row] for row in spelt], np.float32)
    table = np.full((len(lists), len(lists)), np.nan)
    for row, words in enumerate(spelt):
        others = [word for other in spelt[row:] for word in other]
        # The many words go first: rapidfuzz compares those side by side, in vector registers.
        distances = cdist(others, words, scorer=Levenshtein.normalized_distance, dtype=np.float32)
        distances = distances.reshape(-1, len(words), len(words))
        shared = known[row] * known[row:]
        n = shared.sum(axis=1)
        same = np.einsum("lcc,lc->l", distances, shared)
        different = (shared[:, None] @ distances @ shared[..., None]).ravel() - same
        usable = (n >= FEWEST_CONCEPTS) & (different > 0)
        np.divide(same * (n - 1), different, out=table[row, row:], where=usable)
        table[row:, row] = table[row, row:]
    return table


class Asjp(FeatureProvider):
    """How differently two languages say 40 basic words, whatever their scripts."""

    name = "asjp"
    citation = "The ASJP Database, version 12, github.com/lexibank/asjp"

    def compute(self, languages: Sequence[Language]) -> Features:
        lists = read_lists(LISTS.path().read_text("latin-1"))
        usable = {code for code in lists if any(each.size >= FEWEST_CONCEPTS for each in lists[code])}
        # As with text, a neighbour's words would put the two at a distance of 0.
        entries = [next((code for code in corpus_codes(each) if code in usable), None) for each in languages]
        codes = sorted(set(filter(None, entries)))
        table = ldnd([standard(code, lists[code]).words for code in codes])
        rows = np.array([codes.index(entry) if entry else len(codes) for entry in entries], int)
        found = list(zip(languages, entries, strict=True))
        lacking = [language.label for language, entry in found if not entry]
        return Features(
            pairs={"ldnd": np.pad(table, (0, 1), constant_values=np.nan)[np.ix_(rows, rows)]},
            fallbacks={each.label: entry for each, entry in found if entry and entry != each.iso639_3},
            notes=[f"No word list for {listed(lacking, 8)}."] if lacking else [],
            sources=[DataSource("ASJP word lists", "12", LISTS.sha256)],
        )

    def fetch(self) -> None:
        LISTS.path()
