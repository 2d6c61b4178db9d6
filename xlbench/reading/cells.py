"""The one long table that every layout melts into: a row for each cell, with its source and target."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..base.errors import InputError, unknown_name
from ..base.options import option
from ..base.wording import quoted
from .headed_table import HeadedTable, Labels, canonical
from .label_parts import PLAIN, SplitLabel, Splits
from .text_grid import clean


class Axis(NamedTuple):
    """Labels that hold languages."""

    column: int | None  # None for the header
    splits: Splits
    ends: Mapping[str, int]  # for `source`, `target` or both: which of a label's languages that is

    def labels(self, table: HeadedTable, row: Ints, column: Ints) -> Labels:
        return Labels(column, table.names) if self.column is None else table.labels(self.column)[row]

    def split(self, label: str) -> SplitLabel:
        return self.splits.get(label) or SplitLabel((label, label), PLAIN)


@dataclass(frozen=True, eq=False)
class Cells:
    """Gaps and repeats included, row by row."""

    table: HeadedTable
    row: Ints  # in the table's body
    column: Ints
    source: Labels
    target: Labels
    values: Floats
    parts: Sequence[tuple[str, Labels]]  # what each cell's labels say besides its languages
    spare: list[int]  # the columns that hold neither languages nor scores
    notes: list[str] = field(default_factory=list)
    remarks: Sequence[str] = ()  # the text of rows that hold no data

    @classmethod
    def melt(cls, table: HeadedTable, axes: Sequence[Axis], columns: list[int], spare: list[int]) -> "Cells":
        """The cells of `columns`, without their values yet."""
        row, column = np.repeat(np.arange(len(table.body)), len(columns)), np.tile(columns, len(table.body))
        ends, parts = {}, []
        for axis in axes:
            labels = axis.labels(table, row, column)
            splits = list(map(axis.split, labels.distinct))
            for end, position in axis.ends.items():
                ends[end] = labels.renamed([split.languages[position] for split in splits])
            for name in sorted({name for split in splits for name in split.parts}):
                parts.append((name, labels.renamed([split.parts.get(name, "") for split in splits])))
        return cls(table, row, column, ends["source"], ends["target"], np.zeros(len(row)), parts, spare)

    def keep(self, cells: Mask) -> "Cells":
        """The table loses the rows that have no cell left."""
        if cells.all():
            return self
        rows = np.bincount(self.row[cells], minlength=len(self.table.body)) > 0
        kept = {name: getattr(self, name)[cells] for name in ("column", "source", "target", "values")}
        parts = [(name, labels[cells]) for name, labels in self.parts]
        row = (np.cumsum(rows) - 1)[self.row[cells]]
        return replace(self, table=self.table.keep(rows), row=row, parts=parts, **kept)

    @property
    def measured(self) -> "Cells":
        return self.keep(~np.isnan(self.values))

    def places(self, cells: Mask) -> str:
        return self.table.places(np.unique(self.row[cells]))

    def noting(self, *notes: str) -> "Cells":
        return replace(self, notes=[*self.notes, *notes])

    def described(self, wanted: Callable[[str], bool]) -> list[tuple[str, Labels]]:
        """The spare columns and the parts with a wanted name, and each cell's value in them."""
        names = self.table.names
        columns = [
            (names[c], self.table.labels(c).folded()[self.row]) for c in self.spare if wanted(names[c])
        ]
        return columns + [(name, labels.folded()) for name, labels in self.parts if wanted(name)]

    def choices(self, name: str) -> list[str]:
        """What the column or part called `name` holds. One that is the same throughout gives way."""
        found = self._called(name)
        if found[1:] and set(self.table.matching(name)).difference(self.spare):
            found = found[1:]  # a column `task` that holds xnli_de
        values = [labels.folded().used for labels in found]
        return next((each for each in values if len(each) > 1), values[0])

    def where(self, name: str, value: object) -> "Cells":
        """With the given value, which can be a shell-style pattern."""
        wanted, found, masks = str(value).strip(), self._called(name), []
        for labels in found:
            same = {cell for cell in labels.used if canonical(cell) == canonical(clean(wanted))}
            if "*" in wanted or not same:
                same = {cell for cell in labels.used if fnmatchcase(cell, wanted)}
            masks += [labels.among(same)] if same else []
        if not masks:
            raise InputError(f"no row has {name}={wanted}. That column has {quoted(self.choices(name), 12)}.")
        kept = np.all(masks, axis=0)
        # A merged cell is saved as one value with blanks below it.
        blank = found[0].among({""}) & ~kept & bool(self.table.matching(name))
        notes = [f"Left out {self.places(blank)}, with nothing under {name!r}."] if blank.any() else []
        return self.keep(kept).noting(*notes)

    def _called(self, name: str) -> list[Labels]:
        table, found = self.table, [labels for part, labels in self.parts if part == name.lower()]
        if table.matching(name):
            return [table.labels(table.column(name, option("where")))[self.row], *found]
        if not found:
            raise unknown_name("column", name, {*filter(None, table.names), *dict(self.parts)})
        return found

    def relabelled(self, names: Mapping[str, str]) -> "Cells":
        """With both ends as positions in one list of labels, each changed as `names` says."""
        labels = sorted({names.get(label, label) for label in self.source.used + self.target.used})
        if self.source.distinct == self.target.distinct == labels == [names.get(x, x) for x in labels]:
            return self
        source, target = (
            end.renamed([names.get(label, label) for label in end.distinct], labels)
            for end in (self.source, self.target)
        )
        return replace(self, source=source, target=target)

    @cached_property
    def columns(self) -> list[int]:
        return list(np.flatnonzero(np.bincount(self.column)).tolist())

    @property
    def pair(self) -> Ints:
        return self.source.codes * len(self.target.distinct) + self.target.codes
