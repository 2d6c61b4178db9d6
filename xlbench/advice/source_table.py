"""The table of `recommend`: a row for each source shown for each target."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..base.arrays import Ints
from .estimates import Limits, within
from .outlook import Choice
from .question import Question
from .reasons import Grounds
from .wanted_pairs import measured_values


def source_table(
    question: Question,
    choices: Sequence[Choice],
    grounds: Grounds,
    picked: Sequence[int] | None,
    top: int | None,
    limits: Limits,
) -> pd.DataFrame:
    """Each choice's first `top` sources, of those `picked` if any were."""
    rows, values, cells = [], [], []
    for choice in choices:
        outlook = choice.outlook
        sources = outlook.sources[choice.among]
        ranks = np.flatnonzero(np.isin(sources, sources if picked is None else picked))[:top]
        rows += _rows(question, choice, grounds, ranks)
        values.append(outlook.values[:, choice.among[ranks]])
        cells += [(source, outlook.target) for source in sources[ranks]]
    predicted, low, high = within(limits, np.hstack(values))
    measured = measured_values(question.matrix, *np.array(cells).T)
    table = pd.DataFrame(rows)
    scores = pd.DataFrame({"predicted": predicted, "low": low, "high": high, "measured": measured})
    return pd.concat([table.loc[:, :"glottocode"], scores, table.loc[:, "reasons":]], axis=1)


def _rows(question: Question, choice: Choice, grounds: Grounds, ranks: Ints) -> list[dict[str, object]]:
    matrix, outlook, target = question.matrix, choice.outlook, choice.outlook.target
    shown, first = choice.among[ranks], outlook.mean[choice.among[0]]
    sign = 1 if matrix.info.higher_is_better else -1
    gaps = sign * (matrix.to_units(first) - matrix.to_units(first - choice.gaps[:, ranks]))
    if outlook.covariance is None:
        gaps[:] = np.nan
    reasons, shortlist = grounds.reasons(outlook, shown), choice.shortlist
    return [
        {
            "rank": rank + 1,
            "source": question.candidates[target][source],
            "name": matrix.languages[source].name,
            "glottocode": matrix.languages[source].glottocode,
            "reasons": reason,
            "target": question.labels[target],
            "matrix": matrix.name if len(matrix) else None,
            "chance_best": choice.chances[0][rank],
            **dict(zip(("gap", "gap_low", "gap_high"), gap + 0.0, strict=True)),
            "shortlist": shortlist,
            "measured_in": grounds.measured_in(source, target, grounds.studies) or None,
        }
        for rank, source, reason, gap in zip(
            ranks.tolist(), outlook.sources[shown].tolist(), reasons, gaps.T, strict=True
        )
    ]
