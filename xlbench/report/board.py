"""The score table as boards for people: one for each matrix, a row a method."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd

from ..base.errors import InputError, unknown_name
from ..base.terminal import align, cells_in, fit, printable
from ..core.interfaces import USES
from ..scoring.metrics import IN_UNITS, MACRO_METRICS, METRICS, RANKING_METRICS, RANKING_VIEW, VIEWS, better

BESIDE = ("skill", "pearson", "within-skill", "regret")
USE_MARKS = dict(zip(USES, "cmos", strict=True))
RANKABLE = [metric for metric in (*METRICS, *MACRO_METRICS) if better(metric)]


@dataclass(frozen=True, eq=False)
class Board:
    """`rows` is by method, best first: control, reason, rank, tied, `metric`, low, high, other scores."""

    matrix: str
    protocol: str
    view: str
    metric: str
    rows: pd.DataFrame
    other_protocols: Sequence[str]
    problems: pd.DataFrame  # method, protocol, status and reason
    uses: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # of the methods that use anything


def check_board_options(rank_by: str, view: str) -> None:
    if rank_by not in RANKABLE:
        raise unknown_name("metric to rank by", rank_by, RANKABLE)
    if view not in VIEWS:
        raise unknown_name("view", view, VIEWS)


def make_boards(scores: pd.DataFrame, rank_by: str = "skill", view: str = "all") -> Iterator[Board]:
    """Ranked under each matrix's first protocol that has the metric; the other protocols stand beside it."""
    for matrix, table in scores.groupby("matrix", sort=False):
        ok = table[table["status"] == "ok"]
        ranks_only = len(ok) and ok["metric"].isin(RANKING_METRICS).all()
        metric = "regret" if rank_by == "skill" and ranks_only else rank_by
        ranked = select(ok, metric, view)
        if len(ok) and not len(ranked):
            usable = [name for name in RANKABLE if len(select(ok, name, view))]
            remedy = f"--rank-by takes {', '.join(usable)} here" if usable else "Choose another --view"
            raise InputError(f"No protocol that ran on {matrix} has {metric} in the view {view}. {remedy}.")
        protocol, *others = ranked["protocol"].unique() if len(ranked) else table["protocol"].unique()[:1]
        main = ok[ok["protocol"] == protocol]
        rows = main.drop_duplicates("method").set_index("method")[["control", "reason"]]
        rows = rows.join(
            select(main, metric, view).set_index("method")[["rank", "tied", "value", "low", "high"]]
        )
        rows = rows.rename(columns={"value": metric})
        beside = RANKING_METRICS if ranks_only else BESIDE
        columns = {name: select(main, name, view) for name in beside if name != metric}
        columns |= {other: ranked[ranked["protocol"] == other] for other in others}
        for name, column in columns.items():
            if len(column):
                rows[name] = column.set_index("method")["value"]
        rows = rows.sort_values([*(["regret"] if "regret" in rows else []), "method"])
        rows = rows.sort_values(metric, ascending=better(metric) < 0, kind="stable")
        problems = table.loc[table["status"] != "ok", ["method", "protocol", "status", "reason"]]
        uses = dict(zip(main["method"], main.get("uses", ()), strict=False))
        uses = {method: each for method, each in uses.items() if each}
        yield Board(str(matrix), protocol, view_of(metric, view), metric, rows, others, problems, uses)


def boards_of_run(scores: pd.DataFrame, rank_by: str, view: str) -> Iterator[Board]:
    """A protocol that only ranks has no skill to set beside the others', so it gets boards of its own."""
    ok = scores[scores["status"] == "ok"]
    with_skill = ok.loc[~ok["metric"].isin(RANKING_METRICS), "protocol"]
    apart = scores["protocol"].isin({*ok["protocol"]} - {*with_skill} if len(with_skill) else ())
    for part in (scores[~apart], scores[apart]) if rank_by == "skill" else [scores]:
        yield from make_boards(part, rank_by, view)


def view_of(metric: str, asked: str) -> str:
    """Some metrics exist in one view only, which then stands in for the others."""
    return RANKING_VIEW if metric in RANKING_METRICS else "all" if metric in MACRO_METRICS else asked


