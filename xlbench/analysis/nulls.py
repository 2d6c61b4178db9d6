"""Permutation tests. Each replicate is a whole evaluation, folds and all, of a shuffled matrix."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints
from ..base.errors import InputError
from ..base.hashing import seed_from
from ..core.matrix import Matrix
from ..core.symmetry import reverse_rows
from ..harness.session import Harness, MatrixLike, MethodLike, ProtocolLike
from ..scoring.control import TwoWayMeans
from ..scoring.judging import metric_key
from ..scoring.metrics import SAME, better, tolerance
from ..scoring.tally import Key, Scorer
from .resampling import MIDDLE
from .trials import Trial, predict_trials

Shuffle = Callable[[np.random.Generator], Matrix]
MOST_AT_ONCE = 10  # replicates


@dataclass(frozen=True, eq=False)
class Null:
    """The result of a permutation test.

    One test, of `metric` in `view`. Every other score is recorded too, by (view, metric).
    """

    view: str
    metric: str
    p: float
    reached: int  # replicates at least as good as the observed score
    observed: dict[Key, float]
    replicates: dict[Key, Floats]

    def __len__(self) -> int:
        return len(self.replicates[self.view, self.metric])

    @property
    def is_idle(self) -> bool:
        """Whether shuffling never moved the score, so that the test says nothing."""
        key = (self.view, self.metric)
        moved = abs(self.replicates[key] - self.observed[key])
        return bool((moved <= tolerance(self.metric, self.observed[key])).all())

    def to_frame(self) -> pd.DataFrame:
        """A row per score: observed, the null's mean and middle 95%, and p for the score that was tested."""
        frame = pd.DataFrame(list(self.observed), columns=["view", "metric"])
        values = pd.DataFrame([self.replicates[key] for key in self.observed])
        low, high = values.quantile(MIDDLE, axis=1).to_numpy()
        return frame.assign(
            observed=list(self.observed.values()),
            mean=values.mean(axis=1),
            low=low,
            high=high,
            p=[self.p if key == (self.view, self.metric) else np.nan for key in self.observed],
            replicates=len(self),
        )


def shuffled_scores_null(
    matrix: MatrixLike,
    method: MethodLike,
    protocol: ProtocolLike | None = None,
    *,
    replicates: int = 99,
    stop_after: int | None = None,
    metric: str | None = None,
    seed: int = 0,
    harness: Harness | None = None,
) -> Null:
    """Is there anything to learn? The scores are dealt out anew among the measured pairs.

    A replicate is trained and scored on its own shuffled matrix, so no fold trains on a score that it is
    tested on. The options are those of `shuffled_languages_null`, but the default metric is pearson.
    """
    harness = harness or Harness()
    loaded = harness.matrix(matrix)
    # In a symmetric matrix a pair and its reverse are one measurement. Parted, they would pass for two.
    rows, reverse = np.arange(len(loaded)), reverse_rows(loaded.source, loaded.target, len(loaded.languages))
    twinned = (reverse >= 0) & loaded.symmetric
    single, forth = rows[~twinned], rows[twinned & (reverse > rows)]

    def shuffle(rng: np.random.Generator) -> Matrix:
        donor = rows.copy()
        donor[single], donor[forth] = rng.permutation(single), rng.permutation(forth)
        donor[reverse[forth]] = reverse[donor[forth]]
        return replace(loaded, values=loaded.values[donor])

    test = _Test(Trial.of(loaded, method, protocol, seed, harness), seed, "scores")
    return test.run(shuffle, [metric] if metric else ["pearson", "spearman", "rmse"], replicates, stop_after)


def shuffled_languages_null(
    matrix: MatrixLike,
    method: MethodLike,
    protocol: ProtocolLike | None = None,
    *,
    replicates: int = 99,
    stop_after: int | None = None,
    metric: str | None = None,
    seed: int = 0,
    harness: Harness | None = None,
) -> Null:
    """Do the features matter? Each language's row and column of scores get another language's profile.

    The profile is all that a predictor can know: feature tables, and the entry in `pairs.languages`. The
    scores keep their structure, so a method that only recognises languages does as well as before.

    stop_after: stop once this many replicates have reached the observed score. p stays exact.
    metric: the one to test. By default skill; for rankers, spearman.
    """
    harness = harness or Harness()
    loaded = harness.matrix(matrix)
    classes = exchangeable_languages(loaded)

    def shuffle(rng: np.random.Generator) -> Matrix:
        donor = np.arange(len(loaded.languages))
        for members in classes:
            donor[members] = rng.permutation(members)
        return replace(loaded, source=donor[loaded.source], target=donor[loaded.target])

    test = _Test(Trial.of(loaded, method, protocol, seed, harness), seed, "languages")
    return test.run(shuffle, [metric] if metric else ["skill", "pearson", "spearman"], replicates, stop_after)


