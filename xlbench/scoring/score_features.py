"""Finding a feature that is the score in another form."""

from collections.abc import Iterator, Mapping

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..base.errors import InputError
from ..core.matrix import Matrix

# So many cells clear nearly every honest table. A large matrix needs more, or few would share a target.
SAMPLE, SAMPLED_SHARE = 600, 0.01
STRAYS = 0.02  # the share of steps that may go the other way, as after averaging repeats
FEWEST_STEPS = {"": 8, " within each target": 12, " within each source": 12}


def refuse_score_features(matrix: Matrix, provider: str, by_name: Mapping[str, Floats]) -> None:
    """Raises if a pair table puts the measured pairs in the order of their scores, or in the reverse."""
    if not (by_name and len(matrix)):
        return
    scores, tables = matrix.scores, list(by_name.items())
    # A file may have been read the other way round.
    tables += [(name, table.T) for name, table in tables]
    size = min(max(SAMPLE, int(SAMPLED_SHARE * len(scores))), len(scores))
    sample = np.random.default_rng(0).choice(len(scores), size, replace=False)
    sampled = np.array([table[matrix.source[sample], matrix.target[sample]] for _, table in tables], float)
    for scope, group in groupings(matrix.source, matrix.target):
        order = np.lexsort((scores[sample], group[sample]))
        up, down = _steps(sampled[:, order], scores[sample][order], group[sample][order])
        strays = np.minimum(up.sum(axis=1), down.sum(axis=1))
        for position in np.flatnonzero(strays <= 2 + 2 * STRAYS * (up | down).sum(axis=1)):
            name, table = tables[position]
            if follows(table[matrix.source, matrix.target], scores, group, FEWEST_STEPS[scope]):
                raise InputError(
                    f"{matrix.name}: the feature '{provider}:{name}' is the score in another form: it puts "
                    f"the pairs in the order of their scores{scope}. A method would read the held-out "
                    "scores from it. Leave it out."
                )


def groupings(source: Ints, target: Ints) -> Iterator[tuple[str, Ints]]:
    return zip(FEWEST_STEPS, (np.zeros_like(target), target, source), strict=True)


def _steps(values: Floats, scores: Floats, group: Ints) -> tuple[Mask, Mask]:
    """Where the values rise and where they fall, from each score to the next higher one of its group."""
    with np.errstate(invalid="ignore"):
        steps = np.diff(values) * ((np.diff(group) == 0) & (np.diff(scores) > 0))
    return steps > 0, steps < 0


def follows(values: Floats, scores: Floats, group: Ints, fewest: int) -> bool:
    known = np.flatnonzero(np.isfinite(values))
    return any(_rises(sign * values[known], scores[known], group[known], fewest) for sign in (1, -1))


def _rises(values: Floats, scores: Floats, group: Ints, fewest: int) -> bool:
    # Among equal scores the values are sorted too, so that each step compares all of them.
    order = np.lexsort((values, scores, group))
    up, down = _steps(values[order], scores[order], group[order])
    moved = group[order][1:][up | down]
    # A good feature with two values, such as "same script", takes one step in each group.
    telling = len(moved) - len(np.unique(moved))
    return bool(telling >= max(fewest, len(moved) / 2) and down.sum() <= STRAYS * len(moved))
