"""The class of our figures. It is a module of its own because importing Matplotlib takes a while."""

from typing import Any

import matplotlib.figure

from .figures import figure_bytes, saving, shown_width, styled


class Figure(matplotlib.figure.Figure):
    """It shows itself in a notebook without pyplot, and `savefig` gives a file fit for a paper."""

    whole = False  # nothing is drawn outside it, so saving need not measure it

    def savefig(self, *args: Any, **options: Any) -> None:
        with styled():
            super().savefig(*args, **saving(self) | options)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        png = figure_bytes(self, "png")
        return png, {"width": shown_width(png)}
