"""The message for labels that do not resolve."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher

from ..base.errors import InputError
from ..base.options import option
from .facts import describe, usual_meaning
from .identity import Language
from .labels import LONGEST_LABEL, tidy
from .languoids import fold_name, languoid, table

_EXPLAINED = 20  # labels that get near matches; the others are only listed


def _remedy() -> str:
    return (
        f"Correct the label, or give its code with {option('label', {'LABEL': 'CODE'})}. "
        "The codes qaa to qtz are free for unlisted languages and mixed data."
    )


def unresolved(problems: Mapping[str, Sequence[Language]]) -> InputError:
    """One error for all the labels; an ambiguous label comes with its meanings, an unknown one with none."""
    labels = list(problems)
    lines = [_explain(label, problems[label]) for label in labels[:_EXPLAINED]]
    if len(labels) == 1:
        return InputError(f"{lines[0]} {_remedy()}")
    if rest := labels[_EXPLAINED:]:
        lines.append(f"and {len(rest):,} more: {', '.join(map(_quoted, rest))}")
    return InputError(
        "\n  ".join([f"{len(labels):,} labels do not name one language:", *lines]) + f"\n{_remedy()}"
    )


def near_matches(label: str, count: int = 3) -> list[Language]:
    """The languages whose code or name is most like the label; the widely spoken come first among equals."""
    text = fold_name(tidy(label[:LONGEST_LABEL]))
    if not text:
        return []
    head = text.split()[0]
    scored = _similar(text, table("names"), 0.7)
    if len(head) <= 5:
        scored += _similar(head, table("codes"), 0.5)
    elif head[-2:].isdigit():
        scored += _similar(head, {id: id for id in table("languoids") if id[:2] == head[:2]}, 0.8)
    scored += [
        (0.75, id) for word in text.split() if len(word) > 3 for id in table("names").get(word, "").split()
    ]
    found = [(score, describe(usual_meaning(languoid(id)))) for score, id in scored]
    found.sort(key=lambda item: (-item[0] - 0.02 * len(str(item[1].speakers or 0)), item[1].label))
    return list(dict.fromkeys(language for _, language in found))[:count]


def _similar(text: str, known: Mapping[str, str], cutoff: float) -> list[tuple[float, str]]:
    matcher = SequenceMatcher(b=text)
    found = []
    for key in known:
        if key[0] == text[0] or key[1:4] == text[1:4]:  # comparing with every key would be 20 times slower
            matcher.set_seq1(key)
            if matcher.real_quick_ratio() >= cutoff <= matcher.quick_ratio() and matcher.ratio() >= cutoff:
                found += [(matcher.ratio(), id) for id in known[key].split("\t")[0].split()]
    return found


def _explain(label: str, meanings: Sequence[Language]) -> str:
    if meanings:
        return f"{_quoted(label)} can mean {_listed(meanings, ' or ')}."
    closest = _listed(near_matches(label), ", ")
    return f"{_quoted(label)} is not a language code or name." + (f" Closest: {closest}." if closest else "")


def _listed(languages: Iterable[Language], separator: str) -> str:
    return separator.join(f"{language.label} ({language.name})" for language in languages)


def _quoted(label: str) -> str:
    return repr(label if len(label) <= LONGEST_LABEL else f"{label[:40]}...")
