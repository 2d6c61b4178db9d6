"""Measure how far each figure moves from seed to seed, and rewrite data/spreads.json.

    python -m xlbench_paper.spreads

It reads the ids and kinds of the published figures, never their values, and uses none of the seeds of a
default reproduction.
"""

import json
import math

import pandas as pd

import xlbench

from .published import NESTED, SPREADS, published
from .recipe import SEED_STEP
from .recipes import RECIPES
from .study import Data, Study

FIRST_SEED, SEEDS = 1000, 10
COSTLY = dict.fromkeys(
    ["e1-leave-k", "e1-leave-k-longer", "e1-scramble", "e1-null", "e1-noise", "e5-lead"], 3
)
COSTLY |= {"e4-top-k": 8, "e5-bias-ablation": 6}
# A nested run is too long to repeat. Its rows take the spread of the same forest with fixed settings,
# which leaves out the noise of choosing them and so gives narrower tolerances.
UNNESTED = {
    "union": "e1.lolo.tuned_rf",
    "grambank": "e1.sources.grambank",
    "wals": "e1.sources.wals",
    "metadata": "e1.lolo.metadata_rf",
}


def measure(harness: xlbench.Harness) -> dict[str, dict[str, float]]:
    """By id, the sample standard deviation of single runs and the number of seeds behind it."""
    kinds, data = published()["kind"], Data(harness)
    random = kinds.index[kinds.isin(["forest", "resampled"])]
    spreads: dict[str, dict[str, float]] = {}
    for recipe in (recipe for recipe in RECIPES if not recipe.nested):
        studies = [Study(data, FIRST_SEED + SEED_STEP * n) for n in range(COSTLY.get(recipe.name, SEEDS))]
        first = recipe.compute(studies[0]).figures
        if names := [name for name in random if name in first]:
            runs = pd.DataFrame([first, *(recipe.compute(study).figures for study in studies[1:])])
            spreads |= {name: {"sd": round(runs[name].std(), 6), "seeds": len(runs)} for name in names}
    for design, fixed in UNNESTED.items():
        for metric in ("rho", "r2"):
            spreads[f"{NESTED}{design}.{metric}"] = {"sd": spreads[f"{fixed}.{metric}"]["sd"], "seeds": 0}
    both = math.hypot(*(spreads[f"{NESTED}{design}.rho"]["sd"] for design in ("union", "metadata")))
    for part in ("", ".low", ".high"):
        spreads[f"{NESTED}difference{part}"] = {"sd": round(both, 6), "seeds": 0}
    return {name: spreads[name] for name in random}


if __name__ == "__main__":
    measured = measure(xlbench.Harness(progress=True))
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in measured.items())
    xlbench.write_atomically(SPREADS, f'{{"version": 1, "spreads": {{\n{lines}\n}}}}\n')
