"""The languages that a user asks about, among a matrix's own or beside them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..base.errors import InputError
from ..base.notes import note
from ..base.options import as_list
from ..base.wording import glossed
from ..core.matrix import Matrix
from ..languages import Language, match
from ..languages.resolver import readings
from ..reading.lexicon import Lexicon
from ..reading.read_options import MAX_LANGUAGES

Labels = str | Sequence[str]


def split_labels(given: Labels, matrix: Matrix) -> list[str]:
    """Labels given one by one or as comma lists, each once. A label of the matrix may hold a comma."""
    own = set(matrix.labels)
    texts = as_list(given)
    parts = (part.strip() for text in texts for part in ([text] if text in own else text.split(",")))
    labels = list(dict.fromkeys(filter(None, parts)))
    if len(labels) > MAX_LANGUAGES:
        raise InputError(f"{len(labels):,} languages were named; the limit is {MAX_LANGUAGES:,}.")
    return labels


def look_up(
    labels: Sequence[str], languages: Sequence[Language], fixes: Mapping[str, str] | None = None
) -> dict[str, list[Language]]:
    """For each label, those of `languages` that it means, or else a new language.

    Two spellings of one new language get the same one, under the first spelling.
    """
    own = {language.label: language for language in languages}
    lexicon = Lexicon(fixes)
    # Among the matrix's labels, one that the table does not know may differ only in letter case.
    folded = {label.casefold() for label in own}
    resolved = lexicon.resolve([x for x in labels if x.casefold() not in folded or lexicon.find(x)])
    new: dict[Language, Language] = {}
    found = {}
    for label in labels:
        code = label if label in own else lexicon.fixes.get(label, label)
        if label in resolved and not readings(code):  # as in `English (en)`
            code = resolved[label].iso639_3 or resolved[label].key
        # Scores measured in one script are not those of the language in another.
        matches = match(code, languages, any_script=False)
        found[label] = matches or [new.setdefault(replace(resolved[label], label=""), resolved[label])]
    return found


def note_mappings(found: Mapping[str, Sequence[Language]]) -> None:
    note(*(line for label, languages in found.items() if (line := mapping(label, languages))))


def mapping(label: str, languages: Sequence[Language]) -> str:
    """How a label was read, if it is not simply the label of `languages`."""
    if [language.label for language in languages] == [label]:
        return ""
    meanings = readings(label)
    asked = glossed(label, meanings[0].language.name) if len(meanings) == 1 else label
    taken = " and ".join(map(titled, languages))
    return f"{asked} is taken as the matrix's {taken}."


def titled(language: Language) -> str:
    return glossed(language.label, language.name)


def with_languages(matrix: Matrix, languages: Iterable[Language]) -> Matrix:
    """`matrix` with any of `languages` that it lacks. Its own feature columns are unknown for them."""
    ordered = tuple(sorted({*matrix.languages, *languages}, key=lambda language: language.sort_key))
    if len(ordered) == len(matrix.languages):
        return matrix
    labels = pd.Index([language.label for language in ordered])
    moved = labels.get_indexer(pd.Index(matrix.labels))
    own = matrix.features
    table = (
        own.languages.set_axis(moved).reindex(range(len(ordered))) if own.languages.size else own.languages
    )
    tables = {name: np.full((len(ordered), len(ordered)), np.nan) for name in own.pairs}
    for name, values in own.pairs.items():
        tables[name][np.ix_(moved, moved)] = values
    return replace(
        matrix,
        languages=ordered,
        source=moved[matrix.source],
        target=moved[matrix.target],
        features=replace(own, languages=table, pairs=tables),
    )