def select(scores: pd.DataFrame, metric: str, view: str) -> pd.DataFrame:
    return scores[(scores["metric"] == metric) & (scores["view"] == view_of(metric, view))]


def direction(metric: str) -> str:
    return f"{'higher' if better(metric) > 0 else 'lower'} is better"


def rank_cells(ranks: Iterable[Any], tied: Iterable[Any]) -> list[str]:
    """A board's ranks as text: "2=" if tied with the best, "" if unranked. The best alone is no tie."""
    ties = [pd.notna(each) and bool(each) for each in tied]
    mark = "=" if sum(ties) > 1 else ""
    return ["" if pd.isna(rank) else f"{rank}{mark * tie}" for rank, tie in zip(ranks, ties, strict=True)]


def board_heading(board: Board, suite: str | None = None) -> str:
    title = f"{board.matrix}, mean over its matrices" if board.matrix == suite else board.matrix
    return f"{title}: {board.metric} under {board.protocol}, view {board.view}"


def board_text(board: Board, width: int) -> str:
    """If the other protocols do not fit beside the first, they stand below it."""
    parts, notes = [], []
    if len(board.rows):
        columns = _columns(board)
        others = [name for name in board.other_protocols if name in columns]
        if others and max(map(cells_in, _aligned(columns).split("\n"))) > width:
            below = {name: columns[name] for name in ("#", "method")} | {n: columns.pop(n) for n in others}
            parts += [_aligned(columns, width), _aligned(below, width)]
        else:
            parts.append(_aligned(columns, width))
        ties = "= tied with the best" if board.rows["tied"].notna().any() else "ties are not tested"
        legend = f"{ties}   * control" + (f"   {', '.join(others)}: {board.metric}" if others else "")
        lines = [legend, *(f"! {mark}" for mark in board.rows["reason"].dropna().unique())]
        if marks := [name for name in USES if any(name in each for each in board.uses.values())]:
            lines.append("uses: " + "   ".join(f"{USE_MARKS[name]} {name}" for name in marks))
        notes.append(lines)
    for (status, reason), group in board.problems.groupby(["status", "reason"], sort=False):
        names = ", ".join(group["method"].unique())
        if group["method"].isin(board.rows.index).any() or (status == "failed" and len(group) == 1):
            names += f" under {', '.join(group['protocol'].unique())}"
        notes.append([f"{status}: {names}", f"  {reason}"])
    return "\n\n".join([*parts, *(fit("\n".join(map(printable, lines)), width) for lines in notes)])


def _columns(board: Board) -> dict[str, list[str]]:
    rows, score = board.rows, partial(score_text, in_units=board.metric in IN_UNITS)
    columns = {
        "#": [cell or "-" for cell in rank_cells(rows["rank"], rows["tied"])],
        "method": [
            printable(str(name)) + " *" * bool(control) + " !" * pd.notna(mark)
            for name, control, mark in zip(rows.index, rows["control"], rows["reason"], strict=True)
        ],
        board.metric: [score(value) for value in rows[board.metric]],
        "95% interval": [
            "" if pd.isna(low) else f"[{score(low, 2):>5}, {score(high, 2):>5}]"
            for low, high in zip(rows["low"], rows["high"], strict=True)
        ],
    }
    if board.uses:
        columns["uses"] = [
            "".join(map(USE_MARKS.__getitem__, board.uses.get(name, ()))) for name in rows.index
        ]
    for name in rows.columns[list(rows.columns).index("high") + 1 :]:
        columns["within" if name == "within-skill" else name] = list(
            map(score if name in board.other_protocols else score_text, rows[name])
        )
    return columns


def _aligned(columns: dict[str, list[str]], width: int | None = None) -> str:
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    return "\n".join(align(rows, [name not in ("#", "method", "uses") for name in columns], width, keys=2))


def score_text(value: float, decimals: int = 3, in_units: bool = False) -> str:
    if pd.isna(value):
        return "-"
    if in_units and 0 < abs(value) < 0.1:
        return f"{value:#.{decimals}g}"
    if abs(value) < 10:
        return f"{value:z.{decimals}f}"
    return f"{value:.{int(abs(value) < 100)}f}" if abs(value) < 1e5 else f"{value:.3g}"
