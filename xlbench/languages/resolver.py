"""From labels to languages."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from ..errors import InputError, unknown_name
from .facts import describe, script_facts
from .identity import Language
from .labels import LONGEST_LABEL, Reading, as_code, as_name, tidy
from .suggestions import unresolved
from .table import by_code, table

if TYPE_CHECKING:
    import pandas as pd

_WIDELY_SPOKEN = 100_000
# ISO 639-3 codes that Wikipedia uses for other languages.
_WIKIPEDIA_HOMONYMS = {"als": "gsw", "nrm": "nrf"}


@lru_cache(maxsize=1 << 16)
def readings(label: str) -> tuple[Reading, ...]:
    """The meanings of a label on its own: none if it is unknown, several if it is ambiguous."""
    if len(label := label.strip()) > LONGEST_LABEL:
        return ()
    text = tidy(label)
    code = as_code(text)
    if code and (text.islower() or text.isupper()) and (len(text) <= 3 or text[-1].isdigit()):
        return (code,)
    names = as_name(text)
    if code and (not names or (len(text) <= 3 and _outweighs(code, names))):
        return (code,)
    return tuple(names)


def _outweighs(code: Reading, names: list[Reading]) -> bool:
    """`En` is English and not the En language, but `Ga` is Ga and not Irish."""
    if any(name.language.key == code.language.key for name in names):
        return True
    return (
        max(name.language.speakers or 0 for name in names) < _WIDELY_SPOKEN <= (code.language.speakers or 0)
    )


def try_resolve(label: str) -> Language | None:
    """The language of a label, or None if the label is unknown or ambiguous."""
    found = readings(label)
    return found[0].labelled(label) if len(found) == 1 else None


def resolve(label: str) -> Language:
    """The language of a code, tag, Glottocode, treebank id or English name."""
    return resolve_all([label])[0]


def resolve_all(labels: Iterable[str], overrides: Mapping[str, str] | None = None) -> list[Language]:
    """The language of each label. `overrides` gives the codes of labels that are unknown or mean something else.

    Labels that could be read in two ways are read like the others. One error lists all that do not resolve.
    """
    labels = [str(label) for label in labels]
    overrides = overrides or {}
    loosely = {tidy(label).casefold(): code for label, code in overrides.items()}
    codes = {label: overrides.get(label, loosely.get(tidy(label).casefold())) for label in labels}
    for label, code in codes.items():
        if code is not None and len(readings(code)) != 1:
            problem = unresolved({code: [reading.language for reading in readings(code)]})
            raise InputError(f"{label}={code}: {problem}")
    found = _read_together([label for label, code in codes.items() if code is None])
    found |= {label: readings(code) for label, code in codes.items() if code is not None}
    if problems := {label: [r.language for r in rs] for label, rs in found.items() if len(rs) != 1}:
        raise unresolved(problems)
    languages = {label: meanings[0].labelled(label) for label, meanings in found.items()}
    return [languages[label] for label in labels]


def _read_together(labels: list[str]) -> dict[str, tuple[Reading, ...]]:
    found = {label: readings(label) for label in labels}
    texts = {label: tidy(label) for label in labels if found[label]}
    short = {label: text for label, text in texts.items() if len(text) <= 3}
    two_letter = sum(len(text) == 2 for text in short.values())
    names = [text for text in texts.values() if len(text) > 3 and not as_code(text)]
    for label, text in short.items():
        code = as_code(text)
        if text.lower() in _WIKIPEDIA_HOMONYMS and 2 * two_letter > len(labels):
            found[label] += readings(_WIKIPEDIA_HOMONYMS[text.lower()])
        elif 2 * len(names) > len(labels) and _case(text) in map(_case, names):  # Dan, Hausa, Wolof
            found[label] = tuple(as_name(text)) or found[label]
        elif code and not names and text.istitle() and _has_capitalised_code(short.values()):  # Dan, Deu, Swe
            found[label] = (code,)
    return found


def _case(text: str) -> tuple[bool, bool]:
    return text.islower(), text.isupper()


def _has_capitalised_code(texts: Iterable[str]) -> bool:
    return any(text.istitle() and not as_name(text) for text in texts)


def pin(label: str, code: str | None = None, **facts: Any) -> Language:
    """The language of `code` (by default, of `label`), with `facts` in place of the table's.

    A pinned Glottocode brings its family, lineage and place; an ISO 639-3 code its key; a script its group.
    """
    for name in facts:
        if name not in (known := [field.name for field in fields(Language) if field.name != "label"]):
            raise unknown_name(f"fact about {label!r}:", name, known)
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


def language(*labels: str) -> pd.DataFrame:
    """What each label resolves to, a row a label."""
    import pandas as pd

    columns = ["label", "name", "glottocode", "iso639_3", "script", "family"]
    counts = ["speakers", "wikipedia_articles"]
    rows = [[getattr(found, column) for column in columns + counts] for found in resolve_all(labels)]
    return pd.DataFrame(rows, columns=columns + counts).astype(dict.fromkeys(counts, "Int64"))
