"""E2 and E3: scripts and families."""

import numpy as np
import pandas as pd

from xlbench import Protocol, analysis

from ..folds import NamedGroups
from ..recipe import Figures, Recipe, Reproduced, named
from ..study import LOLO, Study

FACTORS = {
    "typological": "grambank:distance",
    "script": "metadata:script_differs",
    "genealogical": "grambank:lineage_distance",
    "geographic": "grambank:geo_km",
}


def scripts(study: Study) -> Reproduced:
    """Table 2: the Pearson of the tuned forest's LOLO predictions within and across scripts, and that of
    a ridge on script alone. Intervals resample sources."""
    matrix = study.matrix
    script = np.array([language.script_group for language in matrix.languages])
    same = script[matrix.source] == script[matrix.target]
    subsets = {"cross_script": ~same, "same_script": same, "latin": same & (script[matrix.source] == "Latin")}
    runs = [
        (study.method(), subsets),
        (study.method("script-ridge", standardize=False), {"script_only": np.ones(len(matrix), bool)}),
    ]
    parts = [
        analysis.subset_scores(
            matrix, method, LOLO, subsets=masks, metrics="pearson", by="source", **study.options
        )
        for method, masks in runs
    ]
    table = pd.concat(parts, ignore_index=True).drop(columns="metric").rename(columns={"value": "pearson"})
    return Reproduced(table, {f"e2.{row['subset']}.rho": row["pearson"] for _, row in table.iterrows()})


def _held_out(study: Study, short: str, protocol: str | Protocol) -> Reproduced:
    groups = analysis.group_scores(study.matrix, study.method(), protocol, LOLO, **study.options)
    means = analysis.macro_scores(groups, study.seed, bootstrap=True)
    table = pd.concat([groups.astype({"pairs": "Int64"}), means])
    table = table.rename(columns={"value": "pearson"}).reset_index(drop=True)
    figures = Figures()
    for _, row in table.iterrows():
        group = row["group"].lower().replace("-", "_")
        figures |= named(f"e3.{short}.{group}", row.drop(["group", "pairs"]).dropna().to_dict())
    return Reproduced(table, figures)


def loso(study: Study) -> Reproduced:
    """Table 14: each script held out. Matched is the Pearson of the LOLO predictions on the same pairs."""
    return _held_out(study, "loso", "loso")


def lofo(study: Study) -> Reproduced:
    """Table 14: each WALS family held out. Filipino and Pashto have none, and are always trained on."""
    family = study.data.wals_groups["family"]
    members = {name: np.flatnonzero(family == name).tolist() for name in sorted(set(family) - {""})}
    return _held_out(study, "lofo", NamedGroups(members))


def distances(study: Study) -> Reproduced:
    """Table 13: Mantel tests of four distances against the loss of transfer, and the regression on all
    four. The typological distance is Grambank's alone."""
    features = study.harness.pairs(study.matrix, list(FACTORS.values())).features
    factors = {
        short: features[name.split(":")[0]].pairs[name.split(":")[1]] for short, name in FACTORS.items()
    }
    tests = {
        "mantel": analysis.mantel(study.matrix, factors, **study.options),
        "mrm": analysis.mrm(study.matrix, factors, **study.options).rename(columns={"coefficient": "coef"}),
    }
    figures = Figures()
    for test, table in tests.items():
        for factor, row in table.set_index("factor").iterrows():
            figures |= named(f"e3.{test}.{factor}", row.to_dict())
    return Reproduced(tests["mantel"].merge(tests["mrm"], on="factor", suffixes=("_mantel", "_mrm")), figures)


RECIPES = [
    Recipe("e2-scripts", scripts),
    Recipe("e3-loso", loso),
    Recipe("e3-lofo", lofo),
    Recipe("e3-distances", distances, runs=1),
]
