"""The records of `ablate`, as tables and verdicts for people."""

from collections.abc import Iterator

import pandas as pd

from .tables import escape_markdown, number, to_markdown

COLUMNS = ["matrix", "provider", "setting", "protocol", "metric", "value", "low", "high"]
SHOWN = ["skill", "within-skill", "regret"]


def meaning(method: str) -> str:
    return (
        "Alone: the control's source and target effects plus the provider, against the control. "
        f"Added: {method} with the provider, against without it. "
        "Above 0 is better, for regret too."
    )


def legend(method: str) -> str:
    return f"{meaning(method)} * marks a paired 95% interval that excludes 0."


def verdict(low: float, high: float) -> str:
    return (
        "not tested" if pd.isna(low) else "helps" if low > 0 else "hurts" if high < 0 else "no clear effect"
    )


def headline(table: pd.DataFrame) -> pd.DataFrame:
    """A suite's means, or else the rows of every matrix."""
    means = table[table["matrix"] == table.attrs["suite"]]
    rows = means if len(means) else table
    return rows[rows["metric"].isin(SHOWN)]


def verdicts(rows: pd.DataFrame) -> pd.DataFrame:
    """Of one matrix and protocol. The verdict rests on one metric, so that it errs at the nominal rate."""
    metrics = [metric for metric in ("skill", "regret") if (rows["metric"] == metric).any()]
    lines = []
    for (provider, setting), own in rows.groupby(["provider", "setting"], sort=False):
        by_metric = own.set_index("metric").reindex(metrics)
        line = {"provider": provider, "setting": setting}
        for metric, (value, low, high) in zip(metrics, by_metric[COLUMNS[-3:]].to_numpy(), strict=True):
            line[metric] = _marked(value, low, high)
            if metric == metrics[0]:
                line["95% interval"] = "" if pd.isna(low) else f"{number(low)} to {number(high)}"
                line["verdict"] = verdict(low, high)
        lines.append(line)
    return pd.DataFrame(
        lines, columns=["provider", "setting", *metrics[:1], "95% interval", "verdict", *metrics[1:]]
    )


def as_markdown(table: pd.DataFrame) -> str:
    """A table for each metric, with the protocols side by side."""
    return "\n\n".join([escape_markdown(legend(table.attrs["method"])), *_parts(headline(table))]) + "\n"


def _parts(rows: pd.DataFrame) -> Iterator[str]:
    rows = rows.assign(cell=[_marked(*each) for each in rows[COLUMNS[-3:]].to_numpy()])
    for matrix, of_matrix in rows.groupby("matrix", sort=False):
        for metric in ("skill", "regret"):
            if len(own := of_matrix[of_matrix["metric"] == metric]):
                own = own.assign(column=own["setting"] + ", " + own["protocol"])
                wide = own.pivot_table("cell", "provider", "column", aggfunc="first", sort=False)
                order = own.sort_values("setting", ascending=False, kind="stable")["column"].unique()
                yield f"Gain in {metric} on {escape_markdown(str(matrix))}:"
                yield to_markdown(wide[order].fillna("").reset_index()).strip("\n")


def _marked(value: float, low: float, high: float) -> str:
    return "" if pd.isna(value) else f"{round(value, 3) + 0:+.3f}{'*' * bool(low > 0 or high < 0)}"
