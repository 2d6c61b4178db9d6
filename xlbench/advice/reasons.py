"""Why a source ranks where it does, in words."""

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints, Mask
from ..core.matrix import Matrix
from ..languages.kinship import NEARBY_KM, Kinship

MOST_REASONS = 3
WORTH_SAYING = 0.15  # of the standard deviation of the predictions over sources


def reasons(
    matrix: Matrix, kin: Kinship, sources: Ints, target: int, parts: pd.DataFrame | None
) -> list[str]:
    """For each source, the parts that lift its prediction above that of the median source, largest first.

    A source with none gets the part that holds it back most. Without `parts`, these are plain facts.
    """
    wordings = [_wordings(matrix, kin, source, target) for source in sources.tolist()]
    if parts is None:
        strong = _is_strong(matrix)[sources]
        named = [["lineage", "script", *["source"] * bool(is_strong)] for is_strong in strong]
        return [
            _joined([each[name][0] for name in names]) for each, names in zip(wordings, named, strict=True)
        ]
    lifts = (parts - parts.median()).fillna(0).to_numpy(float)
    least = max(WORTH_SAYING * lifts.sum(axis=1).std(), 1e-9 * np.nanmax(abs(parts.to_numpy()), initial=0))
    names = list(parts.columns)
    return [_explained(names, row, least, each) for row, each in zip(lifts, wordings, strict=True)]


def _explained(names: list[str], lifts: Floats, least: float, wordings: dict[str, tuple[str, str]]) -> str:
    def worded(sign: int) -> list[str]:
        largest = [names[i] for i in np.argsort(-sign * lifts) if sign * lifts[i] > least]
        return [text for name in largest if (text := wordings.get(name, (name, ""))[sign < 0])]

    return _joined(worded(1) or (worded(-1)[:1] if lifts.sum() < 0 else []))


def _joined(texts: list[str]) -> str:
    return ", ".join([text for text in texts if text][:MOST_REASONS])


def _wordings(matrix: Matrix, kin: Kinship, source: int, target: int) -> dict[str, tuple[str, str]]:
    """For the usual names of parts, the words for and against; empty where the facts would belie them."""
    ends = matrix.languages[source], matrix.languages[target]
    same_script, relation = kin.same_script[source, target], kin.relation(source, target)
    other_script = not same_script and all(end.script_group for end in ends)
    unrelated = not relation and all(end.family for end in ends)
    seen = (matrix.source == source).any()
    return {
        "source": ("strong source overall", "weak source overall")
        if seen
        else ("resembles strong sources", "resembles weak sources"),
        "script": ("same script" if same_script else "", "other script" if other_script else ""),
        "lineage": (relation, "other family" if unrelated else ""),
        "geography": ("spoken nearby" if kin.km[source, target] < NEARBY_KM else "", ""),
        "typology": ("similar typology", "different typology"),
        "text overlap": ("shared spelling" if not other_script else "", "little shared spelling"),
        "similar languages": ("helps similar targets", "poor for similar targets"),
        "own columns": ("the matrix's own columns", ""),
    }


def _is_strong(matrix: Matrix) -> Mask:
    """Whether each language is among the best quarter of sources, compared within each target."""
    scores = pd.Series(matrix.scores)
    lead = (scores - scores.groupby(matrix.target).transform("mean")).groupby(matrix.source).mean()
    return np.isin(np.arange(len(matrix.languages)), lead.index[lead > lead.quantile(0.75)])
