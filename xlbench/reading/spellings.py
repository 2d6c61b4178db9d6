"""One language under two spellings, such as names down the side of a table and codes across its top."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Mapping

import numpy as np

from ..languages import Language
from ..languages.resolver import readings
from .cells import Cells
from .lexicon import glossed_code
from .vocabulary import is_repeat

# A tag with more than a script, such as en_ewt or pt-BR, names a variety of its own.
_VARIETY = re.compile(r"[a-zA-Z]{2,3}[-_](?![A-Z][a-z]{3}$).+|UD_.+|.*\(.*")
_SCRIPT = re.compile(r"(?i)^[a-z]{2,3}[-_][a-z]{4}\b|\(")


def respellings(cells: Cells, languages: Mapping[str, Language], pinned: Container[str]) -> dict[str, str]:
    """For each label that only spells another one differently, that other one."""
    same: dict[tuple[str | None, ...], list[str]] = defaultdict(list)
    for label, language in languages.items():
        variety = label.casefold() if label in pinned or _is_variety(label) else None
        same[language.glottocode or language.key, language.script, variety].append(label)
    changes = {}
    mentions = np.bincount(np.append(cells.source.codes, cells.target.codes), minlength=1).tolist()
    uses = Counter(dict(zip(cells.source.distinct, mentions, strict=False)))
    for labels in same.values():
        usual, *others = sorted(labels, key=lambda x: (x.isupper(), -uses[x], len(x), x.swapcase()))
        for label in others:
            if label.casefold() == usual.casefold() or not _measured_apart(cells, label, usual):
                changes[label] = usual
    united = _across_axes(cells.relabelled(changes), languages, pinned)
    return {label: united.get(usual, usual) for label, usual in changes.items()} | united


def _across_axes(cells: Cells, languages: Mapping[str, Language], pinned: Container[str]) -> dict[str, str]:
    """A language with one label as a source and another as a target, as `en_ewt` and `en`, is one."""
    ends: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for position, end in enumerate((cells.source, cells.target)):
        for label in sorted(languages.keys() & end.used):
            ends[languages[label].glottocode or languages[label].key][position].append(label)
    changes: dict[str, str] = {}
    for sources, targets in ends.values():
        if len(sources) == len(targets) == 1 and sources != targets:
            bare, full = sorted(sources + targets, key=lambda x: (x not in pinned, _is_variety(x), len(x), x))
            if languages[bare].script == languages[full].script or bare in pinned:
                changes |= {} if full in pinned else {full: bare}
            elif not _is_variety(bare) and not any(map(_SCRIPT.search, (bare, full))):
                changes[bare] = full  # the treebank or region knows the script, as in `sr_set` and `sr`
    return changes


def _is_variety(label: str) -> bool:
    return _VARIETY.fullmatch(glossed_code(label) or label) is not None


def _measured_apart(cells: Cells, first: str, second: str) -> bool:
    """Whether both have a cell with the same partner, as two varieties would.

    Labels for one code, as `en` and `English` are, can also share a partner in runs with different seeds.
    """
    named = [[meaning.named for meaning in readings(label)] for label in (first, second)]
    seeds = [labels.codes for _, labels in cells.described(is_repeat)] if named[0] == named[1] != [] else []
    for own, other in ((cells.source, cells.target), (cells.target, cells.source)):
        one, another = (
            set(zip(*(codes[rows].tolist() for codes in (other.codes, *seeds)), strict=True))
            for rows in (own.among({first}), own.among({second}))
        )
        if one & another:
            return True
    return False
