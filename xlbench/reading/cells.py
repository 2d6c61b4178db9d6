"""What long and wide tables are both read into."""

from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow.compute as pc

from ..base.arrays import Floats, Ints, Mask
from ..base.wording import SHOWN, problems
from .headed_table import HeadedTable, Labels


@dataclass(frozen=True, eq=False)
class Cells:
    """A value for each mention of a pair, gaps and repeats included."""

    table: HeadedTable
    source: Labels
    target: Labels
    values: Floats
    row: Ints  # each cell's row in the table's body
    spare: list[int]  # the columns that hold neither a language nor the value
    direction: str  # how source and target were told apart, for the user
    notes: list[str] = field(default_factory=list)

    def keep(self, cells: Mask) -> "Cells":
        source, target = self.source[cells], self.target[cells]
        return replace(self, source=source, target=target, values=self.values[cells], row=self.row[cells])

    def relabelled(self, names: dict[str, str]) -> "Cells":
        """With both ends as positions in one list of labels, each changed as `names` says."""
        labels = sorted({names.get(label, label) for label in self.source.used + self.target.used})
        source, target = (
            end.renamed([names.get(label, label) for label in end.distinct], labels)
            for end in (self.source, self.target)
        )
        return replace(self, source=source, target=target)

    @property
    def pair(self) -> Ints:
        return self.source.codes * len(self.target.distinct) + self.target.codes


def refuse_rows(table: HeadedTable, rows: Mask, fault: str, remedy: str) -> None:
    if (positions := np.flatnonzero(rows)).size:
        raise problems([f"{table.place(row)} {fault}." for row in positions[:SHOWN]], len(positions), remedy)


def check_row_lengths(table: HeadedTable) -> None:
    """A row that is longer than the header has its cells under the wrong names."""
    grid = table.grid
    named = max(i + 1 for i, name in enumerate(table.names) if name)
    header = max(int(grid.widths[table.top]), named)
    long = grid.extents[table.body] > header
    if header > named and grid.unit == "line":  # a header that ends in a comma leaves room for `66,5`
        digits = pc.utf8_is_digit(grid.take(table.body, [named - 1, named]))
        long |= np.asarray(digits).reshape(-1, 2).all(axis=1)
    remedy = 'Give every column a name, and put quotes around cells that contain the separator, like "1,5".'
    refuse_rows(table, long, "has more cells than the header", remedy)
    if grid.aligned:
        short = (grid.extents[table.body] < header) & (grid.extents[table.body] > 2)
        remedy = "Where spaces separate the columns, write a dash for each gap."
        refuse_rows(table, short, "has fewer cells than the header", remedy)
