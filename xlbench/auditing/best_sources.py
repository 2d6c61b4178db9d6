"""The best sources, before and after the bias layer."""

import pandas as pd

from ..analysis.bias import bias_layer
from ..analysis.sources import source_rankings
from ..base.wording import glossed, listed
from ..core.matrix import Matrix
from ..display.figures import BLUE, MUTED, RED, legible
from ..report import Report, drawing
from .case import Case
from .findings import Finding, Row, figure, not_applicable

NAMED, DRAWN = 3, 10


def check_sources(case: Case) -> Finding:
    layer = bias_layer(case.matrix, harness=case.harness)
    table = source_rankings(case.matrix, harness=case.harness)
    if table["measured_rank"].nunique() < 2:
        return not_applicable("all sources do equally well")
    before, after = (table.sort_values(f"{kind}_rank", kind="stable") for kind in ("measured", "debiased"))
    shared, agreement = layer["r2"].iloc[0], table["measured_rank"].corr(table["debiased_rank"])

    def best(ordered: pd.DataFrame) -> str:
        return listed(map(glossed, ordered["name"][:NAMED], ordered["source"]))

    sentences = [
        f"As measured, the best sources are {best(before)}.",
        f"The bias layer (script, kinship, distance, Wikipedia size) explains {shared:.0%} of the variance.",
        f"After it, the best are {best(after)}.",
        f"The two rankings correlate by {figure(agreement)}. Neither depends on the method.",
    ]
    rows = [Row("bias layer", None, "r2", shared, headline=True)]
    for kind, ordered in (("measured", before), ("debiased", after)):
        ranks = zip(ordered["source"], ordered[f"{kind}_rank"], strict=True)
        rows += [Row(label, None, f"{kind} rank", float(rank)) for label, rank in ranks]

    def illustrate(report: Report) -> None:
        shown = table[(table["measured_rank"] <= DRAWN) | (table["debiased_rank"] <= DRAWN)][: 3 * DRAWN]
        _draw_ranks(shown, report)
        info = case.matrix.info
        caption = (
            f"All sources: each one's {info.metric} ({info.meaning['better']} is better) on an average "
            "target, after the bias layer, and on targets of other families"
        )
        report.table("audit-sources", _in_units(table, case.matrix), caption, folded=True)
        caption = f"The bias layer: the gain from one standard deviation of each descriptor{case.in_logs}"
        report.table("audit-bias-layer", layer.drop(columns="r2"), caption, folded=True)

    return Finding(sentences, rows, illustrate)


def _in_units(table: pd.DataFrame, matrix: Matrix) -> pd.DataFrame:
    levels = table[["measured", "debiased", "cross_family"]].copy()
    levels["debiased"] += matrix.scores.mean()  # which the layer took with it
    return table.assign(**{str(name): matrix.to_units(each.to_numpy()) for name, each in levels.items()})


def _draw_ranks(table: pd.DataFrame, report: Report) -> None:
    from matplotlib.ticker import MaxNLocator

    before, after = (table[f"{kind}_rank"].to_numpy(float) for kind in ("measured", "debiased"))
    rows = range(len(table))
    with drawing(5.2, 1 + 0.21 * len(table)) as chart:
        axes = chart.subplots()
        axes.hlines(rows, before, after, color=MUTED, lw=0.8)
        axes.plot(before, rows, "o", mfc="white", mec=BLUE, mew=1.3, ms=7, label="as measured")
        axes.plot(after, rows, "D", color=RED, ms=3.5, label="after the bias layer")
        names = map(glossed, table["name"], table["source"])
        axes.set_yticks(rows, [legible(name, limit=40) for name in names])
        axes.set(ylim=(len(table) - 0.4, -0.6), xlim=(0.3, None), xlabel="Rank as a source (1 is best)")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    report.figure("audit-sources", chart, f"The sources that are among the best {DRAWN}, before or after.")
