"""Trying a predictor. These functions run in a worker."""

import contextlib
import copy
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.hashing import digest
from ..base.packing import pack
from ..base.wording import listed
from ..core.interfaces import Predictor
from ..core.pairs import Pairs
from ..engine.replies import attempt
from ..scoring.fitting import fit, predict
from ..scoring.isolation import keep_score_free
from ..scoring.plugin_state import PluginState
from .faults import Findings, failed_at_once
from .specimen import with_gaps

SEED = 7
HELD_OUT = np.array([2, 7])


@dataclass(frozen=True, eq=False)
class _Fold:
    predictor: Predictor
    pairs: Pairs
    scores: Floats
    train: Ints
    test: Ints

    def copy(self) -> Pairs:
        """Tables of its own, so that one fault does not look like another; `derived` is still shared."""
        pairs = copy.deepcopy(self.pairs)
        pairs._derived = self.pairs._derived
        return pairs

    def fitted(self, order: slice = slice(None)) -> tuple[Predictor, Pairs]:
        pairs, train = self.copy(), self.train[order]
        return fit(self.predictor, pairs[train], self.scores[train], SEED), pairs

    def predicted(self, order: slice = slice(None)) -> Floats:
        fitted, pairs = self.fitted(order)
        return predict(fitted, pairs[self.test])

    def predicted_and_saved(self) -> tuple[Floats, bytes | None]:
        """With the fit as it was before predicting, if it can be pickled."""
        fitted, pairs = self.fitted()
        saved = attempt(lambda: pack(fitted)).value
        return predict(fitted, pairs[self.test]), saved


def _folds(predictor: Predictor, pairs: Pairs, scores: Floats) -> tuple[_Fold, _Fold]:
    """Two folds in which every language is seen. The second has other scores."""
    rows = np.arange(len(pairs))
    first, second = rows % 7 == 0, rows % 7 == 3
    return (
        _Fold(predictor, pairs, scores, rows[~first], rows[first]),
        _Fold(predictor, pairs, scores[::-1] * 0.5, rows[~second], rows[second]),
    )


def _unseen_fold(predictor: Predictor, pairs: Pairs, scores: Floats) -> _Fold:
    held = np.isin(pairs.source, HELD_OUT) | np.isin(pairs.target, HELD_OUT)
    return _Fold(predictor, pairs, scores, np.flatnonzero(~held), np.flatnonzero(held))


def repeat_predictor(pairs: Pairs, scores: Floats, predictor: Predictor) -> Floats:
    """The trace of `try_predictor`, without the folds that came before it there."""
    small = predictor.scaled_down()
    folds = (_folds(small, pairs, scores)[1], _unseen_fold(small, pairs, scores))
    with _watched(predictor, pairs):
        return np.hstack([fold.predicted() for fold in folds])


def try_predictor(pairs: Pairs, scores: Floats, predictor: Predictor) -> Findings:
    with _watched(predictor, pairs) as state:
        fold, other = _folds(predictor, pairs, scores)
        first = attempt(fold.predicted)
        if not first.error and (small := predictor.scaled_down()) is not predictor:
            state.restore()
            fold, other = _folds(small, pairs, scores)
            first = attempt(fold.predicted)
        return failed_at_once(first.error) if first.error else _try(fold, other, first.value, state)


def _try(fold: _Fold, other: _Fold, first: Floats, state: PluginState) -> Findings:
    """`first` is what `fold` gave from a clean start."""
    predictor, pairs, scores = fold.predictor, fold.pairs, fold.scores
    findings = Findings()

    def look(fault: str, observe: Callable[[], object]) -> None:
        seen = attempt(observe)
        if seen.error or seen.value:
            findings.faults[fault] = str(seen.error or seen.value)

    def look_at_rows(fold: _Fold, expected: Floats, saved: bytes | None) -> None:
        # A copy that predicts as the original did is as good as another fit, and far quicker.
        # But unpickling replaces a plugin's caches, which would hide the state that it keeps there.
        sound = saved and not findings.shared and attempt(lambda: _pickled(fold, expected, saved)).value == ""
        fitted = (lambda: (pickle.loads(saved), fold.copy())) if saved and sound else fold.fitted
        look("depends on other test rows", lambda: _alone(fold, expected, *fitted()))
        look("depends on row order", lambda: _reordered(fold, expected, *fitted()))

    (again, saved), between, later = fold.predicted_and_saved(), other.predicted(), fold.predicted()
    changed = [state.name_of(store, key) for store, keys in state.changes().items() for key in keys]
    state.restore()
    if changed and difference(first, fold.predicted()):
        changed = []  # it differs from a clean start too
    elif changed:
        findings.shared = listed(_learnt(fold, state))
    blamed = Findings(shared=findings.shared or listed(dict.fromkeys(changed)))
    if gap := difference(first, again):
        findings.faults |= unrepeatable(blamed, f"the same fold, fitted twice with one seed, {gap}")
    elif gap := difference(first, later):
        seen = f"the same fold, fitted after another, {gap}"
        findings.faults |= unrepeatable(blamed, seen) if changed else {"keeps state between folds": seen}
    else:
        look_at_rows(fold, first, saved)
        look("cannot be pickled", lambda: _pickled(fold, first, saved or pack(fold.fitted()[0])))
    look("changes its input", lambda: _changed_input(fold))
    # Unseen languages often take a path of their own through a predictor, and the boards rest on that one.
    unseen = _unseen_fold(predictor, pairs, scores)
    if findings.shared:  # it now knows scores of the languages that are about to be unseen
        fold.predicted()
    new = attempt(unseen.predicted)
    if new.error:
        findings.faults["fails on unseen languages"] = str(new.error)
    elif not findings.faults:
        findings.trace = np.hstack([between, new.value])
        again, saved = unseen.predicted_and_saved()
        if gap := difference(new.value, again):
            findings.faults |= unrepeatable(findings, f"a fold with unseen languages, fitted twice, {gap}")
        else:
            look_at_rows(unseen, new.value, saved)
    if pairs.features:
        gaps = _Fold(predictor, with_gaps(pairs, HELD_OUT), scores, fold.train, fold.test)
        look("fails on missing features", lambda: gaps.predicted() is None)
    return findings


