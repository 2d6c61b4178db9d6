"""What a feature provider returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints
from ..base.errors import unknown_name
from ..base.hashing import digest
from ..base.provenance import DataSource

OWN_COLUMNS = "matrix"  # the provider of a matrix's own feature columns


@dataclass(frozen=True, eq=False)
class Features:
    """A provider's tables about languages and pairs, in the order asked for. Unknown is NaN.

    languages: a row a language. A column that is not numeric is categorical; its cells are text, and
        `a|b` is a cell with two codes.
    pairs: square arrays by name, indexed [source, target].
    extras: columns and pair tables that a method gets only by naming them, as in `wals:genus`.
    fallbacks: for each label that took another entry's data, that entry.
    """

    languages: pd.DataFrame = field(default_factory=pd.DataFrame)
    pairs: Mapping[str, Floats] = field(default_factory=dict)
    extras: Sequence[str] = ()
    fallbacks: Mapping[str, str] = field(default_factory=dict)
    notes: Sequence[str] = ()
    sources: Sequence[DataSource] = ()

    @property
    def names(self) -> list[str]:
        return [*self.languages.columns, *self.pairs]

    @cached_property
    def digest(self) -> str:
        # The same values make another design as categories than as numbers.
        numeric = [pd.api.types.is_numeric_dtype(kind) for kind in self.languages.dtypes]
        return digest(self.languages, numeric, list(self.pairs.items()))

    def content_key(self) -> str:
        return self.digest

    def select(self, patterns: Sequence[str]) -> "Features":
        """The columns and pair tables that match shell-style patterns; "" stands for all but the extras."""
        chosen: dict[str, None] = {}
        for pattern in patterns:
            if not pattern:
                matches = [name for name in self.names if name not in self.extras]
            elif pattern in self.names:
                matches = [pattern]
            elif not (matches := [name for name in self.names if fnmatchcase(name, pattern)]):
                raise unknown_name("feature", pattern, self.names)
            chosen |= dict.fromkeys(matches)
        return replace(
            self,
            languages=self.languages[[name for name in chosen if name not in self.pairs]],
            pairs={name: self.pairs[name] for name in chosen if name in self.pairs},
            extras=(),
        )

    def take(self, positions: Ints) -> "Features":
        """The tables in which language i has what language `positions[i]` has here."""
        table = self.languages
        return replace(
            self,
            languages=table.iloc[positions].reset_index(drop=True) if len(table.columns) else pd.DataFrame(),
            pairs={name: values[np.ix_(positions, positions)] for name, values in self.pairs.items()},
        )

    def private(self) -> "Features":
        """For code that must not change these tables: a copy of `languages`, and read-only `pairs`."""
        views = {name: np.asarray(values).view() for name, values in self.pairs.items()}
        for view in views.values():
            view.flags.writeable = False
        return replace(self, languages=self.languages.copy(), pairs=views, fallbacks=dict(self.fallbacks))

    def coverage(self) -> Floats:
        """For each language, the share of its columns that is known; with pair tables only, 1 or 0."""
        main = self.select([""])
        if len(main.languages.columns):
            return main.languages.notna().mean(axis=1).to_numpy(float)
        known = [np.isfinite(table) & ~np.eye(len(table), dtype=bool) for table in main.pairs.values()]
        return np.asarray(np.mean([k.any(axis=0) | k.any(axis=1) for k in known], axis=0) if known else [])
