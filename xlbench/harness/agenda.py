"""The matrices and folds of a run. `run`, `ablate` and `folds` share them, so that all have the same."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..base.errors import InputError, Unavailable
from ..base.notes import note, warn
from ..base.options import as_list, option
from ..base.wording import listed
from ..catalog.suites import Suite
from ..core.interfaces import Protocol
from ..core.matrix import Matrix
from ..scoring.splits import FEWEST_TRAINING_LANGUAGES, Split
from .matrix_sources import is_file, matrix_source
from .session import Harness, MatrixLike, ProtocolLike
from .side_matrices import LAYOUT

FEATURE_READING = ("label", "sheet", "rows")  # the options that can reach a file of features
Splits = dict[Matrix, dict[str, Split]]  # by the name of the protocol asked for, which a suite may replace


class Agenda:
    """What is to be run, with the suite's choices or the defaults in place of what was left out.

    `load` fills `matrices`, and `missing` with the reason for each that cannot be had.
    """

    def __init__(
        self,
        harness: Harness,
        matrices: MatrixLike | Sequence[MatrixLike],
        protocols: ProtocolLike | Sequence[ProtocolLike],
        suite: str | Path | Suite | None,
        seed: int = 0,
        repeats: int | None = None,
    ) -> None:
        self.harness, self.seed = harness, seed
        self.suite = (
            suite if isinstance(suite, Suite) else harness.catalog.suite(str(suite)) if suite else None
        )
        if self.suite and as_list(matrices):
            raise InputError(
                f"Give matrices or {option('suite')}, not both: a suite's means are over its own matrices."
            )
        self.named = self.suite.matrices if self.suite else as_list(matrices)
        self.suite_name = self.suite.name if self.suite else None
        self.repeats = self.suite.repeats if self.suite and repeats is None else repeats
        self.protocols: list[Protocol] = []
        self.protocols_named = bool(as_list(protocols))
        self.from_predictions: set[str] = set()  # "matrix", "protocol": if pooled from several tables
        self.use_protocols(as_list(protocols) or (self.suite or harness.catalog.defaults).protocols)
        self.matrices: list[Matrix] = []
        self.missing: dict[str, str] = {}
        self.feature_reading: dict[str, Any] = {}

    def use_protocols(self, protocols: Sequence[ProtocolLike]) -> None:
        found = (self.harness.protocol(protocol, self.repeats) for protocol in protocols)
        self.protocols = list({protocol.name: protocol for protocol in found}.values())

    def load(
        self, reading: Mapping[str, Any] | None, has_features: bool = False, sides: Sequence[MatrixLike] = ()
    ) -> None:
        """`reading` is for the matrices that are files. Sides and files of features take what fits them."""
        reading, catalog = reading or {}, self.harness.catalog
        named = self.named or [catalog.defaults.matrix]
        any_file = any(is_file(catalog, each) for each in named)
        if has_features:
            shared = ("label",) if any_file else FEATURE_READING
            self.feature_reading = {name: reading[name] for name in shared if name in reading}
        taken = {*self.feature_reading, *(LAYOUT if any(is_file(catalog, each) for each in sides) else ())}
        # What no file takes goes to a registered matrix, which refuses it.
        unclaimed = {name: reading[name] for name in reading if not (any_file or name in taken)}
        for given in named:
            try:
                loaded = self.harness.matrices(given, reading if is_file(catalog, given) else unclaimed)
            except Unavailable as error:
                self.missing[str(getattr(matrix_source(catalog, given), "name", given))] = str(error)
                continue
            self.matrices += [self.harness.with_sides(matrix, sides, reading) for matrix in loaded]
        for name, count in Counter(matrix.name for matrix in self.matrices).items():
            if count > 1:
                raise InputError(f"Two matrices are called {name}. Give each its own name.")
        if not self.suite and reading.get("by") and len(self.matrices) > 1:  # the parts of a table
            self.suite_name = "+".join(dict.fromkeys(matrix.study for matrix in self.matrices))
        if self.suite_name in [matrix.name for matrix in self.matrices]:  # the means are rows of that name
            if len(self.matrices) + len(self.missing) > 1:
                raise InputError(
                    f"The suite {self.suite_name} has the name of one of its matrices. Rename it."
                )
            self.suite_name = None

    def require_every_matrix(self) -> None:
        if self.missing:
            raise Unavailable("\n".join(self.missing.values()))

    def stand_in(self, matrix: Matrix, protocol: str) -> str | None:
        """What the suite runs on this matrix in place of `protocol`."""
        return self.suite.instead.get(matrix.name, {}).get(protocol) if self.suite else None

    def split(self, matrix: Matrix, protocol: ProtocolLike) -> Split:
        name = protocol if isinstance(protocol, str) else protocol.name
        return self.harness.split(matrix, self.stand_in(matrix, name) or protocol, self.seed, self.repeats)

    def splits(self) -> Splits:
        splits = {matrix: self._splits_of(matrix) for matrix in self.matrices}
        if splits and not any(splits.values()):
            raise InputError("No protocol could run. `xlbench inspect` shows what was read.")
        return splits

    def _splits_of(self, matrix: Matrix) -> dict[str, Split]:
        splits: dict[str, Split] = {}
        if matrix.symmetric:
            note(f"{matrix.name} is symmetric, so a pair and its reverse are held out together.")
        for protocol in self.protocols:
            split = self.split(matrix, protocol)
            name, skipped = split.protocol.name, split.skipped
            if twice := [asked for asked, other in splits.items() if other.protocol.name == name]:
                raise InputError(
                    f"On {matrix.name} the suite runs {name} for both {twice[0]} and {protocol.name}. "
                    f"Run them one at a time, with {option('protocols')}."
                )
            reason = (
                f"holding out {listed(skipped, 5)} leaves "
                f"under {FEWEST_TRAINING_LANGUAGES} sources or targets to train on"
            )
            if not split.folds:
                reason = reason if skipped else "it has nothing to hold out"
                warn(f"{matrix.name}: {name} cannot run: {reason}.")
                continue
            if skipped:
                note(f"{matrix.name}: {name} skips {len(skipped)} of its folds: {reason}.")
            if name != protocol.name:
                note(f"{matrix.name}: the suite runs {name} in place of {protocol.name}.")
            splits[protocol.name] = split
        return splits
