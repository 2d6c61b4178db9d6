"""The message for labels that do not resolve."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from ..base.errors import InputError
from ..base.options import option
from .facts import language_level, usual_language
from .identity import Language
from .labels import LONGEST_LABEL, as_code, as_name, only_a_code, tidy
from .languoids import fold_name, table
from .pitfalls import by_short_code, country_language, named, retirement

_EXPLAINED = 20  # labels that get near matches; the others are only listed


def _remedy() -> str:
    return (
        f"Correct the label, or give its code with {option('label', {'LABEL': 'CODE'})}. "
        "The codes qaa to qtz are free for unlisted languages and mixed data."
    )


def unresolved(problems: Mapping[str, Sequence[Language]], notes: Sequence[str] = ()) -> InputError:
    """One error for all the labels; an ambiguous label comes with its meanings, an unknown one with none."""
    labels = list(problems)
    lines = [_explain(label, problems[label]) for label in labels[:_EXPLAINED]]
    if len(labels) == 1:
        return InputError(" ".join([*lines, *notes, _remedy()]))
    if rest := labels[_EXPLAINED:]:
        lines.append(f"and {len(rest):,} more: {', '.join(map(_quoted, rest))}")
    listing = "\n  ".join([f"{len(labels):,} labels do not name one language:", *lines])
    return InputError("\n".join([listing, *notes, _remedy()]))


def near_matches(label: str, count: int = 3) -> list[Language]:
    """The languages that the label is likely to mean, the widely used first. There may be none."""
    label = tidy(label[:LONGEST_LABEL])
    text = fold_name(re.sub("(?<=[a-z])(?=[A-Z])", " ", label))  # ptBR
    if not text or fold_name(label) in table("ordinary"):
        return []
    if only_a_code(text):
        return [meaning.language for meaning in as_name(text) if _widely_used(meaning.language)][:count]
    words = text.split()
    if len(words) == 2 and words[1] in table("countries") and (tag := as_code("-".join(words))):
        return [tag.language]
    found = _with_every(words) or _misspelt(text) or _named_within(words)
    return sorted(set(found), key=lambda language: (-_use(language), language.label))[:count]


def _use(language: Language) -> int:
    return (language.speakers or 0) + 100 * (language.wikipedia_articles or 0)


def _widely_used(language: Language) -> bool:
    return _use(language) >= 1_000_000


def _languages(ids: str) -> list[Language]:
    return [usual_language(language_level(id)) for id in ids.split("\t")[0].split()]


def _with_every(words: Sequence[str]) -> list[Language]:
    """Languages with all the words in their names or their dialects': `Sorbian` finds Upper and Lower."""
    if not any(len(word) > 3 and _is_distinctive(word) for word in words):
        return []
    found = [
        {language for name, ids in _names(word) if word in name.split() for language in _languages(ids)}
        for word in words
    ]
    return list(set.intersection(*found))


def _is_distinctive(word: str) -> bool:
    return word not in table("ordinary")


def _names(part: str) -> Iterator[tuple[str, str]]:
    """The names that contain `part`, each with its languoids."""
    for row in (*table("names").rows, *table("aliases").rows):
        if part in row:
            name, _, ids = row.partition("\t")
            yield name, ids


def _misspelt(text: str) -> list[Language]:
    """A slip is likelier in a widely used language, and anything is one letter from some small one's code."""
    head = text.split()[0]
    if re.fullmatch("[a-z]{4}[0-9]{3,5}.?", head):
        return [
            one
            for id in table("languoids")
            if id[:4] == head[:4] and _ratio(head, id) > 0.85
            for one in _languages(id)
        ]
    scored = [
        (ratio, language)
        for name, ids in _names(text[0])
        if (name[0] == text[0] or name[1:4] == text[1:4]) and (ratio := _ratio(text, name)) >= 0.8
        for language in _languages(ids)
        if _widely_used(language) or (ratio > 0.85 and len(text) > 5)
    ]
    if len(head) in (3, 4) and head.isalpha() and _is_distinctive(head):
        codes = [code for code in table("codes") if len(code) == 3 and code[0] == head[0]]
        near = [code for code in codes if sorted(code) == sorted(head) or _ratio(head, code) > 0.85]
        scored += [
            (0.85, one) for code in near for one in _languages(table("codes")[code]) if _widely_used(one)
        ]
    best = max((ratio for ratio, _ in scored), default=0)
    return [language for ratio, language in scored if ratio >= best - 0.07]


def _named_within(words: Sequence[str]) -> list[Language]:
    """`Turkish German` names two languages, and `eng_Ltan` one."""
    codes = [table("codes").get(word, "") for word in words[:1] if len(word) == 2 or _is_distinctive(word)]
    names = [table("names").get(word, "") for word in words if len(word) > 3]
    return [language for ids in codes + names for language in _languages(ids) if _widely_used(language)]


def _ratio(one: str, other: str) -> float:
    if abs(len(one) - len(other)) > 3 or len(set(one) ^ set(other)) > 4:  # the matcher is slow
        return 0
    return SequenceMatcher(a=one, b=other).ratio()


def _explain(label: str, meanings: Sequence[Language]) -> str:
    if meanings:
        return f"{_quoted(label)} can mean {named(meanings, ' or ')}."
    if retired := retirement(tidy(label)):
        return retired
    said = f"{_quoted(label)} is not a language code or name."
    if main := country_language(tidy(label)):
        said += f" It is the code of a country, whose main language is {by_short_code(main)}."
    closest = named(near_matches(label), ", ")
    return f"{said} Closest: {closest}." if closest else said


def _quoted(label: str) -> str:
    return repr(label if len(label) <= LONGEST_LABEL else f"{label[:40]}...")
