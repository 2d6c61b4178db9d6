"""Who stands in for a language.

Data that lacks a language is searched in one order, `_line_up`: a database by `database_entries`, a corpus
by `corpus_codes` and a user's file by `closest_labels`. `match` goes the other way, from a label that a user
typed to all the languages that it may mean.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache

from .facts import describe, language_level, up_to_language
from .identity import Language
from .labels import tidy
from .languoids import UMBRELLAS, Languoid, by_code, languoid, members, table
from .resolver import readings, resolve

_EQUIVALENTS = {"fil": "tgl", "tgl": "fil"}
# Corpora file these languages' written standards under another code.
_FILED_UNDER = {"fil": "tgl", "nor": "nob", "pbt": "pbu", "pbu": "pbt", "zsm": "zlm"}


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
    code = language.iso639_3 or ""
    return entries + ([by_code(code)] if code in table("codes") else [])


@cache
def _line_up(language: Language) -> tuple[Language, ...]:
    return (language, *relatives(language))


def database_entries(languages: Sequence[Language], counts: Mapping[str, int]) -> list[str | None]:
    """Each language's entry in a database, given the number of values under each Glottocode or ISO code.

    A language keeps its own entry unless a relative's is more than twice as full.
    """
    # Databases file some languages under a dialect, as WALS does Indonesian.
    lects = defaultdict(list)
    for code in counts:
        lects[language_level(code)].append(code)

    def codes(language: Language) -> Iterator[str | None]:
        for each in _line_up(language):
            yield from (each.iso639_3, each.glottocode)
            if language.fallbacks and each.glottocode:
                level = language_level(each.glottocode)
                yield from (level, *sorted(lects.get(level, ()), key=lambda code: (-counts[code], code)))

    def entry(language: Language) -> str | None:
        present = [code for code in codes(language) if code and code in counts]
        richest = max((counts[code] for code in present), default=0)
        return next((code for code in present if 2 * counts[code] >= richest), None)

    return [entry(language) for language in languages]


def corpus_codes(language: Language) -> list[str]:
    """The ISO 639-3 codes under which a corpus may file the language's own text, best first."""
    # A neighbour's text would give the two an overlap of 1, so only other names for the language count.
    codes = [each.iso639_3 for each in _line_up(language) if each.iso639_3 and each.key == language.key]
    return list(dict.fromkeys([*codes, *(_FILED_UNDER[code] for code in codes if code in _FILED_UNDER)]))


def closest_labels(languages: Sequence[Language], offered: Mapping[str, Language | None]) -> list[str | None]:
    """For each language, its own label, else one for the same language, else one for a relative."""
    by_identity: dict[tuple[str | None, ...], str] = {}
    for label in sorted(offered, key=lambda label: (len(label), label)):
        for identity in _identities(found) if (found := offered[label]) else ():
            by_identity.setdefault(identity, label)

    def closest(language: Language) -> str | None:
        wanted = (identity for each in _line_up(language) for identity in _identities(each))
        return next(filter(None, map(by_identity.get, wanted)), None)

    return [language.label if language.label in offered else closest(language) for language in languages]


def _identities(language: Language) -> list[tuple[str | None, ...]]:
    """From the narrowest to the widest."""
    codes = [code for code in (language.iso639_3, language.glottocode) if code]
    spelling = (language.label.casefold(), language.key, "label")
    return [spelling, *((code, language.script) for code in codes), *((code,) for code in codes)]


def match(label: str, languages: Iterable[Language], *, any_script: bool = True) -> list[Language]:
    """Those of `languages` that a label means, or none.

    The label itself comes first, then the same language under another label, then its macrolanguage or
    members. A label that states a script keeps to the varieties in that script; if there are none,
    `any_script` says whether those in another script will do.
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
            return (_in_script(found, asked) or (found if any_script else [])) if reading.script else found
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
    return same or [other for other in varieties if other.script_group == asked.script_group]
