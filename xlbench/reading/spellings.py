"""One language under two spellings, such as names down the side of a table and codes across its top."""

import re
from collections import defaultdict
from collections.abc import Container, Mapping

import numpy as np

from ..languages import Language
from .cells import Cells
from .lexicon import glossed_code

# A tag with more than a script, such as en_ewt or pt-BR, names a variety of its own.
_VARIETY = re.compile(r"[a-zA-Z]{2,3}[-_](?![A-Z][a-z]{3}$).+|UD_.+|.*\(.*")


def respellings(cells: Cells, languages: Mapping[str, Language], pinned: Container[str]) -> dict[str, str]:
    """For each label that only spells another one differently, that other one."""
    same: dict[tuple[str | None, ...], list[str]] = defaultdict(list)
    for label, language in languages.items():
        variety = (
            label.casefold() if label in pinned or _VARIETY.fullmatch(glossed_code(label) or label) else None
        )
        same[language.glottocode or language.key, language.script, variety].append(label)
    changes = {}
    for labels in same.values():
        if len(labels) > 1:
            uses = {
                label: int((cells.source.among({label}) | cells.target.among({label})).sum())
                for label in labels
            }
            usual, *others = sorted(
                labels, key=lambda label: (label.isupper(), -uses[label], len(label), label.swapcase())
            )
            for label in others:
                if label.casefold() == usual.casefold() or not _measured_apart(cells, label, usual):
                    changes[label] = usual
    return changes


def _measured_apart(cells: Cells, first: str, second: str) -> bool:
    """Whether both have a cell with the same partner, as two varieties would."""
    for own, other in ((cells.source, cells.target), (cells.target, cells.source)):
        partners = [other.codes[own.among({label})] for label in (first, second)]
        if np.intersect1d(partners[0], partners[1]).size:
            return True
    return False
