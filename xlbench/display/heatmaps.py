"""A transfer matrix as a heatmap."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Ints, Mask
from ..languages import Language
from .families import OTHER_COLOUR, LanguageCells, family_axes, group_colours, groups_of
from .figures import INK, drawing, legible

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.image import AxesImage

GAP = "#c8c8c8"
MOST_WITH_VALUES, MOST_WITH_LABELS = 40, 110  # languages on an axis


def heatmap(
    cells: LanguageCells,
    values: ArrayLike | None = None,
    *,
    title: str = "",
    label: str = "",
    diverging: bool = False,
    log: bool = False,
    limits: tuple[float, float] | None = None,
    decimals: int | None = None,
    marked: ArrayLike | None = None,
    rows: Literal["source", "target"] = "source",
) -> "Figure":
    """A heatmap of sources and targets.

    One value for each of `cells`, a `Matrix` or `Pairs` (by default a matrix's own), ordered by family.

    `label` names the colour bar and `limits` is its range; a pointed end says that values lie beyond it.
    `diverging` colours are white at 0, and `log` colours follow ratios. `marked` is a mask of the cells that
    are measured, among predicted ones.
    """
    from matplotlib import colormaps
    from matplotlib.colors import LogNorm, Normalize

    shown = np.asarray(getattr(cells, "values", None) if values is None else values, float)
    groups = groups_of(cells.languages)
    step = 1 if rows == "source" else -1
    (down, across), ends = family_axes(cells)[::step], (cells.source, cells.target)[::step]
    y, x = (_positions(axis, len(groups))[end] for axis, end in zip((down, across), ends, strict=True))
    grid = np.full((len(down), len(across)), np.nan)
    grid[y, x] = shown
    low, high = limits or colour_range(shown, diverging, log)
    reach = max(abs(low), abs(high))
    longest = max(grid.shape)
    side = 0.36 if longest <= 12 else 0.27 if longest <= MOST_WITH_VALUES else min(0.13, 9.5 / longest)
    width, height = (max(side, min(0.13, 3 / count)) * count for count in grid.shape[::-1])

    with drawing(width, height, layout=False) as figure:
        axes = figure.add_axes((0, 0, 1, 1))
        image = axes.imshow(
            grid,
            cmap=colormaps["RdBu_r" if diverging else "viridis"].with_extremes(bad=GAP),
            norm=Normalize(-reach, reach) if diverging else (LogNorm if log else Normalize)(low, high),
            interpolation="nearest",
            aspect="auto",
        )
        axes.spines[:].set_visible(False)
        colours = group_colours([groups[i] for i in dict.fromkeys([*down, *across])])
        names = _names(cells.languages)
        for which, members, inches in (("y", down, height), ("x", across, width)):
            _label_axis(
                axes, which, [names[i] for i in members], [groups[i] for i in members], colours, inches
            )
        axes.set_ylabel(f"{rows.capitalize()} language")
        axes.set_xlabel("Target language" if rows == "source" else "Source language")
        axes.set_title(legible(title), loc="left")
        if longest <= MOST_WITH_VALUES:
            _write_values(axes, image, grid, side, _spelt(grid[np.isfinite(grid)], decimals, log))
        if marked is not None:
            mask = np.asarray(marked, bool)
            _mark(axes, x[mask], y[mask], side, in_corner=longest <= MOST_WITH_VALUES)
        _key(figure, image, label, (low, high), colours, marked is not None)
    return figure


def _names(languages: Sequence[Language]) -> list[str]:
    """Labels are cut short, but never so that two become the same."""
    short = [legible(language.label, language.name, 24) for language in languages]
    uses = Counter(short)
    return [
        name if uses[name] == 1 else legible(language.label, f"{language.name} ({language.script})")
        for name, language in zip(short, languages, strict=True)
    ]


def _positions(members: Ints, size: int) -> Ints:
    positions = np.zeros(size, int)
    positions[members] = np.arange(len(members))
    return positions


def _without_outliers(values: Floats, log: bool) -> Floats:
    known: Floats = values[np.isfinite(values)]
    if not len(known):
        return known
    scaled = np.log(known) if log else known
    first, last = np.quantile(scaled, [0.05, 0.95])
    near: Mask = abs(scaled - scaled.clip(first, last)) <= (2 * (last - first) or np.inf)
    return known[near]


def colour_range(values: Floats, diverging: bool, log: bool) -> tuple[float, float]:
    """From the least to the greatest, but for outliers that would leave all the others one colour."""
    known = _without_outliers(values, log)
    low, high = (float(known.min()), float(known.max())) if len(known) else (float(log),) * 2
    if diverging:
        low, high = min(low, 0.0), max(high, 0.0)
    return (low, high) if low < high else (low / 2, high * 2) if log else (low - 0.5, high + 0.5)


def _label_axis(
    axes: "Axes",
    which: str,
    names: Sequence[str],
    groups: Sequence[str],
    colours: dict[str, str],
    inches: float,
) -> None:
    """Every language's label where they fit; else the names of the groups, and lines between them."""
    axis, rule = (axes.xaxis, axes.axvline) if which == "x" else (axes.yaxis, axes.axhline)
    points = 72 * inches / len(names)
    ticks = [(float(i), name, group) for i, (name, group) in enumerate(zip(names, groups, strict=True))]
    size = min(8.0, 0.85 * points)
    if len(names) > MOST_WITH_LABELS:
        ticks, size, start = [], 7.0, 0
        for group, members in groupby(groups):
            count = len(list(members))
            if count * points >= size:
                ticks.append((start + (count - 1) / 2, legible(group.split(": ")[-1], limit=24), group))
                for edge in (start, start + count):
                    rule(edge - 0.5, color="white", lw=0.4)
            start += count
    upright = which == "y" or all(len(name) * size * 0.6 < points for _, name, _ in ticks)
    axis.set_ticks([tick[0] for tick in ticks], [tick[1] for tick in ticks])
    axis.set_tick_params(length=0, pad=2.5, labelsize=size, labelrotation=0 if upright else 90)
    for text, (_, _, group) in zip(axis.get_ticklabels(), ticks, strict=True):
        text.set_color(colours.get(group, OTHER_COLOUR))


def _spelt(values: Floats, decimals: int | None, log: bool) -> list[str]:
    """With the digits that the usual values need: an outlier must not round them away."""
    if decimals is None:
        largest = np.abs(_without_outliers(values, log)).max(initial=0)
        if log or largest >= 1e5 or 0 < largest < 0.01:
            return [f"{value:.0f}" if 100 <= abs(value) < 1e5 else f"{value:z.3g}" for value in values]
        most = sum(largest < bound for bound in (30, 3, 0.3))
        decimals = next((fewer for fewer in range(most) if np.allclose(values.round(fewer), values)), most)
    return [f"{value:z.{decimals}f}" for value in values]


def _write_values(axes: "Axes", image: "AxesImage", grid: Floats, side: float, texts: Sequence[str]) -> None:
    """As one collection of outlines, which draws ten times as fast as a text for each cell."""
    from matplotlib.collections import PathCollection
    from matplotlib.textpath import TextPath
    from matplotlib.transforms import Affine2D

    y, x = np.nonzero(np.isfinite(grid))
    if not len(y):
        return
    size = min(7.5, 72 * side / (0.68 * max(map(len, texts))))
    outlines = {}
    for text in set(texts):
        outline = TextPath((0, 0), text.replace("-", "−"), size=size)
        middle = (outline.vertices[:, 0].min() + outline.vertices[:, 0].max()) / 2
        outlines[text] = outline.transformed(Affine2D().translate(-middle, -0.36 * size))
    is_dark = image.to_rgba(grid[y, x])[:, :3] @ [0.299, 0.587, 0.114] < 0.52
    collection = PathCollection(
        [outlines[text] for text in texts],
        sizes=[1],
        offsets=np.column_stack([x, y]),
        offset_transform=axes.transData,
        transform=Affine2D(),
        facecolors=["white" if dark else INK for dark in is_dark],
        linewidths=0,
    )
    axes.add_collection(collection, autolim=False)


def _mark(axes: "Axes", x: Ints, y: Ints, side: float, in_corner: bool) -> None:
    shift, diameter = (0.34, 0.17 * 72 * side) if in_corner else (0, 0.42 * 72 * side)
    marks = axes.scatter(x + shift, y - shift, diameter**2, "white", edgecolors=INK, linewidths=diameter / 7)
    marks.set_rasterized(len(x) > 5000)


def _key(
    figure: "Figure",
    image: "AxesImage",
    label: str,
    limits: tuple[float, float],
    colours: dict[str, str],
    marked: bool,
) -> None:
    """The colour bar and, to its right, the families."""
    from matplotlib.colors import LogNorm
    from matplotlib.lines import Line2D
    from matplotlib.ticker import LogFormatter

    width, height = figure.get_size_inches()
    length = min(1, 3 / height)
    values = np.asarray(image.get_array())
    below, above = (values < limits[0]).any(), (values > limits[1]).any()
    bar = figure.colorbar(
        image,
        cax=figure.add_axes((1 + 0.15 / width, 1 - length, 0.13 / width, length)),
        extend=("both" if above else "min") if below else "max" if above else "neither",
    )
    if isinstance(image.norm, LogNorm):  # the default labels are mathematics, which the style turns off
        bar.ax.yaxis.set_major_formatter("{x:g}")
        bar.ax.yaxis.set_minor_formatter(LogFormatter(minor_thresholds=(2, 0.5)))
    bar.ax.set_ylim(*limits)
    bar.set_label("\n".join(map(legible, label.splitlines())))
    bar.ax.spines[:].set_visible(False)
    entries = {legible(group, limit=36): (colour, "s", colour) for group, colour in colours.items()}
    entries["no value"] = (GAP, "s", GAP)
    if marked:
        entries["measured (no dot: predicted)"] = ("white", "o", INK)
    handles = [
        Line2D([], [], ls="", mfc=face, marker=shape, mec=edge) for face, shape, edge in entries.values()
    ]
    below_bar = height >= 3.3 + 0.17 * len(entries)
    corner = (1 + 0.07 / width, 1 - 3.2 / height) if below_bar else (1 + 1.15 / width, 1)
    figure.legend(
        handles,
        entries,
        loc="upper left",
        bbox_to_anchor=corner,
        borderaxespad=0,
        handletextpad=0.1,
        fontsize=7.5,
    )
