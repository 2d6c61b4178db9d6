"""The reproduction as a page, with the paper's tables and its ten figures."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from xlbench import Floats, Pairs
from xlbench.report import Report, file_names, heatmap, null_histogram

from .published import summary
from .recipe import RUNS, Recipe, Reproduced
from .recipes import RECIPES
from .recipes.significance import NULL
from .study import Study

EXPERIMENTS = {
    "E1": "Held-out prediction",
    "E2": "Script",
    "E3": "Scripts and families held out",
    "E4": "Which features matter",
    "E5": "The best source",
}
TITLES = {
    "similarity-ridge": "Similarity ridge",
    "glm-ridge": "GLM",
    "default-forest": "Default forest",
    "tuned-forest": "Tuned forest",
}
FIGURES = ["null", "measured", *(f"{kind}-{name}" for kind in ("predicted", "error") for name in TITLES)]
LONG = 40  # rows; a longer table is folded
# Of every experiment, so that a folder never holds tables that its report does not show.
FILES = file_names(["verdicts", *(recipe.name for recipe in RECIPES)], FIGURES)
TERMS = {
    "LOLO": "Leave one language out: its pairs, as source and as target, are predicted from all the others.",
    "LOSO, LOFO": "The same for all the languages of a script, or of a family.",
    "rho": "The paper's name for pearson.",
    "match": "Ours is within the tolerance of the paper's. For a figure that depends on a seed, that is "
    "three standard deviations over seeds, and at most 0.05 for a correlation.",
    "not-comparable": "The paper's figure rests on a sample of Wikipedia that is not published.",
}


def _side_by_side(verdicts: pd.DataFrame) -> pd.DataFrame:
    shown = verdicts[["quantity", "expected", "value", "status", "tolerance"]]
    return shown.rename(columns={"expected": "paper", "value": "ours"})


def build_report(study: Study, findings: Mapping[Recipe, Reproduced], verdicts: pd.DataFrame) -> Report:
    report = Report(
        "Reproducing Harmsen et al. 2026",
        "Zero-Compute Cross-Lingual Transferability Estimation Using Typological Feature Proxies",
    )
    report.text(
        summary(verdicts),
        "All of this follows the paper's own procedure. It reads the rows of the ATLAS matrix as sources, "
        "although they are targets, and when two folds predict a pair it keeps the later one.",
    )
    report.terms(["pearson", "r2", "mae"], TERMS)
    if len(differing := verdicts[verdicts["status"] == "differs"]):
        report.table(None, _side_by_side(differing), "The figures that are outside their tolerance.")
    report.table("verdicts", verdicts, "All the figures in one table", folded=True)
    for experiment, title in EXPERIMENTS.items():
        own = [recipe for recipe in findings if recipe.experiment == experiment]
        if own:
            report.section(f"{experiment}. {title}")
        for recipe in own:
            table = findings[recipe].table
            caption = recipe.caption + (f" Mean of {RUNS} runs." if recipe.runs > 1 else "")
            published = verdicts[verdicts["id"].isin(list(findings[recipe].figures))]
            if len(published):
                report.table(None, _side_by_side(published), caption)
                report.table(recipe.name, table, "Our whole table", folded=True)
            else:
                report.table(recipe.name, table, caption, folded=len(table) > LONG)
    if NULL in findings:
        report.section("Figures")
        _add_null(report, findings[NULL].table)
        _add_heatmaps(report, study)
    return report


def _add_null(report: Report, runs: pd.DataFrame) -> None:
    metrics = {"Pearson r": runs["pearson"].to_numpy(), "R²": runs["r2"].to_numpy()}
    figure = null_histogram({label: (values[1:], values[0]) for label, values in metrics.items()})
    report.figure("null", figure, "Figure 1: the tuned forest under LOLO, and trained on shuffled scores.")


def _add_heatmaps(report: Report, study: Study) -> None:
    atlas, matrix = study.data.atlas38, study.matrix
    # As positions among the 38, so that all figures order their languages alike.
    position = np.array([atlas.labels.index(label) for label in matrix.labels])
    modelled = Pairs(atlas.languages, position[matrix.source], position[matrix.target])
    scale = (float(atlas.values.min()), float(atlas.values.max()))

    def add(name: str, cells: Pairs, values: Floats, title: str, caption: str, reach: float = 0) -> None:
        figure = heatmap(
            cells,
            values,
            title=title,
            label="Measured less predicted" if reach else matrix.info.colour_bar["label"],
            diverging=True,
            limits=(-reach, reach) if reach else scale,
            decimals=2 if reach else 1,
            rows="target",
        )
        report.figure(name, figure, f"Figure {FIGURES.index(name) + 1}: {caption}")

    add("measured", atlas.pairs, atlas.values, "Measured", "all 38 languages, as the paper reads them.")
    trials = {name: study.trial(study.method(name)) for name in TITLES}
    predicted = {name: trial.by_pair(trial.predict()) for name, trial in trials.items()}
    errors = {name: matrix.scores - values for name, values in predicted.items()}
    reach = max(float(np.abs(each).max()) for each in errors.values())
    for kind, shown, limit in (("predicted", predicted, 0.0), ("error", errors, reach)):
        for name, values in shown.items():
            what = "measured less predicted" if limit else "predicted"
            caption = (
                f"{what} under LOLO, on the 24 modelled languages. MAE {np.abs(errors[name]).mean():.3f}."
            )
            add(f"{kind}-{name}", modelled, values, f"{TITLES[name]}: {what}", caption, limit)
