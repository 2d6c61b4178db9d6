"""What a label can mean, read as a code or as a name."""

import re
import unicodedata
from dataclasses import replace
from typing import NamedTuple

from .facts import describe, private_use, script_facts, usual_meaning
from .identity import Language
from .languoids import Languoid, by_code, fold_name, in_any_order, languoid, members, table

LONGEST_LABEL = 100
_PRIVATE_USE = re.compile("q[a-t][a-z]")
_GLOTTOCODE = re.compile("[a-z0-9]{4}[0-9]{4}")
_TAG = re.compile("[a-z0-9]+(-[a-z0-9]+)*")
_SPLIT = re.compile("(-ud)?-(train|dev|test)$")
_TREEBANK_FOLDER = re.compile("ud[_ ]([^-]+)(?:-(.+))?", re.IGNORECASE)
_BRACKETS = re.compile(r"([^(]+)\((.+)\)")
# Languages with a treebank whose name settles the script or the written standard.
_TREEBANK_STEMS = {"akk": "akk", "got": "got", "nor": "no", "san": "sa", "srp": "sr", "zho": "zh"}


class Meaning(NamedTuple):
    """One meaning of a label."""

    language: Language
    named: str | None  # the ISO 639-3 code that the label names, before macrolanguage mapping
    script: str | None = None  # the script that the label states

    def labelled(self, label: str) -> Language:
        if not self.script:
            return replace(self.language, label=label)
        script, script_group = script_facts(self.script)
        return replace(self.language, label=label, script=script, script_group=script_group)


def tidy(label: str) -> str:
    """A label without stray or invisible spaces."""
    return " ".join(unicodedata.normalize("NFKC", re.sub("[\u200b-\u200f\ufeff]", "", label)).split())


def as_code(text: str) -> Meaning | None:
    """A Glottocode, an ISO 639 or Wikipedia code, a BCP 47 tag, a FLORES code or a treebank id."""
    tag = re.sub(" ?[-_] ?", "-", text.lower())
    if not _TAG.fullmatch(tag) or text == "NaN":  # a missing value, unlike `nan`
        return None
    if _GLOTTOCODE.fullmatch(tag) and tag in table("languoids"):
        return Meaning(describe(languoid(tag)), languoid(tag).iso639_3 or None)
    subtags = _SPLIT.sub("", tag).split("-")
    for length in range(min(len(subtags), 3), 0, -1):
        if found := table("codes").get("-".join(subtags[:length])):
            id, _, script = found.partition("\t")
            return _qualified(languoid(id), script or None, subtags[length:], text)
    if _PRIVATE_USE.fullmatch(subtags[0]):
        return Meaning(private_use(subtags[0]), subtags[0], _stated_script(subtags[1:]))
    return None


def only_a_code(text: str) -> bool:
    """Two letters are far more often a country or a slip than the name of a language, such as Ua or Ir."""
    return text.isascii() and len(fold_name(text)) <= 2


def as_name(text: str) -> list[Meaning]:
    """The languages with this name, or of this Universal Dependencies folder."""
    if folder := _TREEBANK_FOLDER.fullmatch(text):
        return _treebank(folder[1], folder[2] or "")
    if found := _named(text):
        return found
    if bracketed := _BRACKETS.fullmatch(text):
        name, qualifier = bracketed.groups()
        if found := _named(f"{qualifier} {name}"):
            return found
        return _with_qualifier(name, qualifier) or _named(text, "aliases")
    words = fold_name(text).split()
    for word in {"simplified", "traditional"}.intersection(words):
        return _with_qualifier(" ".join(other for other in words if other != word), word)
    return _named(text, "aliases")


def _reading(entry: Languoid, script: str | None = None) -> Meaning:
    return Meaning(describe(usual_meaning(entry)), entry.iso639_3 or None, script)


def _named(name: str, among: str = "names") -> list[Meaning]:
    key = fold_name(name) if among == "names" else in_any_order(name)
    entries = [languoid(id) for id in table(among).get(key, "").split()]
    entries.sort(key=lambda entry: not entry.dominant)
    readings: dict[str, Meaning] = {}
    for reading in map(_reading, entries):  # a macrolanguage and its dominant member are one meaning
        readings.setdefault(reading.language.key, reading)
    return list(readings.values())


def _with_qualifier(name: str, qualifier: str) -> list[Meaning]:
    """`Serbian (Latin)` or `Portuguese (Brazil)`."""
    qualifier = fold_name(qualifier).removesuffix(" script")
    if qualifier not in table("subtags"):
        return []
    found = _named(name) or _named(name, "aliases")
    return [reading._replace(script=_stated_script([qualifier])) for reading in found]


def _treebank(name: str, treebank: str) -> list[Meaning]:
    found = _named(name)
    if len(found) > 1:
        found = [r for r in found if r.named and by_code(r.named).treebank] or found
    if len(found) == 1 and (stem := _TREEBANK_STEMS.get(found[0].named or "")):
        return [as_code(f"{stem}-{treebank}".lower()) or found[0]]
    return found


def _stated_script(subtags: list[str]) -> str | None:
    return next((script for subtag in subtags if (script := script_facts(subtag)[0])), None)


def _qualified(entry: Languoid, script: str | None, subtags: list[str], text: str) -> Meaning | None:
    """A language with the rest of its tag, or None if that makes it something else, as in `not_a_code`."""
    if not subtags:
        return _reading(entry, script)
    if member := next((m for m in members(entry.iso639_3) if m.iso639_3 == subtags[0]), None):
        entry, subtags = member, subtags[1:]  # zh-yue, ar-arz
    if "x" in subtags[:-1]:
        subtags = subtags[: subtags.index("x")]
    others = [subtag for subtag in subtags if not _is_registered(subtag)]
    if others and not (len(others) == 1 and _is_corpus(entry, others[0], text)):
        return None
    return _reading(entry, _stated_script(subtags) or script)


def _is_registered(subtag: str) -> bool:
    """Whether it is a script code, region code, variant or Glottocode; the word `latin` is none of them."""
    kind = table("subtags").get(subtag)
    return kind == "variant" or (kind is not None and len(subtag) <= 4) or bool(_GLOTTOCODE.fullmatch(subtag))


def _is_corpus(entry: Languoid, subtag: str, text: str) -> bool:
    """Whether a subtag can name a treebank or another corpus, as in `en_ewt`."""
    head = re.split("[-_ ]", text)[0]
    # Many words are three-letter codes, as in old_italian and min_length, so those need a known treebank.
    if len(head) != 2 and (head.istitle() or not entry.treebank or head.lower() != entry.iso639_3):
        return False
    misspelt_script = len(subtag) == 4 and subtag.title() in text and head.islower()
    other = by_code(subtag) if len(subtag) == len(head) and subtag in table("codes") else None
    pair = other is not None and int(other.wikipedia_articles or 0) > 10_000  # de-en, eng_deu
    return not (misspelt_script or pair)
