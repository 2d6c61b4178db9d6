"""A table of predictions that were made elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.provenance import DataSource
from ..base.sealing import require_unsealed
from ..base.wording import listed
from .files import File
from .headed_table import HeadedTable, Labels
from .header_rows import tables_with
from .read_options import Options
from .text_grid import TextGrid, unguarded

REQUIRED = ("fold", "source", "target", "predicted")
TEXTS = ("matrix", "method", "protocol", "fold", "source", "target", "role", "ranks_only")
NUMBERS = ("predicted", "low", "high")


@dataclass(frozen=True, eq=False)
class PredictionTable:
    table: HeadedTable
    columns: dict[str, int]
    sources: Sequence[DataSource]

    def texts(self, name: str) -> Labels:
        labels = self.table.labels(self.columns[name])
        return labels.renamed(list(map(unguarded, labels.distinct)))

    def named(self, name: str) -> list[str]:
        return self.texts(name).used if name in self.columns else []

    def where(self, name: str, values: set[str]) -> "PredictionTable":
        return replace(self, table=self.table.keep(self.texts(name).among(values)))

    def numbers(self) -> Floats:
        """A row of predictions, then rows of lower and upper bounds if there are any."""
        values = self.table.numbers([self.columns[name] for name in NUMBERS if name in self.columns]).T
        return values[:1] if np.isnan(values[1:]).all() else values


def read_predictions(data: Path | pd.DataFrame) -> PredictionTable:
    if isinstance(data, pd.DataFrame):
        grids, sources = [TextGrid.from_frame(data)], []
    else:
        require_unsealed(data.name)
        file = File.read(data)
        grids, sources = file.grids(Options()), [file.source]
    remedy = "add `predicted` to the test rows of `xlbench folds`."
    table, *others = tables_with(
        grids, REQUIRED, f"Predictions need the columns {listed(REQUIRED)}: {remedy}"
    )
    if others:
        sheets = listed(one.grid.sheet for one in (table, *others))
        raise InputError(f"the sheets {sheets} all have predictions. Save each as a file of its own.")
    columns = {name: table.column(name, name) for name in (*TEXTS, *NUMBERS) if table.matching(name)}
    if ("low" in columns) != ("high" in columns):
        raise InputError("it has only one of the columns low and high. An interval needs both.")
    found = PredictionTable(table, columns, sources)
    # Files that were joined end to end repeat their header.
    found = found.where("fold", set(found.named("fold")) - {table.names[columns["fold"]]})
    # Units, totals and rules name neither language.
    source, target = (found.texts(end) for end in ("source", "target"))
    named = {label for label in (*source.distinct, *target.distinct) if any(map(str.isalnum, label))}
    found = replace(found, table=found.table.keep(source.among(named) | target.among(named)))
    if "role" in columns:
        found = found.where("role", {role for role in found.named("role") if role.lower() != "train"})
    if not len(found.table.body):
        raise InputError("it has no predictions below its header.")
    return found
