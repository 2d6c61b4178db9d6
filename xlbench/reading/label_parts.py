"""The language inside a label, as in `xnli_de`, `eval/de_f1` or `en->de`, and what the rest of it says.

Many short words are language codes, so one label proves little. The text around a language is its frame,
and the right frame is the one that the labels of an axis fill with the most languages.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from .lexicon import Lexicon
from .vocabulary import (
    NOT_LANGUAGES,
    SHORT_WORDS,
    TASKS,
    first_of_pair,
    frame_parts,
    is_metric_or_task,
    summaries,
    words,
)

# `srp_Latn` and `pt-BR` are one word, and `En2De` is two.
_TAG = r"[a-z]{2,3}[-_](?!Test|Eval|Loss|Bleu|Mean)[A-Z][a-z]{3}|[a-z]{2}[-_](?!EM)[A-Z]{2}"
WORD = re.compile(rf"(?:{_TAG})(?![^\W_])|[^\W\d_]+(?=2[^\W\d_]{{2}})|(?<=[^\W\d_]2)[^\W\d_]+|(?!2\D)[^\W_]+")
# `kmr_mg` and `el_gdt` are treebanks, but `arc_de` and `el_de` can be German.
_MAYBE_PREFIXED = re.compile(r"(?i)\w{3}[-_][a-z]{2}([-_].+)?|(mt|el)[-_].+")
_VARIETIES_OF_MANY = ("pud", "gsd", "rom")  # two treebanks, and romanised text
PLAIN = ("", "")


class SplitLabel(NamedTuple):
    languages: tuple[str, ...]  # one, or a pair in the order written
    frame: tuple[str, ...]  # the text before, between and after

    @property
    def parts(self) -> dict[str, str]:
        """What the frame says, under the names `metric`, `split`, `task` and `seed`."""
        return frame_parts(self.frame)


Splits = dict[str, SplitLabel]


class _Filling(NamedTuple):
    """What stands in one frame."""

    every: set[tuple[str, ...]]  # the keys of the languages, or of the pairs
    known: set[tuple[str, ...]]  # those with a Wikipedia
    lengths: set[int]  # of their codes


def is_wrapped(splits: Splits) -> bool:
    return bool(splits) and all(split.frame != PLAIN for split in splits.values())


def split_labels(labels: Iterable[str], lexicon: Lexicon, count: int = 1) -> Splits:
    """Those of an axis's labels that hold `count` languages, or fit the frame of others that do."""
    labels = [label for label in dict.fromkeys(labels) if label]
    if lexicon.pattern or all(x.isalpha() and lexicon.find(x) for x in labels):
        return {label: SplitLabel((label,), PLAIN) for label in labels if count == 1 and lexicon.find(label)}
    endings = NOT_LANGUAGES | ({"ud", "to"} if count > 1 else {"ud"})
    found = _best_splits(labels, lexicon, count, endings if lexicon.unwrap else endings - TASKS)
    if count == 1 and lexicon.unwrap and (shared := _shared_endings(found, lexicon)):
        found = _best_splits(labels, lexicon, count, endings | shared)
    frames = sorted({split.frame for split in found.values()} - {PLAIN}, key=lambda f: (-len("".join(f)), f))
    matchers = {frame: re.compile("(.+?)".join(map(re.escape, frame))).fullmatch for frame in frames[:50]}
    for label in labels:
        named = count == 1 and lexicon.is_named(label)
        if label in found and not named:
            continue
        fits = (SplitLabel(x.groups(), frame) for frame, fit in matchers.items() if (x := fit(label)))
        if split := next((split for split in fits if named or _could_be_misspelt(split, lexicon)), None):
            found[label] = split._replace(languages=(label,)) if named else split
        elif count == 1 and lexicon.find(label):
            found[label] = SplitLabel((label,), PLAIN)
    return {label: found[label] for label in labels if label in found}


def split_header(names: list[str], lexicon: Lexicon) -> Splits:
    """The same for columns of numbers, among which are settings and metrics that would pass for languages."""
    found = {
        name: split
        for name, split in split_labels(names, lexicon).items()
        if lexicon.find(text := split.languages[0]) or (len(text) <= 3 and not _is_word(text))
    }
    plain = {name for name, split in found.items() if split.frame == PLAIN}
    wrapped = {split.languages[0] for split in found.values() if split.frame != PLAIN}
    if len(plain) < len(wrapped) + (len(wrapped) == 1) and plain.isdisjoint(wrapped):
        strays = plain  # `bs` beside `eval/de_f1` is a batch size
    else:
        among_codes = any(len(name) == 3 and not _is_word(name) for name in plain)
        strays = set() if among_codes else {name for name in plain if is_metric_or_task(name)}
    return {name: split for name, split in found.items() if name not in strays or lexicon.is_named(name)}


