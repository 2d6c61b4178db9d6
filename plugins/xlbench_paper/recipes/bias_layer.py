"""E5: the bias layer B, the residual T = y - B, and F, the forest fitted to T and evaluated in sample."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from xlbench import Floats, analysis

from ..folds import pooled
from ..recipe import Figures, Recipe, Reproduced, named
from ..study import Study


def bias_of(study: Study, scores: Floats) -> Floats:
    return analysis.BiasLayer.fit(study.data.descriptors, scores).fitted


def smoothed(study: Study, residuals: Sequence[Floats]) -> list[Floats]:
    """F for each T."""
    return analysis.fit_in_sample(study.trial(study.method()), residuals)


def source_means(study: Study, values: Floats) -> "pd.Series[float]":
    return pd.Series(values).groupby(np.array(study.matrix.labels)[study.matrix.source]).mean()


def spearman(one: "pd.Series[float]", other: "pd.Series[float]") -> float:
    return analysis.rank_best_first(one, "average").corr(analysis.rank_best_first(other, "average"))


def layer(study: Study) -> Reproduced:
    """Table 17: the bias layer, fitted and evaluated on all pairs. scr is a change of script, gene the
    distance in lineage, geo that in km, and res_s and res_t the log sizes of the two Wikipedias."""
    scores = study.matrix.scores
    table = analysis.bias_layer(study.matrix, study.data.descriptors, harness=study.harness)
    bias = bias_of(study, scores)
    figures = named("e5.bias", pooled(scores, bias) | {"mean": bias.mean()})
    for descriptor, row in table.set_index("descriptor").iterrows():
        figures |= named(f"e5.bias.{descriptor}", row.to_dict())
    return Reproduced(table, figures)


def ablation(study: Study) -> Reproduced:
    """Table 18: a bias layer from each subset of the descriptors. Its Pearson is that of the layer plus
    the LOLO forest on what it leaves; the layer has seen the test pairs. Sources are ranked by F + B."""
    trial, descriptors = study.trial(study.method()), study.data.descriptors
    scores, rows = trial.scores, trial.split.rows
    subsets = analysis.descriptor_subsets(list(descriptors.columns))
    biases = [analysis.BiasLayer.fit(descriptors[subset], scores).fitted for subset in subsets]
    residuals = [scores - bias for bias in biases]
    held_out = analysis.predict_trials([replace(trial, scores=each) for each in residuals])
    means = [source_means(study, f + b) for f, b in zip(smoothed(study, residuals), biases, strict=True)]
    found, figures = [], Figures()
    for subset, bias, predicted, ranking in zip(subsets, biases, held_out, means, strict=True):
        name = "all" if subset == subsets[-1] else "+".join(subset) or "none"
        numbers = {
            "r2": analysis.explained(scores, bias),
            "shift": np.linalg.norm(bias - biases[-1]) / np.linalg.norm(residuals[-1]),
            "pearson": pooled(scores[rows], bias[rows] + predicted)["pearson"],
            "spearman_full": spearman(ranking, means[-1]),
            "spearman_truth": spearman(ranking, source_means(study, scores)),
        }
        found.append({"descriptors": name, **numbers, "top": ranking.idxmax()})
        figures |= named(f"e5.ablation.{name}", numbers)
    table = pd.DataFrame(found)
    return Reproduced(table, figures | {"e5.ablation.english_top": (table["top"] == "en").sum()})


RECIPES = [Recipe("e5-bias-layer", layer, runs=1), Recipe("e5-bias-ablation", ablation)]