def difference(expected: Floats, found: Floats) -> str:
    """Empty if they agree but for rounding, which may be that of float32."""
    gap = float(np.abs(expected - found).max())
    allowed = 1e-4 * np.ptp(expected) + 1e-6 * np.abs(expected).max()
    return f"gave predictions that differ by up to {gap:.3g}" if gap > allowed else ""


def unrepeatable(findings: Findings, seen: str) -> dict[str, str]:
    if findings.shared:
        return {"keeps state between folds": f"{seen}, and `fit` or `predict` changed {findings.shared}"}
    return {"not deterministic": seen}


@contextlib.contextmanager
def _watched(predictor: Predictor, pairs: Pairs) -> Iterator[PluginState]:
    """What the trials leave behind must reach no later run in this process."""
    state = PluginState(predictor, pairs._derived, always=True)
    try:
        yield state
    finally:
        state.restore()


def _learnt(fold: _Fold, state: PluginState) -> list[str]:
    """The shared things that a fit fills from its training data."""

    def work(train: Pairs, scores: Floats) -> None:
        predict(fit(fold.predictor, train, scores, SEED), fold.copy()[fold.test])

    state.restore()
    train, scores = fold.copy()[fold.train], fold.scores[fold.train]
    work(train[:], scores.copy())
    return keep_score_free(state, train, scores, work)


def _alone(fold: _Fold, expected: Floats, fitted: Predictor, pairs: Pairs) -> str:
    for rows in (slice(5), slice(1)):  # from the start, so that each row keeps its position
        alone = expected.copy()
        alone[:, rows] = predict(fitted, pairs[fold.test[rows]])
        if gap := difference(expected, alone):
            return f"asking for fewer pairs {gap}"
    return ""


def _reordered(fold: _Fold, expected: Floats, fitted: Predictor, pairs: Pairs) -> str:
    if gap := difference(expected, predict(fitted, pairs[fold.test[::-1]])[:, ::-1]):
        return f"the test pairs in reverse {gap}"
    # A seeded predictor may sample training rows by position, as a forest does.
    if "random_state" not in fold.predictor.get_params():
        gap = difference(expected, fold.predicted(slice(None, None, -1)))
    return gap and f"the training pairs in reverse {gap}"


def _pickled(fold: _Fold, expected: Floats, saved: bytes) -> str:
    gap = difference(expected, predict(pickle.loads(saved), fold.copy()[fold.test]))
    return gap and f"a fitted copy {gap}"


def _changed_input(fold: _Fold) -> str:
    def contents(train: Pairs, test: Pairs, scores: Floats) -> dict[str, str]:
        both = (train, test)
        return {
            "scores": digest(scores),
            "pairs.source or pairs.target": digest([(each.source, each.target) for each in both]),
            "pairs.features": digest([(f.languages, f.pairs) for p in both for f in p.features.values()]),
            "pairs.frame": digest([(list(p.frame), p.frame.to_numpy(np.float32)) for p in both]),
        }

    pairs = copy.deepcopy(fold.pairs)
    train, test, scores = pairs[fold.train], pairs[fold.test], fold.scores[fold.train]
    before = contents(train, test, scores)
    predict(fit(fold.predictor, train, scores, SEED), test)
    changed = [name for name, key in contents(train, test, scores).items() if key != before[name]]
    return f"`fit` or `predict` changed {' and '.join(changed)}" if changed else ""
