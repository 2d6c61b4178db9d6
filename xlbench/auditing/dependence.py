"""The languages and the features on which a score depends most."""

import numpy as np
import pandas as pd

from ..analysis.importance import feature_groups, importance_stability, shuffle_losses
from ..analysis.trials import Trial
from ..base.errors import InputError
from ..base.options import option
from ..base.wording import glossed, listed
from ..report import Report, interval_chart
from ..scoring.metrics import METRICS, RANKING_METRICS, better, tolerance
from ..scoring.tally import Scorer
from .case import Case
from .findings import Finding, Row, directed, figure, not_applicable, with_interval

NAMED, DRAWN = 3, 24  # in a sentence; in a figure
MOST_REPEATS = 4


def language_influence(case: Case) -> pd.DataFrame:
    """The score without the pairs of each language, or group that left together, and what it adds."""
    tally = case.record.tally
    if case.metric in RANKING_METRICS:  # as they are, and not as the intervals weigh them
        scorer = Scorer(case.outcome.split, case.matrix.scores, None)
        scorer.swap_weight = 1
        tally = scorer.tally(case.outcome.predicted)
    members = pd.DataFrame([(each.key, each.label, each.name) for each in case.matrix.languages])
    named = members.groupby(0).agg({1: "+".join, 2: "first"}).reindex(tally.units)
    units = named.index.to_series()  # a group goes by its own name
    table = pd.DataFrame({"language": named[1].fillna(units), "name": named[2].fillna(units)})
    table["without it"] = without = tally.values[case.key][1:]
    table["adds"] = (case.score - without) * better(case.metric)
    return table.dropna().sort_values("adds", ascending=False, kind="stable", ignore_index=True)


def check_languages(case: Case) -> Finding:
    table, same = language_influence(case), tolerance(case.metric, case.score)
    if not len(table):
        return not_applicable(f"{case.metric} rests on too few languages to leave one out")
    if not (table["adds"].abs() > same).any():
        return not_applicable(f"no language moves the {case.metric} of {case.method.name}")

    def name(part: pd.DataFrame) -> str:
        return listed(f"{label} ({figure(without)})" for label, _, without, _ in part.itertuples(False))

    helping, hurting = table[table["adds"] > same][:NAMED], table[table["adds"] < -same][::-1][:NAMED]
    sentences = [f"With all languages, {directed(case.metric)} is {figure(case.score)}."]
    sentences += [f"It is worst without {name(helping)}."] if len(helping) else []
    sentences += [f"It is best without {name(hurting)}."] if len(hurting) else []
    if case.metric.endswith("skill") and (np.sign(table["without it"]) != np.sign(case.score)).any():
        sentences.append("So one language decides its sign.")
    rows = [
        Row(f"without {label}", *case.key, without, headline=place in (0, len(table) - 1))
        for place, (label, _, without, _) in enumerate(table.itertuples(False))
    ]

    def illustrate(report: Report) -> None:
        shown = table.loc[sorted(table["adds"].abs().nlargest(DRAWN).index)]
        names = [glossed(name, label) for label, name, _, _ in shown.itertuples(False)]
        chart = interval_chart(
            names,
            shown["without it"],
            label=f"{directed(case.metric)} without the language",
            reference=case.score,
        )
        caption = (
            f"The {len(shown)} languages that move the score most, when the pairs of one are "
            "not counted. Nothing is refitted. The dashed line is the full score."
        )
        report.figure("audit-languages", chart, caption)
        report.table("audit-languages", table, "All languages", folded=True)

    return Finding(sentences, rows, illustrate)


def check_features(case: Case) -> Finding:
    trial, allowed = case.analyse(Trial.of), case.effort.feature_shuffles
    count = len(feature_groups(trial.pairs, None))
    if not count:
        return not_applicable(f"{case.method.name} names no feature that varies among these languages")
    repeats = int(np.clip(allowed // count, 1, MOST_REPEATS))
    metric = case.metric if case.metric in METRICS else case.metric.removeprefix("macro-")
    table, by_language = shuffle_losses(trial, allowed, metric, repeats, case.seed)
    if not (table["importance"].abs() > tolerance(metric, case.score)).any():
        return not_applicable(f"shuffling any one of its features leaves {case.method.name}'s score as it is")
    unit = "features" if len(table) == count else "blocks"
    sentences = []
    if unit == "blocks":
        sentences.append(
            f"The {count} features are shuffled in {len(table)} blocks of neighbours "
            f"({option('blocks', count)} takes them one by one)."
        )
    if top := [
        f"{name} ({figure(loss)})" for name, loss, _, _ in table[:NAMED].itertuples(False) if loss > 0
    ]:
        sentences.append(f"Shuffling hurts {metric} most for {listed(top)}.")
    clear = int((table["low"] > 0).sum())
    if table["low"].notna().any():
        sentences.append(
            f"The loss has an interval above 0 for {clear or 'none'} of the {len(table)} {unit}."
        )
    rows = [
        Row(name, case.key[0], f"{metric} lost", loss, low, high, headline=place < NAMED)
        for place, (name, loss, low, high) in enumerate(table.itertuples(False))
    ]
    stability, stability_rows = _stability(by_language)

    def illustrate(report: Report) -> None:
        shown = table[:DRAWN]
        label = f"{metric} lost by shuffling"
        chart = interval_chart(
            list(shown["feature"]), shown["importance"], shown["low"], shown["high"], label=label
        )
        caption = (
            f"Shuffled among languages {'once' if repeats == 1 else f'{repeats} times'}, with the method "
            "refitted. The 95% intervals leave out the luck of the shuffle. "
            "Features that stand in for each other all look unimportant."
        )
        report.figure("audit-features", chart, caption)
        report.table("audit-features", table, f"All {unit}", folded=True)

    return Finding([*sentences, stability], rows + stability_rows, illustrate)


def _stability(by_language: pd.DataFrame) -> tuple[str, list[Row]]:
    try:
        [(top, jaccard, low, high, chance)] = importance_stability(by_language).itertuples(False)
    except InputError:
        return "There are too few features or languages to say how stable a ranking is.", []
    judgement = "unstable" if jaccard < (1 + chance) / 2 else "fairly stable"
    if not low > chance:  # nor does an undefined interval show it
        judgement = "not shown to be more stable than chance"
    sentence = (
        f"The ranking is {judgement}: between two held-out languages, the overlap of the top {top} "
        f"is {with_interval(jaccard, low, high)} (Jaccard; {figure(chance)} by chance)."
    )
    return sentence, [
        Row(f"overlap of the top {top}", None, "jaccard", jaccard, low, high, headline=True),
        Row("overlap by chance", None, "jaccard", chance, headline=True),
    ]
