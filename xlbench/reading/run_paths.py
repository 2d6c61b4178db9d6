"""What the paths of runs say: a column for each part that varies among them."""

import re
from collections import Counter
from collections.abc import Sequence

from ..base.errors import InputError
from ..base.options import option
from ..base.wording import quoted
from .label_parts import WORD
from .lexicon import Lexicon
from .vocabulary import LANGUAGE, NOT_LANGUAGES, TASKS_AND_SPLITS, is_plain_role, role, words

Columns = dict[str, Sequence[str]]
_SEED = r"(?i:(?:seed|run|rep|trial|fold)[-_=]?\d+|s\d\d?)(?![^\W_])"  # s1000 may be a size
_WORDS = re.compile(rf"({_SEED}|{WORD.pattern})")
_TO = re.compile(r"2|[-_ ]*(to|>|→)[-_ ]*")
_LETTER = re.compile(r"[^\W\d_]")
_JOINS = "_-. ="
_BOTH = ["source", "target"]
_EXAMPLE = "{model}_{source}_seed{seed}"


def pattern_regex(pattern: str, language: str = "[^/]+?") -> re.Pattern[str]:
    """For whole folder or file names anywhere in a path. `language` is what a source or a target may be."""
    pieces = re.split(r"\{(\w+)\}", pattern.replace("\\", "/").strip("/").removeprefix("./"))
    if len(set(fields := pieces[1::2])) < len(fields) or not all(map(str.isidentifier, fields)):
        raise InputError(f"{option('pattern')} must name each part once, as in {_EXAMPLE}.")
    pieces[::2] = [re.escape(text).replace(r"\*", "[^/]*?") for text in pieces[::2]]
    pieces[1::2] = [
        f"(?P<{name}>{language if name in ('source', 'target') else '[^/]+?'})" for name in fields
    ]
    return re.compile(rf"(?<![^/]){''.join(pieces)}(?=/|(?:\.[a-z]+)?$)")


def by_pattern(paths: Sequence[str], pattern: str, lexicon: Lexicon) -> Columns:
    """Of paths that match. Where names hold separators, as xlm_r_en does, the languages settle the split."""

    def known(matches: list[re.Match[str]]) -> int:
        ends = {"source", "target"} & matches[0].re.groupindex.keys()
        return sum(lexicon.find(match[end]) is not None for end in ends for match in matches)

    loose, strict = pattern_regex(pattern), pattern_regex(pattern, WORD.pattern)
    splits = ([match for path in paths if (match := each.search(path))] for each in (strict, loose))
    matches = max((found for found in splits if len(found) == len(paths)), key=known)
    columns: Columns = {name: [match[name] for match in matches] for name in loose.groupindex}
    rest = [match.string[: match.start()] + "*" + match.string[match.end() :] for match in matches]
    said = [match[0] for match in matches]
    # Runs that differ only outside the pattern are not repeats to average.
    return columns | ({"path": rest} if len(set(zip(said, rest, strict=True))) > len(set(said)) else {})


