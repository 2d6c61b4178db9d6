"""What is known about a target: measurements, measured relatives and features."""

from collections.abc import Sequence

import numpy as np

from ..base.wording import counted, listed
from ..catalog.methods import Method
from ..core.features import OWN_COLUMNS
from ..core.matrix import Matrix
from ..core.pairs import Pairs
from ..harness.session import Harness
from ..languages import Language
from ..languages.kinship import Kinship
from ..scoring.ranking import TOP
from .named_languages import titled
from .standings import Standings, one_a_study

OBSERVED = "observed_"  # starts the name of a provider's count of the values that it did not impute


def measurements(standings: Sequence[Standings], task: str, target: Language) -> str:
    """What the studies measured on the target, and where."""
    found = [each for each in standings if each.for_target(target)]
    of_task = [
        f"{each.name} ({counted(len(each.for_target(target)), 'source')}; the best were "
        f"{', '.join(each.best_for(target, TOP))})"
        for each in one_a_study(found)
        if each.task == task
    ]
    others = [f"{each.name} ({each.task or 'no task'})" for each in one_a_study(found) if each.task != task]
    said = f"Measured in {listed(of_task)}." if of_task else f"No study of {task} measured it."
    return f"{said} Other tasks measured it in {listed(others, 4)}." if others else said


def evidence(matrix: Matrix, kin: Kinship, target: int) -> str:
    """What was measured on the target, or else on languages like it."""
    language = matrix.languages[target]
    if count := int((matrix.target == target).sum()):
        return f"{counted(count, 'source')} measured on it."
    lead = "Measured only as a source" if (matrix.source == target).any() else "Nothing measured on it"
    others = np.unique(matrix.target)
    nearest = others[np.lexsort((kin.km[target, others], -kin.descent[target, others]))[0]]
    family = f"{(kin.descent[target, others] > 0).sum()} of its family"
    if kin.descent[target, nearest] > 0:
        family += f", the closest being {titled(matrix.languages[nearest])},"
    script = f"{kin.same_script[target, others].sum()} in its script ({language.script_group})"
    return (
        f"{lead}. Among the {counted(len(others), 'measured target')} are "
        f"{family if language.family else 'none known to be related'} and "
        f"{script if language.script_group else 'none known to share its script'}."
    )


def coverage(harness: Harness, matrix: Matrix, method: Method, seen: Pairs, target: int) -> str:
    """Which of the method's providers know the target."""
    known, lacking = [], []
    for name in seen.features:
        if name == OWN_COLUMNS:
            continue
        table = harness.features.table(matrix, name, method.options)
        shares = table.coverage()
        if not (len(shares) and shares[target] > 0):
            lacking.append(name)
            continue
        details = [
            f"{column.iloc[target]:.0f} {str(title).removeprefix(OBSERVED)} values observed"
            for title, column in table.languages.items()
            if str(title).startswith(OBSERVED)
        ]
        if shares[target] < 1:
            details.append(f"{shares[target]:.0%} of values")
        if used := table.fallbacks.get(matrix.languages[target].label):
            details.append(f"using {used}")
        known.append(f"{name} ({', '.join(details)})" if details else name)
    if not known:
        return "No feature provider knows it, so the order is that for an average target." if lacking else ""
    return f"Features from {', '.join(known)}" + (f"; none from {', '.join(lacking)}." if lacking else ".")
