"""The paragraphs that say what a recommendation's numbers mean."""

from collections.abc import Mapping, Sequence

import pandas as pd

from ..base.arrays import Floats
from ..base.options import option
from ..base.wording import counted, listed
from ..catalog.methods import Method
from ..core.matrix import Matrix
from ..scoring.fitting import INTERVAL_LEVEL
from ..scoring.ranking import TOP
from .named_languages import mapping, titled
from .outlook import NEAR_BEST, Choice, Outlook
from .question import Question

NEAR = f"A near-best source gains at least {1 - NEAR_BEST:.0%} of what the best gains over a random one."


def title(question: Question, loaded: Matrix) -> str:
    targets = {label: question.matrix.languages[target] for target, label in question.labels.items()}
    asked = listed(titled(target) if target.label == label else label for label, target in targets.items())
    taken = [line for label, target in targets.items() if (line := mapping(label, [target]))]
    return f"Sources for {asked}, best first. {listed(taken, between=' ')}".strip()


def scores(matrix: Matrix, meanings: Mapping[str, str], from_studies: bool) -> list[str]:
    info = matrix.info
    if not len(matrix):
        lack = f"No study of {info.task} is at hand to give a scale"
        return [f"{lack}, so there are no scores. Gaps are in standard deviations."]
    facts = [f"task: {info.task or 'not stated'}", f"model: {info.model or 'not stated'}"]
    facts.append(f"metric: {info.metric}, {'higher' if info.higher_is_better else 'lower'} is better")
    if info.ranks_only:
        facts.append("it holds only ranks within each target, so nothing here says how large a gain is")
    about = f"{matrix.name}: {info.description}" if info.description else matrix.name
    lead = "Scores are on the scale of " * from_studies
    return [f"{lead}{about} ({'; '.join(facts)}). {meanings.get(info.metric, '')}".strip()]


def shortlists(question: Question, choices: Sequence[Choice]) -> list[str]:
    if any(each.shortlist is None for each in choices) or all(len(each.among) == 1 for each in choices):
        return []
    sure = f"To be {INTERVAL_LEVEL:.0%} sure of a near-best source, try the first"
    if len(choices) > 1:
        each = (f"{x.shortlist} for {question.labels[x.outlook.target]}" for x in choices)
        return [f"{sure} {listed(each, 12)}. {NEAR}"]
    [choice] = choices
    count = f" {choice.shortlist}" * (choice.shortlist != 1)
    said = f"{sure}{count} of the {counted(len(choice.among), 'candidate')}."
    if (choice.shortlist or 0) > TOP:
        said += f" The first {TOP} hold one with a chance of {choice.chances[1][TOP - 1]:.0%}."
        said += f" If you have data for only some, name them with {option('candidates')}."
    return [f"{said} {NEAR}"]


def picks(question: Question, picked: Sequence[int], regrets: Floats) -> str:
    names = ", ".join(question.matrix.languages[source].name for source in picked)
    worst = list(question.labels.values())[int(regrets.argmax())]
    return (
        f"Picked: {names}. Train on each alone, and keep the best for each target: expect a regret of "
        f"{regrets.mean():.2f}, and the most, {regrets.max():.2f}, for {worst}. This is not a prediction of "
        "joint training: no study here trained on several sources at once."
    )


def legend(table: pd.DataFrame, method: Method, matrix: Matrix, outlook: Outlook, from_studies: bool) -> str:
    measured, level = table["measured"].notna(), f"{INTERVAL_LEVEL:.0%}"
    gap = f"The gap is how far a source is behind the first, with a {level} interval; below 0 it is ahead."
    if from_studies:
        return (
            f"{method.name} predicts for a new model and data set, so a measured score counts as evidence "
            f"with noise. {gap} The chance is that of being the best candidate."
        )
    if measured.all():
        numbers = f"All these scores were measured, and the chances hold for {matrix.name} alone."
    elif method.ranks_only:
        numbers = f"{method.name} orders sources and predicts no scores."
    else:
        which = "Scores not marked as measured" if measured.any() else "Scores"
        given = table["low"][~measured].notna().any()
        numbers = f"{which} are predicted by {method.name}{', which gives no intervals' * (not given)}. {gap}"
    if table["predicted"].dropna().duplicated().any():
        numbers += f" Equal scores are in the order that {method.name} expects."
    if outlook.parts is None:
        return f"{numbers} The reasons are facts about each pair: {method.name} does not explain itself."
    return f"{numbers} The reasons are what sets a source apart in the model of {method.name}."
