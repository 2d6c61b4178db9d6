"""A grid with a header row: named columns, and the rows below them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..base.errors import InputError, unknown_name
from ..base.options import option
from ..base.wording import listed, quoted
from .lexicon import Lexicon
from .numbers import is_gap, looks_numeric, parse_numbers
from .text_grid import TextGrid, clean
from .vocabulary import CONDITIONS, LANGUAGE, TASKS_AND_SPLITS, is_plain_role, mentions, role, words

SAMPLED_ROWS = 24


@dataclass(frozen=True, eq=False)
class Labels:
    """A column of text, as positions in its distinct values, which are in order of appearance."""

    codes: Ints
    distinct: list[str]

    def __getitem__(self, rows: Ints | Mask) -> "Labels":
        return Labels(self.codes[rows], self.distinct)

    @property
    def used(self) -> list[str]:
        return [self.distinct[code] for code in np.flatnonzero(np.bincount(self.codes))]

    def at(self, row: int) -> str:
        return self.distinct[int(self.codes[row])]

    def among(self, wanted: set[str]) -> Mask:
        return np.array([label in wanted for label in self.distinct], bool)[self.codes]

    def renamed(self, names: Sequence[str], distinct: Sequence[str] | None = None) -> "Labels":
        """With `names` for the distinct values, as positions in `distinct`; equal names fall together."""
        position = {name: i for i, name in enumerate(dict.fromkeys(names) if distinct is None else distinct)}
        return Labels(
            np.array([position.get(name, -1) for name in names], np.intp)[self.codes], list(position)
        )


@dataclass(frozen=True, eq=False)
class HeadedTable:
    grid: TextGrid
    top: int  # the header's row in the grid
    names: list[str]
    body: Ints  # the rows below it that are not empty
    lexicon: Lexicon

    def keep(self, rows: Mask) -> "HeadedTable":
        return replace(self, body=self.body[rows])

    def place(self, row: int) -> str:
        return self.grid.place(int(self.body[row]))

    def places(self, rows: Mask) -> str:
        numbers = self.body[rows] + self.grid.first
        return f"{self.grid.unit}{'s' * (len(numbers) > 1)} {listed(numbers.tolist())}"

    def matching(self, name: str) -> list[int]:
        """The columns called `name`: exactly, or else apart from letter case and punctuation."""
        exact = [i for i, own in enumerate(self.names) if own == clean(name)]
        return exact or [i for i, own in enumerate(self.names) if words(own) == words(name) != []]

    def column(self, name: str, option: str) -> int:
        found = self.matching(name)
        if not found:
            raise unknown_name(f"column for {option}", name, filter(None, self.names))
        if len(found) > 1:
            raise InputError(f"{len(found)} columns are called {name!r}. Give each its own name.")
        return found[0]

    def labels(self, column: int) -> Labels:
        encoded = self.grid.take(self.body, [column]).dictionary_encode()
        raw = Labels(encoded.indices.to_numpy(), encoded.dictionary.to_pylist())
        return raw.renamed([clean(cell) for cell in raw.distinct])

    def numbers(self, columns: Sequence[int], ignorable: Mask | None = None) -> Floats:
        """A block of numbers, a row for each of the body's. `ignorable` cells may hold anything."""
        cells = self.grid.take(self.body, columns)

        def place(position: int) -> str:
            row, column = divmod(position, len(columns))
            return f"{self.place(row)}, column {self.names[columns[column]]!r}"

        return parse_numbers(cells, place, ignorable).reshape(len(self.body), len(columns))

    def has_number(self, row: int, columns: Sequence[int]) -> bool:
        cells = self.grid.take(self.body[row : row + 1], columns).to_pylist()
        return any(looks_numeric(clean(cell)) for cell in cells)

    @cached_property
    def _sampled(self) -> list[str]:
        rows = np.linspace(0, len(self.body) - 1, min(len(self.body), SAMPLED_ROWS)).astype(int)
        return list(self.grid.take(self.body[rows], range(len(self.names))).to_pylist())

    def sample(self, column: int) -> list[str]:
        """Cells from all over a column, without the gaps."""
        cells = (clean(cell) for cell in self._sampled[column :: len(self.names)] if cell)
        return [cell for cell in cells if not is_gap(cell)]

    def holds_text(self, column: int) -> bool:
        cells = self._sampled[column :: len(self.names)]
        if 2 * sum(map(looks_numeric, cells)) > len(cells):  # the quick way out for a wide table's columns
            return False
        sample = self.sample(column)
        return 2 * sum(map(looks_numeric, sample)) < len(sample)

    def holds_numbers(self, column: int) -> bool:
        return bool(self.sample(column)) and not self.holds_text(column)

    @cached_property
    def language_columns(self) -> list[int]:
        return [column for column in range(len(self.names)) if self._holds_languages(column)]

    def _holds_languages(self, column: int) -> bool:
        name = self.names[column]
        if not self.holds_text(column):
            only_min_nan = set(self._sampled[column :: len(self.names)]) == {"nan"}
            return only_min_nan and bool(role(name)) and is_plain_role(name)
        sample = self.sample(column)
        is_condition = mentions(name, CONDITIONS) and not mentions(name, LANGUAGE)
        if is_condition and (not role(name) or {cell.lower() for cell in sample} <= TASKS_AND_SPLITS):
            return False  # ner, pos and dev are codes too
        known = sum(self.lexicon.find(cell) is not None for cell in sample)
        return known > 0 and (2 * known >= len(sample) or mentions(name, LANGUAGE))

    def agree(self, first: int, second: int) -> bool:
        """Whether two columns mostly name the same languages, as a code and a name do."""
        width = len(self.names)
        rows = zip(self._sampled[first::width], self._sampled[second::width], strict=True)
        found = [(self.lexicon.find(clean(a)), self.lexicon.find(clean(b))) for a, b in rows]
        same = [a.key == b.key for a, b in found if a and b]
        return sum(same) > 0.8 * len(same)

    def where(self, conditions: Mapping[str, object]) -> "HeadedTable":
        """The rows with the given values. A value can be a shell-style pattern."""
        table = self
        for name, value in conditions.items():
            labels, wanted = table.labels(self.column(name, option("where"))), str(value).strip()
            same = {cell for cell in labels.distinct if _canonical(cell) == _canonical(clean(wanted))}
            if "*" in wanted or not same:
                same = {cell for cell in labels.distinct if fnmatchcase(cell, wanted)}
            if not same:
                raise InputError(
                    f"no row has {name}={wanted}. That column has {quoted(labels.distinct, 12)}."
                )
            table = table.keep(labels.among(same))
        return table


def _canonical(cell: str) -> str | float:
    """The same for `NER` and `ner`, and for `1` and `1.0`."""
    try:
        return cell.casefold() if cell.isalpha() else float(cell)
    except ValueError:
        return cell.casefold()
