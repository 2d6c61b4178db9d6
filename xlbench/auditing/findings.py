"""What a check finds, and the words for numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..report import Report
from ..scoring.metrics import better


@dataclass(frozen=True)
class Row:
    """One figure. Those that are a `headline` make the short table."""

    item: str
    view: str | None
    metric: str
    value: float
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan
    headline: bool = False


@dataclass(frozen=True, eq=False)
class Finding:
    """`illustrate` adds tables and figures to a report.

    `evidence` is 1 for the method, -1 against it, 0 for neither, and None if nothing was tested.
    """

    sentences: Sequence[str]
    rows: Sequence[Row] = ()
    illustrate: Callable[[Report], None] | None = field(default=None, repr=False)
    status: Literal["ok", "not-applicable", "failed"] = "ok"
    evidence: int | None = None
    close_call: bool = False  # more replicates could turn the evidence


def not_applicable(reason: str) -> Finding:
    return Finding([f"Does not apply: {reason}."], status="not-applicable")


def figure(value: float) -> str:
    if not np.isfinite(value):
        return "undefined"
    return f"{value:.1g}" if 1e-9 < abs(value) < 0.005 else f"{value:z.2f}"


def directed(metric: str) -> str:
    """A metric's name, with a warning where lower is better."""
    return metric + " (lower is better)" * (better(metric) < 0)


def with_interval(value: float, low: float, high: float) -> str:
    if np.isnan(low):
        return figure(value)
    return f"{figure(value)} [{figure(low)}, {figure(high)}]"
