"""Which of a feature file's labels describes each language of a matrix."""

from collections.abc import Iterable, Sequence

from ..languages import Language
from ..languages.stand_ins import closest_labels
from .lexicon import Lexicon


def align(languages: Sequence[Language], labels: Iterable[str], lexicon: Lexicon) -> list[str | None]:
    return closest_labels(languages, {label: lexicon.find(label) for label in labels})


def stand_ins(
    languages: Sequence[Language], chosen: Sequence[str | None], lexicon: Lexicon
) -> dict[str, str]:
    """The labels that took the data of another language or script."""
    return {
        language.label: label
        for language, label in zip(languages, chosen, strict=True)
        if label and label != language.label and (found := lexicon.find(label))
        if (found.key, found.script_group) != (language.key, language.script_group)
    }