def by_likeness(paths: Sequence[str], names: Sequence[str], lexicon: Lexicon) -> tuple[Columns, str]:
    """The columns, and the pattern that they amount to. `names` are the columns inside the files."""
    has_source = any(role(name) == "source" and is_plain_role(name) for name in names)
    kinds, parts, odd = _aligned(paths, None if has_source else lexicon)
    first = [part[0] for part in parts]
    shown, languages = first.copy(), []
    columns: Columns = {}
    unclear = False
    for i, (kind, part) in enumerate(zip(kinds, parts, strict=True)):
        values = {
            text: re.sub(r"^\D+", "", text) if kind == "seed" else text.strip(_JOINS) for text in set(part)
        }
        if kind == "text" and len(values) == 1:
            continue
        # lm-evaluation-harness repeats the model's path, and so the run's name, in a subfolder.
        if any(kinds[j] == kind and _says_the_same(parts[j], part, kind) for j in range(i)):
            name = "*"
        elif kind == "language":
            languages.append(i)
            continue
        else:
            is_task = {value.lower() for value in values.values()} <= TASKS_AND_SPLITS
            name = "seed" if kind == "seed" else "task" if is_task else "model"
            unclear |= name in columns or (name == "model" and not any(map(_LETTER.search, values)))
            name = f"part{len(columns) + 1}" if name in columns else name
            columns[name] = list(map(values.__getitem__, part))
        shown[i] = (name if name == "*" else f"{{{name}}}").join(first[i].rsplit(values[first[i]] or "/", 1))

    def pattern(ends: Sequence[str | None]) -> str:
        named = dict(zip(languages, ends, strict=False))
        return "".join(f"{{{named[i]}}}" if named.get(i) else text for i, text in enumerate(shown))

    ends = _roles(parts, languages)
    varying = [len(set(parts[i])) > 1 for i in languages]  # the `it` of gemma-2b-it is no source
    if (
        ends == [None]
        and all(varying)
        and ("seed" in columns or any(role(name) == "target" or "/" in name for name in names))
    ):
        ends = ["source"]  # a run trains on one language, and its file has those that it was evaluated on
    if odd:
        raise _unclear(odd, "do not have the same parts", pattern(_BOTH) if languages else _EXAMPLE)
    if ends not in ([], ["source"], _BOTH, _BOTH[::-1]):
        alone = [["source" if varies else None for varies in varying]] if sum(varying) == 1 else []
        offers = [*map(pattern, alone), pattern(_BOTH), pattern(_BOTH[::-1])]
        raise _unclear(paths, "do not say which language is the source", *offers)
    if unclear:
        raise _unclear(paths, "have parts that could be a model, a seed or a setting", pattern(ends))
    columns |= {str(end): parts[i] for i, end in zip(languages, ends, strict=True)}
    return columns, pattern(ends) or "*"


def _aligned(
    paths: Sequence[str], lexicon: Lexicon | None
) -> tuple[list[str], list[Sequence[str]], list[str]]:
    """The paths cut at their seeds, languages and slashes: each part's kind, and its text in each path.

    Last come paths to show, if some are not cut like most.
    """
    split = [_WORDS.split(path) for path in paths]
    seen = set().union(*split)
    shared = seen.intersection(*split)
    kinds = {}
    for word in seen:
        is_other = word.lower() in NOT_LANGUAGES or (word in shared and (len(word) > 2 or role(word)))
        if re.fullmatch(_SEED, word):
            kinds[word] = "seed"
        elif lexicon and not is_other and word[:2].isalpha() and lexicon.find(word):
            kinds[word] = "language"
    cuts = {word: f"\0{word}\0" for word in kinds}
    rows = ["".join(map(cuts.get, row, row)).replace("/", "\0/\0").split("\0") for row in split]
    shapes = [tuple(map(kinds.get, row)) for row in rows]
    [(usual, _)] = Counter(shapes).most_common(1)
    odd = [path for path, shape in zip(paths, shapes, strict=True) if shape != usual]
    parts = zip(*(row for row, shape in zip(rows, shapes, strict=True) if shape == usual), strict=True)
    return [kind or "text" for kind in usual], list(parts), [paths[shapes.index(usual)], *odd] if odd else []


def _says_the_same(one: Sequence[str], other: Sequence[str], kind: str) -> bool:
    if kind != "text":
        return one == other
    return len(set(one)) == len(set(other)) == len(set(zip(one, other, strict=True)))


def _roles(parts: Sequence[Sequence[str]], languages: Sequence[int]) -> list[str | None]:
    """As the words before the languages give them in all paths: train_en, tgt=de, en_to_de or en2de."""
    if len(languages) == 2 and all(map(_TO.fullmatch, set(parts[languages[1] - 1]))):
        return [*_BOTH]
    if languages and any(map(role, set(parts[languages[-1] + 1]))):
        return ["either"]  # in en_train_de_test the words follow their languages
    roles = []
    for i in languages:
        before = {texts[-1] or texts[0] for texts in zip(parts[max(i - 3, 0)], parts[i - 1], strict=True)}
        found = {
            role("".join([w for w in words(text) if w not in LANGUAGE | {"on"}][-1:])) for text in before
        }
        roles.append(found.pop() if len(found) == 1 else "either")
    return roles


def _unclear(paths: Sequence[str], fault: str, *patterns: str) -> InputError:
    choices = " or ".join(option("pattern", pattern) for pattern in dict.fromkeys(patterns))
    return InputError(f"paths such as {quoted(paths[:2])} {fault}. Name their parts, as in {choices}.")
