"""The two permutation tests, in words."""

import numpy as np

from ..analysis.nulls import (
    Null,
    exchangeable_languages,
    shuffled_languages_null,
    shuffled_scores_null,
)
from ..report import Report, null_histogram
from ..scoring.jackknife import LEVEL
from ..scoring.judging import metric_key
from .case import Case
from .findings import Finding, Row, directed, figure, not_applicable

CLOSE_CALL = "That is a close call; more replicates would sharpen it."
SHOWN = ("skill", "within-skill", "pearson", "regret", "ndcg@3", "spearman")


def check_shuffled_scores(case: Case) -> Finding:
    most = case.effort.score_shuffles
    null = case.analyse(shuffled_scores_null, replicates=most, stop_after=case.effort.stop_after)
    meaning = (
        "The method finds structure, but this is a low bar: knowing each language's level is enough."
        if null.p <= LEVEL
        else "The method is not shown to do better than on noise."
    )
    return _finding(null, most, "scores", "With the scores dealt out at random among the pairs", [meaning])


def check_shuffled_languages(case: Case) -> Finding:
    classes = exchangeable_languages(case.matrix)
    stuck = sum(len(members) == 1 for members in classes)
    if stuck == len(classes):
        return not_applicable("no two languages have the same roles in the matrix, so none can swap")
    most = case.effort.language_shuffles
    null = case.analyse(
        shuffled_languages_null, replicates=most, stop_after=case.effort.stop_after, metric=case.metric
    )
    if null.is_idle:
        return not_applicable(f"{case.method.name} scores the same whichever language is which")
    more = []
    if (pearson := metric_key("pearson")) in null.observed and case.metric != "pearson":
        mean, observed = np.nanmean(null.replicates[pearson]), null.observed[pearson]
        more.append(f"Pearson averages {figure(mean)}; the observed is {figure(observed)}.")
    more.append(
        f"The {case.shuffled} say something about the scores, if only through kinship, script or resources."
        if null.p <= LEVEL
        else f"The true {case.shuffled} are not shown to do better than shuffled ones."
    )
    if not case.method.features:
        more.append("The method has no features, only each language's identity: its name, script and family.")
    if stuck:
        more.append(f"Languages that kept their {case.shuffled}, as no other has the same roles: {stuck}.")
    return _finding(null, most, "languages", f"With the languages' {case.shuffled} swapped", more)


def _finding(null: Null, most: int, shuffled: str, opening: str, more: list[str]) -> Finding:
    key = (null.view, null.metric)
    table = null.to_frame().query("view != 'paper' and (metric in @SHOWN or metric == @null.metric)")
    mean = table.set_index(["view", "metric"])["mean"][key]
    remark = ""
    if len(null) < most:
        remark = f"; stopped early, of at most {most}"
    elif not null.reached:
        remark = ", the least that so many can give"
    sentences = [
        f"{opening}, {directed(null.metric)} averages {figure(mean)}; "
        f"the observed is {figure(null.observed[key])}.",
        f"{null.reached} of {len(null)} replicates did as well (p = {null.p:.2g}{remark}).",
        *more,
    ]
    if close_call := bool(null.reached and LEVEL / 2 < null.p <= 2 * LEVEL):
        sentences.insert(2, CLOSE_CALL)
    rows = [
        Row(f"mean of {len(null)} replicates", view, metric, mean, low, high, p, (view, metric) == key)
        for view, metric, _, mean, low, high, p, _ in table.itertuples(False)
    ]

    def illustrate(report: Report) -> None:
        beside = metric_key("regret" if null.metric in ("pearson", "spearman") else "pearson")
        panels = {
            f"{directed(each[1])}, {shuffled} shuffled": (null.replicates[each], null.observed[each])
            for each in (key, beside)
            if each in null.observed and np.isfinite(null.replicates[each]).any()
        }
        name = f"audit-shuffled-{shuffled}"
        if panels:
            chart = null_histogram(panels, bins=int(np.clip(len(null) // 4, 8, 25)))
            report.figure(name, chart, f"{len(null)} replicates. The test is of {null.metric}.")
        report.table(name, table, "Other scores under this null: their mean and middle 95%", folded=True)

    return Finding(sentences, rows, illustrate, evidence=int(null.p <= LEVEL), close_call=close_call)
