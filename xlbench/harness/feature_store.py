"""Computing features once and handing each method the columns that it names."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ..base.errors import InputError, WrongShape
from ..base.sealing import scores_sealed
from ..catalog.methods import Method, patterns_by_provider
from ..catalog.names import find
from ..core.features import OWN_COLUMNS, Features
from ..core.interfaces import FeatureProvider, clone
from ..core.matrix import Matrix
from ..core.pairs import Pairs
from ..engine.jobs import Done, Job
from ..engine.scheduling import Engine
from ..languages import Language
from ..scoring.score_features import refuse_score_features

ProviderOptions = Mapping[str, Mapping[str, Any]]


class FeatureStore:
    def __init__(
        self, providers: Mapping[str, FeatureProvider], engine: Engine, settings: ProviderOptions
    ) -> None:
        self.providers = dict(providers)
        self.engine = engine
        self.settings = settings
        self._computed: dict[tuple[str, str, tuple[Language, ...]], Done] = {}
        self._selected: dict[tuple[Features, tuple[str, ...]], Features] = {}
        self._cleared: WeakKeyDictionary[Matrix, set[tuple[Features, str]]] = WeakKeyDictionary()

    def provider(self, name: str, options: ProviderOptions) -> FeatureProvider:
        """The provider with a method's options and the user's settings."""
        provider = find("feature provider", name, self.providers, "features")
        return clone(provider, **options_of(name, options, self.settings))

    def providers_of(self, features: Sequence[str], options: ProviderOptions) -> dict[str, FeatureProvider]:
        """The registered providers behind these features."""
        names = [name for name in patterns_by_provider(features) if name in self.providers]
        return {name: self.provider(name, options) for name in names}

    def citations(self, features: Sequence[str], options: ProviderOptions) -> list[tuple[str, str]]:
        return [(name, each.citation) for name, each in self.providers_of(features, options).items()]

    def citations_of(self, method: Method) -> list[tuple[str, str]]:
        """Its own, and those of its features."""
        return [(method.name, method.citation), *self.citations(method.features, method.options)]

    def add(self, name: str, provider: FeatureProvider) -> None:
        """Adds a provider, and drops what an earlier one of that name computed: its file may have changed."""
        self.providers[name] = provider
        self._computed = {key: done for key, done in self._computed.items() if key[0] != name}

    def prepare(self, requests: Iterable[tuple[Matrix, Sequence[str], ProviderOptions]]) -> None:
        """Compute, in one go, what later calls of `pairs` will need."""
        jobs = {}
        for matrix, features, options in requests:
            for name in patterns_by_provider(features):
                key = (name, ascii(options.get(name)), matrix.languages)
                if name in self.providers and key not in self._computed and key not in jobs:
                    common = (self.provider(name, options),)
                    jobs[key] = Job(compute_features, [matrix.languages], common, f"features: {name}")
        for key, done in zip(jobs, self.engine.run(list(jobs.values()), here=True), strict=True):
            if isinstance(done.error, InputError) and key[0] in self.settings:
                raise done.error
            self._computed[key] = done

    def table(self, matrix: Matrix, name: str, options: ProviderOptions | None = None) -> Features:
        """All that one provider knows about the languages of `matrix`, extras included."""
        if name == OWN_COLUMNS:
            return matrix.features
        options = options or {}
        find("feature provider", name, self.providers, "features")
        self.prepare([(matrix, [name], options)])
        done = self._computed[name, ascii(options.get(name)), matrix.languages]
        if done.error:
            raise done.error.at(name)
        table: Features = done.values[0]
        return table

    def pairs(self, matrix: Matrix, features: Sequence[str], options: ProviderOptions | None = None) -> Pairs:
        self.prepare([(matrix, features, options or {})])
        tables = {}
        for name, patterns in patterns_by_provider(features).items():
            key = (self.table(matrix, name, options), tuple(patterns))
            if key not in self._selected:
                self._selected[key] = key[0].select(patterns)
            tables[name] = self._selected[key]
            self.require_no_score(matrix, name, key[0], list(tables[name].pairs))
        return matrix.pairs.with_features(tables)

    def require_no_score(self, matrix: Matrix, provider: str, table: Features, names: Sequence[str]) -> None:
        """Raises if one of these pair tables is the score. Methods share tables, so each is tried once."""
        cleared = self._cleared.setdefault(matrix, set())
        refuse_score_features(
            matrix, provider, {n: table.pairs[n] for n in names if (table, n) not in cleared}
        )
        cleared.update((table, name) for name in names)


def options_of(provider: str, of_method: ProviderOptions, of_user: ProviderOptions) -> dict[str, Any]:
    """The user's settings win over a method's."""
    return {**of_method.get(provider, {}), **of_user.get(provider, {})}


@scores_sealed()
def compute_features(provider: FeatureProvider, languages: Sequence[Language]) -> Features:
    features, n = provider.compute(languages), len(languages)
    if not isinstance(features, Features):
        raise WrongShape(f"compute returned {type(features).__name__}, not xlbench.Features")
    table = pd.DataFrame(features.languages).reset_index(drop=True).rename(columns=str).copy()
    if len(table.columns) and len(table) != n:
        raise WrongShape(f"compute returned {len(table)} rows for {n} languages")
    pairs = {name: np.array(values) for name, values in features.pairs.items()}
    for name, values in pairs.items():
        if values.shape != (n, n):
            raise WrongShape(f"compute returned the shape {values.shape} for {name!r}, not ({n}, {n})")
        if values.dtype.kind != "f":
            pairs[name] = values.astype(float)
    return replace(features, languages=table, pairs=pairs)
