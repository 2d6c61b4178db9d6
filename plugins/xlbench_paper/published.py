"""The figures of Harmsen et al. 2026, and how near to each a reproduction must come."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

DATA = Path(__file__).parent / "data"
SPREADS = DATA / "spreads.json"
EXACT, DEVIATIONS, WIDEST_FOR_CORRELATION = 1e-4, 3, 0.05
NESTED = "e1.nested."


def published() -> pd.DataFrame:
    """By id: table, quantity, expected, kind, and the rounding of a figure known only from print."""
    table = pd.read_csv(DATA / "expected.csv", dtype=str, keep_default_na=False, index_col="id")
    decimals = table["value"].str.partition(".")[2].str.len()
    rounding = (0.5 * 10.0**-decimals).where((table["source"] == "paper") & (decimals > 0), 0.0)
    return table[["table", "quantity", "kind"]].assign(
        expected=table["value"].astype(float), rounding=rounding
    )


def tolerances(figures: pd.DataFrame) -> "pd.Series[float]":
    """NaN for a figure that cannot be compared."""
    spreads = json.loads(SPREADS.read_text("utf-8"))["spreads"]
    spread = pd.Series({name: entry["sd"] for name, entry in spreads.items()}).reindex(figures.index)
    allowed = (DEVIATIONS * spread.mask(figures["kind"] == "exact", 0) + figures["rounding"]).clip(
        lower=EXACT
    )
    correlation = figures["quantity"].str.contains("rho|Spearman|nested difference")
    return allowed.mask(correlation, allowed.clip(upper=WIDEST_FOR_CORRELATION))


def verdicts(ours: Mapping[str, float]) -> pd.DataFrame:
    """A row for each published figure among `ours`, in the published order."""
    figures = published()
    table = figures.assign(value=pd.Series(ours, dtype=float), tolerance=tolerances(figures))
    near = (table["value"] - table["expected"]).abs() <= table["tolerance"]
    table["status"] = np.select([table["kind"] == "corpus", near], ["not-comparable", "match"], "differs")
    columns = ["id", "table", "quantity", "expected", "value", "tolerance", "kind", "status"]
    return table[table.index.isin(list(ours))].reset_index()[columns]


def summary(table: pd.DataFrame) -> str:
    """A table of `verdicts` in a few sentences."""
    groups = {"exact figures": ["exact"], "figures that depend on a seed": ["forest", "resampled"]}
    sentences = []
    for name, kinds in groups.items():
        if len(status := table["status"][table["kind"].isin(kinds)]):
            sentences.append(f"{(status == 'match').sum()} of {len(status)} {name} match.")
    if corpus := (table["status"] == "not-comparable").sum():
        sentences.append(f"{corpus} rest on an unpublished sample of Wikipedia and cannot be compared.")
    if differing := list(table["id"][table["status"] == "differs"]):
        sentences.append(f"Outside the tolerance: {', '.join(differing)}.")
    return " ".join(sentences)
