"""One style for all figures, and a figure as bytes."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from io import BytesIO
from typing import TYPE_CHECKING, Any, Literal
from unicodedata import bidirectional

from anyascii import anyascii

from ..base.terminal import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure as AnyFigure

    from .canvas import Figure

DPI = 200
INK, MUTED, BLUE, RED = "#1a1a1a", "#6b6b6b", "#0b69a8", "#c0392b"
STYLE = {
    "text.parse_math": False,  # a label with dollar signs stays text
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "legend.fontsize": 8,
    "legend.frameon": False,
}


def styled() -> AbstractContextManager[Any]:
    import matplotlib.style

    return matplotlib.style.context(["default", STYLE])


@contextmanager
def drawing(width: float, height: float, *, layout: bool = True) -> Iterator["Figure"]:
    """A new figure, sized in inches. Draw inside the block: the style holds there, and is undone after."""
    from .canvas import Figure

    with styled():
        yield Figure(figsize=(width, height), layout="constrained" if layout else None)


def figure_bytes(figure: "AnyFigure", format: Literal["png", "pdf"]) -> bytes:
    """A figure as the bytes of a file. The same figure always gives the same bytes."""
    buffer = BytesIO()
    undated = {"CreationDate": None} if format == "pdf" else None
    with styled():
        figure.savefig(buffer, format=format, metadata=undated, **saving(figure))
    return buffer.getvalue()


def quick_files(name: str, figure: "AnyFigure") -> dict[str, bytes]:
    """PNG and PDF. The PDF's letters are outlines, because embedding a font takes eight times as long."""
    from matplotlib.patheffects import Normal
    from matplotlib.text import Text

    png = figure_bytes(figure, "png")  # which also makes the ticks
    for text in figure.findobj(Text):
        text.set_path_effects([Normal()])
    return {f"{name}.png": png, f"{name}.pdf": figure_bytes(figure, "pdf")}


def saving(figure: "AnyFigure") -> dict[str, Any]:
    cropped = {} if getattr(figure, "whole", False) else {"bbox_inches": "tight", "pad_inches": 0.06}
    return {"dpi": DPI, **cropped}


def shown_width(png: bytes) -> int:
    """In CSS pixels, at which the figure's text is about as large as a caption's."""
    return round(int.from_bytes(png[16:20]) * 0.58)  # a PNG's header holds its width there


def inches_of(text: str, points: float) -> float:
    """The width of a line of text."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties(family="DejaVu Sans", size=points)
    return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 72)


def legible(text: str, otherwise: str | None = None, limit: int = 80) -> str:
    """Text for a figure: one line, cut in the middle if it is long, since names often differ at their ends.

    If some letter cannot be drawn, it is `otherwise`; without that, such letters are transliterated.
    """
    from matplotlib import font_manager

    font = font_manager.get_font(font_manager.findfont("DejaVu Sans"))

    def drawable(letter: str) -> bool:
        """Matplotlib before 3.11 sets every script from left to right."""
        return bool(font.get_char_index(ord(letter))) and bidirectional(letter) not in ("R", "AL")

    text = printable(text)
    if otherwise and not all(map(drawable, text)):
        return legible(otherwise, limit=limit)
    drawn = "".join(letter if drawable(letter) else anyascii(letter) for letter in text)
    return drawn if len(drawn) <= limit else f"{drawn[: limit // 2]}…{drawn[limit // 2 + 1 - limit :]}"
