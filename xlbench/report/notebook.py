"""How objects show themselves in a notebook. All text is escaped."""

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..core.matrix import Matrix
from .charts import interval_chart
from .heatmaps import heatmap
from .tables import number
from .typesetting import html_block

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_ROWS, MOST_COLUMNS = 8, 10  # of a matrix


def table_html(before: Sequence[str], table: pd.DataFrame, after: Sequence[str] = ()) -> str:
    """A table between paragraphs. Its index is not shown."""
    above, below = ("".join(f"<p>{escape(text)}</p>" for text in part if text) for part in (before, after))
    cells = table.astype(object).map(number)
    return html_block(above + cells.to_html(index=False, border=0) + below)


def matrix_html(matrix: Matrix) -> str:
    """What it is, and its top left corner."""
    sources, targets = np.unique(matrix.source), np.unique(matrix.target)
    shown = np.isin(matrix.source, sources[:MOST_ROWS]) & np.isin(matrix.target, targets[:MOST_COLUMNS])
    cells = pd.Series(matrix.values[shown], [matrix.source[shown], matrix.target[shown]])
    corner = cells.unstack().reindex(index=sources[:MOST_ROWS], columns=targets[:MOST_COLUMNS])
    labels = dict(enumerate(matrix.labels))
    corner = corner.rename(index=labels, columns=labels).rename_axis("source \\ target").reset_index()
    rest = f"The first {len(corner)} sources and {corner.shape[1] - 1} targets. plot() shows them all."
    return table_html([matrix.summary, matrix.info.description], corner, [rest] * (not shown.all()))


def matrix_chart(matrix: Matrix) -> "Figure":
    return heatmap(matrix, title=matrix.name, **matrix.info.colour_bar)


def sources_chart(table: pd.DataFrame) -> "Figure":
    """The rows of a recommendation, with their intervals."""
    names = [f"{name} ({source})" for source, name in zip(table["source"], table["name"], strict=True)]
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
