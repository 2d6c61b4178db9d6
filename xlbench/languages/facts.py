"""From an entry of the table to a `Language`."""

from functools import cache

from .identity import Language
from .languoids import Languoid, ancestors, languoid, table


def usual_meaning(entry: Languoid) -> Languoid:
    """The dominant member of a macrolanguage, unless Glottolog counts the macrolanguage as one language."""
    return languoid(entry.dominant) if entry.dominant and entry.level != "language" else entry


def up_to_language(entry: Languoid) -> list[Languoid]:
    """The entry and, if it is a dialect, its ancestors as far as its language."""
    chain = [entry]
    while chain[-1].level == "dialect" and chain[-1].parent:
        chain.append(languoid(chain[-1].parent))
    return chain


@cache
def language_level(glottocode: str) -> str:
    """The Glottocode of the language that a dialect belongs to. Any other Glottocode comes back as it is."""
    return up_to_language(languoid(glottocode))[-1].id if glottocode in table("languoids") else glottocode


def script_facts(script: str | None) -> tuple[str | None, str | None]:
    """The ISO 15924 code and the group of a script, given by its code or name; None if it is no script."""
    kind, *facts = table("subtags").get((script or "").lower(), "").split("\t")
    return (facts[0], facts[1] or None) if kind == "script" else (None, None)


@cache
def describe(entry: Languoid) -> Language:
    """The facts of an entry, labelled with its own code. A dialect fills its gaps from its language."""
    chain = up_to_language(entry)
    coded = next((link for link in chain if link.iso639_3), chain[-1])
    standard = languoid(coded.dominant) if coded.dominant else coded
    placed = next((link for link in [*chain, standard] if link.latitude), None)
    lineage = ancestors(entry)[::-1]
    if lineage and lineage[0].level == "pseudo-family":  # sign languages, say, share no descent
        lineage = chain[:0:-1]
    script, script_group = script_facts(next((link.script for link in chain if link.script), None))
    return Language(
        label=entry.iso639_3 or entry.id,
        name=entry.name,
        glottocode=entry.glottocode,
        iso639_3=entry.iso639_3 or None,
        key=standard.iso639_3 or standard.id,
        script=script,
        script_group=script_group,
        family=_family_name([*lineage, entry][0]) if entry.parent or not entry.dominant else None,
        lineage=tuple(link.id for link in lineage),
        latitude=float(placed.latitude) if placed else None,
        longitude=float(placed.longitude) if placed else None,
        speakers=int(entry.speakers) if entry.speakers else None,
        wikipedia=coded.wikipedia or None,
        wikipedia_articles=int(coded.wikipedia_articles or 0),
        macrolanguage=coded.macrolanguage or None,
    )


def _family_name(top: Languoid) -> str | None:
    return top.name if top.glottocode else None


def usual_language(id: str) -> Language:
    return describe(usual_meaning(languoid(id)))


def private_use(code: str) -> Language:
    """A language that the table does not list, under one of the codes qaa to qtz."""
    return Language(label=code, name=f"Private use ({code})", glottocode=None, iso639_3=code, key=code)


def all_languages() -> list[Language]:
    """Every Glottolog language and every individual ISO 639-3 language, labelled with its code."""
    entries = map(languoid, table("languoids"))
    return [describe(e) for e in entries if e.level == "language" or (e.level == "dialect" and e.iso639_3)]
