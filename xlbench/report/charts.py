"""Histograms of null distributions, and values with their intervals."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..base.arrays import Floats
from ..base.wording import glossed
from ..display.figures import BLUE, INK, MUTED, RED, drawing, legible

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def null_histogram(panels: Mapping[str, tuple[ArrayLike, float]], *, bins: int = 25) -> "Figure":
    """Histograms of permutation tests, from {axis label: (the null's replicates, the observed value)}."""
    from matplotlib.ticker import MaxNLocator

    with drawing(1 + 2.8 * len(panels), 2.7) as figure:
        row = figure.subplots(1, len(panels), squeeze=False)[0]
        for axes, (label, (replicates, observed)) in zip(row, panels.items(), strict=True):
            null = np.asarray(replicates, float)
            null = null[np.isfinite(null)]
            axes.hist(null, bins, color="#9dbfdb", edgecolor="white", linewidth=0.4)
            axes.axvline(null.mean(), color=INK, ls="--", lw=1, label=f"null mean {null.mean():z.3f}")
            axes.axvline(observed, color=RED, lw=1.6, label=f"observed {observed:z.3f}")
            axes.set_xlabel("\n".join(map(legible, label.splitlines())))
            axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
            axes.xaxis.set_major_locator(MaxNLocator(5))
            axes.legend(
                loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, columnspacing=1, handlelength=1.5
            )
        row[0].set_ylabel("Replicates")
    return figure


def interval_chart(
    names: Sequence[str],
    values: ArrayLike,
    low: ArrayLike | None = None,
    high: ArrayLike | None = None,
    *,
    label: str,
    reference: float | None = 0.0,
) -> "Figure":
    """A dot for each name, from the top down, with a line from `low` to `high` and one at `reference`."""
    with drawing(5.2, 0.7 + 0.21 * len(names)) as figure:
        axes = figure.subplots()
        rows = np.arange(len(names))
        if reference is not None:
            axes.axvline(reference, color=MUTED, lw=0.8, ls="--")
        if low is not None and high is not None:
            axes.hlines(rows, np.asarray(low, float), np.asarray(high, float), color=BLUE, lw=1.2)
            dots = np.append(np.asarray(values, float), [] if reference is None else reference)
            if np.isfinite(dots).any():
                axes.set_xlim(readable_range(dots[np.isfinite(dots)], np.append(low, high).astype(float)))
        axes.plot(np.asarray(values, float), rows, "o", color=BLUE, ms=4.5)
        axes.set_yticks(rows, [legible(name, limit=40) for name in names])
        axes.set(ylim=(len(names) - 0.4, -0.6), xlabel=legible(label))
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="y", color="#e6e6e6", lw=0.5)
        axes.set_axisbelow(True)
        axes.spines["left"].set_visible(False)
    return figure


def readable_range(values: Floats, bounds: Floats) -> tuple[float, float]:
    """All the dots, and the intervals as far as they leave the dots readable."""
    spread = float(np.ptp(values)) or 1.0
    known = np.concatenate([values, bounds[np.isfinite(bounds)]])
    reach = max(spread, float(np.median(np.abs(known - np.median(values))))) * 3
    low, high = max(known.min(), values.min() - reach), min(known.max(), values.max() + reach)
    margin = 0.05 * ((high - low) or 1)
    return low - margin, high + margin


def sources_chart(table: pd.DataFrame) -> "Figure":
    """The rows of a recommendation, with their intervals."""
    names = list(map(glossed, table["name"], table["source"]))
    if table["target"].nunique() > 1:
        names = [f"{name} → {target}" for name, target in zip(names, table["target"], strict=True)]
    if table["predicted"].notna().any():
        label = "Predicted score, with its 90% interval"
        return interval_chart(
            names, table["predicted"], table["low"], table["high"], label=label, reference=None
        )
    if table["chance_best"].notna().any():
        return interval_chart(names, table["chance_best"], label="Chance of being the best source")
    return interval_chart(names, table["rank"], label="Rank", reference=None)
