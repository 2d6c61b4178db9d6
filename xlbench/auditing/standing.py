"""The method against the controls, in each direction."""

import numpy as np
import pandas as pd

from ..analysis.nulls import Key, metric_key
from ..report import Report, interval_chart
from ..scoring.bootstrap import two_sided_p
from ..scoring.control import TwoWayMeans
from ..scoring.metrics import RANKING_METRICS, better
from ..scoring.table import SAME
from .case import Case
from .findings import Finding, Row, estimate, figure, with_interval

DIRECTIONS = {
    "all": "Over all pairs",
    "new-source": "For a new source",
    "new-target": "For a new target",
}
STANDINGS = {1: "beats the best control", 0: "is tied with the best control", -1: "loses to the best control"}
COLUMNS = ["view", "metric", "value", "control", "its value", "lead", "low", "high", "p"]


def _keys(case: Case) -> list[Key]:
    views = [*DIRECTIONS, "both-new"]
    keys = [(view, metric) for metric in ("skill", "within-skill", "pearson") for view in views]
    keys += [*map(metric_key, RANKING_METRICS), case.key]
    return [key for key in dict.fromkeys(keys) if np.isfinite(case.draws.values.get(key, [np.nan])[0])]


def leads(case: Case) -> pd.DataFrame:
    """The method's paired lead over each control, in each score; above 0 is better. Hardest control first."""
    rows = []
    for key in _keys(case):
        own, against = case.draws.values[key], []
        for control in case.controls:
            theirs = control.values.get(key, np.array([np.nan]))
            if np.isfinite(theirs[0]):
                lead = (own - theirs) * better(key[1])
                lead[abs(lead) < SAME] = 0
                against.append(
                    [*key, own[0], control.record.method, theirs[0], *estimate(lead), two_sided_p(lead[1:])]
                )
        rows += sorted(against, key=lambda row: row[COLUMNS.index("lead")])
    return pd.DataFrame(rows, columns=COLUMNS)


def _evidence(hardest: pd.DataFrame, key: Key) -> int:
    return int(hardest["low"][key] > 0) - int(hardest["high"][key] < 0)


def _standing(case: Case, hardest: pd.DataFrame, key: Key) -> str:
    own, control, theirs = (hardest[column][key] for column in ("value", "control", "its value"))
    verb = STANDINGS[_evidence(hardest, key)]
    return f"In {key[1]}, {case.method.name} ({figure(own)}) {verb}, {control} ({figure(theirs)})."


def _directions(case: Case) -> list[str]:
    values = case.draws.values
    plain = next((each for each in case.controls if each.record.method == TwoWayMeans.name), case.draws)
    apart = {"new-source", "new-target"} <= {view for view, _ in values}
    sentences = []
    for view in DIRECTIONS if apart else ["all"]:
        if (view, "skill") not in _keys(case):
            continue
        correlations = (figure(draws.values[view, "pearson"][0]) for draws in (case.draws, plain))
        sentences.append(
            f"{DIRECTIONS[view]}, skill is {with_interval(*estimate(values[view, 'skill']))}; Pearson is "
            "{} against {} with no features.".format(*correlations)
        )
    if case.ranks_only:
        culprit = case.method.name if case.method.ranks_only else case.matrix.name
        sentences.append(f"Skill and the new-source direction do not apply: {culprit} only ranks sources.")
    elif not apart:
        sentences.append(f"{case.protocol.name} does not test the two directions apart.")
    return sentences


def check_controls(case: Case) -> Finding:
    table = leads(case)
    hardest = table.drop_duplicates(["view", "metric"]).set_index(["view", "metric"])
    stated = [key for key in dict.fromkeys([case.key, metric_key("regret")]) if key in hardest.index]
    sentences = [_standing(case, hardest, key) for key in stated]
    sentences[1:1] = _directions(case)
    headlines = {case.key, metric_key("regret"), *((view, "skill") for view in DIRECTIONS)}
    rows = [
        Row(case.method.name, *key, *estimate(case.draws.values[key]), headline=key in headlines)
        for key in _keys(case)
    ]
    rows += [
        Row(f"lead over {control}", view, metric, lead, low, high, p)
        for view, metric, _, control, _, lead, low, high, p in table.itertuples(False)
    ]

    def illustrate(report: Report) -> None:
        best = hardest.reset_index()
        shown = best[best["metric"].isin(["skill", "within-skill", *RANKING_METRICS])]
        names = [f"{metric}, {view}" for view, metric in zip(shown["view"], shown["metric"], strict=True)]
        chart = interval_chart(
            names, shown["lead"], shown["low"], shown["high"], label="Lead over the best control"
        )
        report.figure("audit-controls", chart, "Paired 95% intervals, from resamples of languages.")
        report.table(None, best, "Against the best control in each score. A lead above 0 is better.")
        report.table("audit-controls", table, "Against every control", folded=True)

    evidence = _evidence(hardest, case.key) if case.key in stated else 0
    return Finding(sentences, rows, illustrate, evidence=evidence)
