"""A recipe makes one table, and names the figures in it that the paper reports."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from inspect import cleandoc
from typing import Any

import pandas as pd

from .study import Study

# Our forest cannot follow scikit-learn's random stream, so a run of it is another draw from the paper's
# distribution. The mean of a few is nearer its centre. They are far apart, since recipes use nearby seeds.
RUNS, SEED_STEP = 3, 100
Figures = dict[str, float]


@dataclass(frozen=True, eq=False)
class Reproduced:
    table: pd.DataFrame
    figures: Mapping[str, float] = field(default_factory=dict)  # by their ids among the published ones


Compute = Callable[[Study], Reproduced]


@dataclass(frozen=True, eq=False)
class Recipe:
    """`runs` is 1 where no forest is involved, and where the table already holds many replicates."""

    name: str
    compute: Compute
    runs: int = RUNS
    nested: bool = False

    @property
    def experiment(self) -> str:
        return self.name[:2].upper()

    @property
    def caption(self) -> str:
        return " ".join(cleandoc(self.compute.__doc__ or "").split())

    def run(self, study: Study) -> Reproduced:
        found = [self.compute(replace(study, seed=study.seed + SEED_STEP * run)) for run in range(self.runs)]
        figures = {name: sum(each.figures[name] for each in found) / len(found) for name in found[0].figures}
        return Reproduced(mean_table([each.table for each in found]), figures)


def mean_table(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Where the tables differ, the mean of their numbers, or each one's text."""
    table = tables[0].copy()
    for name, column in tables[0].items():
        runs = pd.concat([each[name] for each in tables], axis=1)
        if all(column.equals(each[name]) for each in tables):
            continue
        if pd.api.types.is_numeric_dtype(column):
            table[name] = runs.mean(axis=1)
        else:
            table[name] = [" / ".join(dict.fromkeys(map(str, cells))) for cells in runs.to_numpy()]
    return table


def named(prefix: str, scores: Mapping[Any, float]) -> Figures:
    """Scores by the ids of the published figures, which call Pearson's r `rho`."""
    return {f"{prefix}.{'rho' if name == 'pearson' else name}": value for name, value in scores.items()}
