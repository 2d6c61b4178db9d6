"""From an agenda and its methods to predictions and scores."""

from collections.abc import Mapping, Sequence
from functools import partial

from ..base.hashing import digest
from ..base.notes import note, warn
from ..base.options import option
from ..catalog.methods import Method
from ..core.matrix import Matrix
from ..scoring.control import TwoWayMeans
from ..scoring.splits import Split
from ..scoring.table import NOT_RERUN, Record
from ..scoring.tally import Scorer, Tally
from .agenda import Agenda, Splits
from .outcomes import Outcome
from .outside import Outside
from .predicting import predict_all
from .session import Harness

CONTROL = Method.of(TwoWayMeans())


def predict_and_score(agenda: Agenda, methods: Sequence[Method]) -> tuple[list[Outcome], list[Record]]:
    """A matrix that could not be had has records, but no outcomes."""
    splits = agenda.splits()
    outcomes = _outcomes(agenda, splits, methods)
    records = [
        Record(name, method.name, protocol.name, Tally(), "unavailable", reason, method.control)
        for name, reason in agenda.missing.items()
        for protocol in agenda.protocols
        for method in methods
        if method.applies_under(protocol)
    ]
    for matrix, own in splits.items():
        records += _records(agenda.harness, matrix, own, [each for each in outcomes if each.matrix is matrix])
    return [outcome for outcome in outcomes if outcome.method is not CONTROL], records


def _outcomes(agenda: Agenda, splits: Splits, methods: Sequence[Method]) -> list[Outcome]:
    """By matrix, then method, with the control first. Faulty predictions stop the run before any fit."""
    boards = [(matrix, split) for matrix, by_protocol in splits.items() for split in by_protocol.values()]
    if not boards:
        return []
    outcomes, fitted = [], [CONTROL]
    for method in methods:
        if isinstance(method.predictor, Outside):
            outcomes += method.predictor.outcomes(method, boards, agenda.from_predictions)
        else:
            fitted.append(method)
    advice = _cheaper(agenda.harness, sum(len(split.folds) for _, split in boards), len(splits))
    for trains in (True, False):
        alike = {m: [s for s in own.values() if s.protocol.trains == trains] for m, own in splits.items()}
        able = [method for method in fitted if trains or not method.predictor.needs_scores]
        outcomes += predict_all(agenda.harness, {m: own for m, own in alike.items() if own}, able, advice)
    place = {each: position for position, each in enumerate([*splits, CONTROL, *methods])}
    return sorted(outcomes, key=lambda outcome: (place[outcome.matrix], place[outcome.method]))


def _cheaper(harness: Harness, folds: int, matrices: int) -> str:
    quick = harness.protocol(harness.catalog.defaults.quick_protocol)
    fewer = matrices * quick.get_params()["groups"]
    spelt = f"{option('protocols', quick.name)} {option('repeats', 1)}"
    return f"{spelt} fits {fewer:,} folds in place of {folds:,}." if 2 * fewer <= folds else ""


def _records(
    harness: Harness, matrix: Matrix, splits: Mapping[str, Split], ran: Sequence[Outcome]
) -> list[Record]:
    if splits and matrix.values.min() == matrix.values.max():
        warn(f"{matrix.name}: all its scores are equal, so it has no skill, correlation or ranking.")
    controls = {outcome.split: outcome for outcome in ran if outcome.method is CONTROL}
    outcomes = [outcome for outcome in ran if outcome.method is not CONTROL]
    records = []
    for asked, split in splits.items():
        scored = split in controls and not matrix.info.ranks_only
        board = (split, matrix.scores, controls[split].predicted if scored else None)
        scorer, key = Scorer(*board), digest("tally", board)
        name = split.protocol.name
        if split.protocol.ranking_metrics and (unranked := scorer.unranked_targets):
            note(f"{matrix.name}: {name} does not rank {len(unranked)} of its targets: few or equal scores.")
        for outcome in outcomes:
            if outcome.split is split:
                method, tally = outcome.method, Tally()
                if outcome.values is not None:
                    given = (outcome.values, method.ranks_only)
                    tally = harness.engine.remembered([key, given], partial(scorer.tally, *given))
                    if not tally.values:
                        note(f"{matrix.name}: {name} has no metric that applies to {method.name}.")
                mark = NOT_RERUN if isinstance(method.predictor, Outside) else None
                reason = str(outcome.error) if outcome.error else mark
                result = (tally, outcome.status, reason, method.control, asked, harness.uses(method, matrix))
                records.append(Record(matrix.name, method.name, name, *result))
    return records
