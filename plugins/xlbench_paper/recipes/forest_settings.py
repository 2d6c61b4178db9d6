"""E1: choosing the forest's settings."""

from dataclasses import replace

import pandas as pd

from xlbench import Matrix, Method, analysis

from ..folds import PaperUnseen, pooled
from ..forest_grid import GRID, GRID_PLUS, RankSumTuned, by_rank_sum
from ..recipe import Figures, Recipe, Reproduced, named
from ..study import LOLO, Study

FINALISTS, FINAL_SEEDS = 8, 5


def _sweep(study: Study, method: str) -> pd.DataFrame:
    """The LOLO scores of `GRID_PLUS`, by name."""
    grid = list(GRID_PLUS.values())
    table = analysis.sweep(
        study.matrix, study.method(method), LOLO, grid=grid, metrics=["pearson", "r2"], **study.options
    )
    return table.set_axis(pd.Index(list(GRID_PLUS), name="name"))


def _best(sweep: pd.DataFrame) -> list[str]:
    return list(sweep["r2"].iloc[: len(GRID)].nlargest(FINALISTS).index)


def _describe(name: str) -> dict[str, str]:
    return {"name": name} | {setting: str(value) for setting, value in GRID_PLUS[name].items()}


def metadata_sweep(study: Study) -> Reproduced:
    """Table 12's sweep of the metadata forest: the best eight of 168 settings by LOLO R2 at one seed,
    and their means over five seeds."""
    sweep, rows = _sweep(study, "metadata-forest"), []
    for name in _best(sweep):
        rerun = study.over_seeds(study.method("metadata-forest", **GRID_PLUS[name]), LOLO, FINAL_SEEDS)
        once = {metric: sweep.loc[name, metric] for metric in ("pearson", "r2")}
        rows.append(_describe(name) | once | {"mean_pearson": rerun["pearson"], "mean_r2": rerun["r2"]})
    return Reproduced(pd.DataFrame(rows).drop(columns="name"))


def union_sweep(study: Study) -> Reproduced:
    """The sweep that chose the tuned settings, on the folds that also score them: the finalists, best
    first. The paper's winner is max_features 0.5 with full trees."""
    rows = []
    for name in [*_best(_sweep(study, "tuned-forest")), *list(GRID_PLUS)[len(GRID) :]]:
        forest = study.method(**GRID_PLUS[name])
        lolo, unseen = study.over_seeds(forest, LOLO, FINAL_SEEDS), study.unseen(forest)
        rows.append(
            _describe(name) | {"pearson": lolo["pearson"], "r2": lolo["r2"], "unseen_r2": unseen["r2"]}
        )
    return Reproduced(by_rank_sum(pd.DataFrame(rows)).reset_index(drop=True))


def nested_trial(study: Study, forest: Method, matrix: Matrix) -> analysis.Trial:
    tuner = RankSumTuned(forest.predictor, list(GRID_PLUS.values()), [LOLO, PaperUnseen()])
    return study.trial(replace(forest, predictor=tuner), LOLO, matrix)


def nested(study: Study) -> Reproduced:
    """LOLO with the settings chosen inside each fold, and the union's paired difference from metadata."""
    designs = {
        "union": ("tuned-forest", study.matrix),
        "grambank": ("tuned-forest-grambank", study.matrix),
        "wals": ("tuned-forest-wals", study.data.wals22),
        "metadata": ("metadata-forest", study.matrix),
    }
    rows, figures, predictions = [], Figures(), {}
    for name, (method, matrix) in designs.items():
        trial = nested_trial(study, study.method(method), matrix)
        chosen, predictions[name] = analysis.predict_nested(trial)
        scores = pooled(trial.scores[trial.split.rows], predictions[name])
        figures |= named(f"e1.nested.{name}", scores)
        rows.append({"features": name, **scores, "settings_chosen": str(len(set(map(str, chosen))))})
    gap = analysis.bootstrap_predictions(
        study.trial(study.method()),
        predictions["union"],
        predictions["metadata"],
        by="source",
        metrics="pearson",
        seed=study.seed,
    ).iloc[0]
    bounds = {"low": gap["low"], "high": gap["high"]}
    rows.append({"features": "union less metadata", "pearson": gap["value"], **bounds})
    figures |= {"e1.nested.difference": gap["value"]} | named("e1.nested.difference", bounds)
    return Reproduced(pd.DataFrame(rows), figures)


RECIPES = [
    Recipe("e1-metadata-sweep", metadata_sweep, runs=1),
    Recipe("e1-tuning-sweep", union_sweep, runs=1, nested=True),
    Recipe("e1-nested", nested, runs=1, nested=True),
]
