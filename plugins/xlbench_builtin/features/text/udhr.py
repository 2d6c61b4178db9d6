"""The 30 articles of the Universal Declaration of Human Rights, shipped with the package."""

import json
import lzma
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from xlbench import DataSource

from ..data_files import file_source
from .corpus import CodedCorpus, CorpusText

FILE = Path(__file__).with_name("udhr.json.xz")


@dataclass(frozen=True)
class Translations:
    release: str
    names: dict[str, list[str]]
    articles: dict[str, list[str]]


@cache
def translations() -> Translations:
    content = json.loads(lzma.decompress(FILE.read_bytes()))
    found = Translations(content["release"], {}, {})
    for text in content["texts"]:
        found.names.setdefault(text["iso639_3"], []).append(text["name"])
        found.articles[text["name"]] = text["articles"]
    return found


class Udhr(CodedCorpus):
    title = "UDHR"
    citation = "The Universal Declaration of Human Rights in translation, from the package udhr 6.0.0"
    unit = "articles"

    def names(self, code: str) -> Sequence[str]:
        return translations().names.get(code, [])

    def read(self, name: str) -> Sequence[str]:
        return translations().articles[name]

    def sample_size(self, texts: Sequence[CorpusText]) -> int:
        return 30

    def sources(self, texts: Sequence[CorpusText]) -> list[DataSource]:
        return [file_source(self.title, translations().release, FILE)]

    def fingerprint(self) -> object:
        return file_source(self.title, "", FILE).sha256
