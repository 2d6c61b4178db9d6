"""A recommendation as people read it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from ..base.terminal import align, fit, printable
from ..base.wording import glossed, listed
from ..display.notebook import table_html

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDTH = 80
NUMBERS = ("score", "measured", "gap", "chance")


@dataclass(frozen=True, eq=False, repr=False)
class Recommendation:
    """The table of `recommend`, with paragraphs on what it ranks and on how far to trust it."""

    table: pd.DataFrame
    heading: Sequence[str]
    remarks: Sequence[str]

    def text(self, width: int = WIDTH) -> str:
        """As the command prints it."""
        shown, keys = self.rounded(), ["target"] * (self.table["target"].nunique() > 1) + ["rank"]
        numbers = [*keys, "source", *(name for name in NUMBERS if any(shown[name]))]
        blocks = ["\n".join(fit(printable(line), width) for line in self.heading)]
        for columns in (numbers, [*keys, "why"]):
            rows = [columns, *shown[columns].map(printable).to_numpy().tolist()]
            blocks.append("\n".join(align(rows, [name in ("rank", *NUMBERS) for name in columns], width)))
        return "\n\n".join([*blocks, *(fit(printable(line), width) for line in self.remarks)])

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        targets, sources = (listed(self.table[end].unique(), 3) for end in ("target", "source"))
        return f"<Recommendation for {targets}: {sources}>"

    def _repr_html_(self) -> str:
        shown = self.rounded()
        return table_html(self.heading, shown.loc[:, (shown != "").any()], self.remarks)

    def plot(self) -> "Figure":
        """The sources with their intervals."""
        from ..report.charts import sources_chart

        return sources_chart(self.table)

    def rounded(self) -> pd.DataFrame:
        """The table as text, with no more digits than its intervals support."""
        table = self.table
        widths = (table["gap_high"] - table["gap_low"]).dropna()
        widths = widths if widths.any() else (table["high"] - table["low"]).dropna()
        exact = (table["low"] == table["high"]) & table["measured"].notna()
        digits = max(0, 1 - math.floor(math.log10(widths[widths > 0].median()))) if widths.any() else None

        def number(value: float, digits: int | None = digits) -> str:
            return "" if pd.isna(value) else f"{value:z.4g}" if digits is None else f"{value:z.{digits}f}"

        def span(low: float, high: float) -> str:
            return f"{number(low)} to {number(high)}" if high > low else number(low, None) if low else ""

        return pd.DataFrame(
            {
                "target": table["target"],
                "rank": table["rank"].map(str),
                "source": list(map(glossed, table["name"], table["source"])),
                "score": table["predicted"].mask(exact).map(number),
                "measured": [number(value, None) for value in table["measured"]],
                "gap": list(map(span, table["gap_low"], table["gap_high"])),
                "chance": table["chance_best"].map(_percent),
                "why": table["reasons"],
            }
        )


def _percent(chance: float) -> str:
    if pd.isna(chance):
        return ""
    if 0 < chance < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= chance < 1 else f"{chance:.0%}"
