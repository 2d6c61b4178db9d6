"""How far to trust a recommendation: the method's record on this matrix, and what is known of the target."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..base.arrays import Floats
from ..base.wording import counted
from ..catalog.methods import Method
from ..core.interfaces import Fold, Predictor, Protocol
from ..core.matrix import Matrix
from ..core.pairs import Pairs
from ..engine.scheduling import Job
from ..harness.providers import OWN_COLUMNS
from ..harness.session import Harness
from ..languages.kinship import Kinship
from ..scoring.control import TwoWayMeans
from ..scoring.fitting import predict_fold
from ..scoring.metrics import RANKING_VIEW
from ..scoring.splits import SplitFold
from ..scoring.table import Record, score_table
from ..scoring.tally import Scorer
from .named_languages import titled

ONE_BY_ONE_UP_TO = 40  # languages in the matrix
GROUPS = 10
OBSERVED = "observed_"  # starts the name of a provider's count of the values that it did not impute


class HeldOutTargets(Protocol):
    """Holds out each target's language at both ends, and tests its column. Many targets leave in groups."""

    name = "held-out-targets"
    views = (RANKING_VIEW,)

    def folds(self, pairs: Pairs, rng: np.random.Generator) -> Iterator[Fold]:
        keys = np.array([language.key for language in pairs.languages])
        targets = rng.permutation(np.unique(keys[pairs.target]))
        one_by_one = len(keys) <= ONE_BY_ONE_UP_TO or len(targets) <= GROUPS
        for group in np.array_split(targets, len(targets) if one_by_one else GROUPS):
            held = np.isin(keys, group)
            source, target = held[pairs.source], held[pairs.target]
            yield Fold("+".join(group), ~source & ~target, target & ~source, np.flatnonzero(held))


def track_record(
    harness: Harness, matrix: Matrix, method: Method, seen: Pairs, target: int, seed: int
) -> str:
    """The held-out regret of `method` and of the control.

    `matrix` is as loaded, so that all targets share the work. `seen` has the features behind this
    recommendation: held-out languages go without those of the matrix's own columns that `target` lacks.
    """
    pairs, unknown = harness.pairs(matrix, method), []
    if own := seen.features.get(OWN_COLUMNS):
        unknown = [str(name) for name, column in own.languages.items() if column.isna().iloc[target]]
        if not own.pairs:
            blind = replace(pairs.features[OWN_COLUMNS], pairs={})
            pairs = pairs.with_features({**pairs.features, OWN_COLUMNS: blind})
    split = harness.split(matrix, HeldOutTargets(), seed)
    scorer = Scorer(split, matrix.scores, None) if split.folds else None
    if scorer is None or not len(scorer.rankings.groups):
        return f"{matrix.name} is too small to test {method.name} on held-out targets."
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
    records = []
    for name, done in zip(("method", "control"), harness.engine.run(jobs), strict=True):
        if done.error:
            return f"{method.name} could not be tested on held-out targets: {done.error}"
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
    return (
        f"Over {counted(len(scorer.rankings.groups), 'held-out target')} of {matrix.name}, the first choice "
        f"of {method.name} has regret {ours['value']:.2f}{spread}, "
        f"against {control['value']:.2f} for the control, {TwoWayMeans.name}, which "
        f"takes the source that is best on average. 0 is the best source and 1 a random one. {verdict}"
    )


def evidence(matrix: Matrix, kin: Kinship, target: int) -> str:
    """What was measured on the target, or else on languages like it."""
    language = matrix.languages[target]
    if count := int((matrix.target == target).sum()):
        return f"{counted(count, 'source')} measured on it."
    lead = "Measured only as a source" if (matrix.source == target).any() else "Nothing measured on it"
    others = np.unique(matrix.target)
    nearest = others[np.lexsort((kin.km[target, others], -kin.descent[target, others]))[0]]
    family = f"{(kin.descent[target, others] > 0).sum()} of its family"
    if kin.descent[target, nearest] > 0:
        family += f", the closest being {titled(matrix.languages[nearest])},"
    script = f"{kin.same_script[target, others].sum()} in its script ({language.script_group})"
    return (
        f"{lead}. Among the {counted(len(others), 'measured target')} are "
        f"{family if language.family else 'none known to be related'} and "
        f"{script if language.script_group else 'none known to share its script'}."
    )


def coverage(harness: Harness, matrix: Matrix, method: Method, seen: Pairs, target: int) -> str:
    """Which of the method's providers know the target."""
    known, lacking = [], []
    for name in seen.features:
        if name == OWN_COLUMNS:
            continue
        table = harness.features.table(matrix, name, method.options)
        shares = table.coverage()
        if not (len(shares) and shares[target] > 0):
            lacking.append(name)
            continue
        details = [
            f"{column.iloc[target]:.0f} {str(title).removeprefix(OBSERVED)} values observed"
            for title, column in table.languages.items()
            if str(title).startswith(OBSERVED)
        ]
        if shares[target] < 1:
            details.append(f"{shares[target]:.0%} of values")
        if used := table.fallbacks.get(matrix.languages[target].label):
            details.append(f"using {used}")
        known.append(f"{name} ({', '.join(details)})" if details else name)
    if not known:
        return "No feature provider knows it, so the order is that for an average target." if lacking else ""
    return f"Features from {', '.join(known)}" + (f"; none from {', '.join(lacking)}." if lacking else ".")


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
