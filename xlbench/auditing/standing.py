"""The method against the controls, in each direction."""

import numpy as np
import pandas as pd

from ..report import Report, interval_chart
from ..scoring.control import TwoWayMeans
from ..scoring.jackknife import LEVEL, differences, intervals
from ..scoring.judging import metric_key
from ..scoring.metrics import RANKING_METRICS
from ..scoring.tally import Key
from .case import Case
from .findings import Finding, Row, directed, figure, with_interval

DIRECTIONS = {
    "all": "Over all pairs",
    "new-source": "For a new source",
    "new-target": "For a new target",
}
STANDINGS = {
    1: "beats the best control",
    0: "is tied with the best control",
    -1: "loses to the best control",
    None: "cannot be tested against the best control",
}
COLUMNS = ["view", "metric", "value", "control", "its value", "lead", "low", "high", "p"]


def _keys(case: Case) -> list[Key]:
    views = [*DIRECTIONS, "both-new"]
    keys = [(view, metric) for metric in ("skill", "within-skill", "pearson") for view in views]
    keys += [*map(metric_key, RANKING_METRICS), case.key]
    return [key for key in dict.fromkeys(keys) if np.isfinite(case.record.tally.values.get(key, [np.nan])[0])]


def leads(case: Case) -> pd.DataFrame:
    """The method's paired lead over each control, in each score; above 0 is better. Hardest control first."""
    rows = []
    for key in _keys(case):
        own, against = case.record.tally.values[key], []
        for control in case.controls:
            theirs = control.tally.values.get(key, np.array([np.nan]))
            if np.isfinite(theirs[0]):
                lead = differences(own, theirs, key[1])[0].as_lead(key[1])
                against.append([*key, own[0], control.method, theirs[0], *lead])
        rows += sorted(against, key=lambda row: row[COLUMNS.index("lead")])
    return pd.DataFrame(rows, columns=COLUMNS)


def _evidence(hardest: pd.DataFrame, key: Key) -> int | None:
    p = hardest["p"].get(key, np.nan)
    return None if np.isnan(p) else int(np.sign(hardest["lead"][key]) * (p <= LEVEL))


def _score(case: Case, key: Key) -> tuple[float, float, float]:
    value, low, high = intervals(case.record.tally.values[key][None], key[1])[0].tolist()
    return value, low, high


def _standing(case: Case, hardest: pd.DataFrame, key: Key) -> str:
    own, control, theirs = (hardest[column][key] for column in ("value", "control", "its value"))
    verb = STANDINGS[_evidence(hardest, key)]
    return f"In {directed(key[1])}, {case.method.name} ({figure(own)}) {verb}, {control} ({figure(theirs)})."


def _directions(case: Case) -> list[str]:
    values = case.record.tally.values
    plain = next((each for each in case.controls if each.method == TwoWayMeans.name), case.record)
    apart = {"new-source", "new-target"} <= {view for view, _ in values}
    sentences = []
    for view in DIRECTIONS if apart else ["all"]:
        if (view, "skill") not in _keys(case):
            continue
        correlations = (figure(each.tally.values[view, "pearson"][0]) for each in (case.record, plain))
        sentences.append(
            f"{DIRECTIONS[view]}, skill is {with_interval(*_score(case, (view, 'skill')))}; Pearson is "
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
    rows = [Row(case.method.name, *key, *_score(case, key), headline=key in headlines) for key in _keys(case)]
    rows += [
        Row(f"lead over {control}", view, metric, lead, low, high, p)
        for view, metric, _, control, _, lead, low, high, p in table.itertuples(False)
    ]

    def illustrate(report: Report) -> None:
        best = hardest.reset_index()
        shown = best[best["metric"].isin(["skill", "within-skill", *RANKING_METRICS])]
        names = [f"{metric}, {view}" for view, metric in zip(shown["view"], shown["metric"], strict=True)]
        chart = interval_chart(
            names,
            shown["lead"],
            shown["low"],
            shown["high"],
            label="Lead over the best control (above 0 is better)",
        )
        report.figure("audit-controls", chart, "The lines are paired 95% intervals.")
        report.table(None, best, "Against the best control in each score. A lead above 0 is better.")
        report.table("audit-controls", table, "Against every control", folded=True)

    return Finding(sentences, rows, illustrate, evidence=_evidence(hardest, case.key))
