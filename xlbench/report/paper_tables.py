"""The score table as a paper shows it: a row a method, a column a matrix, protocol or metric."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from ..base.errors import InputError, unknown_name
from ..scoring.metrics import RANKING_METRICS, better
from ..scoring.table import NOT_RERUN
from .board import BESIDE, USE_MARKS, check_board_options, direction, select, view_of
from .web import glossary

ACROSS = {"matrices": "matrix", "protocols": "protocol", "metrics": "metric"}
MOST_COLUMNS, MOST_ROWS = 10, 32  # on a page
MOST_INTERVALS = 3  # a table with more columns has the headline's alone
DAGGER = "†"
FOOTNOTES = {
    **{USE_MARKS[use]: text for use, text in glossary.USES.items()},
    "d": "Developed on some of these data, which favours it",
    "n": f"Predicted elsewhere, {NOT_RERUN}",
}


class Cell(NamedTuple):
    value: float
    low: float
    high: float
    best: bool
    tied: bool | None  # with the best, which has False itself; None if that was not tested


@dataclass(frozen=True)
class Column:
    heading: str
    matrix: str
    protocol: str
    metric: str
    cells: Mapping[str, Cell]  # by method
    is_mean: bool
    has_intervals: bool = False


@dataclass(frozen=True)
class Run:
    """A score table, and what it does not say about its run."""

    scores: pd.DataFrame
    suite: str | None = None
    protocols: Mapping[str, str] = field(default_factory=dict)  # their descriptions
    stands_for: Mapping[tuple[str, str], str] = field(default_factory=dict)  # by matrix and protocol
    developed_on: Collection[tuple[str, str]] = ()  # methods and matrices

    def asked(self, matrix: str, protocol: str) -> str:
        return self.stands_for.get((matrix, protocol), protocol)

    @cached_property
    def matrices(self) -> set[str]:
        return set(self.scores["matrix"])

    @cached_property
    def controls(self) -> set[str]:
        return set(self.scores.loc[self.scores["control"].astype(bool), "method"])


@dataclass(frozen=True)
class PaperTable:
    run: Run
    across: str  # the field in which the columns differ
    view: str  # "all" too if no column follows the view that was asked for
    columns: Sequence[Column]
    methods: Sequence[str]  # best first, the controls last

    @property
    def headline(self) -> Column:
        return next((column for column in self.columns if column.is_mean), self.columns[0])

    @property
    def groups(self) -> list[tuple[bool, list[str]]]:
        """The methods and then the controls, each with whether it is the latter."""
        both = [(c, [m for m in self.methods if (m in self.run.controls) == c]) for c in (False, True)]
        return [group for group in both if group[1]]

    @cached_property
    def _rows(self) -> pd.DataFrame:
        scores = self.run.scores
        own = {(column.matrix, column.protocol) for column in self.columns}
        return scores[[key in own for key in zip(scores["matrix"], scores["protocol"], strict=True)]]

    @cached_property
    def _marks(self) -> dict[str, set[str]]:
        marks: dict[str, set[str]] = defaultdict(set)
        for row in self._rows.drop_duplicates(["matrix", "method"]).to_dict("records"):
            own = marks[row["method"]]
            own.update(map(USE_MARKS.__getitem__, row.get("uses", ())), "n" * (row["reason"] == NOT_RERUN))
            matrices = self.run.matrices if row["matrix"] == self.run.suite else [row["matrix"]]
            own.update("d" for matrix in matrices if (row["method"], matrix) in self.run.developed_on)
        return marks

    def marks(self, method: str) -> str:
        return ",".join(letter for letter in FOOTNOTES if letter in self._marks[method])

    def footnotes(self, methods: Sequence[str]) -> list[str]:
        used = {letter for method in methods for letter in self._marks[method]}
        return [f"({letter}) {text}." for letter, text in FOOTNOTES.items() if letter in used]

    @property
    def subject(self) -> str:
        column = self.headline
        parts = {"protocol": f"under {self.run.asked(column.matrix, column.protocol)}"}
        parts["matrix"] = f"{'averaged over' if column.is_mean else 'on'} {column.matrix}"
        title = "Scores" if self.across == "metric" else _named(column.metric)
        rest = [parts[name] for name in ("matrix", "protocol") if name != self.across]
        view = f", view {self.view}" * (self.view != "all")
        return " ".join([title, *rest]) + view + f", by {self.across}" * (self.across != "metric")

    def caption(self) -> str:
        sentences = [f"{self.subject}.", *self._definitions(), *self._key()]
        for status, rows in self._rows[self._rows["status"] != "ok"].groupby("status", sort=False):
            sentences.append(f"{str(status).capitalize()}: {', '.join(rows['method'].unique())}.")
        return " ".join(sentences)

    def _definitions(self) -> Iterator[str]:
        metrics = list(dict.fromkeys(column.metric for column in self.columns))
        for metric in metrics:
            first, stop, rest = glossary.METRICS[metric].removesuffix(".").partition(". ")
            more = stop + rest if len(metrics) == 1 else ""
            yield f"{_named(metric)} ({direction(metric)}) is {_lower(first)}{more}."
        if self.view != "all":
            yield f"View {self.view}: {_lower(glossary.VIEWS[self.view])}"
        for protocol in dict.fromkeys(column.protocol for column in self.columns):
            if description := self.run.protocols.get(protocol):
                yield f"Protocol {protocol}: {_lower(description.split('. ')[0].removesuffix('.'))}."
        for column in self.columns:
            if (asked := self.run.asked(column.matrix, column.protocol)) != column.protocol:
                yield f"On {column.matrix}, {column.protocol} stands in for {asked}."
            if column.is_mean and self.across == "matrix":
                yield f"The average is unweighted, over the matrices of {column.matrix} with this metric."

    def _key(self) -> Iterator[str]:
        shown = [(c, c.cells.get(method)) for c in self.columns for method in self.methods]
        if any(cell.best for _, cell in shown if cell):
            yield "Bold: the best in its column."
        untested = {c.heading: 0 for c, cell in shown if cell and cell.tied is None and not cell.best}
        if len(untested) < len(self.columns):
            yield f"{DAGGER}: not significantly worse than the best (paired test, 5% level)."
        if untested:
            where = f" for {', '.join(untested)}" if len(untested) < len(self.columns) else ""
            yield f"Ties are not tested{where}."
        if not all(cell for _, cell in shown):
            yield "A dash: no score."
        yield from self.footnotes(self.methods)

    def pages(self) -> Iterator["PaperTable"]:
        """In parts of about equal size, each of which fits a page."""
        for columns in _parts(self.columns, MOST_COLUMNS):
            for methods in _parts(self.methods, MOST_ROWS):
                yield replace(self, columns=columns, methods=methods)


def _parts(items: Sequence[Any], most: int) -> Iterator[Sequence[Any]]:
    size = -(-len(items) // -(-len(items) // most))
    return (items[start : start + size] for start in range(0, len(items), size))


def _named(metric: str) -> str:
    return metric.upper() if metric in ("r2", "rmse", "mae", "ndcg@3") else metric.capitalize()


def _lower(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:] if sentence[1:2].islower() else sentence


def paper_tables(
    run: Run, rank_by: str = "skill", view: str = "all", across: str | None = None
) -> list[PaperTable]:
    """Enough tables to hold `rank_by` everywhere. If something has no skill, tables of regret follow."""
    check_board_options(rank_by, view)
    if across is not None and across not in ACROSS:
        raise unknown_name("kind of column", across, ACROSS)
    ok = run.scores[(run.scores["status"] == "ok") & run.scores["value"].notna()]
    several = [name for name in ("matrices", "protocols") if ok[ACROSS[name]].nunique() > 1]
    varying = ACROSS[across or [*several, "metrics"][0]]
    ranked, regrets = (_columns(run, ok, metric, view, varying) for metric in (rank_by, "regret"))
    if len(ok) and not ranked and not (rank_by == "skill" and regrets):
        raise InputError(f"No method has {rank_by} in the view {view}.")
    if varying == "metric":
        beside = RANKING_METRICS if ok["metric"].isin(RANKING_METRICS).all() else BESIDE
        ranked += [c for name in beside if name != rank_by for c in _columns(run, ok, name, view, varying)]
    elif rank_by == "skill" and _scored(regrets) - _scored(ranked):
        ranked += regrets
    together: dict[tuple[str, ...], list[Column]] = {}
    for column in ranked:
        shared = {"matrix": column.matrix, "protocol": run.asked(column.matrix, column.protocol)}
        shared |= {"metric": column.metric, varying: ""}
        together.setdefault(tuple(shared.values()), []).append(column)
    return [_table(run, varying, view, columns) for columns in together.values()]


def _scored(columns: Sequence[Column]) -> set[tuple[str, str, str]]:
    return {(column.matrix, column.protocol, method) for column in columns for method in column.cells}


def _columns(run: Run, ok: pd.DataFrame, metric: str, view: str, varying: str) -> list[Column]:
    boards: dict[tuple[str, str], dict[str, Cell]] = {}
    for row in select(ok, metric, view).to_dict("records"):
        best = bool(pd.notna(row["rank"]) and row["rank"] == 1)
        tied = None if pd.isna(row["tied"]) else bool(row["tied"]) and not best
        cell = Cell(row["value"], row["low"], row["high"], best, tied)
        boards.setdefault((row["matrix"], row["protocol"]), {})[row["method"]] = cell
    columns = []
    for (matrix, protocol), cells in boards.items():
        is_mean = matrix == run.suite
        heading = {"matrix": "average" if is_mean else matrix, "protocol": protocol, "metric": metric}[
            varying
        ]
        columns.append(Column(heading, matrix, protocol, metric, cells, is_mean))
    return columns


def _table(run: Run, across: str, view: str, columns: list[Column]) -> PaperTable:
    means = [column for column in columns if column.is_mean]
    headline = (means or columns)[0]
    few = len(columns) <= MOST_INTERVALS

    def place(method: str) -> tuple[bool, list[float], str]:
        losses = [
            -better(column.metric) * column.cells[method].value if method in column.cells else float("inf")
            for column in (headline, *columns[::-1])
        ]
        return method in run.controls, losses, method

    methods = sorted({method for column in columns for method in column.cells}, key=place)
    columns = [replace(column, has_intervals=few or column is headline) for column in columns]
    follows = any(view_of(column.metric, view) != view_of(column.metric, "all") for column in columns)
    return PaperTable(run, across, view if follows else "all", columns, methods)
