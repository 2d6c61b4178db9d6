"""How far to trust a recommendation: the method's record on a new study, or on the user's matrix."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.errors import ExpectedError
from ..base.wording import counted, listed
from ..catalog.methods import Method
from ..core.features import OWN_COLUMNS, Features
from ..core.interfaces import Fold, Predictor, Protocol
from ..core.matrix import Matrix
from ..core.pairs import Pairs
from ..engine.jobs import Job
from ..harness.session import Harness
from ..scoring.control import TwoWayMeans
from ..scoring.fitting import predict, predict_fold
from ..scoring.metrics import RANKING_VIEW
from ..scoring.ranking import TOP, Rankings
from ..scoring.splits import SplitFold
from ..scoring.table import Record, score_table
from ..scoring.tally import Scorer
from .estimates import estimate
from .named_languages import with_languages
from .other_studies import ranker_for, remembered
from .wanted_pairs import measured_scores

ONE_BY_ONE_UP_TO = 40  # languages in the matrix
GROUPS = 10
MOST_TESTED = 1000  # sources or targets
ONE_GROUP_OVER = 600**2  # sources times targets: each fit is then slow, and one group has targets enough
# A study, its matrix, and the regrets of the first choice and of the best of three.
Regrets = tuple[str, str, float, float]


class HeldOutTargets(Protocol):
    """Holds out each target's language at both ends, and tests its column. Many targets leave in groups.

    A very large matrix is tested on a random part.
    """

    name = "held-out-targets"
    views = (RANKING_VIEW,)

    def folds(self, pairs: Pairs, rng: np.random.Generator) -> Iterator[Fold]:
        keys = np.array([language.key for language in pairs.languages])
        part = np.ones(len(pairs), bool)
        for end in (pairs.source, pairs.target):
            if len(present := np.unique(end)) > MOST_TESTED:
                part &= np.isin(end, rng.choice(present, MOST_TESTED, replace=False))
        targets = rng.permutation(np.unique(keys[pairs.target[part]]))
        one_by_one = len(keys) <= ONE_BY_ONE_UP_TO or len(targets) <= GROUPS
        for group in np.array_split(targets, len(targets) if one_by_one else GROUPS):
            held = np.isin(keys, group)
            kept, target = part & ~held[pairs.source], held[pairs.target]
            yield Fold("+".join(group), kept & ~target, kept & target, np.flatnonzero(held))


class SomeHeldOutTargets(HeldOutTargets):
    """The first groups alone. As in any protocol with `repeats`, each language is a unit of the interval."""

    def __init__(self, repeats: int = 1) -> None:
        self.repeats = repeats

    def folds(self, pairs: Pairs, rng: np.random.Generator) -> Iterator[Fold]:
        return islice(super().folds(pairs, rng), self.repeats)


def record_of_studies(harness: Harness, method: Method, task: str) -> str:
    """How `method` does under `new-study` on the task's matrices."""

    def regrets() -> list[Regrets]:
        found = []
        for study in _judges(harness.evidence.studies.load()[0], task):
            pairs = harness.features.pairs(study, method.features, method.options)
            found += _regrets(study, predict(ranker_for(harness, method, task, [study]), pairs)[0])
        return found

    found = remembered(harness, method, ["record", task], regrets)
    if not found:
        return f"No study of {task} is at hand to test on, so the advice is untested for this task."
    lone = len({study for study, *_ in found}) == 1
    alone = " That is the task's only study, so the test rests on other tasks." if lone else ""
    return f"On a study that it has not seen, as yours is, {_statement(method, found)}{alone}"


def record_elsewhere(harness: Harness, matrix: Matrix, method: Method, seed: int) -> str:
    """How advice from `matrix` alone does on the other studies of its task. Empty if there are none."""
    others = [each for each in harness.evidence.studies.load(download=False)[0] if each.study != matrix.study]
    others = [each for each in others if each.info.task == matrix.info.task]

    def regrets() -> list[Regrets]:
        found = []
        for other in _judges(others, matrix.info.task):
            bare = replace(matrix, features=Features(), sides=())
            stand_in = {each.variety: each for each in bare.languages}
            for each in other.languages:
                stand_in.setdefault(each.variety, replace(each, label=f"{each.label} of {other.name}"))
            larger = with_languages(bare, stand_in.values())
            position = np.array([larger.languages.index(stand_in[each.variety]) for each in other.languages])
            cells = position[other.source], position[other.target]
            with harness.evidence.withholding([other.study]):
                predicted = estimate(harness, larger, method, cells, seed).values[0]
            if not method.ranks_only:
                measured = measured_scores(larger, *cells)
                predicted = np.where(np.isnan(measured), predicted, measured)
            found += _regrets(other, predicted)
        return found

    what = ["elsewhere", matrix.name, seed]
    try:
        found = remembered(harness, method, what, regrets, [matrix, *others]) if others else []
    except ExpectedError:
        return ""
    return f"Judged on other studies of its task, as yours is, {_statement(method, found)}" if found else ""


def _judges(studies: Sequence[Matrix], task: str) -> list[Matrix]:
    """The task's matrices, largest first."""
    return sorted((each for each in studies if each.info.task == task), key=len, reverse=True)


