"""E1: the permutation null, the bootstraps and the noise of reading scores off a figure."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from xlbench import Floats, analysis

from ..folds import present, touching
from ..recipe import Figures, Recipe, Reproduced, named
from ..study import LOLO, Study, score_trials

NULL_REPLICATES, NOISE_REPLICATES = 200, 100


def piled_up_shuffle(trial: analysis.Trial, rng: np.random.Generator) -> Floats:
    """Each LOLO fold's training scores are shuffled into one vector, later folds over earlier ones."""
    scores = trial.scores.copy()
    for language in present(trial.pairs):
        train = ~touching(trial.pairs, language)
        scores[train] = rng.permutation(trial.scores[train])
    return scores


def null(study: Study) -> Reproduced:
    """Figure 1's scores: the tuned forest's own, then those of 200 runs trained on shuffled scores."""
    trial, rng = study.trial(study.method()), study.rng()
    trials = [replace(trial, scores=piled_up_shuffle(trial, rng)) for _ in range(NULL_REPLICATES)]
    table = pd.DataFrame(score_trials([trial, *trials]))
    table.insert(0, "replicate", ["observed", *map(str, range(1, len(table)))])
    pearson = table["pearson"].to_numpy()
    return Reproduced(
        table, {"e1.null.p": np.mean(pearson >= pearson[0]), "e1.null.mean": pearson[1:].mean()}
    )


def bootstraps(study: Study) -> Reproduced:
    """Table 15: 95% intervals of the tuned forest's LOLO score, and of its lead over two ridges."""
    forest, script = study.method(), study.method("script-ridge", standardize=False)
    runs: dict[str, tuple[str, dict[str, Any]]] = {
        "bootstrap.cluster": ("sources resampled", {"by": "source", "metrics": ["pearson", "r2"]}),
        "bootstrap.language": ("languages resampled", {"by": "language"}),
        "paired.script": ("less the script ridge", {"by": "source", "rival": script}),
        "paired.glm": ("less the GLM", {"by": "source", "rival": study.method("glm-ridge")}),
    }
    parts, figures = [], Figures()
    for short, (test, options) in runs.items():
        found = analysis.bootstrap(
            study.matrix, forest, LOLO, **study.options, **{"metrics": "pearson", **options}
        )
        figures |= named(f"e1.{short}", found.drop(columns="metric").iloc[0].to_dict())
        parts.append(found.assign(test=test))
    return Reproduced(
        pd.concat(parts, ignore_index=True)[["test", "metric", "value", "low", "high", "p"]], figures
    )


def noise(study: Study) -> Reproduced:
    """The tuned forest trained on scores with uniform noise of up to 0.05, 100 times."""
    options: dict[str, Any] = {"width": 0.05, "replicates": NOISE_REPLICATES, "metrics": ["pearson", "r2"]}
    runs = analysis.add_noise(study.matrix, study.method(), LOLO, **study.options | options)
    table = pd.DataFrame(
        {"mean": runs.mean(), "sd": runs.std(), "low": runs.quantile(0.025), "high": runs.quantile(0.975)}
    )
    figures = {"e1.noise.rho": runs["pearson"].mean(), "e1.noise.rho.sd": runs["pearson"].std()}
    return Reproduced(table.reset_index(names="metric"), figures)


NULL = Recipe("e1-null", null, runs=1)
RECIPES = [NULL, Recipe("e1-bootstraps", bootstraps), Recipe("e1-noise", noise, runs=1)]
