"""What predictors see: pairs of languages and their features, never their scores."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

from ..base.arrays import Bits, Floats, Ints, Mask
from ..base.hashing import digest
from ..languages import Language
from .evidence import Evidence
from .features import Features
from .profiles import Profiles

Derived = TypeVar("Derived")


class Pairs:
    """Rows of (source, target), as positions in `languages`, with each provider's tables in `features`.

    symmetric: in their matrix a pair and its reverse have one score, so no fold may part them.
    evidence: what the predictor `wants` to know of other matrices.
    """

    def __init__(
        self,
        languages: Sequence[Language],
        source: Ints,
        target: Ints,
        features: Mapping[str, Features] | None = None,
        symmetric: bool = False,
        evidence: Evidence | None = None,
    ) -> None:
        self.languages = tuple(languages)
        self.source = np.array(source, np.intp)
        self.target = np.array(target, np.intp)
        self.features = dict(features or {})
        self.symmetric = symmetric
        self.evidence = evidence or Evidence()
        self._derived: dict[Hashable, Any] = {}

    def __len__(self) -> int:
        return len(self.source)

    def __getitem__(self, rows: Ints | Mask | slice) -> "Pairs":
        return self.between(self.source[rows], self.target[rows])

    def __reduce__(self) -> tuple[Any, ...]:
        return Pairs, (self.languages, self.source, self.target, self.features, self.symmetric, self.evidence)

    def between(self, source: Ints, target: Ints) -> "Pairs":
        """Other pairs over the same languages and features."""
        other = Pairs(self.languages, source, target, self.features, self.symmetric, self.evidence)
        other._derived = self._derived
        return other

    def with_features(self, features: Mapping[str, Features]) -> "Pairs":
        return Pairs(self.languages, self.source, self.target, features, self.symmetric, self.evidence)

    def derived(self, key: Hashable, build: Callable[[], Derived]) -> Derived:
        """`build()`, computed once for all folds. It may use all but the pairs and their scores."""
        if key not in self._derived:
            self._derived[key] = build()
        return cast(Derived, self._derived[key])

    def content_key(self) -> str:
        tables = list(self.features.items())
        return digest(ascii(self.languages), self.source, self.target, tables, self.symmetric, self.evidence)

    @property
    def profiles(self) -> Profiles:
        """The categorical features, a row a language."""
        return self.derived("profiles", lambda: Profiles.encode(self.features, len(self.languages)))

    @property
    def design(self) -> Bits:
        """The categorical features as 0/1 columns [M_s, M_t, delta], a row a pair."""
        return self.profiles.design(self.source, self.target)

    @property
    def numeric(self) -> dict[str, Any]:
        """The numeric features by name, an item a pair: pair tables, then each end's numeric columns."""
        columns = {
            f"{provider}:{name}": table[self.source, self.target]
            for provider, features in self.features.items()
            for name, table in features.pairs.items()
        }
        for name, values in self.derived("numeric", self._numeric_columns).items():
            columns[f"{name}@source"] = values[self.source]
            columns[f"{name}@target"] = values[self.target]
        return columns

    @cached_property
    def frame(self) -> pd.DataFrame:
        """All features as numbers, a row a pair: `numeric`, then `design`."""
        numeric = pd.DataFrame(self.numeric, index=pd.RangeIndex(len(self)))
        profiles = self.profiles
        if not profiles.features:
            return numeric
        names = [f"{column}@{end}" for end in ("source", "target") for column in profiles.columns]
        names += [f"{feature}@differs" for feature in profiles.features]
        return pd.concat([numeric, pd.DataFrame(self.design, columns=names, copy=False)], axis=1)

    def _numeric_columns(self) -> dict[str, Floats]:
        return {
            f"{provider}:{name}": _compact(column.to_numpy(float, na_value=np.nan))
            for provider, features in self.features.items()
            for name, column in features.languages.items()
            if pd.api.types.is_numeric_dtype(column)
        }


def _compact(values: Floats) -> Any:
    """0/1 columns as signed bytes: typological vectors have hundreds, and each is repeated for every pair."""
    return values.astype(np.int8) if np.isin(values, (0, 1)).all() else values
