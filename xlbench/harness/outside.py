"""Predictions made elsewhere, as a row of the board. They must answer the folds exactly."""

import math
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints, Mask
from ..base.errors import InputError
from ..base.notes import note, warn
from ..base.options import as_list, option
from ..base.wording import about, listed
from ..catalog.methods import Method
from ..core.interfaces import Predictor
from ..core.matrix import Matrix
from ..reading.prediction_files import PredictionTable, read_predictions
from ..scoring.splits import Split, fold_name
from ..scoring.table import NOT_RERUN
from .agenda import Agenda
from .outcomes import Outcome
from .row_matching import Boards, matched, name_key

OnePrediction = str | Path | pd.DataFrame
PredictionsLike = OnePrediction | Sequence[OnePrediction] | Mapping[str, OnePrediction]


class Outside(Predictor):
    """Predictions that were made elsewhere. xlbench cannot tell what their method saw."""

    name = "predictions"
    default = needs_scores = False

    def __init__(self, rows: PredictionTable, origin: str) -> None:
        self._rows, self._origin = rows, origin
        self.ranks_only = any(flag.lower() in ("true", "1", "yes") for flag in rows.named("ranks_only"))

    def fit(self, *_: object) -> NoReturn:
        raise InputError(f"{self._origin} holds predictions, which cannot be re-run.")

    def predict(self, pairs: object) -> NoReturn:
        self.fit()

    def named(self, column: str) -> list[str]:
        return self._rows.named(column)

    def protocols(self, agenda: Agenda) -> list[str]:
        """Those that the table names, or else the one whose folds it resembles most."""
        suite, matrix, catalog = agenda.suite, agenda.matrices[0], agenda.harness.catalog
        if named := self.named("protocol"):
            if not suite:
                return named
            return [
                p for p in suite.protocols if {p, agenda.stand_in(matrix, p)} & {*named}
            ] or suite.protocols
        misfits = {}
        for name in (
            suite.protocols if suite else dict.fromkeys([*catalog.defaults.protocols, *catalog.protocols])
        ):
            misfits[name] = self._misfit(agenda.split(matrix, name))
            if not any(misfits[name]):
                break
        return [min(misfits, key=misfits.__getitem__)]

    def _misfit(self, split: Split) -> tuple[float, int]:
        """How far the table is from these folds: by their names, then by the number of rows."""
        folds = {name_key(fold_name(name)) for name in self.named("fold")}
        rows = len(self._rows.table.body) // max(len(self.named("matrix")), 1)
        shared = folds & {name_key(fold.name) for fold in split.folds}
        unshared = len(folds) + len(split.folds) - 2 * len(shared) if shared else math.inf
        return unshared, abs(rows - len(split.new_source))

    def _answered(self, boards: Boards, adopted: Container[str]) -> Boards:
        """It may lack a protocol that gives no training scores, and whatever only other tables brought in."""
        matrices, protocols = ({*map(name_key, self.named(column))} for column in ("matrix", "protocol"))

        def excused(matrix: Matrix, split: Split) -> bool:
            if "matrix" in adopted and matrices and name_key(matrix.name) not in matrices:
                return True
            optional = "protocol" in adopted or not split.protocol.trains
            return optional and bool(protocols) and name_key(split.protocol.name) not in protocols

        return [board for board in boards if not excused(*board)] or boards

    def outcomes(self, method: Method, every: Boards, adopted: Container[str]) -> list[Outcome]:
        """`adopted` is `Agenda.from_predictions`."""
        boards = self._answered(every, adopted)
        if lacking := [f"{m.name} under {s.protocol.name}" for m, s in every if (m, s) not in boards]:
            note(f"{method.name} has no predictions for {listed(lacking)}.")
        with about(self._origin):
            rows, order = matched(self._rows, boards)
            ends = np.cumsum([len(split.rows) for _, split in boards])[:-1]
            numbers = rows.numbers()
            values = [
                self._as_scores(numbers[:, own], matrix, rows, own)
                for (matrix, _), own in zip(boards, np.split(order, ends), strict=True)
            ]
        warn(f"{method.name}: {NOT_RERUN}, so nothing shows that its predictions kept to the folds.")
        return [
            Outcome(matrix, method, split, scores, sources=rows.sources)
            for (matrix, split), scores in zip(boards, values, strict=True)
        ]

    def _as_scores(self, values: Floats, matrix: Matrix, rows: PredictionTable, own: Ints) -> Floats:
        def refuse(cells: Mask, fault: str) -> None:
            if len(bad := own[np.nonzero(cells)[1]]):
                raise InputError(f"{rows.table.places(np.unique(bad))}: {fault}.")

        refuse(np.isnan(values[:1]), "`predicted` is empty")
        if self.ranks_only:
            return values[:1]
        refuse(np.isnan(values), "low or high is empty, though other rows have an interval")
        refuse(values[1:2] > values[2:], "low is above high")
        if matrix.info.transform == "log":
            fault = f"{matrix.name} is scored in logs, so predictions must be above 0, in its own units"
            refuse(values <= 0, fault)
        scores = replace(matrix, values=values).scores
        scores[1:].sort(axis=0)
        return scores


def adopt_matrices(agenda: Agenda, tables: Sequence[Outside]) -> None:
    """If none is named: the registered matrices that any of the tables is for."""
    if tables and not agenda.named:
        names = dict.fromkeys(name for table in tables for name in table.named("matrix"))
        agenda.named = [name for name in names if name in agenda.harness.catalog.matrices]
        agenda.from_predictions |= {"matrix"} if len(tables) > 1 else set()


def adopt_protocols(agenda: Agenda, tables: Sequence[Outside]) -> None:
    """If none is named: those that any of the tables is for. The matrices must be loaded."""
    if tables and agenda.matrices and not agenda.protocols_named:
        agenda.use_protocols([name for table in tables for name in table.protocols(agenda)])
        agenda.from_predictions |= {"protocol"} if len(tables) > 1 else set()


def outside_methods(predictions: PredictionsLike | None, registered: Container[str]) -> list[Method]:
    """A method for each table, named after its file or key; or for each value of its `method` column.

    A file keeps its suffix where it would pass for a `registered` method.
    """
    given = predictions if isinstance(predictions, Mapping) else dict(enumerate(as_list(predictions)))
    methods = []
    for key, data in given.items():
        if not isinstance(data, OnePrediction):
            raise InputError(
                f"{option('predictions')} takes files and DataFrames, not {type(data).__name__}."
            )
        source = data if isinstance(data, pd.DataFrame) else Path(data).expanduser()
        path = source if isinstance(source, Path) else None
        usual = Outside.name if not path else path.name if path.stem in registered else path.stem
        name = key if isinstance(key, str) else usual
        origin = str(path or name)
        with about(origin):
            rows = read_predictions(source)
        inside = sorted(rows.named("method"))
        parts = {f"{name}/{each}": rows.where("method", {each}) for each in inside if len(inside) > 1}
        for row, part in (parts or {name: rows}).items():
            predictor = Outside(part, f"{origin}, as {row}" if parts else origin)
            methods.append(replace(Method.of(predictor), name=row, path=path))
    return methods
