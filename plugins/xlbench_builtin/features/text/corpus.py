"""What a corpus provides, and which of its texts stands for a language."""

import functools
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import regex

from xlbench import DataSource, Language, corpus_codes

# ISO 15924 codes that are not the name of one Unicode script.
UNICODE_SCRIPTS = {
    "Aran": ("Arab",),
    "Hans": ("Hani",),
    "Hant": ("Hani",),
    "Jpan": ("Hani", "Hira", "Kana"),
    "Kore": ("Hang", "Hani"),
}


@dataclass(frozen=True)
class CorpusText:
    """units: the characters of a string or, in a parallel corpus, its articles or sentences."""

    name: str
    units: Sequence[str]
    borrowed: bool = False  # filed under another language's code

    def sample(self, size: int) -> str:
        head = self.units[:size]
        return head if isinstance(head, str) else "\n".join(head)


class Corpus(ABC):
    title: str
    unit: str  # what sizes are counted in
    min_size: int = 1  # a text that is shorter than both this and the others is too thin to compare

    @abstractmethod
    def text(self, language: Language) -> CorpusText | None: ...

    @abstractmethod
    def sample_size(self, texts: Sequence[CorpusText]) -> int:
        """How many units to take from each text."""

    @abstractmethod
    def sources(self, texts: Sequence[CorpusText]) -> list[DataSource]: ...

    def notes(self) -> list[str]:
        return []

    def fingerprint(self) -> object:
        return None

    def fetch(self) -> None:  # noqa: B027
        """Download every text, if the corpus is a fixed set of them."""


class CodedCorpus(Corpus):
    """A corpus whose texts are filed by ISO 639-3 code."""

    @abstractmethod
    def names(self, code: str) -> Sequence[str]:
        """The texts of a language, its standard first."""

    @abstractmethod
    def read(self, name: str) -> Sequence[str]: ...

    def text(self, language: Language) -> CorpusText | None:
        script = (language.script or "").lower()
        # Only its name tells simplified from traditional Chinese.
        other_han = {"hans": "hant", "hant": "hans"}.get(script)
        for code in corpus_codes(language):
            names = [name for name in self.names(code) if not (other_han and other_han in name.lower())]
            for name in sorted(names, key=lambda name: script not in name.lower()):
                text = CorpusText(name, self.read(name), borrowed=code != language.iso639_3)
                if written_in(text, language.script):
                    return text
        return None


def written_in(text: CorpusText, script: str | None) -> bool:
    """Whether half of the text's first letters are in `script`; true of a script that cannot be checked."""
    size = 20_000 if isinstance(text.units, str) else 10
    return script is None or _mostly_in(script, text.sample(size))


@functools.lru_cache(maxsize=1000)
def _mostly_in(script: str, sample: str) -> bool:
    classes = "".join(rf"\p{{Script={name}}}" for name in UNICODE_SCRIPTS.get(script, (script,)))
    try:
        in_script = regex.compile(f"[{classes}]+")
    except regex.error:
        return True
    letters = "".join(filter(str.isalpha, sample))
    return 2 * sum(map(len, in_script.findall(letters))) >= len(letters)


def tidy(text: str) -> str:
    """NFC, without blank lines and runs of spaces, so that layout does not count towards a sample's size."""
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", text).splitlines())
    return "\n".join(filter(None, lines))


def common_size(lengths: Iterable[int]) -> int:
    """The shortest length that is at least a quarter of the median: one tiny text shrinks no other."""
    ordered = sorted(filter(None, lengths))
    return next((length for length in ordered if 4 * length >= ordered[len(ordered) // 2]), 0)