def _best_splits(labels: list[str], lexicon: Lexicon, count: int, endings: Container[str]) -> Splits:
    choices = {label: list(_splits(label, lexicon, count, endings)) for label in labels}
    filling: dict[tuple[str, ...], _Filling] = defaultdict(lambda: _Filling(set(), set(), set()))
    for split in (split for splits in choices.values() for split in splits):
        if not any(_is_word(text) and len(text) > 2 for text in split.languages):
            found = [language for text in split.languages if (language := lexicon.find(text))]
            every, known, lengths = filling[_shape(split.frame)]
            every.add(keys := tuple(language.key for language in found))
            if all(language.wikipedia for language in found) and not any(map(_is_word, split.languages)):
                known.add(keys)
            lengths.update(map(len, split.languages))
    has_frame = any(len(each.every) > 1 for each in filling.values())

    def is_credible(label: str, split: SplitLabel) -> bool:
        every, known, lengths = filling[_shape(split.frame)]
        if split.frame == PLAIN:
            return True
        if any(_is_word(text) and len(text) not in lengths for text in split.languages):
            return False
        telling = first_of_pair(*split.frame) if count > 1 else split.languages[0].islower()
        alone = bool(telling) and not has_frame and not summaries([label])
        return len(every) > 1 or (bool(known) and (alone or lexicon.find(label) is not None))

    def weight(split: SplitLabel) -> tuple[int, int, int]:
        every, known, _ = filling[_shape(split.frame)]
        return len(known), len(every), len("".join(split.languages))

    best = {}
    for label, splits in choices.items():
        ranked = sorted((split for split in splits if is_credible(label, split)), key=weight, reverse=True)
        # In `en->de` among `en->fi` and `fi->de`, neither language is the label's own.
        rivals = [split for split in ranked[1:] if count == 1 and weight(split)[0] > 1]
        if ranked and not any(_are_apart(ranked[0], rival) for rival in rivals):
            best[label] = ranked[0]
    # Among plain labels, `Sotho (Northern)` and `Saami (Northern)` are names of their own.
    plain = sum(split.frame == PLAIN for split in best.values())
    if 2 * plain >= len(best) or (
        plain and any(s.frame != PLAIN and s.languages[0].istitle() for s in best.values())
    ):
        return {x: s for x, s in best.items() if lexicon.find(x) or s.parts.keys() - {"task"}}
    return best


def _splits(label: str, lexicon: Lexicon, count: int, endings: Container[str]) -> Iterator[SplitLabel]:
    tokens = [token.span() for token in WORD.finditer(label)] if len(label) < 300 else []

    def is_language(text: str) -> bool:
        first, *rest = re.split("[-_]", text.lower())
        wrapped = rest and (
            any(word in endings for word in (rest[-1], *words(rest[-1])))
            or (first in NOT_LANGUAGES and _MAYBE_PREFIXED.fullmatch(text))
        )
        return not wrapped and lexicon.find(text) is not None

    if count == 1 and (lexicon.is_named(label) or is_language(label)):
        yield SplitLabel((label,), PLAIN)
        if lexicon.is_named(label) or not _MAYBE_PREFIXED.fullmatch(label):
            return
    spans = [
        (start, end)
        for i, (start, _) in enumerate(tokens)
        for _, stop in tokens[i : i + 4]
        if (end := stop + ("(" in label[start:stop] and label[stop : stop + 1] == ")")) - start < len(label)
        if not re.search("[/>→=,:]", label[start:end]) and is_language(label[start:end])
    ]
    for chosen in combinations(spans[:20], count):
        cuts = [0, *(cut for span in chosen for cut in span), len(label)]
        if cuts == sorted(cuts):
            yield SplitLabel(
                tuple(label[start:end] for start, end in chosen),
                tuple(label[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)),
            )


def _could_be_misspelt(split: SplitLabel, lexicon: Lexicon) -> bool:
    """Of what stands in a language's place: `xq` or `avg`, but not `dev`, nor the pair `learning-rate`."""
    first, *others = split.languages
    is_word = _is_word(first) and len(first) > 2 and not summaries([first])
    return not is_word and (not others or any(map(lexicon.find, split.languages)))


def _is_word(text: str) -> bool:
    return (word := text.lower()) in SHORT_WORDS or word in NOT_LANGUAGES


@lru_cache(maxsize=4096)
def _shape(frame: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(re.sub(r"\d+", "0", text.casefold()) for text in frame)


def _are_apart(first: SplitLabel, second: SplitLabel) -> bool:
    left, right = sorted((first, second), key=lambda split: len(split.frame[0]))
    return len(left.frame[0] + left.languages[0]) <= len(right.frame[0])


def _shared_endings(splits: Splits, lexicon: Lexicon) -> set[str]:
    """Endings like that of `de_xnli`, which would pass for a treebank if most languages did not have it."""
    languages: dict[str, set[str]] = defaultdict(set)
    telling = {"", *_VARIETIES_OF_MANY}
    for (text,), _ in splits.values():
        head, ending = match.groups() if (match := re.fullmatch(r"(.+)[-_]([^\W_]+)", text)) else (text, "")
        if whole := lexicon.find(text):
            languages[ending.lower()].add(whole.key)
            bare = lexicon.find(head)
            if not bare or bare.key != whole.key or ending.title() == whole.script or WORD.fullmatch(text):
                telling.add(ending.lower())
    if len(languages) > 1:  # `en-de` and `en-fi` are pairs or regions
        telling |= {x for x in languages if len(x) == 2 and lexicon.find(x) and not _is_word(x)}
    shared = {ending for ending, keys in languages.items() if len(keys) > 1} - telling
    total = len(set().union(*languages.values()))
    return shared if any(2 * len(languages[ending]) > total for ending in shared) else set()
