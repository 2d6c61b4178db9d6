"""Setting another matrix beside the one at hand, language by language."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..base.arrays import Mask
from ..core.evidence import OtherMatrix
from ..core.matrix import Matrix
from ..languages import Language
from ..languages.stand_ins import closest_labels


def aligned(other: Matrix, matrix: Matrix, first_of_task: bool = False) -> OtherMatrix:
    info, matches = replace(other.info, study=other.study), _matches(matrix.languages, other.languages)
    return OtherMatrix(other.name, info, other.pairs, other.scores, matches, first_of_task, other.sources)


def _matches(ours: Sequence[Language], theirs: Sequence[Language]) -> Mask:
    """A language under the same label stands alone. Otherwise all the varieties of the closest one count."""
    identities = [(each.glottocode, each.iso639_3, each.script) for each in theirs]
    # Offered by position, since one label may mean different languages in two files.
    closest = closest_labels(ours, {f"#{position}": each for position, each in enumerate(theirs)})
    matches = np.zeros((len(ours), len(theirs)), bool)
    for row, (language, found) in enumerate(zip(ours, closest, strict=True)):
        if found and theirs[position := int(found[1:])].label == language.label:
            matches[row, position] = True
        elif found:
            matches[row] = [identity == identities[position] for identity in identities]
    return matches