def exchangeable_languages(matrix: Matrix) -> list[Ints]:
    """Classes of measured languages that may swap profiles: a row per language, a column per variety.

    Varieties move together, since they share a profile and a fold. Sources swap only with sources: they
    tend to be better described than mere targets, and some features exist for them alone.
    """
    positions = np.arange(len(matrix.languages))
    role = np.isin(positions, matrix.source) + 2 * np.isin(positions, matrix.target)
    varieties = defaultdict(list)
    for position in sorted(np.flatnonzero(role), key=role.__getitem__):
        varieties[matrix.languages[position].key].append(position)
    classes = defaultdict(list)
    for members in varieties.values():
        classes[tuple(role[members])].append(members)
    return [np.array(members) for members in classes.values()]


def first_known(metrics: Sequence[str], known: Collection[Key], owner: str) -> Key:
    """The first of `metrics` that is among the `known` scores of `owner`."""
    testable = sorted({name for _, name in known if better(name) and metric_key(name) in known})
    for metric in metrics:
        if metric in testable:
            return metric_key(metric)
    raise InputError(f"{owner} has no {metrics[0]} to test. It has {', '.join(testable) or 'no score'}.")


@dataclass(frozen=True, eq=False)
class _Test:
    trial: Trial
    seed: int
    shuffled: str

    def run(self, shuffle: Shuffle, metrics: Sequence[str], most: int, stop_after: int | None) -> Null:
        if most < 1 or (stop_after is not None and stop_after < 1):
            raise InputError("A permutation test needs at least one replicate.")
        [observed] = self._scores([self.trial], "")
        key = first_known(metrics, observed, f"{self.trial.name} under {self.trial.split.protocol.name}")
        drawn: list[dict[Key, float]] = []
        reached = 0
        while len(drawn) < most and reached != stop_after:
            # Those that are needed whatever they score run together, which keeps more workers busy.
            needed = min(most - len(drawn), stop_after - reached if stop_after else most, MOST_AT_ONCE)
            seeds = [seed_from(self.seed, self.shuffled, len(drawn) + step) for step in range(needed)]
            label = f"{self.trial.name}: {self.shuffled} shuffled, {len(drawn) + needed} of at most {most}"
            for scores in self._scores([self._on(shuffle(np.random.default_rng(s))) for s in seeds], label):
                drawn.append(scores)
                shortfall = (observed[key] - scores.get(key, np.nan)) * better(key[1])
                reached += not shortfall > SAME * abs(observed[key])  # a tie or an undefined score counts too
        # Besag and Clifford's sequential Monte Carlo p.
        p = reached / len(drawn) if reached == stop_after else (reached + 1) / (len(drawn) + 1)
        replicates = {each: np.array([scores.get(each, np.nan) for scores in drawn]) for each in observed}
        return Null(*key, p, reached, observed, replicates)

    def _on(self, matrix: Matrix) -> Trial:
        # Split anew: folds by script or family must follow the profiles, or the true order would stand out.
        trial = self.trial
        split = trial.harness.split(matrix, trial.split.protocol, self.seed)
        pairs = trial.pairs.between(matrix.source, matrix.target)
        return replace(trial, matrix=matrix, pairs=pairs, scores=matrix.scores, split=split)

    def _scores(self, trials: Sequence[Trial], label: str) -> list[dict[Key, float]]:
        """Each trial's defined scores. A shuffle may leave it without a fold that can be trained."""
        ranks_only, runnable = self.trial.ranks_only, [trial for trial in trials if trial.split.folds]
        featureless = {
            trial: replace(trial, predictor=TwoWayMeans(), pairs=trial.matrix.pairs)
            for trial in runnable
            if not ranks_only
        }
        runs = [*runnable, *featureless.values()]
        predicted = dict(zip(runs, predict_trials(runs, label), strict=True))

        def defined(trial: Trial) -> dict[Key, float]:
            control = None if ranks_only else predicted[featureless[trial]]
            scores = Scorer(trial.split, trial.scores, control).scores(predicted[trial], ranks_only)
            return {key: score for key, score in scores.items() if np.isfinite(score)}

        return [defined(trial) if trial in predicted else {} for trial in trials]
