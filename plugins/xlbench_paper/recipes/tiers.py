"""E1: the models and their baselines, with one, two or three languages held out."""

from dataclasses import replace

import numpy as np
import pandas as pd

from xlbench import Floats, Ints, analysis

from ..folds import PAPER_SEED
from ..recipe import Figures, Recipe, Reproduced, named
from ..ridge_importance import best_first
from ..study import Study, mean_scores, score_trials

TIERS = {
    "similarity": "similarity-ridge",
    "glm": "glm-ridge",
    "default_rf": "default-forest",
    "tuned_rf": "tuned-forest",
}
METADATA_FORESTS = {"metadata_rf": "metadata-forest", "metadata_rf_swept": "metadata-forest-tuned"}
PARTITIONS, BUDGET_SUBSETS = 25, 20


def _lolo_table(study: Study, prefix: str, methods: dict[str, str]) -> Reproduced:
    rows, figures = [], Figures()
    for short, name in methods.items():
        scores = study.lolo(study.method(name))
        rows.append({"method": name, **scores})
        figures |= named(f"{prefix}.{short}", scores)
    return Reproduced(pd.DataFrame(rows), figures)


def data(study: Study) -> Reproduced:
    """The languages, pairs and features behind each design."""
    designs = {
        "grambank": study.harness.pairs(study.matrix, ["grambank"]),
        "wals": study.harness.pairs(study.data.wals22, ["wals"]),
        "union": study.data.union,
    }
    table = pd.DataFrame(
        {"design": name, "languages": len(pairs.languages), "pairs": len(pairs)}
        | {"features": len(pairs.profiles.features), "columns": pairs.design.shape[1]}
        for name, pairs in designs.items()
    )
    covered = analysis.well_covered(study.data.atlas38, "grambank", 0.7, harness=study.harness)
    figures = named("data.features", dict(zip(table["design"], table["features"], strict=True)))
    return Reproduced(table, figures | {"data.languages": len(covered.languages)})


def tiers(study: Study) -> Reproduced:
    """Table 1: the four tiers and the two metadata forests under LOLO."""
    return _lolo_table(study, "e1.lolo", TIERS | METADATA_FORESTS)


def metadata_ridges(study: Study) -> Reproduced:
    """Standardised ridges on metadata under LOLO; those that use WALS families have 22 languages."""
    ridges = {
        "script": ("script-ridge", study.matrix),
        "wikipedia": ("wikipedia-ridge", study.matrix),
        "family": ("family-ridge", study.data.wals22),
        "combined": ("metadata-ridge", study.data.wals22),
    }
    rows, figures = [], Figures()
    for short, (name, matrix) in ridges.items():
        scores = study.lolo(study.method(name), matrix)
        rows.append({"method": name, "languages": len(matrix.languages), **scores})
        figures |= named(f"e1.lolo.{short}_ridge", scores)
    return Reproduced(pd.DataFrame(rows), figures)


def baselines(study: Study) -> Reproduced:
    """Table 16: ridges on distances and on text overlap under LOLO. The overlaps come from another
    corpus than the paper's, whose sample of Wikipedia is not published."""
    methods = {"lang2vec": "lang2vec-cosine", "uriel": "uriel-ridge", "vocabulary": "vocab-overlap"}
    return _lolo_table(study, "e1.baseline", methods | {"ngram": "ngram-overlap", "bpe": "bpe-overlap"})


def budget(study: Study) -> Reproduced:
    """Table 12: the forest on five of the 15 most important features, as the mean over 20 subsets. The
    features were ranked on all pairs, the test pairs included."""
    best = best_first(study.data.union, study.data.global_importance)[:15]
    trial, rng = study.trial(study.method()), np.random.default_rng(PAPER_SEED)
    subsets = [rng.choice(best, 5, replace=False).tolist() for _ in range(BUDGET_SUBSETS)]
    trials = [replace(trial, pairs=study.harness.pairs(study.matrix, subset)) for subset in subsets]
    scores = mean_scores(score_trials(trials))
    table = pd.DataFrame([{"features": 5, "subsets": len(subsets), **scores}])
    return Reproduced(table, named("e1.lolo.budget_rf", scores))


def _partitions(rng: np.random.Generator, k: int, count: int) -> list[Ints]:
    return [rng.permutation(24).reshape(-1, k) for _ in range(count)]


def _summary(method: str, k: int, pearson: Floats) -> dict[str, object]:
    low, high = np.percentile(pearson, [2.5, 97.5])
    row = {"method": method, "k": k, "partitions": len(pearson)}
    return row | {"pearson": pearson.mean(), "low": low, "high": high}


def leave_k(study: Study) -> Reproduced:
    """Table 1's last column: the mean Pearson over random partitions into groups of k, and the range
    of the middle 95% of partitions."""
    rng = study.rng()
    runs = [
        (short, name, k, _partitions(rng, k, PARTITIONS)) for short, name in TIERS.items() for k in (2, 3)
    ]
    # The paper does not say which partitions these two had.
    runs += [
        (short, name, 2, _partitions(study.rng(), 2, PARTITIONS)) for short, name in METADATA_FORESTS.items()
    ]
    rows, figures = [], Figures()
    for short, name, k, partitions in runs:
        pearson = study.leave_k(study.method(name), partitions)
        rows.append(_summary(name, k, pearson))
        figures[f"e1.leave{k}.{short}.rho"] = pearson.mean()
    return Reproduced(pd.DataFrame(rows), figures)


def leave_k_longer(study: Study) -> Reproduced:
    """The tuned forest over 50 partitions, and once with the languages of LOLO in a random order."""
    rng, rows, figures = study.rng(), [], {}
    for k, count in ((1, 1), (2, 2 * PARTITIONS), (3, 2 * PARTITIONS)):
        pearson = study.leave_k(study.method(), _partitions(rng, k, count))
        rows.append(_summary("tuned-forest", k, pearson))
        figures[f"e1.leave{k}.tuned_rf_50.rho"] = pearson.mean()
    return Reproduced(pd.DataFrame(rows), figures)


def leave_k_metadata(study: Study) -> Reproduced:
    """Metadata alone over 50 partitions: the forest that won over five seeds, and unscaled ridges."""
    methods = {"metadata-forest-tuned, depth 16": study.method("metadata-forest-tuned", max_depth=16)}
    for name in ("script-ridge", "family-ridge", "wikipedia-ridge"):
        methods[name] = study.method(name, standardize=False)
    rng = study.rng()
    rows = [
        _summary(name, 2, study.leave_k(method, _partitions(rng, 2, 2 * PARTITIONS)))
        for name, method in methods.items()
    ]
    return Reproduced(pd.DataFrame(rows))


RECIPES = [
    Recipe("e1-data", data, runs=1),
    Recipe("e1-tiers", tiers),
    Recipe("e1-metadata-ridges", metadata_ridges, runs=1),
    Recipe("e1-baselines", baselines, runs=1),
    Recipe("e1-budget", budget),
    Recipe("e1-leave-k", leave_k, runs=1),
    Recipe("e1-leave-k-longer", leave_k_longer, runs=1),
    Recipe("e1-leave-k-metadata", leave_k_metadata, runs=1),
]
