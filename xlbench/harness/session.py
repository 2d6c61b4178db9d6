"""The harness: one catalog, one set of workers and one cache, shared by everything that a command does."""

import os
import typing
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict, Unpack

import pandas as pd

from ..base.errors import InputError, Unavailable, unknown_name
from ..base.notes import note
from ..base.options import READING, as_list, option, spelling
from ..base.wording import listed
from ..catalog.methods import Method, patterns_by_provider
from ..catalog.names import Catalog
from ..core.features import OWN_COLUMNS
from ..core.interfaces import USES, MatrixSource, Predictor, Protocol
from ..core.matrix import Matrix
from ..core.pairs import Pairs
from ..engine.scheduling import Engine
from ..reading import read_matrices, read_matrix
from ..scoring.splits import Split, repeated, split
from .evidence_store import EvidenceStore
from .feature_store import FeatureStore
from .lineup import Lineup, as_method, distinctly_named
from .matrix_sources import load_source, matrix_source
from .outcomes import Outcome
from .predicting import predict_all
from .side_matrices import load_side
from .studies import Studies
from .user_settings import Settings

MatrixLike = str | Path | Matrix | MatrixSource | pd.DataFrame


class Regressor(typing.Protocol):
    """As in scikit-learn."""

    def get_params(self, deep: bool = ...) -> dict[str, Any]: ...


OneMethod = str | Path | Method | Predictor | type[Predictor] | Regressor
MethodLike = OneMethod | Mapping[str, OneMethod]
ProtocolLike = str | Protocol


class Setup(TypedDict, total=False):
    """The options of `Harness`, which every command's function accepts too."""

    plugins: Sequence[str | Path]
    registry: Sequence[str | Path]
    settings: Mapping[str, Any]
    corpus: str | None
    jobs: int | None
    cache: bool
    timeout: float | None
    scheduler: str | None
    progress: bool


