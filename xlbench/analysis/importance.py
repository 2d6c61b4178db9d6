"""Which features a score rests on, and how far held-out languages agree about them."""

import math
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.errors import InputError, unknown_name
from ..base.hashing import seed_from
from ..base.options import as_list
from ..core.pairs import Pairs
from ..harness.session import Harness, MatrixLike, MethodLike, ProtocolLike
from ..scoring.fits import feature_names, predict_shuffled
from ..scoring.jackknife import differences, estimate, without_each
from ..scoring.judging import metric_key
from ..scoring.metrics import better
from ..scoring.tally import Key
from .trials import Trial

Groups = Mapping[str, Sequence[str]] | int | None


def matching_features(pairs: Pairs, patterns: Sequence[str]) -> list[str]:
    """The features that `patterns` name, each a provider or `provider:pattern`."""
    names, found = feature_names(pairs), set[str]()
    for pattern in as_list(patterns):
        full = pattern if ":" in pattern else f"{pattern}:*"
        if not (matches := [full] if full in names else [n for n in names if fnmatchcase(n, full)]):
            raise unknown_name("feature", pattern, names if ":" in pattern else pairs.features)
        found.update(matches)
    return [name for name in names if name in found]


def feature_groups(pairs: Pairs, groups: Groups) -> dict[str, list[str]]:
    """By default each feature that varies is a group. A number joins neighbours into about that many."""
    if isinstance(groups, Mapping):
        return {name: matching_features(pairs, patterns) for name, patterns in groups.items()}
    if groups is not None and groups < 1:
        raise InputError(f"groups must be at least 1; got {groups}.")
    varying = {
        provider: [*table.languages.columns[table.languages.nunique(dropna=False) > 1], *table.pairs]
        for provider, table in pairs.features.items()
    }
    size = max(-(-sum(map(len, varying.values())) // groups), 1) if groups else 1
    found = {}
    for provider, names in varying.items():
        for start in range(0, len(names), size):
            block = names[start : start + size]
            span = block[0] if len(block) == 1 else f"{block[0]}..{block[-1]}"
            found[f"{provider}:{span}"] = [f"{provider}:{name}" for name in block]
    return found


def predict_with_shuffles(trial: Trial, shuffles: Sequence[tuple[Sequence[str], int]]) -> list[Floats]:
    """For each (features, seed), the predictions after those features are dealt out among the languages."""
    batches = trial.batches
    items = [(names, seed, batch) for names, seed in shuffles for batch in batches]
    values = iter(trial.map(predict_shuffled, items, label="shuffling features"))
    return [np.concatenate([next(values) for _ in batches]) for _ in shuffles]


def shuffle_losses(
    trial: Trial, groups: Groups, metric: str | None, repeats: int, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tables of `feature_importance` and `importance_by_language`, from one set of fits."""
    if repeats < 1:
        raise InputError(f"repeats must be at least 1; got {repeats}.")
    judge, blocks = trial.judge(metric), feature_groups(trial.pairs, groups)
    metric = judge.metrics[0]
    shuffles = [(names, seed_from(seed, names, r)) for names in blocks.values() for r in range(repeats)]
    tallies = [
        judge.scorer.tally(each) for each in (trial.predict(), *predict_with_shuffles(trial, shuffles))
    ]

    def intact_and_shuffled(scores: Sequence[Mapping[Key, Floats]], width: int) -> tuple[Floats, Floats]:
        intact, *shuffled = (each.get(metric_key(metric), np.full(width, np.nan)) for each in scores)
        return intact, np.reshape(shuffled, (len(blocks), repeats, width)).mean(axis=1)

    index, languages = pd.Index(list(blocks), name="feature"), judge.scorer.languages
    overall = intact_and_shuffled([tally.values for tally in tallies], 1 + len(judge.scorer.units))
    losses = [loss.as_lead(metric)[:3] for loss in differences(*overall, metric)]
    table = pd.DataFrame(losses, index, ["importance", "low", "high"]).reset_index()
    intact, shuffled = intact_and_shuffled([tally.by_language for tally in tallies], len(languages))
    return (
        table.sort_values("importance", ascending=False, kind="stable", ignore_index=True),
        pd.DataFrame(better(metric) * (intact - shuffled), index, languages),
    )


def feature_importance(
    matrix: MatrixLike,
    method: MethodLike,
    protocol: ProtocolLike | None = None,
    *,
    groups: Groups = None,
    metric: str | None = None,
    repeats: int = 1,
    seed: int = 0,
    harness: Harness | None = None,
) -> pd.DataFrame:
    """How much worse `metric` gets when a feature is shuffled among languages and the method is refitted.

    Columns: feature, importance, low, high; most important first. The interval is that of `compare`.
    Each group costs `repeats` runs of the protocol. `groups` is {name: patterns}, or about how many blocks
    of neighbouring features to make.
    """
    return shuffle_losses(Trial.of(matrix, method, protocol, seed, harness), groups, metric, repeats, seed)[0]


def importance_by_language(
    matrix: MatrixLike,
    method: MethodLike,
    protocol: ProtocolLike | None = None,
    *,
    groups: Groups = None,
    metric: str | None = None,
    repeats: int = 1,
    seed: int = 0,
    harness: Harness | None = None,
) -> pd.DataFrame:
    """`feature_importance` on each held-out language alone: a row per feature, a column per language."""
    return shuffle_losses(Trial.of(matrix, method, protocol, seed, harness), groups, metric, repeats, seed)[1]


def top_overlaps(importance: pd.DataFrame, top: int) -> Floats:
    """For each two columns, the Jaccard index of their `top` highest rows."""
    best = (importance.rank(method="first", ascending=False, na_option="bottom") <= top).to_numpy(float)
    shared = (best.T @ best)[np.triu_indices(best.shape[1], 1)]
    return np.asarray(shared / (2 * min(top, len(best)) - shared))


def importance_stability(importance: pd.DataFrame, top: int | None = None) -> pd.DataFrame:
    """How far the columns of `importance_by_language` agree on the `top` features (a quarter, at most 25).

    One row: top, jaccard (the mean over two languages), low, high, chance.
    """
    # A language for which nothing matters has no best features; ties would pass for agreement.
    importance = importance.loc[:, importance.nunique() > 1]
    n_features, n_languages = importance.shape
    top = min(25, max(n_features // 4, 1)) if top is None else top
    if not 0 < top < n_features or n_languages < 3:
        raise InputError(f"Stability needs over {top} features, and three languages that tell them apart.")
    overlaps, (one, other) = top_overlaps(importance, top), np.triu_indices(n_languages, 1)
    counts = without_each(n_languages)
    table = np.zeros((n_languages, n_languages))
    table[one, other] = overlaps
    weight = (counts.sum(axis=1) ** 2 - (counts**2).sum(axis=1)) / 2
    with np.errstate(invalid="ignore"):
        means = ((counts @ table) * counts).sum(axis=1) / weight
    low, high = np.clip(estimate(means)[1:3], 0, 1)
    return pd.DataFrame(
        [{"top": top, "jaccard": means[0], "low": low, "high": high, "chance": _chance(n_features, top)}]
    )


def _chance(n_features: int, top: int) -> float:
    """The expected Jaccard index of two random sets."""
    ways = [math.comb(top, shared) * math.comb(n_features - top, top - shared) for shared in range(top + 1)]
    return sum(count / sum(ways) * shared / (2 * top - shared) for shared, count in enumerate(ways))
