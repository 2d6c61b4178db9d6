"""The text that stands for each language, as segments that a model can take."""

import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from xlbench import InputError, Language, listed
from xlbench_builtin.corpora import CorpusText, open_corpus

from .encoder import imported

SEGMENT = 300  # characters, for running text

Value = TypeVar("Value")


def segments_of(text: CorpusText, count: int) -> list[str]:
    """The first articles or sentences of a parallel corpus, or the first pieces of running text."""
    if isinstance(text.units, str):
        return textwrap.wrap(text.units[: SEGMENT * count], SEGMENT)[:count]
    return list(text.units[:count])


def require_count(name: str, value: int) -> int:
    if not isinstance(value, int) or value < 1:
        raise InputError(f"{name} must be a whole number from 1 up, not {value!r}.")
    return value


class Texts:
    """The distinct texts of some languages. `rows` gives each language's text, or -1 if it has none."""

    def __init__(self, corpus: str | Path, contact: str | None, languages: Sequence[Language]) -> None:
        opened = open_corpus(corpus, contact)
        found = [text if (text := opened.text(language)) and text.units else None for language in languages]
        self.distinct = list({text.name: text for text in found if text}.values())
        row_of = {text.name: row for row, text in enumerate(self.distinct)}
        self.rows = [row_of[text.name] if text else -1 for text in found]
        labelled = list(zip((language.label for language in languages), found, strict=True))
        self.fallbacks = {label: text.name for label, text in labelled if text and text.borrowed}
        self.sources = opened.sources(self.distinct)
        self.notes = opened.notes()
        if lacking := [label for label, text in labelled if not text]:
            self.notes.append(f"No text, or none in the language's script, for {listed(lacking, 8)}.")

    def each(self, measure: Callable[[list[str]], Value], segments: int) -> list[Value]:
        """`measure` of each text's first segments, with a progress bar on a terminal."""
        bar = imported("tqdm.auto").tqdm(self.distinct, unit="language", disable=None, leave=False, delay=1)
        return [measure(segments_of(text, require_count("segments", segments))) for text in bar]
