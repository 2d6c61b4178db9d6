"""A paper's table as figures. They place everything themselves: a layout engine takes far longer."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from ..base.terminal import wrap
from ..display.figures import BLUE, INK, MUTED, drawing, inches_of, legible
from ..scoring.metrics import IN_UNITS, better
from .board import direction, score_text
from .charts import readable_range
from .paper_tables import DAGGER, Column, PaperTable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

ROW, SIZE = 0.2, 8  # inches, points
MOST_PANELS = 4


def board_chart(table: PaperTable) -> "Figure":
    """The headline column's scores with their intervals; without a suite's mean, the first few matrices'."""
    from matplotlib.ticker import MaxNLocator

    side_by_side = table.across == "matrix" and not table.headline.is_mean
    columns = table.columns[:MOST_PANELS] if side_by_side else [table.headline]
    methods = [method for method in table.methods if any(method in column.cells for column in columns)]
    width = 3.4 if len(columns) == 1 else 5.4 / len(columns)
    key = f"Filled: the best{', and ties with it' * _tested(columns)}. Lines: 95% intervals."
    with _rows(table, methods, [width] * len(columns), key, top=0.3, bottom=0.5) as (figure, panels):
        for axes, column in zip(panels, columns, strict=True):
            rows = [(y, column.cells[name]) for y, name in enumerate(methods) if name in column.cells]
            y, (value, low, high) = [y for y, _ in rows], np.array([cell[:3] for _, cell in rows], float).T
            colours = [MUTED if methods[row] in table.run.controls else BLUE for row in y]
            faces = [
                c if cell.best or cell.tied else "white" for c, (_, cell) in zip(colours, rows, strict=True)
            ]
            axes.hlines(range(len(methods)), 0, 1, "#ececec", lw=0.5, transform=axes.get_yaxis_transform())
            axes.hlines(y, low, high, colours, lw=1.2)
            axes.scatter(value, y, 22, faces, edgecolors=colours, linewidths=1, zorder=3)
            axes.set_xlim(readable_range(value, np.concatenate([low, high])))
            if column.metric.endswith("skill"):
                axes.axvline(0, color=MUTED, lw=0.7, ls="--")
            axes.xaxis.set_major_locator(MaxNLocator(6 if len(columns) == 1 else 3, steps=[1, 2, 5, 10]))
            where = f"mean over {column.matrix}" if column.is_mean else column.matrix
            axes.set_title(legible(where, limit=int(width * 13)), size=9, y=1)
        headline = table.headline
        protocol = table.run.asked(headline.matrix, headline.protocol)
        middle = (panels[0].get_position().x0 + panels[-1].get_position().x1) / 2
        label = f"{headline.metric} under {protocol}{f', view {table.view}' * (table.view != 'all')}"
        below = panels[0].get_position().y0 - 0.38 / figure.get_figheight()
        figure.text(middle, below, legible(f"{label} ({direction(headline.metric)})"), ha="center", size=SIZE)
    return figure


def grid_chart(table: PaperTable) -> "Figure":
    """Every cell of the table. Skill is coloured by its size, any other metric by its place in its column."""
    from matplotlib import colormaps

    columns, methods = table.columns, table.methods
    headings = [legible(column.heading, limit=32) for column in columns]
    longest, step = max(inches_of(heading, SIZE) for heading in headings), 0.56
    slanted = longest > step - 0.04
    top = 0.45 + longest * 0.62 * slanted
    right = max(0.1 + longest * 0.8 * slanted - step / 2, 0.1)
    title = legible(table.subject)
    key = " ".join(dict.fromkeys(f"{column.metric}: {direction(column.metric)}." for column in columns))
    key += f" Bluer is better. Bold: the best.{f' {DAGGER}: tied with it.' * _tested(columns)}"
    right = max(right, inches_of(title, 9) + 0.1 - step * len(columns))
    with _rows(table, methods, [step * len(columns)], key, top, 0.08, right) as (figure, [axes]):
        shades = np.full((len(methods), len(columns)), np.nan)
        for x, (column, heading) in enumerate(zip(columns, headings, strict=True)):
            gains = np.array([cell.value for cell in column.cells.values()]) * better(column.metric)
            for y, cell in enumerate(map(column.cells.get, methods)):
                if cell is None:
                    axes.text(x, y, "–", ha="center", va="center_baseline", size=SIZE, color=MUTED)
                    continue
                shades[y, x] = cell.value
                if not column.metric.endswith("skill"):
                    shades[y, x] = (cell.value * better(column.metric) - gains.min()) / (np.ptp(gains) or 1)
                text = score_text(cell.value, 2, column.metric in IN_UNITS).replace("-", "−")
                text += DAGGER * bool(cell.tied)
                weight = "bold" if cell.best else "normal"
                axes.text(x, y, text, ha="center", va="center_baseline", size=SIZE, weight=weight, color=INK)
            place = {"rotation": 35, "ha": "left"} if slanted else {"ha": "center"}
            axes.text(x - 0.15 * slanted, -0.85, heading, size=SIZE, rotation_mode="anchor", **place)
        edges = (np.arange(count + 1) - 0.5 for count in shades.shape[::-1])
        palette = colormaps["RdBu"]  # its pale middle, on which black can be read
        axes.pcolormesh(*edges, shades.clip(-1, 1), cmap=palette, vmin=-1.7, vmax=1.7, ec="white", lw=0.5)
        axes.set_xlim(-0.5, len(columns) - 0.5)
        axes.set_axis_off()
        height = figure.get_figheight()
        figure.text(axes.get_position().x0, 1 - 0.19 / height, title, size=9)
    return figure


def _tested(columns: Sequence[Column]) -> bool:
    return any(cell.tied is not None for column in columns for cell in column.cells.values())


@contextmanager
def _rows(
    table: PaperTable,
    methods: Sequence[str],
    widths: Sequence[float],
    key: str,
    top: float,
    bottom: float,
    right: float = 0.2,
) -> Iterator[tuple["Figure", list["Axes"]]]:
    """Panels that share a row for each method, with the names at the left. Sizes are in inches."""
    names = [
        legible(name, limit=48) + (f" ({marks})" if (marks := table.marks(name)) else "") for name in methods
    ]
    left, gap = 0.2 + max(inches_of(name, SIZE) for name in names), 0.2
    width = left + sum(widths) + gap * (len(widths) - 1) + right
    key += " Grey: controls." * bool(table.run.controls & set(methods))
    footnotes = (note.replace(" ", "\N{NO-BREAK SPACE}", 1) for note in table.footnotes(methods))
    notes = wrap(" ".join([key, *footnotes]), int(width * 19))
    bottom += 0.05 + 0.115 * len(notes)
    height = top + ROW * len(methods) + bottom
    with drawing(width, height, layout=False) as figure:
        figure.whole = True
        panels = []
        for inches in widths:
            box = (left / width, bottom / height, inches / width, ROW * len(methods) / height)
            axes = figure.add_axes(box, ylim=(len(methods) - 0.5, -0.5))
            axes.yaxis.set_visible(False)
            axes.spines["left"].set_visible(False)
            panels.append(axes)
            left += inches + gap
        beside = panels[0].get_yaxis_transform()
        for y, (method, name) in enumerate(zip(methods, names, strict=True)):
            colour = MUTED if method in table.run.controls else INK
            at = -0.08 / widths[0]
            panels[0].text(
                at, y, name, transform=beside, ha="right", va="center_baseline", size=SIZE, color=colour
            )
        figure.text(0.08 / width, 0.05 / height, "\n".join(notes), size=6.5, va="bottom")
        yield figure, panels
