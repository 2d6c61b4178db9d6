"""E1: which database, and which languages, the score depends on."""

from dataclasses import replace
from typing import Any

import pandas as pd

from xlbench import analysis

from ..folds import PAPER_SEED, pooled
from ..forest_grid import MAX_FEATURES
from ..recipe import Figures, Recipe, Reproduced, named
from ..study import LOLO, Study

FORESTS = {"grambank": "tuned-forest-grambank", "wals": "tuned-forest-wals", "union": "tuned-forest"}
FLOORS, SCRAMBLES = (0.7, 0.6, 0.5, 0.4, 0.0), 10


def _best_max_features(trial: analysis.Trial) -> dict[str, Any]:
    """Picked on the folds that score it."""
    predicted = analysis.predict_candidates(trial, {"max_features": MAX_FEATURES})
    scores = pooled(trial.scores[trial.split.rows], predicted)
    best = scores["r2"].argmax()
    return {
        "max_features": str(MAX_FEATURES[best]),
        "pearson": scores["pearson"][best],
        "r2": scores["r2"][best],
    }


def databases(study: Study) -> Reproduced:
    """Table 8: the tuned forest on each database, under LOLO and with both languages unseen."""
    rows, figures = [], Figures()
    for short, name in FORESTS.items():
        matrix = study.data.wals22 if short == "wals" else study.matrix
        lolo, unseen = study.lolo(study.method(name), matrix), study.unseen(study.method(name), matrix)
        rows.append(
            {"features": short, "languages": len(matrix.languages), **lolo}
            | {"unseen_pearson": unseen["pearson"], "unseen_r2": unseen["r2"]}
        )
        figures |= named(f"e1.sources.{short}", lolo) | named(f"e1.unseen.{short}", unseen)
    return Reproduced(pd.DataFrame(rows), figures)


def shared22(study: Study) -> Reproduced:
    """Table 9: each database on the 22 languages that both cover, at its best max_features."""
    rows, figures = [], Figures()
    for short, name in FORESTS.items():
        best = _best_max_features(study.trial(study.method(name), LOLO, study.data.wals22))
        rows.append({"features": short, **best})
        figures |= named(f"e1.shared22.{short}", {metric: best[metric] for metric in ("pearson", "r2")})
    return Reproduced(pd.DataFrame(rows), figures)


def scramble(study: Study) -> Reproduced:
    """Table 10: Grambank with WALS profiles dealt out to the wrong languages, ten times, beside Grambank
    alone and the true union. Each run takes its best max_features."""
    union = study.trial(study.method())
    wals = [name for name in analysis.feature_names(union.pairs) if name.startswith("wals:")]
    first = 1000 + study.seed - PAPER_SEED
    shuffled = [analysis.shuffle_features(union.pairs, wals, first + j) for j in range(SCRAMBLES)]
    runs = pd.DataFrame(_best_max_features(replace(union, pairs=pairs)) for pairs in shuffled)
    mean, sd = (runs[["pearson", "r2"]].agg(statistic).to_dict() for statistic in ("mean", "std"))
    rows = [
        {"features": "grambank", **_best_max_features(study.trial(study.method(FORESTS["grambank"])))},
        {"features": "union", **_best_max_features(union)},
        {"features": "grambank + scrambled wals", **mean, "pearson_sd": sd["pearson"], "r2_sd": sd["r2"]},
    ]
    spreads = {f"{name}.sd": value for name, value in named("e1.scramble", sd).items()}
    return Reproduced(pd.DataFrame(rows), named("e1.scramble", mean) | spreads)


def floors(study: Study) -> Reproduced:
    """Table 11: lowering the share of Grambank's features that a language must have."""
    rows, figures = [], Figures()
    for floor in FLOORS:
        matrix = analysis.well_covered(study.data.atlas38, "grambank", floor, harness=study.harness)
        glm, default, tuned = (
            study.lolo(study.method(name), matrix) for name in ("glm-ridge", "default-forest", "tuned-forest")
        )
        unseen = study.unseen(study.method(), matrix)
        rows.append(
            {"floor": floor, "languages": len(matrix.languages), "glm_r2": glm["r2"]}
            | {"default_r2": default["r2"], "tuned_pearson": tuned["pearson"], "tuned_r2": tuned["r2"]}
            | {"unseen_pearson": unseen["pearson"]}
        )
        for short, scores in {"glm": glm, "default_rf": default, "tuned_rf": tuned, "unseen": unseen}.items():
            figures |= named(f"e1.floor{100 * floor:02.0f}.{short}", scores)
    return Reproduced(pd.DataFrame(rows), figures)


RECIPES = [
    Recipe("e1-databases", databases),
    Recipe("e1-shared-22", shared22),
    Recipe("e1-scramble", scramble, runs=1),
    Recipe("e1-floors", floors),
]
