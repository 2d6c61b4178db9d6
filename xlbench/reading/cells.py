"""What long and wide tables are both read into."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow.compute as pc

from ..base.arrays import Floats, Ints, Mask
from ..base.wording import SHOWN, problems
from .headed_table import HeadedTable, Labels
from .label_parts import Splits
from .lexicon import Lexicon


@dataclass(frozen=True, eq=False)
class Cells:
    """A value for each mention of a pair, gaps and repeats included."""

    table: HeadedTable
    source: Labels
    target: Labels
    values: Floats
    row: Ints  # each cell's row in the table's body
    spare: list[int]  # the columns that hold neither a language nor the value
    notes: list[str] = field(default_factory=list)
    parts: Sequence[tuple[str, Labels]] = ()  # what each cell's labels say besides its languages
    direction: str = ""  # how source and target were told apart, for the user

    def keep(self, cells: Mask) -> "Cells":
        source, target = self.source[cells], self.target[cells]
        kept = replace(self, source=source, target=target, values=self.values[cells], row=self.row[cells])
        return replace(kept, parts=[(name, labels[cells]) for name, labels in self.parts])

    def described(self, wanted: Callable[[str], bool]) -> list[tuple[str, Labels]]:
        """The spare columns and the parts with a wanted name, and each cell's value in them."""
        names = self.table.names
        columns = [
            (names[c], self.table.labels(c).folded()[self.row]) for c in self.spare if wanted(names[c])
        ]
        return columns + [(name, labels.folded()) for name, labels in self.parts if wanted(name)]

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


def skipped_note(table: HeadedTable, rows: Mask) -> list[str]:
    """The note on rows that hold no scores. Rules and fences are not worth one."""
    worded = rows.copy()
    for row in np.flatnonzero(rows).tolist():
        worded[row] = any(character.isalnum() for character in "".join(table.grid.row(int(table.body[row]))))
    return [f"Skipped {table.places(worded)}: not part of the table."] if worded.any() else []


def left_out(lexicon: Lexicon, labels: Sequence[str], splits: Splits) -> set[str]:
    """The labels whose language is a summary, as in `eval/avg_f1`, or is left out by the user."""
    inner = {label: splits[label].languages if label in splits else (label,) for label in labels}
    unwanted = lexicon.left_out(list(dict.fromkeys(text for texts in inner.values() for text in texts)))
    return {label for label, texts in inner.items() if not unwanted.isdisjoint(texts)}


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
