"""E4: which features matter."""

import tomllib
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from xlbench import analysis

from ..recipe import Figures, Recipe, Reproduced, named
from ..ridge_importance import best_first
from ..study import LOLO, Study, score_trials

KS, TOP = (1, 5, 10, 25, 50, 100, 200), 25
DOMAINS = Path(__file__).parents[1] / "data" / "domains.toml"


def importance(study: Study) -> Reproduced:
    """The 25 features whose shuffling lowers the ridge's LOLO Pearson most, and in how many of the 24
    folds each is among that fold's own 25."""
    data = study.data
    in_top = (pd.DataFrame(data.fold_importance).rank(ascending=False, method="first") <= TOP).sum(axis=1)
    table = pd.DataFrame(
        {"feature": data.union.profiles.features, "importance": data.global_importance, "folds": in_top}
    )
    return Reproduced(table.nlargest(TOP, "importance").reset_index(drop=True))


def top_k(study: Study) -> Reproduced:
    """Table 3: the LOLO Pearson with the best k features. The global ranking has seen the test pairs; so
    has the one printed as leak-free, through the other folds. The corrected one has not."""
    data, forest = study.data, study.method()
    others = {
        label: best_first(data.union, np.delete(data.fold_importance, fold, axis=1).mean(axis=1))
        for fold, label in enumerate(study.matrix.labels)
    }
    table, figures = pd.DataFrame({"k": [*KS, len(data.global_importance)]}), Figures()
    everything = study.lolo(forest)["pearson"]
    for name, ranking in (
        ("global", best_first(data.union, data.global_importance)),
        ("printed", others),
        ("corrected", data.leak_free_rankings),
    ):
        found = analysis.top_k(
            study.matrix, forest, LOLO, ks=KS, ranking=ranking, metrics="pearson", **study.options
        )
        table[name] = [*found["pearson"], everything]
        figures |= {f"e4.topk.{name}.k{k}.rho": value for k, value in zip(KS, found["pearson"], strict=True)}
    return Reproduced(table, figures)


def top_k_seeds(study: Study) -> Reproduced:
    """The corrected best 200 features against all 387, over three forest seeds."""
    forests = [study.method(random_state=study.seed + step) for step in range(3)]
    options: dict[str, Any] = {"ks": KS[-1:], "ranking": study.data.leak_free_rankings, "metrics": "pearson"}
    options |= study.options
    runs = {
        "best 200": [analysis.top_k(study.matrix, each, LOLO, **options)["pearson"][0] for each in forests],
        "all": [scores["pearson"] for scores in score_trials(list(map(study.trial, forests)))],
    }
    rows = [{"features": name, "pearson": np.mean(each), "sd": np.std(each)} for name, each in runs.items()]
    return Reproduced(pd.DataFrame(rows))


def stability(study: Study) -> Reproduced:
    """Table 15: the mean Jaccard index of two folds' best 25 features. The interval resamples the pairs
    of folds as if they were independent."""
    overlaps = analysis.top_overlaps(pd.DataFrame(study.data.fold_importance), TOP)
    means = analysis.draw_counts(len(overlaps), study.seed) @ overlaps / len(overlaps)
    low, high = np.percentile(means[1:], [2.5, 97.5])
    rest = {"low": low, "high": high, "chance": TOP / (2 * len(study.data.fold_importance) - TOP)}
    table = pd.DataFrame([{"jaccard": means[0], **rest}])
    return Reproduced(table, {"e4.jaccard": means[0]} | named("e4.jaccard", rest))


def grambank_domains(features: list[str]) -> dict[str, list[str]]:
    listed = tomllib.loads(DOMAINS.read_text("utf-8"))
    groups = {
        name: [f"grambank:GB{number:03}" for number in numbers]
        for name, numbers in {**listed["domains"], "verbal": listed["untested"]}.items()
    }
    taken = {feature for group in groups.values() for feature in group}
    return groups | {"verbal": [feature for feature in features if feature not in taken]}


def domains(study: Study) -> Reproduced:
    """The LOLO Pearson on Grambank with each domain of grammar alone, and without it."""
    forest = study.method("tuned-forest-grambank")
    groups = grambank_domains(analysis.feature_names(study.trial(forest).pairs))
    runs = analysis.feature_ablation(
        study.matrix, forest, LOLO, groups=groups, metrics="pearson", **study.options
    )
    table = runs.pivot(index="group", columns="use", values="pearson").rename_axis("domain")
    table.insert(0, "features", [len(groups[name]) for name in table.index])
    figures = {f"e4.domain.{row['group']}.{row['use']}": row["pearson"] for _, row in runs.iterrows()}
    return Reproduced(table.reset_index(), figures)


RECIPES = [
    Recipe("e4-importance", importance, runs=1),
    Recipe("e4-top-k", top_k),
    Recipe("e4-top-k-seeds", top_k_seeds, runs=1),
    Recipe("e4-stability", stability, runs=1),
    Recipe("e4-domains", domains),
]
