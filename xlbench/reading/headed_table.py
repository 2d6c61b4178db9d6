"""A grid with a header row: named columns, and the rows below them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from ..base.arrays import Floats, Ints, Mask
from ..base.errors import InputError, unknown_name
from ..base.wording import SHOWN, listed, problems
from .label_parts import Splits, split_header, split_labels
from .lexicon import Lexicon
from .numbers import NUMERIC, is_gap, is_text, looks_numeric, parse_numbers
from .read_options import Options
from .text_grid import TextGrid, clean
from .vocabulary import (
    CONDITIONS,
    LANGUAGE,
    NOT_LANGUAGES,
    TASKS_AND_SPLITS,
    is_plain_role,
    mentions,
    role,
    words,
)

SAMPLED_ROWS = 24


def canonical(cell: str) -> str | float:
    """The same for `NER`, `ner` and `ner.`, and for `1` and `1.0`."""
    try:
        return cell.casefold() if cell.isalpha() else float(cell)
    except ValueError:
        return cell.casefold().removesuffix(".")


@dataclass(frozen=True, eq=False)
class Labels:
    """A column of text, as positions in its distinct values, which are in order of appearance."""

    codes: Ints
    distinct: list[str]

    def __getitem__(self, rows: Ints | Mask) -> "Labels":
        return Labels(self.codes[rows], self.distinct)

    @cached_property
    def used(self) -> list[str]:
        return [self.distinct[code] for code in np.flatnonzero(np.bincount(self.codes))]

    def at(self, row: int) -> str:
        return self.distinct[int(self.codes[row])]

    def tolist(self) -> list[str]:
        return [self.distinct[code] for code in self.codes]

    def among(self, wanted: set[str]) -> Mask:
        return np.array([label in wanted for label in self.distinct], bool)[self.codes]

    def folded(self) -> "Labels":
        """With one spelling of each value."""
        first: dict[str | float, str] = {}
        return self.renamed([first.setdefault(canonical(label), label) for label in self.distinct])

    def renamed(self, names: Sequence[str], distinct: Sequence[str] | None = None) -> "Labels":
        """With `names` for the distinct values, as positions in `distinct`; equal names fall together."""
        position = {name: i for i, name in enumerate(dict.fromkeys(names) if distinct is None else distinct)}
        moves = [position.get(name, -1) for name in names]
        stays = moves == list(range(len(moves)))
        return Labels(self.codes if stays else np.array(moves, np.intp)[self.codes], list(position))


@dataclass(frozen=True, eq=False)
class HeadedTable:
    grid: TextGrid
    top: int  # the header's row in the grid
    names: list[str]
    body: Ints  # the rows below it that are not empty
    lexicon: Lexicon
    _labels: dict[int, Labels] = field(default_factory=dict, init=False)

    def keep(self, rows: Mask) -> "HeadedTable":
        return self if rows.all() else replace(self, body=self.body[rows])

    def place(self, row: int) -> str:
        return self.grid.place(int(self.body[row]))

    def places(self, rows: Mask | Ints) -> str:
        if self.grid.origins:
            return listed(dict.fromkeys(map(self.grid.place, self.body[rows].tolist())), SHOWN)
        numbers = self.body[rows] + self.grid.first
        return f"{self.grid.unit}{'s' * (len(numbers) > 1)} {listed(numbers.tolist())}"

    def refuse(self, rows: Mask, fault: str, remedy: str) -> None:
        if (found := np.flatnonzero(rows)).size:
            raise problems([f"{self.place(row)} {fault}." for row in found[:SHOWN]], len(found), remedy)

    def check_row_lengths(self) -> None:
        """A row that is longer than the header has its cells under the wrong names."""
        grid, extents = self.grid, self.grid.extents[self.body]
        named = max(i + 1 for i, name in enumerate(self.names) if name)
        header = max(int(grid.widths[self.top]), named)
        long = extents > header
        if header > named and grid.unit == "line":  # a header that ends in a comma leaves room for `66,5`
            digits = pc.utf8_is_digit(grid.take(self.body, [named - 1, named]))
            long |= np.asarray(digits).reshape(-1, 2).all(axis=1)
        remedy = 'Give every column a name, and put quotes around cells with the separator, like "1,5".'
        self.refuse(long, "has more cells than the header", remedy)
        remedy = "Where spaces separate the columns, write a dash for each gap."
        self.refuse(
            (extents < header) & (extents > 2) & grid.aligned, "has fewer cells than the header", remedy
        )

    def reserved(self, options: Options) -> list[int]:
        """The columns that options give another use than languages or scores."""
        return self.matching_any([*options.features, *options.where, *options.repeats])

    def matching_any(self, names: Iterable[str]) -> list[int]:
        return [column for name in names for column in self.matching(name)]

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
        if column not in self._labels:
            encoded = self.grid.take(self.body, [column]).dictionary_encode()
            raw = Labels(encoded.indices.to_numpy().astype(np.intp), encoded.dictionary.to_pylist())
            self._labels[column] = raw.renamed([clean(cell) for cell in raw.distinct])
        return self._labels[column]

    def numbers(self, columns: Sequence[int], ignorable: Mask | None = None) -> Floats:
        """A block of numbers, a row for each of the body's. `ignorable` cells may hold anything."""
        cells = self.grid.take(self.body, columns)

        def place(position: int) -> str:
            row, column = divmod(position, len(columns))
            return f"{self.place(row)}, column {self.names[columns[column]]!r}"

        return parse_numbers(cells, place, ignorable).reshape(len(self.body), len(columns))

    def has_numbers(self, columns: Sequence[int]) -> Mask:
        found = pc.match_substring_regex(self.grid.take(self.body, columns), NUMERIC.pattern)
        return np.asarray(np.asarray(found).reshape(len(self.body), len(columns)).any(axis=1))

    @cached_property
    def _sampled(self) -> list[list[str]]:
        """Of each column, the cells in rows from all over the table."""
        rows = np.linspace(0, len(self.body) - 1, min(len(self.body), SAMPLED_ROWS)).astype(int)
        cells, width = self.grid.take(self.body[rows], range(len(self.names))).to_pylist(), len(self.names)
        return [cells[column::width] for column in range(width)]

    def sample(self, column: int) -> list[str]:
        """Cells from all over a column, without the gaps."""
        cells = (clean(cell) for cell in self._sampled[column] if cell)
        return [cell for cell in cells if not is_gap(cell)]

    @cached_property
    def _texts(self) -> list[bool]:
        quick = [2 * sum(map(looks_numeric, sample)) > len(sample) for sample in self._sampled]
        return [not numeric and is_text(self.sample(column)) for column, numeric in enumerate(quick)]

    def holds_text(self, column: int) -> bool:
        return self._texts[column]

    def holds_numbers(self, column: int) -> bool:
        return bool(self.sample(column)) and not self.holds_text(column)

    @property
    def header_has_numbers(self) -> bool:
        return any(map(looks_numeric, self.names))

    @cached_property
    def measured_names(self) -> list[str]:
        return [name for column, name in enumerate(self.names) if name and not self.holds_text(column)]

    @cached_property
    def header_splits(self) -> Splits:
        """The columns of numbers that have a language in their name."""
        return split_header(self.measured_names, self.lexicon)

    def splits(self, column: int, count: int = 1) -> Splits:
        """The sample's labels that hold `count` languages, if most do."""
        if not self.holds_text(column):
            return {}
        found = split_labels(sample := self.sample(column), self.lexicon, count)
        known = {x: split for x, split in found.items() if all(map(self.lexicon.find, split.languages))}
        return known if 2 * sum(cell in known for cell in sample) > len(sample) else {}

    @cached_property
    def language_columns(self) -> list[int]:
        """Paths and run names hold languages too, but count only by their name or for want of others."""
        plain = {column for column in range(len(self.names)) if self._holds_languages(column)}

        def wraps(column: int, name: str) -> bool:
            splits = self.splits(column) if len(plain) < 2 or role(name) or mentions(name, LANGUAGE) else {}
            return any(split.languages != (label,) for label, split in splits.items())

        return [column for column, name in enumerate(self.names) if column in plain or wraps(column, name)]

    def holds_tasks(self, column: int) -> bool:
        """`ner`, `dev` and `std` are codes too."""
        name, cells = self.names[column], {cell.lower() for cell in self.sample(column)}
        if mentions(name, LANGUAGE):
            return False
        if role(name):
            return mentions(name, CONDITIONS) and 2 * len(cells & TASKS_AND_SPLITS) > len(cells)
        return mentions(name, CONDITIONS) or (len(cells) > 1 and cells <= NOT_LANGUAGES)

    def _holds_languages(self, column: int) -> bool:
        name = self.names[column]
        if not self.holds_text(column):
            only_min_nan = set(self._sampled[column]) == {"nan"}
            return only_min_nan and bool(role(name)) and is_plain_role(name)
        sample = self.sample(column)
        known = sum(self.lexicon.find(cell) is not None for cell in sample)
        return (
            known > 0
            and not self.holds_tasks(column)
            and (2 * known >= len(sample) or mentions(name, LANGUAGE))
        )

    def languages(self, column: int) -> list[str | None]:
        """The key of the language in each sampled row."""
        inner = {label: split.languages[0] for label, split in self.splits(column).items()}
        cells = map(clean, self._sampled[column])
        return [self.lexicon.key(inner.get(cell, cell)) for cell in cells]

    def agree(self, first: int, second: int) -> bool:
        """Whether two columns mostly name the same languages, as a code and a name do."""
        same = [a == b for a, b in zip(self.languages(first), self.languages(second), strict=True) if a and b]
        return sum(same) > 0.8 * len(same)
