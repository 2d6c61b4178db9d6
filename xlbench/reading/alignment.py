"""Which of a feature file's labels describes each language of a matrix."""

from collections.abc import Iterable, Sequence

from ..languages import Language, relatives
from .lexicon import Lexicon


def align(languages: Sequence[Language], labels: Iterable[str], lexicon: Lexicon) -> list[str | None]:
    """For each language, its own label, else one for the same language, else one for a close relative."""
    labels = sorted(set(labels), key=lambda label: (len(label), label))
    by_identity: dict[tuple[str | None, ...], str] = {}
    for label in labels:
        if found := lexicon.find(label):
            for identity in _identities(found):
                by_identity.setdefault(identity, label)
    spelt = set(labels)

    def closest(language: Language) -> str | None:
        if language.label in spelt:
            return language.label
        for candidate in [language], relatives(language):
            for identity in (identity for other in candidate for identity in _identities(other)):
                if identity in by_identity:
                    return by_identity[identity]
        return None

    return [closest(language) for language in languages]


def _identities(language: Language) -> list[tuple[str | None, ...]]:
    """From the narrowest to the widest."""
    codes = [code for code in (language.iso639_3, language.glottocode) if code]
    spelling = (language.label.casefold(), language.key, "label")
    return [spelling, *((code, language.script) for code in codes), *((code,) for code in codes)]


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
