"""Nothing that a plugin learns from one fold's scores is left for the next.

A fit that changes shared state is undone and repeated on made-up scores. What both fits wrote alike owes
nothing to scores, and stays, so that memoising still saves time. The rest is undone again.
"""

import contextlib
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from ..base.arrays import Floats
from ..base.sealing import scores_sealed
from ..core.pairs import Pairs
from .plugin_state import PluginState
from .stores import Store

Result = TypeVar("Result")
Work = Callable[[Pairs, Floats], Result]


def isolated(code: object, pairs: Pairs, scores: Floats, work: Work[Result]) -> Result:
    """`work(pairs, scores)`, which runs `code` on these training pairs and makes others with `between`."""
    with scores_sealed():
        state = PluginState(code, pairs._derived)
        if not state.has_plugin_code:
            return work(pairs[:], scores.copy())
        try:
            result = work(_private(pairs), scores.copy())
        except BaseException:
            state.restore()
            raise
        futile: tuple[object, ...] = ("keeps nothing worth keeping", type(code))
        if futile in pairs._derived:
            state.restore()
        elif state.changes():
            keep_score_free(state, pairs, scores, work)
            if not state.changes():
                pairs._derived[futile] = True
        return result


def keep_score_free(state: PluginState, pairs: Pairs, scores: Floats, work: Work[object]) -> list[str]:
    """Undoes what `work` has just learnt from these pairs and scores, and names it."""
    real = {store: store.contents(changed) for store, changed in state.changes().items()}
    state.restore()
    rng = np.random.default_rng(0)
    # Without one language, so that what is learnt from the choice of pairs shows too.
    rows = (pairs.source != pairs.source[0]) & (pairs.target != pairs.source[0])
    made_up = scores.min() + (np.ptp(scores) or 1) * rng.random(rows.sum())
    completed = False
    try:
        with contextlib.suppress(Exception):
            work(_private(pairs[rows]), made_up)
            completed = True
    finally:
        if not completed:
            state.restore()

    changes = state.changes()
    learnt: dict[Store, list[object]] = {}
    for store, changed in changes.items():
        before = real.get(store, {})
        if keys := [key for key, value in store.contents(changed).items() if before.get(key) != value]:
            learnt[store] = keys
    # Variables and caches may rest on each other, so they go back together.
    variables = any(not (store.is_cache or store.holder is state.derived) for store in learnt)
    for store, changed in changes.items():
        if variables and store.holder is not state.derived:
            store.restore(changed)
        elif store in learnt:
            store.restore(learnt[store])
    return list(dict.fromkeys(state.name_of(store, key) for store, keys in learnt.items() for key in keys))


def _private(pairs: Pairs) -> Pairs:
    copy = pairs[:]
    copy.features = {name: table.private() for name, table in pairs.features.items()}
    return copy
