"""From labels to languages."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from functools import lru_cache
from numbers import Real
from typing import TYPE_CHECKING, Any

from ..base.errors import InputError, unknown_name
from ..base.notes import note
from .facts import describe, script_facts
from .identity import Language
from .labels import LONGEST_LABEL, Meaning, as_code, as_name, only_a_code, tidy
from .languoids import by_code, table
from .pitfalls import label_notes
from .suggestions import unresolved

if TYPE_CHECKING:
    import pandas as pd

_WIDELY_SPOKEN = 100_000
# ISO 639-3 codes that Wikipedia uses for other languages.
_WIKIPEDIA_HOMONYMS = {"als": "gsw", "nrm": "nrf"}
_FACTS: dict[str, tuple[Any, str]] = {
    **{field.name: (str, "text") for field in fields(Language) if field.name != "label"},
    **dict.fromkeys(["latitude", "longitude", "speakers", "wikipedia_articles"], (Real, "a number")),
    "lineage": (list | tuple, "a list of Glottocodes"),
    "fallbacks": (bool, "true or false"),
}


@lru_cache(maxsize=1 << 16)
def readings(label: str) -> tuple[Meaning, ...]:
    """The meanings of a label on its own: none if it is unknown, several if it is ambiguous."""
    if len(label := label.strip()) > LONGEST_LABEL:
        return ()
    text = tidy(label)
    code = as_code(text)
    if code and (text.islower() or text.isupper()) and (len(text) <= 3 or text[-1].isdigit()):
        return (code,)
    names = as_name(text)
    if only_a_code(text):
        return (code, *_well_known_as(text, names)) if code else ()
    if code and (not names or (len(text) <= 3 and _outweighs(code, names, text))):
        return (code,)
    return tuple(names)


def _outweighs(code: Meaning, names: list[Meaning], text: str) -> bool:
    """`Fra` is French, but `Dan` is Dan and not Danish."""
    if any(name.language.key == code.language.key for name in names):
        return True
    return _widely_spoken(code) and not _well_known_as(text, names)


def _widely_spoken(reading: Meaning) -> bool:
    return (reading.language.speakers or 0) >= _WIDELY_SPOKEN


def _well_known_as(text: str, names: Iterable[Meaning]) -> list[Meaning]:
    return [r for r in names if _widely_spoken(r) and r.language.name.split(" (")[0] == text.title()]


def try_resolve(label: str) -> Language | None:
    """The language of a label, or None if the label is unknown or ambiguous."""
    found = readings(label)
    return found[0].labelled(label) if len(found) == 1 else None


def resolve(label: str) -> Language:
    """The language of a code, tag, Glottocode, treebank id or name."""
    return resolve_all([label])[0]


def resolve_all(labels: Iterable[str], overrides: Mapping[str, str] | None = None) -> list[Language]:
    """The language of each label; `overrides` maps labels to the codes that they stand for.

    A label with two meanings is read like the others. One error lists all the labels that do not resolve.
    """
    labels = [str(label) for label in labels]
    overrides = overrides or {}
    loosely = {tidy(label).casefold(): code for label, code in overrides.items() if label not in labels}
    codes = {label: overrides.get(label, loosely.get(tidy(label).casefold())) for label in labels}
    for label, code in codes.items():
        if code is not None and len(readings(code)) != 1:
            problem = unresolved({code: [reading.language for reading in readings(code)]})
            raise InputError(f"{label}={code}: {problem}")
    found = _read_together([label for label, code in codes.items() if code is None])
    found |= {label: readings(code) for label, code in codes.items() if code is not None}
    if problems := {label: [r.language for r in rs] for label, rs in found.items() if len(rs) != 1}:
        raise unresolved(problems, label_notes(labels, {*overrides, *problems}))
    languages = {label: meanings[0].labelled(label) for label, meanings in found.items()}
    return [languages[label] for label in labels]


def _read_together(labels: list[str]) -> dict[str, tuple[Meaning, ...]]:
    """A short label may be a code, a Wikipedia code or a name. Its neighbours show which."""
    found = {label: readings(label) for label in labels}
    texts = {label: tidy(label) for label in labels if found[label]}
    codes = {label: code for label, text in texts.items() if len(text) <= 3 and (code := as_code(text))}
    names = [text for text in texts.values() if len(text) > 3 and not as_code(text)]
    among_two_letter_codes = 2 * sum(len(texts[label]) == 2 for label in codes) > len(labels)
    among_names = 2 * len(names) > len(texts)
    among_capitalised_codes = not names and any(texts[c].istitle() and _no_name(texts[c]) for c in codes)
    cases = set(map(_case, names))
    for label, code in codes.items():
        text = texts[label]
        if among_two_letter_codes and text.lower() in _WIKIPEDIA_HOMONYMS:
            found[label] = (code, *readings(_WIKIPEDIA_HOMONYMS[text.lower()]))
        elif among_capitalised_codes and text.istitle():  # Dan, Deu, Swe
            found[label] = (code,)
        elif only_a_code(text):
            continue
        elif among_names and text.istitle() and not (code.language.wikipedia and _widely_spoken(code)):
            found[label] = tuple(as_name(text))  # Hausa, Wolof, All: the last is not the code of Allar
        elif among_names and not text.istitle() and _case(text) in cases:  # hausa, wolof, dan
            rivals = _well_known_as(text, as_name(text))
            found[label] = (code, *(r for r in rivals if r.language.key != code.language.key))
    return found


def _no_name(text: str) -> bool:
    return len(readings(text)) == 1 if only_a_code(text) else not as_name(text)


def _case(text: str) -> tuple[bool, bool]:
    return text.islower(), text.isupper()


def pin(label: str, code: str | None = None, **facts: Any) -> Language:
    """The language of `code` (by default, of `label`), with `facts` in place of the table's.

    A pinned Glottocode brings its family, lineage and place; an ISO 639-3 code its key; a script its group.
    """
    _check_facts(label, facts)
    if code is None and not try_resolve(label):
        code = facts.get("iso639_3") or facts.get("glottocode")
    base = resolve_all([label], {label: code} if code else None)[0]
    implied: dict[str, Any] = {}
    if glottocode := facts.get("glottocode"):
        if (pinned := resolve(glottocode)).glottocode != glottocode:
            raise InputError(
                f"{label}: {glottocode!r} is not a Glottocode. Did you mean {pinned.glottocode}?"
            )
        implied |= {name: getattr(pinned, name) for name in ("family", "lineage", "latitude", "longitude")}
    if iso := facts.get("iso639_3"):
        pinned = describe(by_code(iso)) if iso in table("codes") else resolve(iso)
        implied |= {"key": pinned.key, "macrolanguage": pinned.macrolanguage}
    if script := facts.get("script"):
        facts["script"], implied["script_group"] = script_facts(script)
        if facts["script"] is None:
            raise InputError(f"{label}: {script!r} is not an ISO 15924 script code, such as Latn or Cyrl.")
    if "lineage" in facts:
        facts["lineage"] = tuple(facts["lineage"])
    return replace(base, **implied | facts)


def _check_facts(label: str, facts: Mapping[str, Any]) -> None:
    for name, value in facts.items():
        if name not in _FACTS:
            raise unknown_name(f"fact about {label!r}:", name, _FACTS)
        kind, wording = _FACTS[name]
        if value is not None and not isinstance(value, kind):
            raise InputError(f"{label}: {name} must be {wording}, not {value!r}.")


def language(*labels: str) -> pd.DataFrame:
    """What each label resolves to, a row per label."""
    import pandas as pd

    columns = ["label", "name", "glottocode", "iso639_3", "script", "family"]
    counts = ["speakers", "wikipedia_articles"]
    rows = [[getattr(found, column) for column in columns + counts] for found in resolve_all(labels)]
    note(*label_notes(labels))
    return pd.DataFrame(rows, columns=columns + counts).astype(dict.fromkeys(counts, "Int64"))