def _regrets(matrix: Matrix, predicted: Floats) -> list[Regrets]:
    rankings = Rankings(matrix.target, matrix.scores)
    if not len(rankings.groups):
        return []
    order = np.lexsort((-predicted[rankings.kept], rankings.group))
    tried = pd.Series(rankings.shortfall[order])[rankings.place < TOP]
    best_tried = tried.groupby(rankings.list_of[rankings.place < TOP]).min() / rankings.at_random
    return [(matrix.study, matrix.name, rankings.score(predicted)["regret"].mean(), best_tried.mean())]


def _statement(method: Method, found: Sequence[Regrets]) -> str:
    table = pd.DataFrame(found, columns=["study", "matrix", "first", "three"])
    first, three = table.groupby("study")[["first", "three"]].mean().mean()
    each = listed(f"{name} {regret:.2f}" for _, name, regret, _ in found) if len(found) > 1 else found[0][1]
    return (
        f"the first choice of {method.name} has regret {first:.2f} ({each}), and the best of its first three "
        f"{three:.2f}. 0 is the best source and 1 a random one."
    )


def track_record(
    harness: Harness, matrix: Matrix, method: Method, seen: Pairs, targets: Sequence[int], seed: int
) -> tuple[str, float | None]:
    """The held-out regret of `method` and of the control, and the variance of its errors within a target.

    `matrix` is as loaded, so that all targets share the work. `seen` has the features behind this
    recommendation: held-out languages go without those of the matrix's own columns that a target lacks.
    """
    pairs, unknown = harness.pairs(matrix, method), []
    if own := seen.features.get(OWN_COLUMNS):
        unknown = [
            str(name) for name, column in own.languages.items() if column.iloc[list(targets)].isna().any()
        ]
        if not own.pairs:
            blind = replace(pairs.features[OWN_COLUMNS], pairs={})
            pairs = pairs.with_features({**pairs.features, OWN_COLUMNS: blind})
    large = len(np.unique(matrix.source)) * len(np.unique(matrix.target)) > ONE_GROUP_OVER
    split = harness.split(matrix, SomeHeldOutTargets() if large else HeldOutTargets(), seed)
    scorer = Scorer(split, matrix.scores, None) if split.folds else None
    if scorer is None or not len(scorer.rankings.groups):
        return f"{matrix.name} is too small to test {method.name} on held-out targets.", None
    label = f"{matrix.name}: held-out targets"
    jobs = [
        Job(
            predict_as_new,
            split.folds,
            (method.predictor, pairs, matrix.scores, {OWN_COLUMNS: unknown}),
            label,
        ),
        Job(predict_as_new, split.folds, (TwoWayMeans(), matrix.pairs, matrix.scores, {}), label),
    ]
    records, results = [], harness.engine.run(jobs)
    for name, done in zip(("method", "control"), results, strict=True):
        if done.error:
            return f"{method.name} could not be tested on held-out targets: {done.error}", None
        records.append(Record(matrix.name, name, split.protocol.name, scorer.tally(np.hstack(done.values))))
    rows = {
        row["method"]: row for row in score_table(records).to_dict("records") if row["metric"] == "regret"
    }
    ours, control = rows["method"], rows["control"]
    spread = f" (95% interval {ours['low']:.2f} to {ours['high']:.2f})" if ours["low"] >= 0 else ""
    if not spread:
        verdict = "So few targets cannot tell the two apart."
    elif ours["tied"] and control["tied"]:
        verdict = "The two are within chance of each other."
    elif ours["tied"]:
        verdict = f"{method.name} is clearly better."
    else:
        verdict = f"{method.name} is clearly worse: prefer -m {TwoWayMeans.name} here."
    tested = np.hstack([fold.test for fold in split.folds])
    predicted, target = pd.Series(np.hstack(results[0].values)), matrix.target[tested]
    # The scores of poor sources scatter far more, and have no say in which is best.
    errors = (predicted - matrix.scores[tested]).where(
        predicted >= predicted.groupby(target).transform("median")
    )
    statement = (
        f"Over {counted(len(scorer.rankings.groups), 'held-out target')} of {matrix.name}, the first choice "
        f"of {method.name} has regret {ours['value']:.2f}{spread}, "
        f"against {control['value']:.2f} for the control, {TwoWayMeans.name}, which "
        f"takes the source that is best on average. 0 is the best source and 1 a random one. {verdict}"
    )
    return statement, float(errors.groupby(target).var().mean())


def predict_as_new(
    predictor: Predictor, pairs: Pairs, scores: Floats, unknown: Mapping[str, Sequence[str]], fold: SplitFold
) -> Floats:
    """The fold's predictions, with each provider's `unknown` columns blank for its held-out languages."""
    for provider, columns in unknown.items():
        if columns:
            table = pairs.features[provider].languages
            hidden = np.outer(np.isin(np.arange(len(table)), fold.held_out), table.columns.isin(columns))
            blind = replace(pairs.features[provider], languages=table.mask(hidden))
            pairs = pairs.with_features({**pairs.features, provider: blind})
    predicted: Floats = predict_fold(predictor, pairs, scores, fold)[0]
    return predicted
