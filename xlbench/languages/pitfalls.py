"""Codes that resolve, but perhaps not to what was meant: retired ones, and those of countries."""

from collections.abc import Container, Iterable, Iterator

from .facts import usual_language
from .identity import Language
from .labels import as_code, tidy
from .languoids import table

_LARGE = 100_000  # Wikipedia articles


def label_notes(labels: Iterable[str], overrides: Container[str] = ()) -> list[str]:
    """What a user should know about these labels, which stand together. Those in `overrides` are settled."""
    texts = {label: tidy(label) for label in labels}
    free = [label for label in texts if label not in overrides]
    retired = [said for label in free if as_code(texts[label]) and (said := retirement(texts[label]))]
    return [*retired, *_country_notes(texts, free)]


def retirement(label: str) -> str | None:
    """What became of the label's code, if it is no longer one."""
    code = label.replace("_", "-").split("-")[0]
    if code.istitle():  # a name, such as Gio
        return None
    heirs = [usual_language(id) for id in table("successors").get(code.lower(), "").split()]
    if len(heirs) > 1:
        return f"{code!r} is a retired code. It was split into {named(heirs, ', ')}."
    return f"{code!r} is a retired code. Its successor is {named(heirs, '')}." if heirs else None


def country_language(label: str) -> Language | None:
    """The main language of the country with this code."""
    return usual_language(main) if (main := table("countries").get(label.lower())) else None


def named(languages: Iterable[Language], separator: str) -> str:
    return separator.join(f"{language.label} ({language.name})" for language in languages)


def by_short_code(language: Language) -> str:
    """As in `uk (Ukrainian)`, for someone who writes two-letter codes."""
    edition = as_code(language.wikipedia) if language.wikipedia else None
    same = edition and edition.language.key == language.key
    return f"{language.wikipedia if same else language.label} ({language.name})"


def _country_notes(texts: dict[str, str], free: list[str]) -> Iterator[str]:
    """`kr` is Kanuri. Beside `jp`, or among large languages only, Korean is the likelier meaning."""
    read = {label: code.language for label, text in texts.items() if (code := as_code(text))}
    countries = {label: main for label, text in texts.items() if (main := country_language(text))}
    present = {language.key for language in read.values()}
    odds = {
        label: _articles(countries[label]) / _articles(read[label])
        for label in free
        if label in read and label in countries and countries[label].key not in present
    }
    beside_a_country = any(label not in read for label in countries)
    among_large = len(read) == len(texts) and all(
        _articles(language) > _LARGE or odds.get(label, 0) > 30 for label, language in read.items()
    )
    for label, ratio in odds.items():
        if (beside_a_country and ratio > 3) or (among_large and ratio > 30):
            yield (
                f"{label!r} is read as {read[label].name}. If it stands for the country, "
                f"its language is {by_short_code(countries[label])}."
            )


def _articles(language: Language) -> int:
    return max(language.wikipedia_articles or 0, 1_000)
