"""The 701 training sentences of SIB-200, which are FLORES-200's; one download a language."""

import csv
import json
from collections.abc import Sequence
from pathlib import Path

from xlbench import DataSource, Download, Language, digest

from .corpus import CodedCorpus, CorpusText, tidy

REPOSITORY = "https://raw.githubusercontent.com/dadelani/sib-200"
PINS = Path(__file__).with_name("sib200.json")


class Sib200(CodedCorpus):
    title = "SIB-200"
    citation = "Adelani et al. 2024, SIB-200 (data set)"
    unit = "sentences"

    def __init__(self) -> None:
        pins = json.loads(PINS.read_bytes())
        self.commit: str = pins["commit"]
        self.downloads = {
            name: Download(f"{REPOSITORY}/{self.commit}/data/annotated/{name}/train.tsv", sha256)
            for name, sha256 in pins["sha256"].items()
        }

    def text(self, language: Language) -> CorpusText | None:
        # SIB-200 keeps apart varieties that ISO 639-3 has since merged, such as ajp and apc.
        if language.label in self.downloads and language.label.endswith(f"_{language.script}"):
            return CorpusText(language.label, self.read(language.label))
        return super().text(language)

    def names(self, code: str) -> Sequence[str]:
        return [name for name in self.downloads if name.startswith(f"{code}_")]

    def read(self, name: str) -> Sequence[str]:
        with self.downloads[name].path().open(encoding="utf-8", newline="") as file:
            return [tidy(row["text"]) for row in csv.DictReader(file, delimiter="\t")]

    def sample_size(self, texts: Sequence[CorpusText]) -> int:
        return 701

    def sources(self, texts: Sequence[CorpusText]) -> list[DataSource]:
        return [
            DataSource(f"{self.title} {text.name}", self.commit[:7], self.downloads[text.name].sha256)
            for text in texts
        ]

    def fingerprint(self) -> object:
        return digest(self.downloads)

    def fetch(self) -> None:
        for download in self.downloads.values():
            download.path()
