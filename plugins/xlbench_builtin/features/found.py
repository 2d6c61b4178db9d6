"""From each language's entry in some data, or None, to a provider's tables and notes."""

from collections.abc import Iterable, Sequence

import numpy as np

from xlbench import Floats, Language, listed

from .text.corpus import CorpusText

NO_TEXT = "No text, or none in the language's script, for {}."


def between(entries: Sequence[str | None], table: Floats, names: Iterable[str]) -> Floats:
    """A square table over `names`, as one over `entries`. A language without an entry gets NaN."""
    row_of = {name: row for row, name in enumerate(names)}
    rows = np.array([row_of[entry] if entry else -1 for entry in entries], int)
    return np.asarray(np.pad(table, (0, 1), constant_values=np.nan)[np.ix_(rows, rows)])


def borrowed(languages: Sequence[Language], entries: Sequence[str | None]) -> dict[str, str]:
    """For `Features.fallbacks`: the labels whose entry starts with another ISO code than their own."""
    found = zip(languages, entries, strict=True)
    return {language.label: entry for language, entry in found if entry and entry[:3] != language.iso639_3}


def borrowed_texts(languages: Sequence[Language], texts: Sequence[CorpusText | None]) -> dict[str, str]:
    return {
        each.label: text.name for each, text in zip(languages, texts, strict=True) if text and text.borrowed
    }


def naming(note: str, languages: Sequence[Language], concerned: Iterable[object]) -> list[str]:
    """`note` with the labels of the languages concerned in its {}; no note if there are none."""
    labels = [
        language.label for language, is_concerned in zip(languages, concerned, strict=True) if is_concerned
    ]
    return [note.replace("{}", listed(labels, 8), 1)] if labels else []


def lacking(note: str, languages: Sequence[Language], entries: Iterable[object]) -> list[str]:
    return naming(note, languages, (not entry for entry in entries))
