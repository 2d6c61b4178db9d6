"""Languages that can stand in for each other."""

from collections.abc import Callable, Iterable

from .facts import describe, up_to_language
from .identity import Language
from .labels import tidy
from .resolver import readings, resolve
from .table import UMBRELLAS, Languoid, by_code, languoid, members, table

_EQUIVALENTS = {"fil": "tgl", "tgl": "fil"}


def relatives(language: Language) -> list[Language]:
    """Whose data a provider may use if it lacks this language, best first, labelled with their own codes.

    These are its equivalent, a dialect's language, its macrolanguage and the members that stand for that.
    """
    if not language.fallbacks:
        return []
    own = _entries(language)
    chain = [link for entry in own for link in up_to_language(entry)]
    found = [by_code(_EQUIVALENTS[link.iso639_3]) for link in chain if link.iso639_3 in _EQUIVALENTS]
    found = chain + found
    for link in chain:
        macro = by_code(link.macrolanguage) if link.macrolanguage else link
        found.append(macro)
        if macro.dominant:
            found.append(languoid(macro.dominant))
        if macro.iso639_3 in UMBRELLAS:
            found += members(macro.iso639_3)
    itself = (language.glottocode, language.iso639_3)
    return [describe(e) for e in dict.fromkeys(found) if (e.glottocode, e.iso639_3 or None) != itself]


def _entries(language: Language) -> list[Languoid]:
    """Two entries, if the Glottocode and the ISO code were pinned apart."""
    entries = [languoid(language.glottocode)] if language.glottocode in table("languoids") else []
    return entries + ([by_code(language.iso639_3)] if language.iso639_3 in table("codes") else [])


def match(label: str, languages: Iterable[Language]) -> list[Language]:
    """Those of `languages` that a label means, or none.

    The label itself comes first, then the same language under another label, then its macrolanguage or
    members. A label that states a script keeps to the varieties in that script, if there are any.
    """
    languages = list(languages)
    if found := [other for other in languages if other.label == label]:
        return found
    if found := [other for other in languages if _same_spelling(other.label, label)]:
        return found
    asked = resolve(label)
    reading = readings(label)[0]
    tests: list[Callable[[Language], bool]] = [
        lambda other: asked.iso639_3 is not None and other.iso639_3 == asked.iso639_3,
        lambda other: asked.glottocode is not None and other.glottocode == asked.glottocode,
        lambda other: _named(other) == reading.named is not None,
        lambda other: other.key == asked.key and reading.named != "nor",  # `no` means Nynorsk as well
        lambda other: other.key == _EQUIVALENTS.get(asked.key),
        lambda other: reading.named in UMBRELLAS and other.macrolanguage == reading.named,
        lambda other: asked.macrolanguage in UMBRELLAS and _named(other) == asked.macrolanguage,
    ]
    for test in tests:
        if found := [other for other in languages if test(other)]:
            return _in_script(found, asked) if reading.script else found
    return []


def _same_spelling(one: str, other: str) -> bool:
    """Letter case matters only where it changes the meaning, as between `ga` and `Ga`."""
    if tidy(one).casefold() != tidy(other).casefold():
        return False
    return len({reading.language.key for reading in readings(one)[:1] + readings(other)[:1]}) <= 1


def _named(language: Language) -> str | None:
    """The ISO 639-3 code that its label names (`pus` for `ps`), unless it was pinned to another language."""
    codes = (language.iso639_3, language.macrolanguage)
    return next((reading.named for reading in readings(language.label) if reading.named in codes), codes[0])


def _in_script(varieties: list[Language], asked: Language) -> list[Language]:
    same = [other for other in varieties if other.script == asked.script]
    return same or [other for other in varieties if other.script_group == asked.script_group] or varieties