class Harness:
    """The plugins, registry, workers and cache, set up once for many calls.

    plugins: Python files, besides the installed plugins.
    registry: folders of TOML files, besides the shipped one.
    settings: {"NAME.OPTION": value}, for feature providers and methods. A `Sweep` gives a row a value.
    corpus: the `corpus` option of every provider that has one.
    jobs: worker processes; by default XLBENCH_JOBS, or one a core. 0 runs everything in this process.
    timeout: seconds allowed for one fold.
    scheduler: the address of a Dask scheduler.
    """

    def __init__(self, **setup: Unpack[Setup]) -> None:
        for name in setup:
            if name in READING:
                raise InputError(f"Options for reading a file go together, as in {option(name)}.")
            if name not in Setup.__annotations__:
                raise unknown_name("option", name, Setup.__annotations__)
        self.catalog = Catalog(setup.get("plugins", ()), setup.get("registry", ()))
        jobs, usual = setup.get("jobs"), os.environ.get("XLBENCH_JOBS", "")
        self.engine = Engine(
            int(usual) if jobs is None and usual.isdecimal() else jobs,
            setup.get("cache", True),
            setup.get("timeout"),
            setup.get("scheduler"),
            setup.get("progress", False),
        )
        self.settings = Settings(self.catalog, setup.get("settings", {}), setup.get("corpus"))
        self.features = FeatureStore(self.catalog.providers, self.engine, self.settings.of_providers)
        self.evidence = EvidenceStore(Studies(self.catalog, self.engine.cache), self.features)

    @spelling("reading")
    def matrix(self, matrix: MatrixLike | None = None, reading: Mapping[str, Any] | None = None) -> Matrix:
        """A name, a file, a matrix TOML or a DataFrame. `reading` has the options of `read_matrix`."""
        if reading and reading.get("by"):
            raise InputError(
                f"{option('by')} makes several matrices, and this command takes one. "
                f"Choose one with {option('where')}."
            )
        return self.matrices(matrix, reading)[0]

    @spelling("reading")
    def matrices(
        self, matrix: MatrixLike | None = None, reading: Mapping[str, Any] | None = None
    ) -> list[Matrix]:
        """As `matrix`, but with `by` in `reading` a matrix for each combination of those columns."""
        if isinstance(matrix, Matrix):
            return [matrix]
        reading = {name: value for name, value in (reading or {}).items() if name != "by" or value}
        for name in reading:
            if name not in READING:
                raise unknown_name("reading option", name, READING)
        source = matrix_source(self.catalog, self.catalog.defaults.matrix if matrix is None else matrix)
        if not isinstance(source, MatrixSource):
            loaded = read_matrices(source, **reading) if "by" in reading else [read_matrix(source, **reading)]
            for each in loaded:
                self.features.require_no_score(each, OWN_COLUMNS, each.features, list(each.features.pairs))
        elif reading:
            options = ", ".join(map(option, reading))
            raise InputError(f"{source.name} states how it is read, so {options} applies only to files.")
        else:
            loaded = [load_source(source)]
        note(*dict.fromkeys(line for each in loaded for line in each.notes))
        return loaded

    def with_sides(
        self,
        matrix: Matrix,
        sides: MatrixLike | Sequence[MatrixLike],
        reading: Mapping[str, Any] | None = None,
    ) -> Matrix:
        """`matrix` with side matrices, for the methods that want them. `reading` is the matrix's own."""
        loaded = [load_side(self, side, matrix, reading or {}) for side in as_list(sides)]
        return replace(matrix, sides=tuple({s.digest: s for s in loaded}.values())) if loaded else matrix

    def method(self, method: MethodLike) -> Method:
        """A name, a method TOML, a predictor or a scikit-learn regressor; or a dict that names one."""
        found = self.methods(method)
        if len(found) != 1:
            raise InputError(
                f"This takes one method, not {len(found)}: {listed(each.name for each in found)}. "
                "Only run and compare take several."
            )
        return found[0]

    def methods(self, methods: MethodLike | Sequence[MethodLike]) -> Lineup:
        """Any number of those, with a method for each value of a sweep, and each under its own name."""
        if isinstance(methods, Lineup):
            return Lineup(methods)
        found: list[Method] = []
        for given in {
            each if isinstance(each, str | Path) else id(each): each for each in as_list(methods)
        }.values():
            if isinstance(given, Mapping):
                if not all(isinstance(name, str) and name.strip() for name in given):
                    raise InputError("The keys of a dict of methods are their names, so they must be text.")
                found += [replace(m, name=name) for name, each in given.items() for m in self.methods(each)]
            else:
                found += self.settings.sweeps.expand(self._method(given), isinstance(given, str | Path))
        return distinctly_named(found)

    def _method(self, method: object) -> Method:
        if isinstance(method, str | Path):
            found = self.catalog.method(str(method))
            return found.with_params(**self.settings.of_methods.get(found.name, {}))
        return as_method(method, self.catalog.defaults.estimator_features)

    def protocol(self, protocol: ProtocolLike, repeats: int | None = None) -> Protocol:
        found = self.catalog.protocol(protocol) if isinstance(protocol, str) else protocol
        if not isinstance(found, Protocol):
            raise InputError(f"{found!r} is not a protocol: give a name, or an instance of xlbench.Protocol.")
        if repeats is not None and repeats < 1:
            raise InputError(f"{option('repeats')} must be at least 1.")
        return repeated(found, repeats)

    def pairs(self, matrix: Matrix, features: Method | Sequence[str]) -> Pairs:
        """The measured pairs with a method's features and evidence, or with the features named."""
        if not isinstance(features, Method):
            self.settings.sweeps.refuse(patterns_by_provider(as_list(features)))
            return self.features.pairs(matrix, as_list(features))
        method = self.at_hand(features, matrix)
        for name in self._declared_uses(method) - set(USES):  # or a slip would hide what it saw
            raise unknown_name(f"item in `uses` of {method.name} or its features", name, USES)
        pairs = self.features.pairs(matrix, method.features, method.options)
        pairs.evidence = self.evidence.of(matrix, method)
        return pairs

    def at_hand(self, method: Method, matrix: Matrix) -> Method:
        """`method` without its optional providers that lack their data. The leaderboard allows none to."""
        for name in () if self.evidence.official else as_list(method.predictor.optional):
            try:
                if name in method.providers:
                    self.features.table(matrix, name, method.options)
            except Unavailable:
                self.evidence.once(f"{method.name} does without {name}, which `xlbench fetch` downloads.")
                method = method.with_features(method.features_besides(name))
        return method

    def uses(self, method: Method, matrix: Matrix | None = None) -> tuple[str, ...]:
        """What the method sees of `matrix`, beyond public facts and text. Without one: what it may see."""
        found = {*self._declared_uses(method), *as_list(method.predictor.wants)}
        if OWN_COLUMNS in method.providers and (matrix is None or matrix.features.names):
            found.add("own-columns")
        if matrix is not None and not matrix.sides:
            found.discard("side-matrix")
        return tuple(name for name in USES if name in found)

    def _declared_uses(self, method: Method) -> set[str]:
        providers = self.features.providers_of(method.features, method.options).values()
        return {*as_list(method.predictor.uses), *(name for each in providers for name in as_list(each.uses))}

    def split(
        self, matrix: Matrix, protocol: ProtocolLike, seed: int = 0, repeats: int | None = None
    ) -> Split:
        return split(matrix.pairs, self.protocol(protocol, repeats), seed)

    def predict(self, matrix: Matrix, methods: Sequence[Method], splits: Sequence[Split]) -> list[Outcome]:
        """Each method under each split, in that order. A failure is an outcome."""
        return predict_all(self, {matrix: splits}, methods)


def harness_for(harness: Harness | None, setup: Setup, **defaults: Unpack[Setup]) -> Harness:
    """The caller's harness, or a new one with `setup`."""
    if harness and setup:
        raise InputError(f"A harness is already set up. Give {', '.join(setup)} to xlbench.Harness instead.")
    return harness or Harness(**defaults | setup)


@spelling("keywords")
def load_matrix(
    matrix: MatrixLike | None = None, *, harness: Harness | None = None, **reading: Any
) -> Matrix:
    """A registered matrix by name, or a file or DataFrame with the options of `read_matrix`."""
    return (harness or Harness()).matrix(matrix, reading)


def featurize(
    matrix: MatrixLike, features: Sequence[str], *, harness: Harness | None = None, **setup: Unpack[Setup]
) -> Pairs:
    """The measured pairs of `matrix`, with `features` such as ["grambank", "uriel:genetic"]."""
    harness = harness_for(harness, setup)
    loaded = harness.matrix(matrix)
    pairs = harness.pairs(loaded, features)
    pairs.evidence = harness.evidence.about(loaded, with_others=False)  # so that no prior saw its study
    return pairs
